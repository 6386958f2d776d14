//! Look-ups in a table of rules, of which only the cells around the input can fire.
//!
//! Each input is searched for its piece, which tells the number of the first term that can hold.
//! Those numbers, times the strides, give the first *corner*. With the strides 1 and 5, the terms 1
//! and 2 of the first input and 0 and 1 of the second have the corners 1, 2, 6 and 7.
//!
//! A number is the lowest bits of a float, so that it needs no conversion.

use super::interval;
use crate::math::Float;

/// The number of the piece that `x` is in. Each piece but the first begins at one of the `starts`.
#[inline(always)]
pub fn search<F: Float>(starts: &[F], x: F) -> F {
    F::with_low_bits(interval(starts, x))
}

/// The place of the first corner, given the number of the first term along each axis.
#[inline(always)]
pub fn origin<F: Float>(strides: &[usize], numbers: &[F]) -> usize {
    let mut origin = 0;
    for (number, stride) in numbers.iter().zip(strides) {
        origin += usize::from(number.low_bits()) * stride;
    }
    origin
}

/// The `N` cells from the first corner to the last.
#[inline(always)]
pub fn cells<'a, F: Float, Cell, const N: usize>(
    table: &'a [Cell],
    strides: &[usize],
    numbers: &[F],
) -> &'a [Cell; N] {
    // The limit changes nothing, but shows the optimiser that no index can fail.
    &table[origin(strides, numbers).min(table.len() - N)..][..N].as_chunks().0[0]
}

/// A table whose cells each raise one slot.
pub struct Grid<'a> {
    /// How many cells apart the neighbouring terms of each axis are.
    pub strides: &'a [usize],
    /// How far each corner is from the first.
    pub offsets: &'a [usize],
    /// For each cell, its slot. Cells without a rule name the last slot, which nothing reads.
    pub places: &'a [u8],
}

impl Grid<'_> {
    /// The greatest strength for each slot, given that of each corner.
    #[inline(always)]
    pub fn gather<F: Float, const SLOTS: usize>(
        &self,
        numbers: &[F],
        strengths: &[F],
    ) -> [F; SLOTS] {
        let mut slots = [F::ZERO; SLOTS];
        self.gather_into(numbers, strengths, &mut slots);
        slots
    }

    /// `gather`, into any number of slots that start at 0.
    #[inline(always)]
    pub fn gather_into<F: Float>(&self, numbers: &[F], strengths: &[F], slots: &mut [F]) {
        let origin = origin(self.strides, numbers);
        for (&strength, offset) in strengths.iter().zip(self.offsets) {
            let place = self.places.get(origin + offset).copied().unwrap_or(0);
            if let Some(slot) = slots.get_mut(usize::from(place)) {
                *slot = strength.greatest(*slot);
            }
        }
    }
}

crate::if_quads! {{
    use crate::math::Quad;

    /// `search`, which tests four starts at once.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn search_in_quads(starts: &[f32], x: f32) -> f32 {
        if starts.len() < 2 || starts.len() >= 32 {
            return search(starts, x);
        }
        // One start beyond the last whole quad is quicker by itself.
        let (starts, beyond) = match starts {
            [first @ .., last] if first.len() % 4 == 0 => (first, usize::from(*last <= x)),
            _ => (starts, 0),
        };
        let mut ahead = 1 << starts.len();
        for (quad, starts) in starts.chunks(4).enumerate() {
            let last = |lane: usize| starts.get(lane).map_or(f32::NAN, |start| start.next_down());
            let lasts = Quad::new([last(0), last(1), last(2), last(3)]);
            ahead |= Quad::new([x; 4]).at_most(lasts) << (4 * quad);
        }
        let reached = ahead.trailing_zeros() as usize;
        // SAFETY: `ahead` has that bit set. The optimiser then drops the tests of later indices.
        unsafe { core::hint::assert_unchecked(reached <= starts.len()) };
        f32::with_low_bits(reached + beyond)
    }
} {}}
