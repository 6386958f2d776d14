//! Interval arithmetic, which holds the tests of an operation against those of its operands.
//!
//! With `fear > 0.9`, the score `fear * 2.0` is over 1.8, and so beats `0.5`. Rounding keeps the order
//! of floats, so the bounds are exact, and once every operand has one value they give the very result.

use super::CaseSearch;
use crate::analysis::symbols::number::{float_of, key_of, rounded};
use crate::analysis::symbols::{Operator, Purpose, SymbolForm, SymbolId, SymbolKind};

/// Past this, an `f64` skips integers.
const EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy)]
struct ValueBounds {
    low: f64,
    high: f64,
    has_nan: bool,
}

impl ValueBounds {
    const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, has_nan: true };
    const NONE: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, has_nan: false };

    fn has_numbers(self) -> bool {
        self.low <= self.high
    }

    fn has_zero(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    fn is_unbounded(self) -> bool {
        self.low == f64::NEG_INFINITY || self.high == f64::INFINITY
    }

    fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            has_nan: self.has_nan || other.has_nan,
        }
    }

    fn rounded(self, reading: usize) -> Self {
        if self.has_numbers() {
            Self { low: rounded(self.low, reading), high: rounded(self.high, reading), ..self }
        } else {
            self
        }
    }

    /// Before rounding. Each operator is monotone in each operand, so the extremes are at corners.
    fn combine(self, operator: Operator, other: Self) -> Self {
        let mut result = Self { has_nan: self.has_nan || other.has_nan, ..Self::NONE };
        if !self.has_numbers() || !other.has_numbers() {
            return result;
        }
        if operator == Operator::Divide && other.has_zero() {
            return Self::ANY;
        }
        result.has_nan |= operator == Operator::Multiply
            && (self.has_zero() && other.is_unbounded() || other.has_zero() && self.is_unbounded());
        for corner in 0..4 {
            let left = if corner < 2 { self.low } else { self.high };
            let value = operator.apply(left, if corner % 2 == 0 { other.low } else { other.high });
            if value.is_nan() {
                return Self::ANY;
            }
            result = result.hull(Self { low: value, high: value, has_nan: false });
        }
        result
    }
}

