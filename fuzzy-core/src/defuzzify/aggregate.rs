//! The centroid, the bisector and the maxima of any aggregate of polylines.
//!
//! Only the compiler runs these, for its checks and for the points of whole terms. They are slow, and
//! share no method with generated code, which makes them a second opinion on it.
//!
//! Each is a sum or a search over the segments that `sweep` gives, and is NaN if the aggregate has
//! no area. A segment with the heights l and r at its ends, and b above its chord in the middle, has
//! the area length × ((l + r) ÷ 2 + 2b ÷ 3). That is Simpson's rule, which is exact for a parabola.

use super::kahan::KahanSum;
use super::maxima::{HeightTolerance, Maxima, Maximum};
use super::sweep::{Active, Fineness, Segment, sweep};
use super::valley::{NEARLY_HALF, SHORT, floor_middle};
use super::{AREA_SCALE, SUMMED_AT_ONCE};
use crate::math::Float;
use crate::math::norm::{ImpliedSide, SNorm, TNorm};
use crate::math::op::{along_trapezoid, tie_margin};

/// An output term as a rule concludes it.
#[derive(Clone, Copy)]
pub struct Layer<'a, F> {
    /// `[x, degree]` from one end of the range to the other. A repeated x is a vertical edge.
    pub outline: &'a [[F; 2]],
    /// How the rule's strength shapes it.
    pub implication: TNorm,
}

/// All that is fixed about an output's aggregate.
#[derive(Clone, Copy)]
pub struct Aggregate<'a, F> {
    /// One layer for each strength.
    pub layers: &'a [Layer<'a, F>],
    /// How the layers combine.
    pub aggregation: SNorm,
    /// The output's lowest and highest value.
    pub range: [F; 2],
    /// How far a chord may be from a curved stretch, as a share of its height.
    pub tolerance: F,
}

impl<F: Float> Aggregate<'_, F> {
    fn width(&self) -> F {
        self.range[1] - self.range[0]
    }

    fn fineness(&self) -> Fineness<F> {
        Fineness { bulge: self.tolerance, longest: self.width(), slack: F::ZERO }
    }

    /// A segment's length, its two heights and its bulge, in units that neither overflow nor underflow.
    fn scaled(&self, segment: Segment<F>) -> [F; 4] {
        let scale = F::of(AREA_SCALE);
        let length = (segment.to - segment.from) / self.width();
        [length, segment.left * scale, segment.right * scale, segment.bulge * scale]
    }

    fn area(&self, segment: Segment<F>) -> F {
        let [length, left, right, bulge] = self.scaled(segment);
        length * (F::of(0.5) * (left + right) + F::of(2.0 / 3.0) * bulge)
    }
}

/// The centre of gravity.
pub fn centroid<F: Float>(aggregate: &Aggregate<F>, strengths: &[F], space: &mut [Active<F>]) -> F {
    let [low, high] = aggregate.range;
    let centre = low + F::of(0.5) * aggregate.width();
    let (mut area, mut moment) = (KahanSum::ZERO, KahanSum::ZERO);
    // Every layer's bend stops all the others, so one sweep of many would take quadratic time.
    let at_once = if aggregate.aggregation == SNorm::Sum { SUMMED_AT_ONCE } else { usize::MAX };
    for (layers, strengths) in aggregate.layers.chunks(at_once).zip(strengths.chunks(at_once)) {
        sweep(
            &Aggregate { layers, ..*aggregate },
            strengths,
            space,
            aggregate.fineness(),
            |segment| {
                let [length, left, right, _] = aggregate.scaled(segment);
                let middle = (segment.from - centre) / aggregate.width() + F::of(0.5) * length;
                let own = aggregate.area(segment);
                area.add(own);
                moment.add(own * middle + length * length * (right - left) * F::of(1.0 / 12.0));
                true
            },
        );
    }
    low.greatest(high.least(centre + moment.sum / area.sum * aggregate.width()))
}

fn total_area<F: Float>(aggregate: &Aggregate<F>, strengths: &[F], space: &mut [Active<F>]) -> F {
    let mut total = KahanSum::ZERO;
    sweep(aggregate, strengths, space, aggregate.fineness(), |segment| {
        total.add(aggregate.area(segment));
        true
    });
    total.sum
}

/// The point that halves the area; the middle of the gap, if that falls between two parts. An area
/// that is within the share `slack` of the half counts as the half.
pub fn bisector<F: Float>(
    slack: F,
    aggregate: &Aggregate<F>,
    strengths: &[F],
    space: &mut [Active<F>],
) -> F {
    let half = F::of(0.5) * total_area(aggregate, strengths, space);
    let slack = slack * half;
    let (mut passed, mut gap_start, mut found) = (KahanSum::ZERO, None, F::NAN);
    sweep(aggregate, strengths, space, aggregate.fineness(), |segment| {
        let (before, own) = (passed.sum, aggregate.area(segment));
        passed.add(own);
        if passed.sum <= half + slack {
            if passed.sum >= half - slack && own > F::ZERO {
                gap_start = gap_start.or(Some(segment.to));
            }
            return true;
        }
        found = match gap_start {
            Some(start) => start + F::of(0.5) * (segment.from - start),
            None => {
                let along = along_trapezoid(segment.left, segment.right, (half - before) / own);
                segment.from + along * (segment.to - segment.from)
            }
        };
        false
    });
    found
}

