//! Runs a long loop of one call with AVX2, where the CPU has that. The bits do not change.

use crate::system::batch::{Level, detected};

/// An unoptimised build would only get a second copy of the same code.
const MAY_WIDEN: bool = cfg!(not(debug_assertions));

/// Whether this CPU has AVX2.
#[derive(Clone, Copy)]
pub struct VectorWidth {
    has_avx2: bool,
}

impl VectorWidth {
    /// Asks the CPU, which takes two loads after the first time.
    #[inline]
    pub fn of_this_cpu() -> Self {
        Self { has_avx2: MAY_WIDEN && detected() >= Level::Avx2 }
    }

    /// Calls `work`, which must be `inline(always)` down to its loops to gain anything.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2"))]
        if MAY_WIDEN && self.has_avx2 {
            #[target_feature(enable = "avx2")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: only `of_this_cpu` makes a `VectorWidth`, and it has found AVX2.
            #[allow(unsafe_code)]
            return unsafe { with_avx2(work) };
        }
        _ = self.has_avx2;
        plainly(work)
    }
}

/// Keeps the code for narrower registers, and its stack, out of the caller.
#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
fn plainly<T>(work: impl FnOnce() -> T) -> T {
    work()
}
