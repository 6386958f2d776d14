//! Decides whether the nodes of a panel follow the aggregate well enough, and if not, where to split it.
//!
//! The cuts take care of every bend of a single layer. What is left are the corners where one layer
//! passes another under max, the places where a sum reaches 1, and curves that are too steep.

use super::panel::{MeasuredPanel, extremes};
use super::pile::full_load;
use super::polynomial::{AtNodes, NODES, places};
use crate::math::Float;

/// The most parts of a split.
pub const MOST_PARTS: usize = 4;

/// How far the load may stray from its chord, if it may be on both sides of 1 in the panel.
///
/// Between two nodes it passes their loads by less than it strays, whether it is smooth or has a corner.
#[inline]
pub fn doubt_of_load<F: Float>(loads: &AtNodes<F>) -> Option<F> {
    let (places, rise, mut strays) = (places::<F>(), loads[NODES - 1] - loads[0], *loads);
    for node in 0..NODES {
        strays[node] = (loads[node] - (loads[0] + rise * places[node])).abs();
    }
    let ([lowest, highest], [_, stray]) = (extremes(loads), extremes(&strays));
    // Neighbouring terms often add up to 1, which rounding must not put in doubt.
    let margin = stray.if_less(F::of(8.0) * F::EPSILON, F::ZERO, stray);
    (lowest - margin < full_load() && full_load::<F>() <= highest + margin).then_some(stray)
}

/// Whether the heights are `highest` at an end, and leave it flatter than a parabola does. That falls a
/// tenth as far by the next node as by the one after it, and a fourth power falls a hundredth as far.
#[inline]
pub fn ends_flat<F: Float>(&[a, b, c, .., x, y, z]: &AtNodes<F>, highest: F) -> bool {
    let is_flat =
        |end: F, next: F, after: F| (end >= highest) & (end - next < F::of(0.03) * (end - after));
    is_flat(a, b, c) | is_flat(z, y, x)
}

/// The ends of the parts of a panel, in order. Some may repeat. `stray` is from `doubt_of_load`.
///
/// One part is a sliver around the best guess at the trouble, or is empty if that is a corner. No part
/// is more than ¾ of the panel, so a wrong guess costs only time.
pub(super) fn ends_of_parts<F: Float>(
    panel: &MeasuredPanel<F>,
    stray: Option<F>,
) -> [F; MOST_PARTS] {
    let (half, length) = (F::of(0.5), panel.to - panel.from);
    // Below this share, two places may round to one.
    let grain = F::EPSILON * (F::ONE + panel.from.abs().greatest(panel.to.abs()) / length);
    let (guess, reach) = match stray {
        Some(stray) => crossing(&panel.pile.loads, stray),
        None => (corner(&panel.pile.heights), F::ZERO),
    };
    let reach = F::ZERO.if_less(reach, (reach + grain).least(F::of(0.125)), F::ZERO);
    let guess = if F::ZERO <= guess && guess <= F::ONE { guess } else { half };
    let (before, after) = ((guess - reach).greatest(F::ZERO), (guess + reach).least(F::ONE));
    let shares = if after < F::of(0.25) {
        [before, after, half]
    } else if before > F::of(0.75) {
        [half, before, after]
    } else {
        [before, after, after]
    };
    [panel.place(shares[0]), panel.place(shares[1]), panel.place(shares[2]), panel.to]
}

/// Where the lines through the first two and the last two heights meet. That is the very place of a
/// lone corner between straight layers.
fn corner<F: Float>(heights: &AtNodes<F>) -> F {
    let (gap, [first, second, .., last_but_one, last]) = (places::<F>()[1], *heights);
    let (start, end) = (second - first, last - last_but_one);
    ((last - first) * gap - end) / (start - end)
}

/// The share of the panel at which the load first passes 1, and how far off that may be.
fn crossing<F: Float>(loads: &AtNodes<F>, stray: F) -> (F, F) {
    let places = places::<F>();
    for node in 1..NODES {
        let (left, right) = (loads[node - 1] - full_load(), loads[node] - full_load());
        if (left < F::ZERO) != (right < F::ZERO) {
            let (gap, rise) = (places[node] - places[node - 1], (right - left).abs());
            // A parabola leaves the chord between two nodes by gap² times its stray.
            let error = F::of(1.5) * gap * gap * stray + F::of(2.0) * F::EPSILON;
            return (places[node - 1] + gap * (left.abs() / rise), gap * (error / rise));
        }
    }
    (F::of(0.5), F::ZERO)
}