/// The bisector of an aggregate with curved layers, by the rule that `valley` states.
pub fn curved_bisector<F: Float>(
    aggregate: &Aggregate<F>,
    strengths: &[F],
    space: &mut [Active<F>],
) -> F {
    let total = total_area(aggregate, strengths, space);
    let targets = [0.5 - NEARLY_HALF, 0.5 + NEARLY_HALF].map(|share| total * F::of(share));
    let (mut passed, mut nearly_halving) = (KahanSum::ZERO, [F::NAN; 2]);
    sweep(aggregate, strengths, space, aggregate.fineness(), |segment| {
        let (before, own) = (passed.sum, aggregate.area(segment));
        passed.add(own);
        for (place, target) in nearly_halving.iter_mut().zip(targets) {
            if before < target && target <= passed.sum {
                let along = along_trapezoid(segment.left, segment.right, (target - before) / own);
                *place = segment.from + along * (segment.to - segment.from);
            }
        }
        passed.sum < targets[1]
    });
    let [from, to] = nearly_halving;
    if to - from <= F::of(SHORT) * aggregate.width() {
        return from + F::of(0.5) * (to - from);
    }
    let walk = &mut |knot: &mut dyn FnMut(F, F)| {
        let mut reached = aggregate.range[0];
        sweep(aggregate, strengths, space, aggregate.fineness(), |segment| {
            // The sweep passes over the stretches that are empty.
            if reached < segment.from {
                knot(reached, F::ZERO);
                knot(segment.from, F::ZERO);
            }
            let [_, left, right, _] = aggregate.scaled(segment);
            knot(segment.from, left);
            knot(segment.to, right);
            reached = segment.to;
            true
        });
    };
    floor_middle(nearly_halving, total, walk)
        .unwrap_or_else(|| bisector(F::ZERO, aggregate, strengths, space))
}

/// One of the places with the highest degree. Heights tie as `tie_margin` says for this `slack`.
pub fn maximum<F: Float>(
    which: Maximum,
    slack: F,
    aggregate: &Aggregate<F>,
    strengths: &[F],
    space: &mut [Active<F>],
) -> F {
    // The top of a curve is flat, so only short steps find it.
    const STEPS: f64 = 4096.0;
    // But these sums of straight lines have no top between two bends. Each rises with Σ g(degree)
    // for a convex g: −ln(1 − d), atanh d, and d ÷ (1 − d).
    let is_curved = |layer: &Layer<F>| layer.implication.implied_side() == ImpliedSide::Curved;
    let fineness = match aggregate.aggregation {
        SNorm::ProbabilisticSum | SNorm::Einstein | SNorm::Hamacher
            if !aggregate.layers.iter().any(is_curved) =>
        {
            Fineness { bulge: F::of(f64::INFINITY), slack, ..aggregate.fineness() }
        }
        _ => Fineness { longest: aggregate.width() / F::of(STEPS), slack, ..aggregate.fineness() },
    };
    // Max copies degrees exactly, and so does a sum of one curve. A sum of slopes is level only to
    // rounding.
    let fired = || strengths.iter().filter(|&&strength| strength > F::ZERO).count();
    let exact = aggregate.aggregation == SNorm::Max || (slack == F::ZERO && fired() == 1);
    let share = if exact { F::ZERO } else { F::of(Maximum::SUM_ROUNDINGS) * F::EPSILON };
    // A stretch of a sum whose ends tie is a plateau. A short one must be as flat as a longer one
    // would have to be, or every sliver beside a peak would pass.
    const LONG: f64 = 0.01;
    let level = |height: F, length: F| {
        let shortness = (length / (aggregate.width() * F::of(LONG))).least(F::ONE);
        if exact {
            F::ZERO
        } else {
            (share * height).greatest(tie_margin(height, slack) * shortness)
        }
    };
    let mut maxima = Maxima::new(HeightTolerance { share, slack }, F::ZERO);
    sweep(aggregate, strengths, space, fineness, |Segment { from, to, left, right, .. }| {
        if !exact && to - from <= F::of(4.0) * F::EPSILON * from.abs() {
            // A sliver between two bends that rounding has parted. Its higher end may overshoot.
            maxima.add(from, from, left.least(right));
        } else if (left - right).abs() <= level(left, to - from) {
            maxima.add(from, to, left.greatest(right));
        } else if left > right {
            maxima.add(from, from, left);
        } else {
            maxima.add(to, to, right);
        }
        true
    });
    maxima.get(which)
}
