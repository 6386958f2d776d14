//! Calls, constructors and `?`.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprCall, ExprMethodCall, ExprStruct, Token};

use super::Follower;
use super::scope::member_name;
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::premise::Need;
use crate::analysis::symbols::variant::ConstructorShape;
use crate::analysis::symbols::{Access, NOTHING, Purpose, SymbolId, SymbolKind};
use crate::model::bare;

pub type CallArguments = Punctuated<Expr, Token![,]>;

impl Follower<'_> {
    pub(super) fn values(&mut self, arguments: &CallArguments) -> Vec<SymbolId> {
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.value(argument));
        }
        values
    }

    /// Passes on arguments that have all been evaluated, as those of `npc.heal(npc.hp)` are before it runs.
    fn pass_all(&mut self, arguments: &CallArguments, values: &[SymbolId]) {
        for at in 0..values.len() {
            self.pass(&arguments[at], values[at]);
        }
    }

    pub(super) fn build(&mut self, constructor: usize, fields: &CallArguments) -> SymbolId {
        let (mut built, mut number) = (self.symbols().built(constructor), 0usize);
        for field in fields {
            let value = self.given(field);
            built = self.symbols().with_field(built, format!("{number}"), value);
            number += 1;
        }
        built
    }

    pub(super) fn braced(&mut self, braced: &ExprStruct) -> SymbolId {
        let Some(constructor) = self.constructor(&braced.path, ConstructorShape::Braced) else {
            return self.opaque(braced);
        };
        let mut built = self.symbols().built(constructor);
        for field in &braced.fields {
            let value = self.given(&field.expr);
            built = self.symbols().with_field(built, member_name(&field.member), value);
        }
        if let Some(rest) = &braced.rest {
            self.given(rest);
        }
        built
    }

    pub(super) fn call(&mut self, call: &ExprCall) -> SymbolId {
        let callee = self.place(&call.func);
        if let (Expr::Path(named), None) = (bare(&call.func), &callee) {
            if named.qself.is_none()
                && let Some(constructor) = self.constructor(&named.path, ConstructorShape::Tuple)
            {
                return self.build(constructor, &call.args);
            }
        } else {
            self.value(&call.func);
        }
        let values = self.values(&call.args);
        let result = self.unknown(call);
        self.pass_all(&call.args, &values);
        if let Some(callee) = &callee {
            self.touch(callee);
        }
        result
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> SymbolId {
        let (receiver, name) = (self.value(&call.receiver), call.method.to_string());
        let values = self.values(&call.args);
        // A test that is not understood is a call like any other.
        if values.is_empty()
            && self.flow.symbols[receiver].is_askable
            && let Some(holds) = self.known_test(receiver, &name)
        {
            // A user's own method of this name might change its receiver.
            if matches!(self.place(&call.receiver), Some(place) if self.may_be_changed(&place)) {
                let need = if name == "is_nan" { Need::Float } else { Need::Standard };
                if name != "is_empty" {
                    self.symbols().presume(receiver, need);
                }
            }
            return self.symbols().truth(holds);
        }
        let result = self.unknown(call);
        self.pass_all(&call.args, &values);
        if let Some(place) = self.place(&call.receiver) {
            self.touch(&place);
        }
        match values[..] {
            [on, off] if name == "update" => self.latch_update(receiver, [on, off], result),
            _ => result,
        }
    }

    fn known_test(&mut self, receiver: SymbolId, method: &str) -> Option<Boolean> {
        let symbols = self.symbols();
        let variant = match method {
            "is_nan" => return Some(symbols.is_nan(receiver)),
            "is_empty" if symbols[receiver].is_slice => return Some(self.is_empty(receiver)),
            "is_some" => "Some",
            "is_none" => "None",
            // Many types have these, and a dead branch has no premises.
            "is_ok" | "is_err" if symbols.purpose == Purpose::DeadBranches => return None,
            "is_ok" => "Ok",
            "is_err" => "Err",
            _ => return None,
        };
        let constructor = symbols.standard(variant);
        Some(symbols.is_variant(receiver, constructor, Some(Need::Standard)))
    }

    pub(super) fn is_empty(&mut self, slice: SymbolId) -> Boolean {
        let flag = self.symbols().part(slice, "is_empty()", Access::Emptiness, ".is_empty()");
        self.symbols().flag(flag, true)
    }

    /// A `Latch` is on after `update(true, _)`, and off after `update(false, true)`.
    fn latch_update(
        &mut self,
        latch: SymbolId,
        [on, off]: [SymbolId; 2],
        result: SymbolId,
    ) -> SymbolId {
        let symbols = self.symbols();
        if symbols[on].kind != SymbolKind::Flag && symbols[off].kind != SymbolKind::Flag {
            return result;
        }
        let Some(is_latch) = symbols.is_latch(latch) else { return result };
        let (on, off, state) =
            (symbols.flag(on, false), symbols.flag(off, false), symbols.open_test(result));
        let (on, off) = (self.both(is_latch, on), self.both(is_latch, off));
        let stays = self.both(state, !off);
        let is_on = self.either(on, stays);
        self.symbols().truth(is_on)
    }

    /// `operand?`
    pub(super) fn try_operator(&mut self, whole: &Expr, operand: &Expr) -> SymbolId {
        let value = self.value(operand);
        let (success, failure) = match self.invocation.trees[self.tree()].returned_type() {
            name if name.starts_with("Option<") => ("Some", self.standard("None", None)),
            name if name.starts_with("Result<") => {
                let error = self.unknown(whole);
                ("Ok", self.standard("Err", Some(error)))
            }
            _ => {
                let result = self.unknown(whole);
                self.may_leave(result);
                return result;
            }
        };
        let success = self.symbols().standard(success);
        let goes_on = self.symbols().is_variant(value, success, None);
        let outer = self.under(!goes_on);
        self.leave(failure);
        self.guard = outer;
        match self.symbols().member(value, "0", Some(success)) {
            NOTHING => self.unknown(whole),
            payload => payload,
        }
    }
}
