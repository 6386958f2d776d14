//! Narrows down where an aggregate can be highest, before any panel is measured.
//!
//! A table has bounds on the degrees of each term in each of some equal *cells* of the range. Every
//! operator rises with its operands, so the aggregate of the bounds is a bound on the aggregate. If
//! that is 0.6 in one cell, and the aggregate reaches 0.7 in another, the first cannot hold the top.
//! Bounds need few digits, so they are `f32`s.

use core::hint::black_box;

use super::fired::FiredLayers;
use super::panel::extremes;
use super::pile::{Pile, saturates};
use crate::defuzzify::dense::{GROUP, Group};
use crate::math::{Float, Lanes};

/// The cells in a group. Its first half has a degree that a term does not pass in each of them, and its
/// second half has the degree at one place of each, or less.
pub const CELLS_IN_GROUP: usize = GROUP / 2;
/// The most groups that a spline may have.
pub const MOST_CELL_GROUPS: usize = 8;
/// A height below this share of another cannot tie with it, even if both are a little off.
pub(super) const CLEARLY_LOWER: f64 = 0.9975;

impl<F: Float> FiredLayers<'_, F> {
    /// A part of the range that holds all the places where the aggregate is highest, and a height that
    /// is clearly lower than those. `bounds` has equally many groups for each spline in turn.
    pub fn highest_part(&self, bounds: &[Group<f32>]) -> ([F; 2], F) {
        let groups = bounds.len() / self.panels.splines.starts.len().saturating_sub(1).max(1);
        let ([first, last], least) = self.width.run(
            #[inline(always)]
            || self.highest_cells(bounds, groups),
        );
        let ([low, high], cells) = (self.panels.range, F::from_index(groups * CELLS_IN_GROUP));
        let (before, after) = (F::of(first.into()), cells - F::ONE - F::of(last.into()));
        let width = (high - low) / cells;
        ([low + width * before, high - width * after], F::of(least.into()))
    }

    /// The numbers of the first and the last cell that may hold the top, and the height that rules out
    /// the others.
    #[inline(always)]
    fn highest_cells(&self, table: &[Group<f32>], groups: usize) -> ([f32; 2], f32) {
        let mut piles = [Pile::<f32, GROUP>::EMPTY; MOST_CELL_GROUPS];
        let piles = &mut piles[..groups.min(MOST_CELL_GROUPS)];
        let (aggregation, mut left) = (self.panels.aggregation, self.strengths);
        for term in &*self.terms {
            let own = table.get(term.spline as usize * groups..).unwrap_or(&[]);
            let strengths = term.take(&mut left);
            for (pile, bounds) in piles.iter_mut().zip(own) {
                pile.add::<F, false>(bounds, strengths, (term.implication, aggregation));
            }
        }
        if saturates(aggregation) {
            for pile in &mut *piles {
                pile.saturate(aggregation);
                // Here and below, LLVM would else vectorise across the groups, with gathers.
                black_box(());
            }
        }
        let mut reached = [0.0_f32; CELLS_IN_GROUP];
        for pile in &*piles {
            for cell in 0..CELLS_IN_GROUP {
                reached[cell] = reached[cell].greatest(pile.heights[CELLS_IN_GROUP + cell]);
            }
            black_box(());
        }
        // Degrees that are too faint for an `f32` may still be the highest.
        let least = extremes(&black_box(reached))[1] * CLEARLY_LOWER as f32 - 1e-30;
        // The cells are counted in floats, which LLVM keeps side by side with the heights.
        let all = (groups * CELLS_IN_GROUP) as f32;
        let (mut firsts, mut lasts) = ([all; CELLS_IN_GROUP], [0.0; CELLS_IN_GROUP]);
        let mut cells: [f32; CELLS_IN_GROUP] = black_box([0., 1., 2., 3., 4., 5., 6., 7.]);
        for pile in piles {
            for at in 0..CELLS_IN_GROUP {
                firsts[at] = firsts[at].least(pile.heights[at].if_less(least, all, cells[at]));
                lasts[at] = lasts[at].greatest(pile.heights[at].if_less(least, 0.0, cells[at]));
                cells[at] += CELLS_IN_GROUP as f32;
            }
            black_box(());
        }
        ([extremes(&black_box(firsts))[0], extremes(&black_box(lasts))[1]], least)
    }
}
