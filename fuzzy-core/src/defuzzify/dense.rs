//! An aggregate at fixed places, worked out in groups that the compiler turns into vectors.

use crate::math::Float;
use crate::math::norm::{SNorm, TNorm};

/// The places in a group.
pub const GROUP: usize = 8;
/// The groups that are worked out at once, which bounds the stack.
const WINDOW: usize = 16;

/// A number for each place of a group.
pub type Group<F> = [F; GROUP];

/// An output term as a rule concludes it.
#[derive(Clone, Copy)]
pub struct DenseLayer<'a, F> {
    /// How many groups are 0 before `degrees` start. Those after them are 0 too.
    pub skipped: usize,
    /// The degree at each place.
    pub degrees: &'a [Group<F>],
    /// How the rule's strength shapes it.
    pub implication: TNorm,
}

/// The layers of an aggregate.
#[derive(Clone, Copy)]
pub struct Dense<'a, F> {
    /// One layer for each strength.
    pub layers: &'a [DenseLayer<'a, F>],
    /// How the layers combine.
    pub aggregation: SNorm,
}

impl<F: Float> Dense<'_, F> {
    /// The aggregate in `N` groups, from group `first` on.
    #[inline(always)]
    pub(super) fn groups<const N: usize>(&self, strengths: &[F], first: usize) -> [Group<F>; N] {
        let mut sums = [[F::ZERO; GROUP]; N];
        for (layer, &strength) in self.layers.iter().zip(strengths) {
            if strength > F::ZERO
                && let Some(sums) = sums.get_mut(layer.skipped.saturating_sub(first)..)
                && let Some(degrees) = layer.degrees.get(first.saturating_sub(layer.skipped)..)
            {
                // Each arm is a loop of its own, with no choice left inside it.
                match layer.implication {
                    TNorm::Min => self.add(sums, degrees, strength, TNorm::Min),
                    TNorm::Product => self.add(sums, degrees, strength, TNorm::Product),
                    other => self.add(sums, degrees, strength, other),
                }
            }
        }
        sums
    }

    /// Calls `visit` with the number and the heights of each of `count` groups.
    #[inline(always)]
    pub(super) fn visit(
        &self,
        strengths: &[F],
        count: usize,
        mut visit: impl FnMut(usize, Group<F>),
    ) {
        for window in 0..count.div_ceil(WINDOW) {
            let heights: [_; WINDOW] = self.groups(strengths, window * WINDOW);
            for (group, &heights) in (window * WINDOW..count).zip(&heights) {
                visit(group, heights);
            }
        }
    }

    #[inline(always)]
    fn add(&self, sums: &mut [Group<F>], degrees: &[Group<F>], strength: F, implication: TNorm) {
        for (sum, degrees) in sums.iter_mut().zip(degrees) {
            *sum = each(*sum, *degrees, |sum, degree| {
                self.aggregation.apply(sum, implication.apply(strength, degree))
            });
        }
    }
}

/// Joins two groups place by place.
#[inline(always)]
pub(super) fn each<F: Float>(mut a: Group<F>, b: Group<F>, join: impl Fn(F, F) -> F) -> Group<F> {
    for place in 0..GROUP {
        a[place] = join(a[place], b[place]);
    }
    a
}

#[inline(always)]
pub(super) fn total<F: Float>([a, b, c, d, e, f, g, h]: Group<F>) -> F {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
