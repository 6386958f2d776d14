//! Comparisons and flags, as tests of keys.

use super::boolean::{Boolean, BooleanGate};
use super::number::{FAR, KeyRange, KnownNumber, key_of};
use super::premise::Need;
use super::variant::STANDARD;
use super::{Operator, Purpose, SymbolForm, SymbolId, SymbolKind, Symbols};

/// How the left of two values may stand to the right. `!=` is the negation of `Equal`.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

impl Relation {
    fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Equal => Self::Equal,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
        }
    }

    /// The keys that stand so to `key`.
    fn around(self, key: i128) -> KeyRange {
        let (low, high) = match self {
            Self::Less => (-FAR, key - 1),
            Self::AtMost => (-FAR, key),
            Self::Equal => (key, key),
            Self::AtLeast => (key, FAR),
            Self::Greater => (key + 1, FAR),
        };
        KeyRange { low, high }
    }
}

/// What makes a comparison.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparer {
    Operator,
    Pattern,
    /// A node, whose scores may differ in type. If they cannot, its precision is theirs.
    Node {
        is_uniform: bool,
    },
}

impl Symbols {
    /// The distance between the keys of two integers. Without rustc's word, a type that compares with
    /// integers may have values between them, as a fixed-point one does.
    pub fn whole_step(&self) -> i128 {
        if self.purpose == Purpose::Claims { 1 } else { 2 }
    }

    pub fn compare(
        &mut self,
        left: SymbolId,
        relation: Relation,
        right: SymbolId,
        by: Comparer,
    ) -> Boolean {
        use SymbolForm::{Built, Conditional, Number};
        if let Some((condition, then, otherwise)) = self.sides(left) {
            let then = self.compare(then, relation, right, by);
            let otherwise = self.compare(otherwise, relation, right, by);
            return self.booleans.select(condition, then, otherwise);
        }
        let is_flag = self[left].kind == SymbolKind::Flag || self[right].kind == SymbolKind::Flag;
        match (&self[self.core(left)].form, &self[self.core(right)].form) {
            (Conditional { .. }, _) => self.open_test(left),
            (_, Conditional { .. }) if self.core(right) == right => {
                self.compare(right, relation.mirrored(), left, by)
            }
            (&Number(first), &Number(second)) => {
                self.compare_numbers(left, [first, second], relation, right, by)
            }
            _ if is_flag && relation == Relation::Equal => {
                let (left, right) = (self.flag(left, false), self.flag(right, false));
                self.booleans.select(left, right, !right)
            }
            (_, &Built(constructor)) if relation == Relation::Equal => {
                self.equals(left, constructor, right)
            }
            (&Built(constructor), _) if relation == Relation::Equal => {
                self.equals(right, constructor, left)
            }
            (_, Number(_)) => self.compare_with_number(left, relation, right, by),
            (Number(_), _) => self.compare_with_number(right, relation.mirrored(), left, by),
            _ => self.compare_values(left, relation, right, by),
        }
    }

    fn compare_numbers(
        &mut self,
        left: SymbolId,
        numbers: [KnownNumber; 2],
        relation: Relation,
        right: SymbolId,
        by: Comparer,
    ) -> Boolean {
        let mut answers = [false; 2];
        for supposed in 0..2 {
            let reading = match by {
                Comparer::Node { .. } => supposed,
                _ => self.reading(left, self.reading(right, supposed)),
            };
            answers[supposed] =
                relation.around(self.key(numbers[1], reading)).has(self.key(numbers[0], reading));
        }
        match by {
            _ if answers[0] != answers[1] => self.open_rounding(left),
            Comparer::Node { .. } => Boolean::TRUE.signed(answers[0]),
            _ => self.settled(answers[0]),
        }
    }

    fn open_rounding(&mut self, number: SymbolId) -> Boolean {
        let rounding = self.described(format!("how `{}` is rounded", self[number].text));
        self.open_test(rounding)
    }

    fn key(&self, number: KnownNumber, reading: usize) -> i128 {
        match number {
            KnownNumber::Whole(value) => value * self.whole_step(),
            KnownNumber::Float(values) => key_of(values[reading], reading),
        }
    }

