//! Turns the tests that a search has passed into values that a caller can really give.

use super::{CaseSearch, Conflict};
use crate::analysis::symbols::number::{KeyRange, float_of};
use crate::analysis::symbols::{Access, SymbolForm, SymbolId, SymbolKind};
use fuzzy_model::diagnostic::number;
use fuzzy_model::lists::Collect;

/// The most steps that go into finding operands for one way through a tree.
const STEPS_FOR_OPERANDS: usize = 30_000;

/// Values to try besides those near a symbol's own bounds.
const USUAL_VALUES: [f64; 15] = [
    0.0,
    1.0,
    2.0,
    0.5,
    10.0,
    100.0,
    -1.0,
    0.25,
    0.75,
    1000.0,
    1e6,
    -1e6,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
];

impl CaseSearch<'_> {
    /// From now on, the results of calls are what the tests so far have made them.
    ///
    /// A `when` may suppose something of a call's result: if no input gives that, the claim says nothing.
    /// But the rest of a counterexample must not lean on the call, nor on anything that it `reads`.
    pub fn fix_results(&mut self, reads: &[SymbolId]) {
        let mut is_supposed = false;
        for &symbol in &self.tested() {
            is_supposed |= self.symbols.is_named_result(symbol);
        }
        self.frozen = Some(if is_supposed { reads.to_vec() } else { Vec::new() });
    }

    /// Whether the search may not choose the value of a symbol.
    pub(super) fn is_fixed(&self, id: SymbolId) -> bool {
        let symbols = self.symbols;
        if matches!(symbols[id].form, SymbolForm::Operation { .. }) {
            return false;
        }
        let Some(reads) = &self.frozen else {
            return !symbols.is_free(id) && !symbols.is_named_result(id);
        };
        for &read in reads {
            let is_plain = symbols.is_free(read)
                || symbols.is_named_result(read)
                || matches!(
                    symbols[read].form,
                    SymbolForm::Number(_) | SymbolForm::Built(_) | SymbolForm::Named(_)
                );
            if !is_plain || symbols.is_within(id, read) || symbols.is_within(read, id) {
                return true;
            }
        }
        !symbols.is_free(id)
    }

    /// Gives values to the operands of all tested operations.
    pub(super) fn realise(&mut self, level: usize) -> Result<(), Conflict> {
        let tested = self.tested();
        self.spend(tested.len() + self.assumed.len() / 4);
        for &symbol in &tested {
            if self.is_entangled(symbol, &tested) {
                return Err((0..level).collect_vec());
            }
        }
        let (mut is_seen, mut operands) = (vec![false; self.symbols.count()], Vec::new());
        for at in 0..self.operations.len() {
            let (operation, first) = (self.operations[at], operands.len());
            if self.judge(operation) == Some(true) {
                continue;
            }
            self.add_leaves(operation, &mut is_seen, &mut operands);
            for &operand in &operands[first..] {
                if self.is_fixed(operand) {
                    return Err(self.blame_all(operation, Vec::new()));
                }
            }
        }
        let floor = self.steps_left.saturating_sub(STEPS_FOR_OPERANDS);
        if self.choose_values(&operands, level, floor) || self.steps_left == 0 {
            return Ok(());
        }
        let mut conflict = Vec::new();
        for at in 0..self.operations.len() {
            conflict = self.blame_all(self.operations[at], conflict);
        }
        Err(conflict)
    }

    /// Whether a roll, a `Hold` or a slice is asked for one thing here, and for another by other tests.
    fn is_entangled(&self, symbol: SymbolId, tested: &[SymbolId]) -> bool {
        let (symbols, mut aspect) = (self.symbols, symbol);
        let owner = loop {
            match symbols[aspect].form {
                SymbolForm::Part {
                    of,
                    access: Access::Item | Access::Rolled | Access::Stored(..),
                } => break of,
                SymbolForm::Part { of, .. } => aspect = of,
                _ => return false,
            }
        };
        for &other in tested {
            let is_emptiness =
                matches!(symbols[other].form, SymbolForm::Part { access: Access::Emptiness, .. });
            if symbols.is_within(other, owner) && !symbols.is_within(other, aspect) && !is_emptiness
            {
                return true;
            }
        }
        false
    }

    fn choose_values(&mut self, operands: &[SymbolId], level: usize, floor: usize) -> bool {
        let mut is_settled = true;
        for at in 0..self.operations.len() {
            self.spend(8);
            match self.judge(self.operations[at]) {
                Some(false) => return false,
                verdict => is_settled &= verdict.is_some(),
            }
        }
        let [operand, rest @ ..] = operands else { return is_settled };
        let mark = self.mark();
        for &value in &self.candidates(*operand) {
            if self.steps_left > floor
                && self.pin(*operand, value, level)
                && self.choose_values(rest, level, floor)
            {
                return true;
            }
            self.undo(mark);
        }
        false
    }

    /// Values that a number might have, the roundest first.
    fn candidates(&self, id: SymbolId) -> Vec<f64> {
        let KeyRange { low, high } = self.key_sets(id)[1].range;
        let (mut ends, reading) = ([low as f64, high as f64], self.symbols.reading(id, 1));
        if self.symbols[id].kind == SymbolKind::Float && low <= high {
            ends = [float_of(low, reading), float_of(high, reading)];
        }
        let [low, high] = ends;
        let middle = low / 2.0 + high / 2.0;
        let thousandths = |value: f64| (value * 1000.0).round() / 1000.0;
        let mut values = Vec::new();
        // The end nearer to 0 is the one that a test has set.
        let (near, inwards) = if low.abs() <= high.abs() { (low, 1.0) } else { (high, -1.0) };
        if low > 0.0 || high < 0.0 {
            if thousandths(near) == near {
                values.push(near);
            }
            values.push(inwards * (inwards * near).ceil());
            if middle.abs() < 1e4 {
                values.push(thousandths(middle));
            }
        }
        values.extend_from_slice(&USUAL_VALUES);
        values.extend_from_slice(&[
            thousandths(low + 0.01),
            thousandths(high - 0.01),
            low.ceil(),
            high.floor(),
            middle,
            low,
            high,
        ]);
        values
    }

    /// Narrows a number to one value, if it may have it.
    fn pin(&mut self, id: SymbolId, value: f64, level: usize) -> bool {
        let fits = match self.symbols[id].kind {
            SymbolKind::Float if value.is_nan() => {
                return self.narrow(id, [KeyRange::ALL; 2], false, level).is_ok();
            }
            SymbolKind::Float => true,
            SymbolKind::Whole | SymbolKind::Open => value.abs() < 1e15 && value == value.trunc(),
            SymbolKind::Flag | SymbolKind::Variant | SymbolKind::Latch => false,
        };
        fits && self
            .narrow(
                id,
                [KeyRange::only(self.key(id, value, 0)), KeyRange::only(self.key(id, value, 1))],
                true,
                level,
            )
            .is_ok()
    }

    /// A key that a symbol may have, and one that is not negative if there is such.
    pub fn some_key(&self, id: SymbolId) -> i128 {
        let KeyRange { low, high } = self.key_sets(id)[1].range;
        if low >= 0 { low } else { high }
    }

    /// The greatest key that a symbol may have.
    pub fn last_key(&self, id: SymbolId) -> i128 {
        self.key_sets(id)[1].range.high
    }

    /// Whether a symbol has a value that only the `when` and a call know.
    pub fn is_left_to_when(&self, id: SymbolId) -> bool {
        let set = self.key_sets(id)[1];
        self.is_fixed(id) && set.has_keys() && (set.has_nan || set.range.low < set.range.high)
    }

    /// A value that passes all the tests of a number, as text. Call it once the search has succeeded.
    pub fn some_number(&mut self, id: SymbolId) -> String {
        for &value in &self.candidates(id) {
            if self.pin(id, value, 0) {
                let is_single = self.symbols.reading(id, 1) == 0;
                return if is_single && value.abs() < 1e15 {
                    format!("{}", value as f32)
                } else {
                    number(value)
                };
            }
        }
        match self.symbols[id].kind {
            SymbolKind::Float => number(float_of(self.some_key(id), self.symbols.reading(id, 1))),
            _ => format!("{}", self.some_key(id)),
        }
    }
}
