//! Interval arithmetic on floats as they are evaluated, rounding included.

use std::f64::consts::{FRAC_PI_2, PI};

use super::{Op, Precision};

/// Every number that a value can be lies in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
    pub maybe_nan: bool,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, maybe_nan: true };

    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high, maybe_nan: false }
    }

    pub fn exactly(value: f64) -> Self {
        if value.is_nan() { Self::UNKNOWN } else { Self::new(value, value) }
    }

    pub fn is_finite(self) -> bool {
        !self.maybe_nan && self.low.is_finite() && self.high.is_finite()
    }

    fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    fn union(self, other: Self) -> Self {
        let maybe_nan = self.maybe_nan || other.maybe_nan;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), maybe_nan }
    }

    fn magnitude(self) -> Self {
        let low = if self.holds(0.0) { 0.0 } else { self.low.abs().min(self.high.abs()) };
        Self { low, high: self.low.abs().max(self.high.abs()), ..self }
    }

    /// Tighter than a product, whose factors could differ in sign.
    pub fn squared(self, precision: Precision) -> Self {
        let Self { low, high, maybe_nan } = self.magnitude();
        Self { low: precision.round(low * low), high: precision.round(high * high), maybe_nan }
    }

    /// Whether `self < other` always holds, or never does.
    pub fn is_less(self, other: Self) -> Option<bool> {
        if self.low >= other.high {
            Some(false)
        } else {
            (self.high < other.low && !self.maybe_nan && !other.maybe_nan).then_some(true)
        }
    }

    /// Leaves room for a function that is monotonic only to within a few units of rounding.
    fn padded(self, precision: Precision) -> Self {
        let slack =
            |end: f64| if end.is_finite() { 4.0 * precision.epsilon() * end.abs() } else { 0.0 };
        let (low, high) = (self.low - slack(self.low), self.high + slack(self.high));
        Self { low: precision.round(low), high: precision.round(high), ..self }
    }

    /// Bounds on the result of `op`.
    pub fn of(op: &Op, precision: Precision, arguments: &[Self]) -> Self {
        let a = arguments[0];
        let b = arguments.get(1).copied().unwrap_or(a);
        let maybe_nan = a.maybe_nan || b.maybe_nan;
        // Rounding keeps order, so what is monotonic in each argument is extreme at a corner.
        let corners = |a: Self, b: Self| {
            let at = |x, y| Self::exactly(op.apply_to_pair(precision, x, y));
            let hull = at(a.low, b.low).union(at(a.high, b.high));
            let hull = if op.arity() == 1 {
                hull
            } else {
                hull.union(at(a.low, b.high)).union(at(a.high, b.low))
            };
            Self { maybe_nan: maybe_nan || hull.maybe_nan, ..hull }
        };
        let within = |low, high| Self { low, high, maybe_nan };
        let rounded = |limit: f64| precision.next_up(limit);
        match op {
            Op::Mul if a.holds(0.0) && !b.is_finite() || b.holds(0.0) && !a.is_finite() => {
                Self { maybe_nan: true, ..corners(a, b) }
            }
            Op::Div if b.holds(0.0) => Self::UNKNOWN,
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Sqrt | Op::Floor | Op::Ceil | Op::Round => {
                corners(a, b)
            }
            // A NaN on the left gives the right operand.
            Op::Min | Op::Max => {
                let hull = Self { maybe_nan: b.maybe_nan, ..corners(a, b) };
                if a.maybe_nan { hull.union(b) } else { hull }
            }
            Op::Abs => a.magnitude(),
            Op::IfLess => match a.is_less(b) {
                Some(true) => arguments[2],
                Some(false) => arguments[3],
                None => arguments[2].union(arguments[3]),
            },
            Op::IfNan if maybe_nan => arguments[2].union(arguments[3]),
            Op::IfNan => arguments[3],
            Op::Exp2 => {
                let hull = corners(a, a).padded(precision);
                let low = if a.maybe_nan { 0.0 } else { hull.low };
                Self::new(low, if a.high <= 0.0 { hull.high.min(1.0) } else { hull.high })
            }
            Op::Log2 if a.low >= precision.smallest_normal() => corners(a, a).padded(precision),
            Op::Exp | Op::Ln | Op::Ln1p | Op::Log10 | Op::Asin | Op::Acos | Op::Atan => {
                corners(a, a).padded(precision)
            }
            Op::Sinh | Op::Tanh | Op::Asinh | Op::Acosh | Op::Atanh => {
                corners(a, a).padded(precision)
            }
            Op::Cosh => corners(a.magnitude(), a).padded(precision),
            Op::Sin | Op::Cos if a.is_finite() => {
                let first_peak = if *op == Op::Sin { FRAC_PI_2 } else { 0.0 };
                let hull = corners(a, a).padded(precision);
                let reaches = |phase| a.meets(first_peak + phase, 2.0 * PI);
                within(
                    if reaches(PI) { -1.0 } else { hull.low.max(-1.0) },
                    if reaches(0.0) { 1.0 } else { hull.high.min(1.0) },
                )
            }
            Op::Tan if a.is_finite() && !a.meets(FRAC_PI_2, PI) => corners(a, a).padded(precision),
            Op::Tan if a.is_finite() => within(-precision.largest(), precision.largest()),
            Op::Atan2 => within(-rounded(PI), rounded(PI)),
            Op::Pow if a.low >= 0.0 => corners(a, b).padded(precision),
            Op::Pow if b.low == b.high && b.low.fract() == 0.0 => {
                let high = corners(a.magnitude(), b).padded(precision);
                if b.low % 2.0 == 0.0 { high } else { Self { low: -high.high, ..high } }
            }
            Op::Rem if a.is_finite() && !b.holds(0.0) => {
                let limit = b.magnitude().high.min(a.magnitude().high);
                within(if a.low < 0.0 { -limit } else { 0.0 }, limit)
            }
            Op::And(_) | Op::Or(_) if a.low >= 0.0 && b.low >= 0.0 => within(0.0, 1.0),
            Op::Polyline(pieces) => {
                let first = pieces.partition_point(|piece| piece[0] <= a.low).saturating_sub(1);
                let reached = pieces[first..].iter().take_while(|piece| piece[0] <= a.high);
                let hull = reached
                    .fold(Self::new(pieces[first][3], pieces[first][4]), |hull, piece| {
                        hull.union(Self::new(piece[3], piece[4]))
                    });
                if a.maybe_nan { hull.union(Self::exactly(pieces[0][4])) } else { hull }
            }
            _ => Self::UNKNOWN,
        }
    }

    /// Whether it may hold `phase` plus a whole number of periods.
    fn meets(self, phase: f64, period: f64) -> bool {
        let turns = |end: f64| (end - phase) / period;
        let slack = 1e-9 * (1.0 + turns(self.low).abs() + turns(self.high).abs());
        (turns(self.low) - slack).ceil() <= turns(self.high) + slack
    }
}
