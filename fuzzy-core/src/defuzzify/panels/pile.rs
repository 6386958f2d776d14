//! What the operators make of some layers, at several places side by side.

use core::hint::black_box;

use crate::math::Float;
use crate::math::norm::{SNorm, TNorm, around_one};

/// Whether the aggregation gives 1 wherever a sum of degrees reaches 1.
#[inline]
pub(super) fn saturates(aggregation: SNorm) -> bool {
    match aggregation {
        SNorm::BoundedSum | SNorm::NormalizedSum | SNorm::Nilpotent => true,
        SNorm::Max
        | SNorm::Sum
        | SNorm::ProbabilisticSum
        | SNorm::Drastic
        | SNorm::Einstein
        | SNorm::Hamacher => false,
    }
}

/// The least load that counts as 1.
#[inline]
pub(super) fn full_load<F: Float>() -> F {
    F::ONE - around_one::<F>()
}

/// Sets each item of an array to a formula of its place.
macro_rules! each {
    ($array:ident[$at:ident] = $formula:expr) => {
        for $at in 0..N {
            $array[$at] = $formula;
        }
    };
}

/// The aggregate at N places, while its layers are added.
#[derive(Clone, Copy)]
pub(super) struct Pile<F, const N: usize> {
    pub heights: [F; N],
    /// Under an aggregation that `saturates`, the sum that puts the height at 1 wherever it reaches 1.
    /// Unlike the heights it has no jump, and so shows how near it comes between the places.
    pub loads: [F; N],
}

impl<F: Float, const N: usize> Pile<F, N> {
    pub const EMPTY: Self = Self { heights: [F::ZERO; N], loads: [F::ZERO; N] };

    /// Adds layers that have one implication, and one term with these degrees. Under min and the
    /// probabilistic sum no layer may be above 1.
    ///
    /// If the places are the nodes of a panel, `IS_PANEL` puts them all on the side of a jump that the
    /// middle one is on. Rounding blurs that at the ends. The drastic norms are only for panels.
    #[inline(always)]
    pub fn add<S: Float, const IS_PANEL: bool>(
        &mut self,
        degrees: &[F; N],
        strengths: &[S],
        norms: (TNorm, SNorm),
    ) {
        let mut heights = self.heights;
        // Each usual pair of operators has a loop with no choice left inside it.
        macro_rules! usual {
            ($strength:ident, $($each:tt)*) => {
                for strength in strengths {
                    let $strength = F::of(strength.widen());
                    each!($($each)*);
                    // Else LLVM vectorises across the layers, and not across the places.
                    black_box(());
                }
            };
        }
        match norms {
            (TNorm::Min, SNorm::Sum | SNorm::BoundedSum | SNorm::NormalizedSum) => {
                usual!(own, heights[at] = heights[at] + degrees[at].least(own))
            }
            (TNorm::Product, SNorm::Sum | SNorm::BoundedSum | SNorm::NormalizedSum) => {
                usual!(own, heights[at] = heights[at] + degrees[at] * own)
            }
            (TNorm::Min, SNorm::ProbabilisticSum) => {
                usual!(own, heights[at] = probabilistic_sum(heights[at], degrees[at].least(own)));
            }
            (TNorm::Product, SNorm::ProbabilisticSum) => {
                usual!(
                    own,
                    heights[at] = probabilistic_sum(heights[at], (degrees[at] * own).least(F::ONE))
                );
            }
            (implication, aggregation) => {
                let mut pile = *self;
                for strength in strengths {
                    let strength = F::of(strength.widen());
                    if let Some(implied) = implied::<F, N, IS_PANEL>(implication, strength, degrees)
                    {
                        pile.merge::<IS_PANEL>(aggregation, &implied);
                    }
                    black_box(());
                }
                *self = pile;
                return;
            }
        }
        self.heights = heights;
    }

    #[inline(always)]
    fn merge<const IS_PANEL: bool>(&mut self, aggregation: SNorm, layer: &[F; N]) {
        let Self { heights, loads } = self;
        match aggregation {
            SNorm::Max => each!(heights[at] = heights[at].greatest(layer[at])),
            SNorm::Sum | SNorm::BoundedSum | SNorm::NormalizedSum => {
                each!(heights[at] = heights[at] + layer[at])
            }
            SNorm::ProbabilisticSum => {
                each!(heights[at] = probabilistic_sum(heights[at], layer[at].least(F::ONE)));
            }
            SNorm::Einstein => each!(heights[at] = SNorm::Einstein.apply(heights[at], layer[at])),
            SNorm::Hamacher => each!(heights[at] = SNorm::Hamacher.apply(heights[at], layer[at])),
            // Its load is the sum of the two highest layers.
            SNorm::Nilpotent => {
                each!(loads[at] = loads[at].greatest(heights[at] + layer[at]));
                each!(heights[at] = heights[at].greatest(layer[at]));
            }
            SNorm::Drastic if heights[N / 2].least(layer[N / 2]) > F::ZERO => {
                *heights = [F::ONE; N]
            }
            SNorm::Drastic => each!(heights[at] = heights[at].greatest(layer[at]).least(F::ONE)),
        }
    }

    /// Completes the heights under an aggregation that `saturates`, once all layers are added.
    #[inline(always)]
    pub fn saturate(&mut self, aggregation: SNorm) {
        let Self { heights, loads } = self;
        if aggregation != SNorm::Nilpotent {
            *loads = *heights;
        }
        each!(
            heights[at] =
                loads[at].if_less(full_load(), F::ZERO, F::ONE).greatest(heights[at].least(F::ONE))
        );
    }
}

/// This takes half the work of `SNorm::apply`, which sorts its operands. Only two of its steps wait for
/// the sum so far, and faint degrees keep their digits.
#[inline(always)]
fn probabilistic_sum<F: Float>(sum: F, degree: F) -> F {
    sum * (F::ONE - degree) + degree
}

/// What a strength makes of a term's degrees, or nothing if it leaves all of a panel at 0.
#[inline(always)]
fn implied<F: Float, const N: usize, const IS_PANEL: bool>(
    implication: TNorm,
    strength: F,
    degrees: &[F; N],
) -> Option<[F; N]> {
    let mut layer = *degrees;
    match implication {
        TNorm::BoundedDifference | TNorm::Drastic | TNorm::Nilpotent
            if IS_PANEL && implication.apply(strength, degrees[N / 2]) <= F::ZERO =>
        {
            return None;
        }
        TNorm::Nilpotent if !IS_PANEL => {
            each!(layer[at] = TNorm::Nilpotent.apply(strength, layer[at]));
        }
        TNorm::Min | TNorm::Drastic | TNorm::Nilpotent => {
            each!(layer[at] = layer[at].least(strength))
        }
        TNorm::Product => each!(layer[at] = layer[at] * strength),
        TNorm::BoundedDifference => {
            each!(layer[at] = TNorm::BoundedDifference.apply(strength, layer[at]));
        }
        TNorm::Einstein => each!(layer[at] = TNorm::Einstein.apply(strength, layer[at])),
        TNorm::Hamacher => each!(layer[at] = TNorm::Hamacher.apply(strength, layer[at])),
    }
    Some(layer)
}
