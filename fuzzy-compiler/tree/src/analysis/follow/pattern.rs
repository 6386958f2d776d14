//! Patterns: when they match, and what they bind.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Expr, Pat, PatIdent, Path, RangeLimits, Token};

use super::Follower;
use super::scope::{LocalPlace, LocalRole, member_name};
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::variant::ConstructorShape;
use crate::analysis::symbols::{Comparer, NOTHING, Relation, SymbolForm, SymbolId};
use crate::bindings::{Binding, bindings_of};
use crate::model::bare;
use crate::source::may_return;

/// What a pattern is matched against.
pub struct Scrutinee {
    pub value: SymbolId,
    pub place: Option<LocalPlace>,
    pub binder: Binder,
}

/// How a pattern binds its names.
#[derive(Clone, Copy)]
pub struct Binder {
    /// Nothing can be changed through them.
    pub is_frozen: bool,
    /// They may be `&mut`s into what is matched.
    pub is_alias: bool,
    /// The pattern must match, so a name in capitals is a variable too.
    pub is_irrefutable: bool,
}

impl Binder {
    pub const PLAIN: Self = Self { is_frozen: false, is_alias: false, is_irrefutable: false };
    pub const FROZEN: Self = Self { is_frozen: true, ..Self::PLAIN };
}

/// The name, if that is all that the pattern is.
pub fn plain_name(pattern: &Pat) -> Option<&PatIdent> {
    match pattern {
        Pat::Ident(plain @ PatIdent { by_ref: None, subpat: None, .. }) => Some(plain),
        _ => None,
    }
}

