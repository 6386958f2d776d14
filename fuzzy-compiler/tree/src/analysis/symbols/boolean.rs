//! `and`, `or` and `not` over tests, as one shared circuit.

use std::ops::Not;

use super::SymbolId;
use super::number::KeyRange;

/// A gate of the circuit, or its negation.
///
/// Gates are never merged. So the same gate stands for the same evaluation in the running tree, and
/// that it cannot be both true and false takes nothing for granted about any type.
#[derive(Clone, Copy, PartialEq)]
pub struct Boolean(pub usize);

impl Boolean {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    /// This if `holds`, and otherwise its negation.
    pub fn signed(self, holds: bool) -> Self {
        if holds { self } else { !self }
    }
}

impl Not for Boolean {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy)]
pub enum BooleanGate {
    True,
    Both(Boolean, Boolean),
    /// The key of the symbol's value is in the range for its reading. NaN is in no range.
    Test(SymbolId, [KeyRange; 2]),
}

pub struct Booleans {
    pub gates: Vec<BooleanGate>,
}

impl Booleans {
    pub fn new() -> Self {
        let mut booleans = Self { gates: Vec::new() };
        booleans.add(BooleanGate::True);
        booleans
    }

    pub fn gate(&self, boolean: Boolean) -> BooleanGate {
        self.gates[boolean.0 / 2]
    }

    pub fn add(&mut self, gate: BooleanGate) -> Boolean {
        self.gates.push(gate);
        Boolean(2 * self.gates.len() - 2)
    }

    pub fn both(&mut self, first: Boolean, second: Boolean) -> Boolean {
        match (first, second) {
            (Boolean::FALSE, _) | (_, Boolean::FALSE) => Boolean::FALSE,
            (Boolean::TRUE, only) | (only, Boolean::TRUE) => only,
            _ => self.add(BooleanGate::Both(first, second)),
        }
    }

    /// The search tries `first` first.
    pub fn either(&mut self, first: Boolean, second: Boolean) -> Boolean {
        !self.both(!first, !second)
    }

    /// `if condition { then } else { otherwise }`
    pub fn select(&mut self, condition: Boolean, then: Boolean, otherwise: Boolean) -> Boolean {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.both(condition, then), self.both(!condition, otherwise));
        self.either(then, otherwise)
    }
}
