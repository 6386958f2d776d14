//! The enclosure of a weighted output: `weighted` for the exact result, and all that floats add to it.

use super::accuracy::is_coarse;
use super::enclosure::Enclosure;
use super::gauge::OutputGauge;
use super::method::{TermValue, ValueFormula};
use super::weighted::{self, WeightedTerm};
use crate::domain::{CircuitStep, Jet, magnitude};
use fuzzy_model::formula::Bounds;
use fuzzy_model::lists::Collect;
use fuzzy_model::{Combine, Range, SNorm, Variable};

impl OutputGauge<'_> {
    /// The weight and the value of one root over the last box, which is `spans`.
    pub fn weighted_term(&self, root: usize, value: &TermValue, spans: &[Bounds]) -> WeightedTerm {
        let (calculus, strength) =
            (&self.strengths.calculus, self.strengths.jet(self.of.roots[root].node));
        let mut weight = *strength;
        if value.scale != 1.0 {
            let Bounds { low, high, .. } = strength.value;
            weight = Jet::still(Bounds::new(low * value.scale, high * value.scale));
            calculus.add(&mut weight.change, &strength.change, value.scale, value.scale);
        }
        self.of.budget.spend(45 + 4 * calculus.tracked + 3 * value.steps);
        let read = |variable: &Variable| match *variable {
            Variable::Input(input) => self.strengths.input(input, spans[input]),
            Variable::Output(_) => Jet::rough(Bounds::UNKNOWN),
        };
        let (node, mut addends, mut has_coarse_addends) = (self.of.roots[root].node, 0, true);
        if let Some(CircuitStep::Or(SNorm::Sum)) = self.of.circuit.step_at(node) {
            for &addend in self.of.circuit.operands(node) {
                addends += usize::from(self.strengths.may_fire(addend));
                has_coarse_addends &= is_coarse(self.strengths.jet(addend).value);
            }
        }
        WeightedTerm {
            weight,
            addends: addends.max(1),
            has_coarse_addends,
            value: match &value.formula {
                ValueFormula::OfVariables(formula) => calculus.formula(formula, &read),
                ValueFormula::OfOwnStrength(formula) => calculus.formula(formula, &|()| *strength),
            },
            is_constant: value.constant.is_some(),
            reordering: self.of.accuracy.unit * value.reordering(spans),
        }
    }

    /// Fills in the enclosure of the last box, and says whether the values stay the same all over it.
    pub(super) fn weigh(
        &mut self,
        combine: Combine,
        values: &[TermValue],
        spans: &[Bounds],
        found: &mut Enclosure,
    ) -> bool {
        let term = |gauge: &Self, place: usize| {
            let root = gauge.fired[place].root;
            gauge.weighted_term(root, &values[root], spans)
        };
        let (mut counted, mut is_still) = ((0..self.fired.len()).collect_vec(), true);
        if combine == Combine::Highest {
            // A formula that is not finite spoils the result, even if another term wins.
            let may_spoil = |&place: &usize| {
                values[self.fired[place].root].constant.is_none()
                    && !term(self, place).value.value.is_finite()
            };
            if counted.iter().any(may_spoil) {
                (found.default, is_still) = (Some(self.of.fallback), false);
                for fired in &mut self.fired {
                    fired.value_doubt = Some(1.0);
                }
            }
            counted = self.winners();
        }
        let terms = counted.iter().map_vec(|&place| term(self, place));
        self.combine(combine, &terms, found);
        let own = found.own.unwrap_or(Bounds::UNKNOWN);
        for index in 0..terms.len() {
            let (fired, term) = (&mut self.fired[counted[index]], &terms[index]);
            let (value, weight) = (term.value.value, term.weight.value);
            is_still &= term.value.change.is_still;
            // Doubts are capped, so that an infinite value leaves them comparable.
            let pulled = |pull: f64| (weight.high - weight.low) * pull.min(1e30);
            fired.doubt = match combine {
                Combine::Blend => pulled((value.high - own.low).max(own.high - value.low)),
                Combine::WeightedSum => pulled(magnitude(value)),
                Combine::Highest => fired.doubt,
            };
            if !value.is_exact() {
                let doubt = weight.high * (value.high - value.low).abs().min(1e30);
                fired.value_doubt = Some(fired.value_doubt.unwrap_or(0.0) + doubt);
            }
        }
        is_still
    }

    fn combine(&self, combine: Combine, terms: &[WeightedTerm], found: &mut Enclosure) {
        let (of, calculus) = (self.of, &self.strengths.calculus);
        let mut values = match (terms, combine) {
            ([first, ..], _) => first.value.value,
            ([], Combine::WeightedSum) => Bounds::exactly(0.0),
            ([], Combine::Blend | Combine::Highest) => return,
        };
        let (mut surest_weight, mut size, mut reordering) = (0f64, 0.0, 0f64);
        for WeightedTerm { weight, value, reordering: own, .. } in terms {
            values = values.union(value.value);
            size += weight.value.high * magnitude(value.value);
            (surest_weight, reordering) =
                (surest_weight.max(weight.value.low), reordering.max(*own));
        }
        if !values.is_finite() {
            return self.combine_infinite(combine, terms, values, found);
        }
        // Terms with no area, or next to none, leave a centroid without a value, though they fire.
        let is_aggregate = of.accuracy.range.is_some();
        if surest_weight <= if is_aggregate { calculus.precision.smallest_normal() } else { 0.0 } {
            found.default = found.default.or(self.default);
        }
        let Jet { value: mut own, change } = match (combine, terms) {
            (Combine::WeightedSum, _) => weighted::weighted_sum(calculus, terms),
            (Combine::Blend, _) => weighted::blend(calculus, terms),
            (Combine::Highest, [only]) => only.value,
            (Combine::Highest, _) => Jet::rough(values),
        };
        (found.rounding, found.change) = (of.accuracy.of_terms(combine, terms, own), Some(change));
        if let Some(result) = of.accuracy.without_rounding(combine, terms) {
            (own, found.rounding.error) = (Bounds::exactly(result), 0.0);
        }
        if combine != Combine::WeightedSum && !is_aggregate {
            let stray = of.drift_by(of.drift.stray, found.strongest) + reordering;
            found.limits = Bounds::new(values.low - stray, values.high + stray);
        }
        // A sum that overflows is NaN, or is held to the values. No partial sum of n products passes
        // (1 + ε)ⁿ × size, which is less than 2 × size.
        let is_sum =
            combine == Combine::WeightedSum || combine == Combine::Blend && terms.len() > 1;
        if is_sum && 2.0 * size > calculus.precision.largest() {
            (own, found.default) = (found.limits, Some(of.fallback));
        }
        if magnitude(found.computed(own)) > of.system.fields.largest() {
            found.default = Some(of.fallback);
        }
        found.own = if own.low <= own.high { Some(own) } else { None };
    }

    /// The enclosure where some of the `values` may not be finite.
    fn combine_infinite(
        &self,
        combine: Combine,
        terms: &[WeightedTerm],
        values: Bounds,
        found: &mut Enclosure,
    ) {
        let spoils = |WeightedTerm { weight, value: Jet { value, .. }, .. }: &WeightedTerm| {
            weight.value.low > 0.0
                && (value.low == f64::INFINITY || value.high == f64::NEG_INFINITY)
        };
        let is_surely_spoilt = self.of.refuses_infinity
            && terms.iter().any(spoils)
            && (combine != Combine::Highest || terms.len() == 1);
        let held = |end: f64| end.clamp(f64::MIN, f64::MAX);
        let own = match combine {
            Combine::WeightedSum => Range::EVERYTHING.bounds(),
            // Where these have a value of their own, it lies among those of their terms.
            Combine::Blend | Combine::Highest => Bounds::new(held(values.low), held(values.high)),
        };
        found.own = if is_surely_spoilt || own.low > own.high { None } else { Some(own) };
        found.default = Some(self.of.fallback);
    }
}