impl CaseSearch<'_> {
    /// Whether the tests of an operation pass for all the values of its operands, or for none.
    pub(super) fn judge(&self, id: SymbolId) -> Option<bool> {
        let sets = self.key_sets(id);
        let (mut may_pass, mut may_fail) = (false, false);
        if let SymbolForm::Operation { operator: Operator::Compare, left, right } =
            self.symbols[id].form
        {
            let (first, second) = (self.in_any_reading(left), self.in_any_reading(right));
            // Integers that are too large for an `f64` have infinite bounds.
            let is_ordered = first.has_numbers() && second.has_numbers();
            let orders = [
                is_ordered && left != right && first.low < second.high,
                is_ordered && first.low <= second.high && second.low <= first.high,
                is_ordered && left != right && first.high > second.low,
                first.has_nan || second.has_nan,
            ];
            for order in 0..4 {
                let passes =
                    if order == 3 { sets[0].has_nan } else { self.admits(id, 0, order as i128) };
                (may_pass, may_fail) =
                    (may_pass || orders[order] && passes, may_fail || orders[order] && !passes);
            }
            return if may_pass && may_fail { None } else { Some(may_pass) };
        }
        for reading in 0..2 {
            let (computed, tested) = (self.computed(id, reading), self.tested_bounds(id, reading));
            let overlaps = computed.low.max(tested.low) <= computed.high.min(tested.high);
            let is_float = self.symbols[id].kind == SymbolKind::Float;
            let is_point = computed.low == computed.high && (is_float || computed.low.is_finite());
            let is_admitted =
                is_point && self.admits(id, reading, self.key(id, computed.low, reading));
            may_pass |=
                computed.has_nan && tested.has_nan || overlaps && (is_admitted || !is_point);
            may_fail |=
                computed.has_nan && !tested.has_nan || computed.has_numbers() && !is_admitted;
        }
        if may_pass && may_fail { None } else { Some(may_pass) }
    }

    pub(super) fn key(&self, id: SymbolId, value: f64, reading: usize) -> i128 {
        match self.symbols[id].kind {
            SymbolKind::Float => key_of(value, self.symbols.reading(id, reading)),
            _ => value as i128 * self.symbols.whole_step(),
        }
    }

    /// The operands of a comparison of scores need not have one type.
    fn in_any_reading(&self, id: SymbolId) -> ValueBounds {
        self.bounds(id, 0).hull(self.bounds(id, 1))
    }

    fn bounds(&self, id: SymbolId, reading: usize) -> ValueBounds {
        match self.symbols[id].form {
            SymbolForm::Number(number) => {
                let value = number.in_reading(self.symbols.reading(id, reading));
                let is_inexact = self.symbols[id].kind == SymbolKind::Whole && value.abs() >= EXACT;
                ValueBounds {
                    has_nan: false,
                    ..if is_inexact {
                        ValueBounds::ANY
                    } else {
                        ValueBounds { low: value, high: value, has_nan: false }
                    }
                }
            }
            SymbolForm::Operation { .. } => {
                let (computed, tested) =
                    (self.computed(id, reading), self.tested_bounds(id, reading));
                let (low, high) = (computed.low.max(tested.low), computed.high.min(tested.high));
                let numbers = if low <= high {
                    ValueBounds { low, high, has_nan: false }
                } else {
                    ValueBounds::NONE
                };
                ValueBounds { has_nan: computed.has_nan && tested.has_nan, ..numbers }
            }
            _ => self.tested_bounds(id, reading),
        }
    }

    /// What a symbol's own tests leave of it.
    fn tested_bounds(&self, id: SymbolId, reading: usize) -> ValueBounds {
        let set = self.key_sets(id)[reading];
        let (low, high) = match self.symbols[id].kind {
            SymbolKind::Flag | SymbolKind::Variant | SymbolKind::Latch => return ValueBounds::ANY,
            _ if !set.has_keys() => {
                return ValueBounds { has_nan: set.has_nan, ..ValueBounds::NONE };
            }
            SymbolKind::Float => {
                let reading = self.symbols.reading(id, reading);
                (float_of(set.range.low, reading), float_of(set.range.high, reading))
            }
            SymbolKind::Whole | SymbolKind::Open => {
                let step = self.symbols.whole_step() as f64;
                let (low, high) = (set.range.low as f64 / step, set.range.high as f64 / step);
                let outward = |value: f64, sign: f64| match value * sign {
                    EXACT.. => sign * f64::INFINITY,
                    inward => sign * inward.max(1.0 - EXACT),
                };
                (outward(low, -1.0), outward(high, 1.0))
            }
        };
        ValueBounds { low, high, has_nan: set.has_nan }
    }

    /// What the operands of an operation leave of it.
    fn computed(&self, id: SymbolId, reading: usize) -> ValueBounds {
        let symbols = self.symbols;
        let SymbolForm::Operation { operator, left, right } = symbols[id].form else {
            return ValueBounds::ANY;
        };
        let is_float = |id: SymbolId| symbols[id].kind == SymbolKind::Float;
        match operator {
            Operator::Compare | Operator::Other => ValueBounds::ANY,
            Operator::ToFloat => self.in_any_reading(left).rounded(symbols.reading(id, reading)),
            Operator::AddMargin => {
                let margin = self.in_any_reading(right);
                let low = if margin.has_nan { 0.0 } else { margin.low.max(0.0) };
                let margin = ValueBounds { low, high: margin.high.max(0.0), has_nan: false };
                let sum = self.in_any_reading(left).combine(operator, margin);
                sum.hull(sum.rounded(0))
            }
            _ if is_float(id) || is_float(left) || is_float(right) => {
                let precision =
                    symbols.reading(id, symbols.reading(left, symbols.reading(right, reading)));
                self.bounds(left, precision)
                    .combine(operator, self.bounds(right, precision))
                    .rounded(precision)
            }
            _ => {
                let mut exact =
                    self.bounds(left, reading).combine(operator, self.bounds(right, reading));
                let is_whole = symbols[id].kind == SymbolKind::Whole;
                if operator == Operator::Divide && is_whole && exact.has_numbers() {
                    (exact.low, exact.high) = (exact.low.trunc(), exact.high.trunc());
                }
                // What may leave its type may wrap round to anything.
                let sure = symbols.sure_range(id);
                let fits = exact.low >= (sure.low as f64).max(-EXACT / 2.0)
                    && exact.high <= (sure.high as f64).min(EXACT / 2.0);
                let is_known = symbols.purpose == Purpose::Claims
                    && (is_whole || operator != Operator::Divide);
                if fits && is_known {
                    exact
                } else {
                    ValueBounds { has_nan: !is_whole, ..ValueBounds::ANY }
                }
            }
        }
    }
}
