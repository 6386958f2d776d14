//! Rule bases that are too large, or too sparse, for straight-line code.

mod activation;
mod grid;
mod programs;

pub use activation::{Activation, Comparison, ties};
pub use grid::*;
pub use programs::{Filter, FilterIn, Programs, Step};

use crate::math::Float;

/// The number of ascending `starts` that `x` has reached.
#[inline(always)]
fn interval<F: Float>(starts: &[F], x: F) -> usize {
    if cfg!(soft_floats) {
        return starts.iter().take_while(|start| start.rank() <= x.rank()).count();
    }
    // Counting has no branch to mispredict, but a search wins on long lists.
    if starts.len() > 32 {
        return starts.partition_point(|&start| start <= x);
    }
    let mut reached = 0u32;
    for (index, &start) in starts.iter().enumerate() {
        reached |= u32::from(start <= x) << index;
    }
    reached.trailing_ones() as usize
}

/// Copies `length` floats between arrays.
#[inline]
pub fn copy<F: Float>(to: &mut [F], at: usize, from: &[F], start: usize, length: usize) {
    for (to, from) in to.iter_mut().skip(at).zip(from.iter().skip(start)).take(length) {
        *to = *from;
    }
}

/// The `N` floats of an array from `start` on.
#[inline]
pub fn part<F: Float, const N: usize>(from: &[F], start: usize) -> [F; N] {
    match from.get(start..).and_then(<[F]>::first_chunk) {
        Some(part) => *part,
        None => [F::ZERO; N],
    }
}
