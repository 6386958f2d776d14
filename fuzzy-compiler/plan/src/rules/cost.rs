//! What parts of a single call cost, counted in instructions. The figures come from timing tables of
//! 9 to 625 rules both ways, on x86-64.

use crate::function::LANES;
use crate::grid::GridAxis;

/// A search and the loads after it keep the rest of the call waiting.
pub const WAIT_FOR_LOADS: f64 = 15.0;

/// How a function for one call computes.
#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Scalars,
    Quads,
}

impl Arithmetic {
    /// The cost of so many mins and maxes between single degrees. In quads, most of them also have
    /// to fetch a degree from its lane.
    pub fn of_straight_code(self, operations: usize) -> f64 {
        operations as f64 * if self == Self::Quads { 1.8 } else { 1.0 }
    }
}

/// What an axis saves by its search, against the formulas of all its terms. It can be negative.
pub fn search_saving(axis: &GridAxis, arithmetic: Arithmetic) -> f64 {
    let Some((pieces, spares_terms)) = axis.search_size() else { return 0.0 };
    let (terms, width) = (axis.terms.len(), axis.width);
    let (search, sides, formulas) = match arithmetic {
        Arithmetic::Scalars => (2 * pieces + 3, 4 * width, 6 * terms),
        Arithmetic::Quads => {
            (3 * (pieces - 1).div_ceil(LANES) + 7, 2 * width, 9 * terms.div_ceil(LANES))
        }
    };
    if spares_terms { formulas as f64 - (search + sides) as f64 } else { -((search + 4) as f64) }
}
