//! Tables of area and moment by clip height, for smooth terms.

use crate::math::Float;

/// Row n of a table of `[area, moment]`, and row n + 1. The lowest bits of `number` are n.
#[inline]
pub fn level_rows<F: Float, const ROWS: usize>(table: &[[F; 2]; ROWS], number: F) -> [F; 4] {
    let row = usize::from(number.low_bits()).min(ROWS - 2);
    [table[row][0], table[row][1], table[row + 1][0], table[row + 1][1]]
}
