//! Evaluates many items at the widest vector width that the CPU has.

use super::FuzzySystem;
use crate::math::Float;

/// Items go through in blocks of a fixed size, so the vector loop needs no remainder.
pub const BLOCK: usize = 16;
/// Fewer leftovers than this are quicker one by one than as a padded block.
const FEWEST_PADDED: usize = 4;
/// Without vectors, a second copy of the system would only cost flash.
pub(crate) const HAS_VECTORS: bool =
    cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// What the whole program was compiled for.
    Baseline,
    /// 256-bit vectors.
    Avx2,
    /// 512-bit vectors.
    Avx512,
}

/// The generated `eval_batch`.
#[inline]
#[track_caller]
pub fn run<S: FuzzySystem>(inputs: &[S], outputs: &mut [S::Output]) {
    run_up_to(Level::Avx512, inputs, outputs);
}

/// `run`, using no more than `limit`.
#[track_caller]
pub fn run_up_to<S: FuzzySystem>(limit: Level, inputs: &[S], outputs: &mut [S::Output]) {
    assert!(inputs.len() == outputs.len(), "eval_batch needs as many outputs as inputs");
    if !S::HAS_WIDE_BATCHES || !HAS_VECTORS {
        return one_by_one(inputs, outputs);
    }
    let (input_blocks, inputs) = inputs.as_chunks();
    let (output_blocks, outputs) = outputs.as_chunks_mut();
    if !input_blocks.is_empty() {
        cpu::dispatch::<S>(limit, input_blocks, output_blocks);
    }
    if inputs.len() < FEWEST_PADDED {
        return one_by_one(inputs, outputs);
    }
    let (mut input_block, mut output_block) = ([[inputs[0]; BLOCK]], [[outputs[0]; BLOCK]]);
    input_block[0][..inputs.len()].copy_from_slice(inputs);
    output_block[0][..outputs.len()].copy_from_slice(outputs);
    cpu::dispatch::<S>(limit, &input_block, &mut output_block);
    outputs.copy_from_slice(&output_block[0][..outputs.len()]);
}

pub(super) fn one_by_one<S: FuzzySystem>(inputs: &[S], outputs: &mut [S::Output]) {
    for (input, output) in inputs.iter().zip(outputs) {
        *output = input.eval_after(*output);
    }
}

/// Inlined into each level's function, which is what compiles it for that level.
#[inline(always)]
fn blocks<S: FuzzySystem>(inputs: &[[S; BLOCK]], outputs: &mut [[S::Output; BLOCK]]) {
    for (inputs, outputs) in inputs.iter().zip(outputs) {
        S::eval_block(inputs, outputs);
    }
}

/// A block's inputs as floats, field by field.
///
/// Read from the items themselves, a field that is unused or of another width would let a vector
/// load pass the last item, and LLVM would keep the block's last turn scalar.
pub struct Columns<F, const FIELDS: usize>([[F; BLOCK]; FIELDS]);

impl<F: Float, const FIELDS: usize> Columns<F, FIELDS> {
    /// `floats` converts one item.
    #[inline(always)]
    pub fn of<S>(items: &[S; BLOCK], floats: impl Fn(&S) -> [F; FIELDS]) -> Self {
        let mut columns = [[F::ZERO; BLOCK]; FIELDS];
        for item in 0..BLOCK {
            let row = floats(&items[item]);
            for field in 0..FIELDS {
                columns[field][item] = row[field];
            }
        }
        Self(columns)
    }

    /// One item's floats.
    #[inline(always)]
    pub fn row(&self, item: usize) -> [F; FIELDS] {
        let mut row = [F::ZERO; FIELDS];
        for (float, column) in row.iter_mut().zip(&self.0) {
            *float = column[item];
        }
        row
    }
}

/// Whether any item of a block fell short of its guard. It has no branch, so it is a few vector
/// instructions.
#[inline(always)]
pub fn any_short<F: Float>(margins: &[F; BLOCK]) -> bool {
    margins.iter().fold(false, |any, &margin| any | (margin < F::ZERO))
}

/// Evaluates the items that fell short of their guard again, by the one call that can turn to `f64`.
#[cold]
#[inline(never)]
pub fn redo<S: FuzzySystem, F: Float>(
    margins: &[F; BLOCK],
    inputs: &[S; BLOCK],
    previous: &[S::Output; BLOCK],
    outputs: &mut [S::Output; BLOCK],
) {
    for item in (0..BLOCK).filter(|&item| margins[item] < F::ZERO) {
        outputs[item] = inputs[item].eval_after(previous[item]);
    }
}

#[inline(never)]
fn baseline<S: FuzzySystem>(inputs: &[[S; BLOCK]], outputs: &mut [[S::Output; BLOCK]]) {
    blocks(inputs, outputs);
}

pub use cpu::detected;

#[cfg(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2"))]
mod cpu {
    use super::{BLOCK, FuzzySystem, Level, baseline, blocks};

    cpufeatures::new!(has_avx2, "avx2");
    cpufeatures::new!(has_avx512, "avx2", "fma", "avx512f", "avx512vl", "avx512dq", "avx512bw");

    /// The best level that this CPU has.
    pub fn detected() -> Level {
        if has_avx512::get() {
            Level::Avx512
        } else if has_avx2::get() {
            Level::Avx2
        } else {
            Level::Baseline
        }
    }

    #[allow(unsafe_code)]
    pub fn dispatch<S: FuzzySystem>(
        limit: Level,
        inputs: &[[S; BLOCK]],
        outputs: &mut [[S::Output; BLOCK]],
    ) {
        match detected().min(limit) {
            // SAFETY: the level is at most the detected one, and each level includes those below.
            Level::Avx512 => unsafe { avx512(inputs, outputs) },
            // SAFETY: as above.
            Level::Avx2 => unsafe { avx2(inputs, outputs) },
            Level::Baseline => baseline(inputs, outputs),
        }
    }

    #[target_feature(enable = "avx2")]
    fn avx2<S: FuzzySystem>(inputs: &[[S; BLOCK]], outputs: &mut [[S::Output; BLOCK]]) {
        blocks(inputs, outputs);
    }

    #[target_feature(enable = "avx512f,avx512vl,avx512dq,avx512bw")]
    fn avx512<S: FuzzySystem>(inputs: &[[S; BLOCK]], outputs: &mut [[S::Output; BLOCK]]) {
        blocks(inputs, outputs);
    }
}

#[cfg(not(all(feature = "simd", target_arch = "x86_64", target_feature = "sse2")))]
mod cpu {
    use super::{BLOCK, FuzzySystem, Level, baseline};

    /// The best level that this build can choose.
    pub fn detected() -> Level {
        Level::Baseline
    }

    pub fn dispatch<S: FuzzySystem>(
        _: Level,
        inputs: &[[S; BLOCK]],
        outputs: &mut [[S::Output; BLOCK]],
    ) {
        baseline(inputs, outputs);
    }
}
