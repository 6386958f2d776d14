//! Arithmetic that gives the same bits on every IEEE 754 target, at every vector width.
//!
//! Nothing here fuses a multiply with an add or calls the platform's mathematics library.

mod elementary;
mod float;
pub mod norm;
pub mod op;
#[cfg(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2"))]
mod sse2;

pub use float::{Float, Lanes};
#[cfg(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2"))]
pub use sse2::Quad;

/// Keeps the first item where `Quad` exists, and the second elsewhere.
#[cfg(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2"))]
#[macro_export]
macro_rules! if_quads {
    ({ $($with:tt)* } $without:tt) => { $($with)* };
}

/// Keeps the first item where `Quad` exists, and the second elsewhere.
#[cfg(not(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2")))]
#[macro_export]
macro_rules! if_quads {
    ($with:tt { $($without:tt)* }) => { $($without)* };
}
