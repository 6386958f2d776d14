//! An aggregate at fixed places, worked out in groups that fit a vector register.

use crate::math::Float;
use crate::math::norm::{Norm, SNorm, TNorm};

/// The places in a group.
pub const GROUP: usize = 4;
/// The groups that are worked out at once, which bounds the stack.
const WINDOW: usize = 64;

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
    /// Adds the layers to some groups of zeros, which start at group `first`.
    #[inline(always)]
    pub(super) fn fill(&self, strengths: &[F], first: usize, sums: &mut [Group<F>]) {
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
            let (first, mut heights) = (window * WINDOW, [[F::ZERO; GROUP]; WINDOW]);
            self.fill(strengths, first, &mut heights);
            for (group, &heights) in (first..count).zip(&heights) {
                visit(group, heights);
            }
        }
    }

    #[inline(always)]
    fn add(&self, sums: &mut [Group<F>], degrees: &[Group<F>], strength: F, implication: TNorm) {
        for (sum, degrees) in sums.iter_mut().zip(degrees) {
            let implied = F::apply_to_four(Norm::And(implication), [strength; GROUP], *degrees);
            *sum = F::apply_to_four(Norm::Or(self.aggregation), *sum, implied);
        }
    }
}

#[inline(always)]
pub(super) fn plus<F: Float>(a: Group<F>, b: Group<F>) -> Group<F> {
    F::apply_to_four(Norm::Or(SNorm::Sum), a, b)
}

#[inline(always)]
pub(super) fn times<F: Float>(a: Group<F>, b: Group<F>) -> Group<F> {
    F::apply_to_four(Norm::And(TNorm::Product), a, b)
}

#[inline(always)]
pub(super) fn total<F: Float>([a, b, c, d]: Group<F>) -> F {
    (a + c) + (b + d)
}
