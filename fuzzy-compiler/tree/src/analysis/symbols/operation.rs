//! Arithmetic on symbols. Constants are folded, and the same operation on the same values is one symbol.

use super::number::{KeyRange, KnownNumber, LARGEST, Primitive, rounded};
use super::{Purpose, SymbolForm, SymbolId, SymbolKind, Symbols};

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Both operands are the one value.
    Negate,
    /// `as f32` or `as f64`. Both operands are the one value.
    ToFloat,
    /// A score and the margin of a `sticky`, added in a precision that is not known.
    AddMargin,
    /// The keys 0, 1 and 2 say that the left is less, equal or greater.
    Compare,
    /// Any other. It gives the same for the same operands, and nothing else is known of it.
    Other,
}

impl Operator {
    /// Whether primitive operands have the type of the result.
    pub fn keeps_type(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Negate)
    }

    /// The result in real numbers, for an operator that keeps the type.
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add | Self::AddMargin => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Negate => -left,
            Self::ToFloat => left,
            Self::Compare | Self::Other => f64::NAN,
        }
    }
}

impl Symbols {
    /// `sign` tells the operator from others of its sort. Inside a `const`, nothing overflows.
    pub fn operate(
        &mut self,
        (operator, sign): (Operator, &str),
        left: SymbolId,
        right: SymbolId,
        is_constant: bool,
    ) -> SymbolId {
        if let Some((condition, then, otherwise)) = self.sides(left) {
            let (for_then, for_otherwise) =
                if left == right { (then, otherwise) } else { (right, right) };
            let then = self.operate((operator, sign), then, for_then, is_constant);
            let otherwise = self.operate((operator, sign), otherwise, for_otherwise, is_constant);
            return self.select(condition, then, otherwise);
        }
        if let Some((condition, then, otherwise)) = self.sides(right) {
            let then = self.operate((operator, sign), left, then, is_constant);
            let otherwise = self.operate((operator, sign), left, otherwise, is_constant);
            return self.select(condition, then, otherwise);
        }
        let text = match (&self[left].text, &self[right].text) {
            _ if self.purpose == Purpose::DeadBranches => String::new(),
            (left, _) if operator == Operator::Negate => format!("-{left}"),
            (left, _) if sign.starts_with("as ") => format!("{left} {sign}"),
            (left, right) if left.len() + right.len() > 200 => "a long formula".to_owned(),
            (left, right) => format!("{left} {sign} {right}"),
        };
        if !self.is_operand(left) || !self.is_operand(right) {
            return self.unknown(text);
        }
        let mut primitive = sign.strip_prefix("as ").and_then(Primitive::named);
        if operator.keeps_type() {
            self.share_type(left, right);
            primitive = self[left].primitive;
        }
        let key = format!("{} {sign} {}", self.identity(left), self.identity(right));
        let id = if let Some(number) = self.folded(operator, left, right, is_constant) {
            self.number(number, text)
        } else if let Some(known) = self.recalled(&key) {
            known
        } else {
            let id = self.add(SymbolForm::Operation { operator, left, right }, text);
            self.remember(&key, id)
        };
        // A folded number shows only that it fits its type: that of `-128` need not have 128.
        if operator.keeps_type() && !matches!(self[id].form, SymbolForm::Number(_)) {
            self[id].literals =
                self[id].literals.hull(self[left].literals).hull(self[right].literals);
            self.take_for(id, self[left].kind);
        }
        self.hint(id, primitive);
        id
    }

    /// Whether it may be a number.
    fn is_operand(&self, id: SymbolId) -> bool {
        use SymbolForm::*;
        !matches!(self[id].form, Truth(_) | Built(_) | Updated { .. } | Conditional { .. })
    }

    /// Notes that two values have one type, if both are primitive.
    pub(super) fn share_type(&mut self, left: SymbolId, right: SymbolId) {
        for (to, from) in [(left, right), (right, left)] {
            if matches!(self[from].kind, SymbolKind::Float | SymbolKind::Whole) {
                self.take_for(to, self[from].kind);
                self.hint(to, self[from].primitive);
            }
            if matches!(self[from].form, SymbolForm::Number(_))
                && !matches!(self[to].form, SymbolForm::Number(_))
            {
                self[to].literals = self[to].literals.hull(self[from].literals);
            }
        }
    }

    /// Equal numbers are different symbols, but have the same identity.
    fn identity(&self, id: SymbolId) -> String {
        match self[id].form {
            SymbolForm::Number(KnownNumber::Whole(value)) => format!("w{value}"),
            SymbolForm::Number(KnownNumber::Float([single, double])) => {
                format!("f{}/{}", single.to_bits(), double.to_bits())
            }
            _ => format!("{id}"),
        }
    }

    fn folded(
        &self,
        operator: Operator,
        left: SymbolId,
        right: SymbolId,
        is_constant: bool,
    ) -> Option<KnownNumber> {
        let (&SymbolForm::Number(first), &SymbolForm::Number(second)) =
            (&self[left].form, &self[right].form)
        else {
            return None;
        };
        match (first, second) {
            (KnownNumber::Whole(whole), _) if operator == Operator::ToFloat => {
                Some(KnownNumber::Float([(whole as f32).into(), whole as f64]))
            }
            (KnownNumber::Whole(first), KnownNumber::Whole(second)) => {
                let value = match operator {
                    Operator::Add => first + second,
                    Operator::Subtract => first - second,
                    Operator::Multiply => first.checked_mul(second)?,
                    Operator::Divide => first.checked_div(second)?,
                    // Only a signed type has `-`, and the literal after it may be one past its range.
                    Operator::Negate if first >= 0 => return Some(KnownNumber::Whole(-first)),
                    _ => return None,
                };
                let fits = match is_constant {
                    true => (-LARGEST..=LARGEST).contains(&value),
                    false => self.sure_range(left).hull(self.sure_range(right)).has(value),
                };
                if fits { Some(KnownNumber::Whole(value)) } else { None }
            }
            (KnownNumber::Float(first), KnownNumber::Float(second)) if operator.keeps_type() => {
                let single = rounded(operator.apply(first[0], second[0]), 0);
                let double = operator.apply(first[1], second[1]);
                if single.is_nan() || double.is_nan() {
                    None
                } else {
                    Some(KnownNumber::Float([single, double]))
                }
            }
            _ => None,
        }
    }

    /// The values that the integer type of a symbol is sure to have.
    pub fn sure_range(&self, id: SymbolId) -> KeyRange {
        let by_literals = self[id].literals;
        if let Some(primitive) = self[id].primitive
            && let Some(range) = primitive.range(1)
        {
            // A `usize` is at least as wide as its literals.
            return if range.has(by_literals.high) {
                range
            } else {
                range.hull(by_literals.implied_by_literals())
            };
        }
        by_literals.implied_by_literals()
    }
}
