//! How close `eval` is to the exact result, and how much of that a claim is forgiven.
//!
//! The *exact result* is what real arithmetic makes of the strengths and the terms' values, taken as
//! the floats that the generated code computes. Two distances go with it, and never stand in for
//! each other:
//!
//! - The `error` is the most by which `eval` can differ from it at *any* input of a box. Strict
//!   limits, bands, integer fields and counterexamples must all clear it.
//! - The `slack` is rounding that is present at *every* input of a box. It is all that `<=`, `>=` and
//!   a direction are forgiven, so that `y <= 60` holds of a blend that is 60 on paper. It is made only
//!   of terms that fire, in proportion to their strength.
//!
//! With `veto: -1000000` beside `good: 1`, the error of a box that reaches both is about 0.4, and
//! its slack is 0, since `good` fires alone somewhere in it.
//!
//! For blends and sums both are derived here. For the points of an aggregate they rest on the
//! accuracy that the manual promises, which the differential tests hold the generated code to.

use super::weighted::WeightedTerm;
use crate::domain::{DEGREE_UNITS, magnitude, unit};
use crate::ensure::aggregate::{
    Footprint, OUTLINE_TOLERANCE, PROMISED, is_exact, is_plain, is_straight,
};
use fuzzy_model::formula::{Bounds, Precision};
use fuzzy_model::lists::Collect;
use fuzzy_model::{Combine, OutputId, OutputKind, Point, Range, Sampling, System, Variable};

/// The rounding of a result's own size, in units of ε: ε ÷ 2 each for the claim's limit, the
/// constant that it is compared with, and a product and a sum on the way.
const RESULT_UNITS: f64 = 2.0;
/// What "exact to rounding" means for a point of an aggregate, in units of ε × its range's width.
const AGGREGATE_UNITS: f64 = 64.0;
/// The part of `PROMISED` which is forgiven, as a share of a term's width. It lets a symmetric curve have
/// its centroid at its middle, though its outline is not quite symmetric.
const ASYMMETRY: f64 = 1e-5;

#[derive(Clone, Copy, Default)]
pub struct Rounding {
    pub slack: f64,
    pub error: f64,
}

/// What decides the rounding of one output.
pub struct RoundingModel {
    pub precision: Precision,
    /// The ε of the arithmetic, and that of the last rounding of the result.
    pub unit: f64,
    field_unit: f64,
    /// The range, if the output is a point of an aggregate.
    pub range: Option<Range>,
    /// The error of such a point's method, apart from rounding.
    approximation: f64,
    is_smooth: bool,
    /// The share by which the code's strengths can differ from ours, where it may sum exponents.
    strength_error: f64,
}

impl RoundingModel {
    pub fn of(system: &System, measured: Variable) -> Self {
        let last =
            if system.integer_of(measured).is_some() { system.precision } else { system.fields };
        let mut found = Self {
            precision: system.precision,
            unit: unit(system.precision),
            field_unit: unit(last),
            range: None,
            approximation: 0.0,
            is_smooth: false,
            strength_error: 0.0,
        };
        if let Some(factors) = system.cluster_size() {
            // A balanced sum of n exponents errs by ⌈log₂ n⌉ × ε ÷ 2 of itself, and its power by ln 2
            // times that. Our product has n powers and n − 1 roundings, of at most ε each. Strengths
            // below the normal floats are under ε of the guard that the code has passed.
            let (factors, exponent) = (factors as f64, -system.precision.smallest_normal().log2());
            let units = 0.35 * factors.log2().ceil() * exponent + 2.0 * factors + 2.0;
            found.strength_error = (units + system.rules.len() as f64) * found.unit;
        }
        if let Variable::Output(output) = measured
            && let OutputKind::Aggregate { range, point, sampling, .. } =
                system.outputs[output].kind
        {
            (found.range, found.is_smooth) = (Some(range), is_approximate(system, output));
            // The code is within its promise of the true point, and our outlines within theirs.
            if found.is_smooth || point == Point::Bisector {
                found.approximation = (PROMISED + OUTLINE_TOLERANCE) * range.width();
            }
            // Where two samples all but tie, rounding picks one of them.
            if let (Some(grid), true) = (sampling.grid(range), point != Point::Centroid) {
                found.approximation += grid.step;
            }
        }
        found
    }

    /// The slack that a result of this size has for its own last digits.
    pub fn of_result(&self, size: f64) -> f64 {
        RESULT_UNITS * self.field_unit * size
    }

    /// The slack that one term brings to a blend, for each unit of its share. A relative error δ in
    /// its strength moves the blend by δ × share × its `distance` from the blend. A plain value that
    /// fires alone comes out exactly, so rounding moves a blend of such by no more than that distance.
    pub fn of_term(&self, distance: f64, result_size: f64, is_constant: bool) -> f64 {
        let digits = self.of_result(result_size);
        DEGREE_UNITS * self.unit * distance
            + if is_constant && distance < digits { distance } else { digits }
    }

    /// The slack of a sum of products whose sizes add up to `size`.
    pub fn of_sum(&self, size: f64, result_size: f64) -> f64 {
        DEGREE_UNITS * self.unit * size + self.of_result(result_size)
    }

