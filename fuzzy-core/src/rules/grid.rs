//! A table of rules over inputs that each have at most two neighbouring terms above 0.

use super::interval;
use crate::math::Float;
use crate::math::norm::TNorm;

/// One input of a grid.
pub struct GridAxis<'a, F> {
    /// Once the input has reached n of these, only terms n and n + 1 can be above 0.
    pub starts: &'a [F],
    /// How many cells apart its neighbouring terms are.
    pub stride: usize,
}

/// Rules that each name one term of every input.
pub struct Grid<'a, F, const INPUTS: usize> {
    /// In the order in which the rules join them.
    pub axes: [GridAxis<'a, F>; INPUTS],
    /// For each combination of terms, the slot that its rule concludes. The last slot is a bin.
    pub cells: &'a [u8],
    /// How the rules join them.
    pub and: TNorm,
}

impl<F: Float, const INPUTS: usize> Grid<'_, F, INPUTS> {
    /// The greatest strength for each slot, from the `CORNERS` = 2^`INPUTS` rules that can fire.
    #[inline(always)]
    pub fn gather<const CORNERS: usize, const SLOTS: usize>(
        &self,
        inputs: [F; INPUTS],
        degrees: [&[F]; INPUTS],
    ) -> [F; SLOTS] {
        let (mut strengths, mut offsets) = ([F::ZERO; CORNERS], [0; CORNERS]);
        let mut origin = 0;
        for axis in 0..INPUTS {
            let GridAxis { starts, stride } = self.axes[axis];
            let term = interval(starts, inputs[axis]);
            let degree = |term: usize| degrees[axis].get(term).copied().unwrap_or(F::ZERO);
            let (lower, upper) = (degree(term), degree(term + 1));
            origin += term * stride;
            for corner in 0..CORNERS / 2 {
                if corner < 1 << axis {
                    let join = |degree| {
                        if axis == 0 { degree } else { self.and.apply(strengths[corner], degree) }
                    };
                    (strengths[corner], strengths[corner + (1 << axis)]) =
                        (join(lower), join(upper));
                    offsets[corner + (1 << axis)] = offsets[corner] + stride;
                }
            }
        }
        let mut slots = [F::ZERO; SLOTS];
        for corner in 0..CORNERS {
            let cell = self.cells.get(origin + offsets[corner]);
            if let Some(slot) = cell.and_then(|&slot| slots.get_mut(usize::from(slot))) {
                *slot = strengths[corner].greatest(*slot);
            }
        }
        slots
    }
}