    fn compare_with_number(
        &mut self,
        id: SymbolId,
        relation: Relation,
        bound: SymbolId,
        by: Comparer,
    ) -> Boolean {
        let SymbolForm::Number(number) = self[bound].form else { return self.open_test(id) };
        self[id].is_scalar |= by != Comparer::Pattern;
        if !self.accepts(id, self[bound].kind) {
            return self.open_test(id);
        }
        self.require(id, Need::Number);
        if !matches!(by, Comparer::Node { .. }) {
            self.share_type(id, bound);
        }
        let keys = [self.key(number, 0), self.key(number, 1)];
        let mut test = |relation: Relation| {
            self.booleans
                .add(BooleanGate::Test(id, [relation.around(keys[0]), relation.around(keys[1])]))
        };
        if by != (Comparer::Node { is_uniform: false })
            || number.in_reading(0) == number.in_reading(1)
        {
            return test(relation);
        }
        // An `f32` score of 0.7 ties with `0.7` in a node of `f32`, and loses in one of `f64`.
        let is_above = matches!(relation, Relation::AtLeast | Relation::Greater);
        let (clear, tie) = (
            test(if is_above { Relation::Greater } else { Relation::Less }),
            test(Relation::Equal),
        );
        let wins_tie = self.open_rounding(bound);
        let tie = self.booleans.both(tie, wins_tie);
        self.booleans.either(clear, tie)
    }

    /// A test of the one symbol that says how the two values compare.
    pub fn compare_values(
        &mut self,
        left: SymbolId,
        relation: Relation,
        right: SymbolId,
        by: Comparer,
    ) -> Boolean {
        if left > right {
            return self.compare_values(right, relation.mirrored(), left, by);
        }
        for id in [left, right] {
            if !self.accepts(id, SymbolKind::Open)
                && !matches!(self[id].form, SymbolForm::Number(_))
            {
                return self.open_test(id);
            }
        }
        if by == Comparer::Operator {
            self.share_type(left, right);
        }
        let order = self.operate((Operator::Compare, "against"), left, right, false);
        if !self[order].is_askable {
            return self.open_test(order);
        }
        self.booleans.add(BooleanGate::Test(order, [relation.around(1); 2]))
    }

    /// `id == built`, as a derived `PartialEq` has it.
    fn equals(&mut self, id: SymbolId, constructor: usize, mut built: SymbolId) -> Boolean {
        let is_standard = self.constructors[constructor].family == STANDARD;
        // The fields of any other type may be compared in any way, or not at all.
        if !is_standard && self.core(built) != built {
            return self.open_test(id);
        }
        let need = if is_standard { Need::Standard } else { Need::DerivedEquality };
        let mut all = self.is_variant(id, constructor, Some(need));
        while let SymbolForm::Updated { base, ref member, value, .. } = self[built].form {
            let field = self.member(id, &member.clone(), Some(constructor));
            let is_equal = self.compare(field, Relation::Equal, value, Comparer::Operator);
            (all, built) = (self.booleans.both(all, is_equal), base);
        }
        all
    }

    /// A value as a condition. It `is_bare` where only a `bool` can stand.
    pub fn flag(&mut self, id: SymbolId, is_bare: bool) -> Boolean {
        if let Some((condition, then, otherwise)) = self.sides(id) {
            let (then, otherwise) = (self.flag(then, is_bare), self.flag(otherwise, is_bare));
            return self.booleans.select(condition, then, otherwise);
        }
        if let SymbolForm::Truth(boolean) = self[id].form {
            return boolean;
        }
        self[id].is_scalar |= is_bare;
        if !self.accepts(id, SymbolKind::Flag) {
            return self.open_test(id);
        }
        if !is_bare && !self[id].is_scalar {
            self.require(id, Need::Flag);
        }
        self.key_test(id, 1)
    }

    pub fn is_nan(&mut self, id: SymbolId) -> Boolean {
        if let Some((condition, then, otherwise)) = self.sides(id) {
            let (then, otherwise) = (self.is_nan(then), self.is_nan(otherwise));
            return self.booleans.select(condition, then, otherwise);
        }
        if let SymbolForm::Number(_) = self[id].form {
            return Boolean::FALSE;
        }
        if !self.accepts(id, SymbolKind::Float) {
            return self.open_test(id);
        }
        self.require(id, Need::Float);
        !self.booleans.add(BooleanGate::Test(id, [KeyRange::ALL; 2]))
    }

    /// A test that holds if rustc confirms the value to be a `Latch`.
    pub fn is_latch(&mut self, id: SymbolId) -> Option<Boolean> {
        if self.purpose == Purpose::DeadBranches || !self.accepts(id, SymbolKind::Latch) {
            return None;
        }
        self.require(id, Need::Latch);
        Some(self.key_test(id, 1))
    }
}
