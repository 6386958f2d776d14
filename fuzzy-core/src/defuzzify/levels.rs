//! Tables of area and moment by clip height, for smooth terms.

use crate::math::Float;

/// Interpolates a table of `[area, moment]` at a row number that need not be whole.
#[inline]
pub fn level<F: Float, const ROWS: usize>(table: &[[F; 2]; ROWS], row: F) -> [F; 2] {
    let row = row.least(F::from_index(ROWS - 1));
    let index = row.to_index().min(ROWS - 2);
    let share = row - F::from_index(index);
    let (from, to) = (table[index], table[index + 1]);
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]
}
