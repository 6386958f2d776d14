//! Narrows down where an aggregate can be highest, before any panel is measured.
//!
//! A table has bounds on the degrees of each term in each of some equal *cells* of the range. Every
//! operator rises with its operands, so the aggregate of the bounds is a bound on the aggregate. If
//! that is 0.6 in one cell, and the aggregate reaches 0.7 in another, the first cannot hold the top.
//! Bounds need few digits, so they are `f32`s. The drastic norms turn on every digit, and get none.

use core::hint::black_box;

use super::fired::FiredLayers;
use super::panel::extremes;
use super::pile::{Pile, saturates};
use crate::defuzzify::dense::Group;
use crate::math::norm::SNorm;
use crate::math::{Float, Lanes};

/// The cells in a block of the table. Its first half has a degree that a term does not pass in each of
/// them, and its second half has the degree at one place of each, or less.
pub const CELLS_IN_BLOCK: usize = 32;
/// The most blocks that a spline may have.
pub const MOST_BLOCKS: usize = 2;
/// A height below this share of another cannot tie with it, even if both are a little off.
pub(super) const CLEARLY_LOWER: f64 = 0.9975;
/// So many cells are compared side by side.
const ROW: usize = 8;

type CellPile = Pile<f32, { 2 * CELLS_IN_BLOCK }>;

impl<F: Float> FiredLayers<'_, F> {
    /// A part of the range that holds all the places where the aggregate is highest, and a height that
    /// is clearly lower than those. `bounds` has equally many blocks for each spline in turn.
    pub fn highest_part(&self, bounds: &[Group<f32>]) -> ([F; 2], F) {
        let table = bounds.as_flattened().as_chunks().0;
        let blocks = table.len() / self.panels.splines.starts.len().saturating_sub(1).max(1);
        if blocks == 0 {
            return (self.panels.range, F::ZERO);
        }
        let ([first, last], least) = self.width.run(
            #[inline(always)]
            || {
                let mut piles = [CellPile::EMPTY; MOST_BLOCKS];
                let piles = &mut piles[..blocks.min(MOST_BLOCKS)];
                self.bound(table, piles);
                highest_cells(piles)
            },
        );
        let ([low, high], cells) = (self.panels.range, F::from_index(blocks * CELLS_IN_BLOCK));
        let (before, after) = (F::of(first.into()), cells - F::ONE - F::of(last.into()));
        let width = (high - low) / cells;
        ([low + width * before, high - width * after], F::of(least.into()))
    }

    /// Works out the aggregate of the bounds, in one pile for each block.
    #[inline(always)]
    fn bound(&self, table: &[[f32; 2 * CELLS_IN_BLOCK]], piles: &mut [CellPile]) {
        let (aggregation, mut left) = (self.panels.aggregation, self.strengths);
        for term in &*self.terms {
            let own = table.get(term.spline as usize * piles.len()..).unwrap_or(&[]);
            let strengths = term.take(&mut left);
            for (pile, bounds) in piles.iter_mut().zip(own) {
                pile.add::<F, false>(bounds, strengths, (term.implication, aggregation));
            }
        }
        for pile in if saturates(aggregation) { piles } else { &mut [] } {
            if aggregation == SNorm::Nilpotent {
                // A sum that only an `f32` takes for 1 must not lift what the aggregate is known to reach.
                for load in &mut pile.loads[CELLS_IN_BLOCK..] {
                    *load *= 1.0 - 1e-5;
                }
            }
            pile.saturate(aggregation);
            black_box(());
        }
    }
}

/// The numbers of the first and the last cell that may hold the top, and the height that rules out the
/// others.
#[inline(always)]
fn highest_cells(piles: &[CellPile]) -> ([f32; 2], f32) {
    let mut reached = [0.0_f32; ROW];
    for pile in piles {
        for heights in pile.heights[CELLS_IN_BLOCK..].as_chunks::<ROW>().0 {
            for at in 0..ROW {
                reached[at] = reached[at].greatest(heights[at]);
            }
        }
        // Here and below, LLVM would else vectorise across the blocks, with gathers.
        black_box(());
    }
    // Degrees that are too faint for an `f32` may still be the highest.
    let least = extremes(&black_box(reached))[1] * CLEARLY_LOWER as f32 - 1e-30;
    // The cells are counted in floats, which LLVM keeps side by side with the heights.
    let all = (piles.len() * CELLS_IN_BLOCK) as f32;
    let (mut firsts, mut lasts) = ([all; ROW], [0.0; ROW]);
    let mut cells: [f32; ROW] = black_box([0., 1., 2., 3., 4., 5., 6., 7.]);
    for pile in piles {
        for heights in pile.heights[..CELLS_IN_BLOCK].as_chunks::<ROW>().0 {
            for at in 0..ROW {
                firsts[at] = firsts[at].least(heights[at].if_less(least, all, cells[at]));
                lasts[at] = lasts[at].greatest(heights[at].if_less(least, 0.0, cells[at]));
                cells[at] += ROW as f32;
            }
            black_box(());
        }
    }
    ([extremes(&black_box(firsts))[0], extremes(&black_box(lasts))[1]], least)
}
