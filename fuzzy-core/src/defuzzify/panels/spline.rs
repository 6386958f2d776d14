//! Output terms as splines: a row of pieces, each a polynomial that only rises or only falls.
//!
//! A piece is measured from its lower end, so that low degrees keep their digits. With v going from 0
//! there to 1 at the higher end, its degree is low + (high − low) × v × Q(v). The piece's *bow* holds
//! the coefficients of Q, which add up to 1. A straight piece has Q = 1.

use super::polynomial::{AtNodes, LobattoRule, NODES};
use crate::math::Float;

/// `[end, foot, rate, low, high]`. It starts where the one before it ends, and goes up to x = `end`.
/// Its degree is `low` at x = `foot`, and v is (x − foot) × rate.
pub type SplinePiece<F> = [F; 5];

/// The coefficients of a piece's Q, from that of 1 upwards.
pub type Bow<F> = [F; NODES - 1];

/// The splines of an aggregate, laid end to end.
#[derive(Clone, Copy)]
pub struct Splines<'a, F> {
    /// Each spline starts at the low end of the range, and is 0 after its last piece.
    pub pieces: &'a [SplinePiece<F>],
    /// The bow of each piece, or none at all if every piece is straight.
    pub bows: &'a [Bow<F>],
    /// The number of each spline's first piece, and then that of all the pieces.
    pub starts: &'a [u32],
}

impl<F: Float> Splines<'_, F> {
    /// The numbers of the first piece of a spline, and of the one after its last.
    #[inline]
    pub(super) fn pieces_of(&self, spline: u32) -> [u32; 2] {
        match self.starts.get(spline as usize..) {
            Some(&[first, end, ..]) => [first, end],
            _ => [0; 2],
        }
    }

    /// Some pieces, without those before the one that goes on from `x`. The last one always stays.
    #[inline]
    pub(super) fn going_on_from(&self, x: F, [mut first, end]: [u32; 2]) -> [u32; 2] {
        // A binary search, with no branch that depends on `x`.
        let mut span = end.saturating_sub(first);
        while span > 1 {
            let half = span / 2;
            let Some(&[reached, ..]) = self.pieces.get((first + half - 1) as usize) else { break };
            first = core::hint::select_unpredictable(reached <= x, first + half, first);
            span -= half;
        }
        [first, end]
    }
}

/// The degrees of a piece at the nodes of `from..to`, which lies inside it.
#[inline(always)]
pub fn degrees_at_nodes<F: Float>(
    &[_, foot, rate, low, high]: &SplinePiece<F>,
    bow: Option<&Bow<F>>,
    rule: &LobattoRule<F>,
    [from, to]: [F; 2],
) -> AtNodes<F> {
    let (first, last) = ((from - foot) * rate, (to - foot) * rate);
    let mut shares = [F::ZERO; NODES];
    for node in 0..NODES {
        shares[node] = first * rule.mirrored[node] + last * rule.places[node];
    }
    if let Some(&[a, b, c, d, e, f, g]) = bow {
        for share in &mut shares {
            let v = *share;
            let q = a + v * (b + v * (c + v * (d + v * (e + v * (f + v * g)))));
            // Where a piece leaves the ground flat, its polynomial may dip below that by a hair.
            *share = (v * q).abs();
        }
    }
    // Rounding must leave no degree short of the higher end's, or of a strength that clips it there.
    let rise = (high - low) * (F::ONE + F::of(4.0) * F::EPSILON);
    for share in &mut shares {
        *share = (low + rise * *share).least(high);
    }
    shares
}
