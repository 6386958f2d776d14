//! Operations whose result is already known.

use super::{Graph, Id};
use crate::rules::formula::Op;

impl Graph {
    pub(super) fn fold(&mut self, op: &Op, arguments: &[Id]) -> Option<Id> {
        let mut values = [0.0; 4];
        let mut all_known = true;
        for (value, &argument) in values.iter_mut().zip(arguments) {
            match self.value(argument) {
                Some(known) => *value = known,
                None => all_known = false,
            }
        }
        if all_known {
            return Some(self.constant(op.apply(self.precision, values)));
        }
        let (a, b) = (arguments[0], *arguments.get(1)?);
        let (left, right) = (self.bounds(a), self.bounds(b));
        let is = |id: Id, value: f64| self.value(id) == Some(value);
        let is_nan = |id: Id| self.value(id).is_some_and(f64::is_nan);
        let numbers = !left.maybe_nan && !right.maybe_nan;
        match op {
            Op::Add | Op::Sub | Op::Mul | Op::Div if is_nan(a) => Some(a),
            Op::Add | Op::Sub | Op::Mul | Op::Div if is_nan(b) => Some(b),
            Op::Add if is(a, 0.0) => Some(b),
            Op::Add | Op::Sub if is(b, 0.0) => Some(a),
            Op::Mul if is(a, 1.0) || (is(b, 0.0) && left.is_finite()) => Some(b),
            Op::Mul if is(b, 1.0) || (is(a, 0.0) && right.is_finite()) => Some(a),
            Op::Div if is(b, 1.0) => Some(a),
            Op::Min | Op::Max if a == b || is_nan(a) => Some(b),
            Op::Min if numbers && left.high <= right.low => Some(a),
            Op::Min if right.high <= left.low => Some(b),
            Op::Max if numbers && left.low >= right.high => Some(a),
            Op::Max if right.low >= left.high => Some(b),
            Op::And(_) if is(a, 0.0) => Some(a),
            Op::And(_) if is(b, 0.0) => Some(b),
            Op::Or(_) if is(a, 0.0) && right.high <= 1.0 => Some(b),
            Op::Or(_) if is(b, 0.0) && left.high <= 1.0 => Some(a),
            Op::IfLess | Op::IfNan if arguments[2] == arguments[3] => Some(arguments[2]),
            Op::IfLess => left.is_less(right).map(|less| arguments[if less { 2 } else { 3 }]),
            Op::IfNan if numbers => Some(arguments[3]),
            _ => None,
        }
    }

    pub(super) fn commutes(&self, op: &Op, arguments: &[Id]) -> bool {
        match op {
            Op::Add | Op::Mul => true,
            Op::Min | Op::Max => arguments.iter().all(|&id| !self.bounds(id).maybe_nan),
            _ => false,
        }
    }
}