impl Follower<'_> {
    pub(super) fn scrutinee(&mut self, expression: &Expr) -> Scrutinee {
        let (value, place) = (self.value(expression), self.place(expression));
        let is_frozen = match (&place, bare(expression)) {
            (Some(place), _) => self.is_frozen(place),
            (None, Expr::Reference(reference)) => reference.mutability.is_none(),
            (None, _) => false,
        };
        Scrutinee { value, place, binder: Binder { is_frozen, ..Binder::PLAIN } }
    }

    /// When an arm's pattern matches, and when its guard then holds. Its bindings stay in scope.
    pub(super) fn case(
        &mut self,
        subject: &Scrutinee,
        pattern: &Pat,
        guard: Option<&Expr>,
    ) -> (Boolean, Boolean) {
        let matches = self.matches(subject, pattern);
        let Some(guard) = guard else { return (matches, Boolean::TRUE) };
        let outer = self.under(matches);
        let holds = self.condition(guard);
        self.guard = outer;
        (matches, holds)
    }

    /// When a pattern matches. Through its bindings, the place that it is matched against may change.
    pub(super) fn matches(&mut self, subject: &Scrutinee, pattern: &Pat) -> Boolean {
        let first = self.scope.locals.len();
        self.saw_ref_mut = false;
        let matches = self.pattern(pattern, subject.value, subject.binder);
        let is_move =
            plain_name(pattern).is_some() && !self.flow.symbols[subject.value].is_borrowed;
        let Some(place) = &subject.place else { return matches };
        if first == self.scope.locals.len() || is_move {
            return matches;
        }
        self.unknown(pattern);
        let (outer, is_alias) = (self.under(matches), self.saw_ref_mut);
        if is_alias {
            self.write(place, None);
        }
        if is_alias || self.lend(place) {
            for at in first..self.scope.locals.len() {
                let value = self.scope.locals[at].value;
                self.symbols()[value].is_borrowed = true;
            }
        }
        self.guard = outer;
        matches
    }

    pub(super) fn pattern(
        &mut self,
        pattern: &Pat,
        value: SymbolId,
        mut binder: Binder,
    ) -> Boolean {
        let inside =
            Binder { is_alias: binder.is_alias || self.flow.symbols[value].is_borrowed, ..binder };
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Boolean::TRUE,
            Pat::Paren(inner) => self.pattern(&inner.pat, value, binder),
            Pat::Reference(inner) => {
                self.symbols().dereference(value);
                self.pattern(&inner.pat, value, binder)
            }
            Pat::Ident(name) if self.binds(name, binder) => {
                let is_ref_mut = name.by_ref.is_some() && name.mutability.is_some();
                self.saw_ref_mut |= is_ref_mut;
                (binder.is_alias, binder.is_frozen) =
                    (binder.is_alias || is_ref_mut, binder.is_frozen && !is_ref_mut);
                self.bind(&name.ident, value, name.mutability.is_some() && !is_ref_mut, binder);
                if let Some((_, inner)) = &name.subpat {
                    self.pattern(inner, value, binder)
                } else {
                    Boolean::TRUE
                }
            }
            Pat::Ident(name) => self.path_pattern(&name.ident.clone().into(), value),
            Pat::Path(named) if named.qself.is_none() => self.path_pattern(&named.path, value),
            Pat::Lit(literal) => {
                if let syn::Lit::Bool(wanted) = &literal.lit {
                    return self.symbols().flag(value, false).signed(wanted.value);
                }
                let wanted = self.literal(&literal.lit);
                self.is_constant(value, wanted)
            }
            Pat::Range(range) => {
                let is_closed = matches!(range.limits, RangeLimits::Closed(_));
                let above = self.range_end(value, Relation::AtLeast, &range.start);
                let below = self.range_end(
                    value,
                    if is_closed { Relation::AtMost } else { Relation::Less },
                    &range.end,
                );
                self.both(above, below)
            }
            Pat::Or(cases) => {
                let (first, mut any) = (self.scope.locals.len(), Boolean::FALSE);
                for case in &cases.cases {
                    self.scope.locals.truncate(first);
                    let matches = self.pattern(case, value, binder);
                    any = self.either(any, matches);
                }
                // The bindings are those of whichever case has matched.
                for at in first..self.scope.locals.len() {
                    self.scope.locals[at].value = self.unknown(pattern);
                }
                any
            }
            Pat::Tuple(tuple) => self.elements(&tuple.elems, value, None, inside),
            Pat::TupleStruct(tuple) if tuple.qself.is_none() => {
                let Some(constructor) = self.constructor(&tuple.path, ConstructorShape::Tuple)
                else {
                    return self.opaque_pattern(pattern, binder);
                };
                let is_it = self.symbols().is_variant(value, constructor, None);
                let fields = self.elements(&tuple.elems, value, Some(constructor), inside);
                self.both(is_it, fields)
            }
            Pat::Struct(braced) if braced.qself.is_none() => {
                let Some(constructor) = self.constructor(&braced.path, ConstructorShape::Braced)
                else {
                    return self.opaque_pattern(pattern, binder);
                };
                let mut all = self.symbols().is_variant(value, constructor, None);
                for field in &braced.fields {
                    if !field.attrs.is_empty() {
                        return self.opaque_pattern(pattern, binder);
                    }
                    let part = self.symbols().member(
                        value,
                        &member_name(&field.member),
                        Some(constructor),
                    );
                    let matches = self.pattern(&field.pat, part, inside);
                    all = self.both(all, matches);
                }
                all
            }
            _ => self.opaque_pattern(pattern, binder),
        }
    }

    fn binds(&self, pattern: &PatIdent, binder: Binder) -> bool {
        let name = pattern.ident.to_string();
        let is_marked =
            pattern.by_ref.is_some() || pattern.mutability.is_some() || pattern.subpat.is_some();
        is_marked
            || binder.is_irrefutable
            || !name.starts_with(char::is_uppercase) && self.invocation.constant(&name).is_none()
    }

    fn bind(&mut self, name: &Ident, value: SymbolId, is_mut: bool, binder: Binder) {
        self.symbols()[value].is_borrowed |= binder.is_alias && !binder.is_frozen;
        let role = match (is_mut, binder.is_frozen) {
            (true, _) => LocalRole::Mutable,
            (false, true) => LocalRole::Frozen,
            (false, false) => LocalRole::Fixed,
        };
        self.declare(name, value, role);
    }

    fn path_pattern(&mut self, path: &Path, value: SymbolId) -> Boolean {
        if let Some(constructor) = self.constructor(path, ConstructorShape::Unit) {
            return self.symbols().is_variant(value, constructor, None);
        }
        // A lone name that is no constant of ours may be a variable after all.
        if let Some(name) = path.get_ident()
            && self.invocation.constant(&name.to_string()).is_none()
        {
            self.forget(Some(name));
            self.declare(name, NOTHING, LocalRole::Item);
        }
        let wanted = self.path(path);
        self.is_constant(value, wanted)
    }

    fn is_constant(&mut self, value: SymbolId, wanted: SymbolId) -> Boolean {
        match self.flow.symbols[wanted].form {
            SymbolForm::Built(constructor) => self.symbols().is_variant(value, constructor, None),
            _ => self.symbols().compare(value, Relation::Equal, wanted, Comparer::Pattern),
        }
    }

    fn range_end(
        &mut self,
        value: SymbolId,
        relation: Relation,
        end: &Option<Box<Expr>>,
    ) -> Boolean {
        let Some(end) = end else { return Boolean::TRUE };
        let end = self.value(end);
        self.symbols().compare(value, relation, end, Comparer::Pattern)
    }

    fn elements(
        &mut self,
        elements: &Punctuated<Pat, Token![,]>,
        value: SymbolId,
        constructor: Option<usize>,
        binder: Binder,
    ) -> Boolean {
        // After `..`, the number of a field is not known.
        let (mut all, mut next) = (Boolean::TRUE, Some(0));
        for element in elements {
            let part = match (element, next) {
                (Pat::Rest(_), _) => {
                    next = None;
                    continue;
                }
                (Pat::Wild(_), Some(_)) => NOTHING,
                (_, Some(number)) => {
                    self.symbols().member(value, &format!("{number}"), constructor)
                }
                (_, None) => self.unknown(element),
            };
            let matches = self.pattern(element, part, binder);
            all = self.both(all, matches);
            if let Some(number) = &mut next {
                *number += 1usize;
            }
        }
        all
    }

    fn opaque_pattern(&mut self, pattern: &Pat, binder: Binder) -> Boolean {
        let about = self.unknown(pattern);
        // A macro may bind any name, in any way.
        if may_return(pattern.to_token_stream()) {
            self.forget(None);
            self.scope.is_murky = true;
        }
        self.saw_ref_mut |= !binder.is_frozen;
        for Binding { name, .. } in &bindings_of(pattern) {
            let value = self.symbols().unknown(name.to_string());
            self.declare(name, value, LocalRole::Mutable);
        }
        self.symbols().open_test(about)
    }
}
