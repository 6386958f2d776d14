//! The values of expressions.

use quote::ToTokens;
use syn::{BinOp, Expr, ExprBinary, ExprIf, ExprMatch, UnOp};

use super::scope::member_name;
use super::{CodeContext, Follower};
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::number::{KnownNumber, Primitive};
use crate::analysis::symbols::{
    Access, Comparer, NOTHING, Operator, Purpose, Relation, SymbolForm, SymbolId, SymbolKind,
};
use crate::model::bare;
use crate::types::TypeFacts;

/// An expression that nests more deeply is not understood, which saves the stack.
const MOST_DEPTH: usize = 100;

impl Follower<'_> {
    /// When a condition holds. The bindings of its `let`s stay in scope.
    pub(super) fn condition(&mut self, condition: &Expr) -> Boolean {
        let value = self.value(condition);
        self.symbols().flag(value, true)
    }

    /// The value of an expression that is passed on, and so may be borrowed again or coerced.
    pub(super) fn given(&mut self, expression: &Expr) -> SymbolId {
        let value = self.value(expression);
        self.pass(expression, value);
        value
    }

    pub(super) fn pass(&mut self, expression: &Expr, value: SymbolId) {
        self.symbols().may_be_coerced(value);
        if let Some(place) = self.place(expression) {
            self.lend(&place);
        }
    }

    pub(super) fn value(&mut self, expression: &Expr) -> SymbolId {
        let expression = bare(expression);
        if self.depth > MOST_DEPTH || self.is_conditional(expression) {
            return self.opaque(expression);
        }
        self.depth += 1;
        let value = self.value_by_form(expression);
        self.depth -= 1;
        value
    }

    fn value_by_form(&mut self, expression: &Expr) -> SymbolId {
        match expression {
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(named) if named.qself.is_none() => self.path(&named.path),
            Expr::Field(field) => {
                let whole = self.value(&field.base);
                let part = self.symbols().member(whole, &member_name(&field.member), None);
                self.narrow_read(whole, part)
            }
            Expr::Index(indexed) => self.element(&indexed.expr, &indexed.index),
            Expr::Unary(unary) => self.unary(&unary.op, &unary.expr),
            Expr::Reference(reference) => {
                let target = self.value(&reference.expr);
                let value = self.symbols().indirect(target);
                if reference.mutability.is_some() {
                    self.unknown(expression);
                    if let Some(place) = self.place(&reference.expr) {
                        self.write(&place, None);
                    }
                    self.symbols()[value].is_borrowed = true;
                }
                value
            }
            Expr::Binary(pair) => self.binary(pair),
            Expr::Cast(cast) => {
                let (value, target) = (self.given(&cast.expr), TypeFacts::of(&cast.ty));
                let operator = match target.primitive {
                    Some(Primitive::Single | Primitive::Double) => Operator::ToFloat,
                    Some(_) if !target.is_shared && !target.is_unique => Operator::Other,
                    _ => return self.unknown(expression),
                };
                self.operate((operator, &format!("as {}", cast.ty.to_token_stream())), value, value)
            }
            Expr::Let(test) => {
                let subject = self.scrutinee(&test.expr);
                let matches = self.matches(&subject, &test.pat);
                self.symbols().truth(matches)
            }
            Expr::Assign(assignment) => {
                let value = self.given(&assignment.right);
                self.assign(expression, &assignment.left, value)
            }
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Struct(braced) if braced.qself.is_none() => self.braced(braced),
            Expr::Tuple(tuple) => {
                let constructor = self.plain_constructor("", "()".to_owned());
                self.build(constructor, &tuple.elems)
            }
            Expr::If(question) => self.question(question),
            Expr::Match(cases) => self.cases(cases),
            Expr::Block(block) if block.label.is_none() => self.block(&block.block),
            Expr::Return(early) => {
                let value = if let Some(value) = &early.expr { self.given(value) } else { NOTHING };
                self.leave(value);
                NOTHING
            }
            Expr::Try(attempt) => self.try_operator(expression, &attempt.expr),
            Expr::Macro(call) => self.macro_call(&call.mac),
            _ => self.opaque(expression),
        }
    }

    /// Notes that code reads only this part of a whole.
    fn narrow_read(&mut self, whole: SymbolId, part: SymbolId) -> SymbolId {
        if self.reads.last() == Some(&whole) {
            self.reads.pop();
            self.reads.push(part);
        }
        part
    }

    fn operate(&mut self, operator: (Operator, &str), left: SymbolId, right: SymbolId) -> SymbolId {
        let is_constant = self.context == CodeContext::Constant;
        self.symbols().operate(operator, left, right, is_constant)
    }

    fn element(&mut self, whole: &Expr, index: &Expr) -> SymbolId {
        let (mut list, count) = (self.value(whole), self.scope.written.len());
        let position = self.given(index);
        if self.scope.written.len() > count {
            list = self.unknown(whole);
        }
        let symbols = self.symbols();
        match symbols[position].form {
            SymbolForm::Number(KnownNumber::Whole(number))
                if matches!(bare(index), Expr::Lit(_)) =>
            {
                let (name, access) = (format!("[{number}]"), Access::Element(format!("{number}")));
                let part = symbols.part(list, &name, access, &name);
                self.narrow_read(list, part)
            }
            _ if symbols.purpose == Purpose::Claims => self.unknown(&quote::quote!(#whole[#index])),
            _ => self.operate((Operator::Other, "[]"), list, position),
        }
    }

    fn unary(&mut self, operator: &UnOp, operand: &Expr) -> SymbolId {
        let value = self.value(operand);
        match operator {
            UnOp::Deref(_) => {
                self.symbols().dereference(value);
                self.symbols().indirect(value)
            }
            UnOp::Not(_) if self.flow.symbols[value].kind != SymbolKind::Whole => {
                let holds = self.symbols().flag(value, false);
                self.symbols().truth(!holds)
            }
            UnOp::Neg(_) => self.operate((Operator::Negate, "negated"), value, value),
            _ => self.unknown(operand),
        }
    }

    fn binary(&mut self, pair: &ExprBinary) -> SymbolId {
        use BinOp::*;
        if let And(_) | Or(_) = pair.op {
            let is_and = matches!(pair.op, And(_));
            let goes_on = self.condition(&pair.left).signed(is_and);
            let outer = self.under(goes_on);
            let second = self.condition(&pair.right).signed(is_and);
            self.guard = outer;
            let both = self.both(goes_on, second);
            return self.symbols().truth(both.signed(is_and));
        }
        let (operator, relation) = match pair.op {
            Add(_) | AddAssign(_) => (Operator::Add, None),
            Sub(_) | SubAssign(_) => (Operator::Subtract, None),
            Mul(_) | MulAssign(_) => (Operator::Multiply, None),
            Div(_) | DivAssign(_) => (Operator::Divide, None),
            Lt(_) => (Operator::Compare, Some(Relation::Less)),
            Le(_) => (Operator::Compare, Some(Relation::AtMost)),
            Eq(_) | Ne(_) => (Operator::Compare, Some(Relation::Equal)),
            Ge(_) => (Operator::Compare, Some(Relation::AtLeast)),
            Gt(_) => (Operator::Compare, Some(Relation::Greater)),
            _ => (Operator::Other, None),
        };
        if let Some(relation) = relation {
            let (left, right) = (self.value(&pair.left), self.value(&pair.right));
            let holds = self.symbols().compare(left, relation, right, Comparer::Operator);
            return self.symbols().truth(holds.signed(!matches!(pair.op, Ne(_))));
        }
        let sign = pair.op.to_token_stream().to_string();
        let Some(sign) = sign.strip_suffix("=") else {
            let (left, right) = (self.value(&pair.left), self.given(&pair.right));
            return self.arithmetic((operator, &sign), left, right);
        };
        let (right, left) = (self.given(&pair.right), self.value(&pair.left));
        let value = self.arithmetic((operator, sign), left, right);
        self.unknown(pair);
        // The left is evaluated once only, so it is not for `assign`.
        match self.place(&pair.left) {
            Some(place) => self.write(&place, Some(value)),
            None => _ = self.opaque(&pair.left),
        }
        NOTHING
    }

    fn arithmetic(
        &mut self,
        (operator, sign): (Operator, &str),
        left: SymbolId,
        right: SymbolId,
    ) -> SymbolId {
        let symbols = self.symbols();
        if symbols[left].kind != SymbolKind::Flag && symbols[right].kind != SymbolKind::Flag {
            return self.operate((operator, sign), left, right);
        }
        let (first, second) = (symbols.flag(left, false), symbols.flag(right, false));
        let holds = match sign {
            "&" => symbols.booleans.both(first, second),
            "|" => symbols.booleans.either(first, second),
            "^" => symbols.booleans.select(first, !second, second),
            _ => {
                return symbols
                    .unknown(format!("{} {sign} {}", symbols[left].text, symbols[right].text));
            }
        };
        symbols.truth(holds)
    }

    fn assign(&mut self, assignment: &Expr, target: &Expr, value: SymbolId) -> SymbolId {
        let Some(place) = self.place(target) else { return self.opaque(target) };
        if !place.is_exact {
            // An index may have effects of its own.
            self.value(target);
        }
        self.unknown(assignment);
        self.write(&place, Some(value));
        if place.path.is_empty() && !place.is_dereferenced && self.guard == Boolean::TRUE {
            self.scope.locals[place.local].alias = None;
        }
        NOTHING
    }

    fn question(&mut self, question: &ExprIf) -> SymbolId {
        let count = self.scope.locals.len();
        let holds = self.condition(&question.cond);
        let outer = self.under(holds);
        let then = self.block(&question.then_branch);
        self.scope.locals.truncate(count);
        self.guard = self.both(outer, !holds);
        let otherwise = if let Some((_, otherwise)) = &question.else_branch {
            self.given(otherwise)
        } else {
            NOTHING
        };
        self.guard = outer;
        self.symbols().select(holds, then, otherwise)
    }

    fn cases(&mut self, cases: &ExprMatch) -> SymbolId {
        let (subject, outer) = (self.scrutinee(&cases.expr), self.guard);
        let (mut result, mut is_open) = (NOTHING, Boolean::TRUE);
        for arm in &cases.arms {
            let count = self.scope.locals.len();
            let (pattern, guard) = match &arm.pat {
                syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                pattern => (pattern, None),
            };
            let (matches, holds) = self.case(&subject, pattern, guard);
            let is_taken = self.both(matches, holds);
            let before = self.under(is_taken);
            let value = self.given(&arm.body);
            self.scope.locals.truncate(count);
            self.guard = self.both(before, !is_taken);
            let is_first = self.both(is_open, is_taken);
            result = self.symbols().select(is_first, value, result);
            is_open = self.both(is_open, !is_taken);
        }
        self.guard = outer;
        result
    }
}