    /// The rounding of a weighted output whose exact result lies in `own`.
    pub fn of_terms(&self, combine: Combine, terms: &[WeightedTerm], own: Bounds) -> Rounding {
        let result_size = least_magnitude(own);
        // Each pair is its sum with the least strengths, and with the greatest.
        let (mut weights, mut sizes) = ([0.0; 2], [0.0; 2]);
        let (mut slacks, mut least_slack, mut largest, mut reordering) =
            (0.0, f64::MAX, 0f64, 0f64);
        for term in terms {
            let (Bounds { low, high, .. }, value) = (term.weight.value, term.value.value);
            let distance = (value.low - own.high).max(own.low - value.high).max(0.0);
            let (slack, size) =
                (self.of_term(distance, result_size, term.is_constant), magnitude(value));
            weights = [weights[0] + low, weights[1] + high];
            sizes = [sizes[0] + low * least_magnitude(value), sizes[1] + high * size];
            (slacks, least_slack) = (slacks + low * slack, least_slack.min(slack));
            (largest, reordering) = (largest.max(size), reordering.max(term.reordering));
        }
        // In any order, a sum of n products errs by n × ε ÷ 2 of the sum of their sizes, and by at
        // most the least normal float for each that underflows. The divisor of a blend and its
        // division add as much again. One more covers the products of these errors. Where the code
        // weighs k addends of a term one by one, it has k − 1 more products, and lacks the k − 1
        // roundings of their sum that the exact result has.
        let count = (terms.iter().sum_of(|term| 2 * term.addends - 1) + 1) as f64;
        let of_sum = |size: f64| count * (self.unit * size + self.precision.smallest_normal());
        match combine {
            Combine::Highest => Rounding { slack: least_slack, error: 0.0 },
            Combine::WeightedSum => Rounding {
                slack: self.of_sum(sizes[0], result_size),
                error: of_sum(sizes[1]) + weights[1] * reordering,
            },
            Combine::Blend => {
                let mean_size =
                    if weights[0] > 0.0 { largest.min(sizes[1] / weights[0]) } else { largest };
                // If all strengths can be 0 then `own` spans all values, which the code never leaves.
                let underflow = if weights[0] > 0.0 { of_sum(0.0) / weights[0] } else { 0.0 };
                // No value is further than twice the largest from the blend.
                let shift = 2.0 * self.strength_error * largest;
                let error = count * self.unit * mean_size + underflow + reordering + shift;
                Rounding { slack: least_slack.max(slacks / weights[1]), error }
            }
        }
    }

    /// The very result at one input, if no product or sum rounds. That holds if strengths and values
    /// are multiples of 2⁻⁴ and their sizes add up to at most 2¹⁶, since all partial sums then fit the
    /// 24 bits of an `f32`. It is what lets a result that lies right on a strict limit refute it.
    pub fn without_rounding(&self, combine: Combine, terms: &[WeightedTerm]) -> Option<f64> {
        let (mut weight, mut total, mut size) = (0.0, 0.0, 0.0);
        for term in terms {
            let (strength, value) = (term.weight.value, term.value.value);
            if !(is_coarse(strength) && term.has_coarse_addends && is_coarse(value))
                || term.reordering != 0.0
            {
                return None;
            }
            (weight, total) = (weight + strength.low, total + strength.low * value.low);
            size += strength.low * value.low.abs().max(1.0);
        }
        match combine {
            _ if self.range.is_some() || self.strength_error > 0.0 || size > 65536.0 => None,
            Combine::Blend => Some(self.precision.round(total / weight)),
            Combine::WeightedSum => Some(total),
            Combine::Highest => None,
        }
    }

    /// The rounding of a point of an aggregate of some of these terms, which lies in `own`.
    pub fn of_aggregate(&self, terms: &[Footprint], own: Bounds) -> Rounding {
        let Some(range) = self.range else { return Rounding::default() };
        let (mut first, mut last, mut narrowest) = (range.high, range.low, range.width());
        for &Footprint { support, breadth } in terms {
            if breadth > 0.0 {
                (first, last) = (first.min(support.low), last.max(support.high));
                narrowest = narrowest.min(breadth);
            }
        }
        // The code holds each corner as a float, which moves it by up to `shift`. Two flanks then
        // change a term's area by 2 × shift ÷ its breadth, and that share of it pulls on the point
        // from no further away than the terms reach.
        let shift = self.precision.epsilon() / 2.0 * magnitude(range.bounds());
        let corners = shift * (1.0 + 2.0 * (last - first).max(0.0) / narrowest);
        let error = AGGREGATE_UNITS * self.unit * range.width() + corners + self.approximation;
        let share = DEGREE_UNITS * self.unit + if self.is_smooth { ASYMMETRY } else { 0.0 };
        // We count places from the middle of the range, so our own rounding goes by its width.
        let ours = DEGREE_UNITS * unit(Precision::Double) * range.width();
        Rounding { slack: share * narrowest + ours + self.of_result(least_magnitude(own)), error }
    }
}

/// Whether the manual promises the output only to `PROMISED` of its range, and not to rounding.
fn is_approximate(system: &System, id: OutputId) -> bool {
    let output = &system.outputs[id];
    let OutputKind::Aggregate { sampling, terms, .. } = &output.kind else { return false };
    for rule in &system.rules {
        for conclusion in &rule.conclusions {
            if conclusion.output == id
                && !(is_exact(output.aggregation)
                    && is_plain(system.blocks[rule.block].implication)
                    && is_straight(&terms[conclusion.term].meaning, &conclusion.shape_hedges))
            {
                return true;
            }
        }
    }
    *sampling != Sampling::Exact
}

/// Whether the bounds hold just one number, and that is a multiple of 2⁻⁴.
pub fn is_coarse(bounds: Bounds) -> bool {
    bounds.low == bounds.high && (bounds.low * 16.0).fract() == 0.0
}

/// The least |x| within the bounds.
fn least_magnitude(bounds: Bounds) -> f64 {
    bounds.low.max(-bounds.high).max(0.0)
}
