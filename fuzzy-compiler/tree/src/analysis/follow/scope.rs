//! Variables, and what can change them.
//!
//! The borrow checker does most of the work. While a `&mut` to a place lives, nothing reads the place
//! in any other way, so it is enough to give it an unknown value when the `&mut` may be made: at `&mut x`,
//! at a method call on `x`, and where `x` is passed on and may itself be one. A value behind a `&` changes
//! only inside a `Cell` or the like, and that is read by a call, which is unknown anyway.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Expr, Member, UnOp};

use super::Follower;
use crate::analysis::symbols::premise::Need;
use crate::analysis::symbols::{Change, NOTHING, SymbolForm, SymbolId};
use crate::model::{Site, bare};
use crate::types::TypeFacts;

/// A longer place is taken for its first fields.
const MOST_MEMBERS: usize = 12;

#[derive(Clone, Copy)]
pub struct Local {
    name: usize,
    /// Names that are spelt alike but come from different macros are different variables.
    hygiene: usize,
    pub value: SymbolId,
    pub role: LocalRole,
    /// The write that made it an alias of a caller's place, if one did.
    pub alias: Option<usize>,
    /// No other variable has this number.
    serial: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LocalRole {
    Mutable,
    /// It is not `mut`, but it may be or hold a `&mut`.
    Fixed,
    /// Nothing can change it.
    Frozen,
    /// The name of an item or of a generic parameter, which hides a constant or a tree.
    Item,
}

#[derive(Clone)]
pub struct LocalScope {
    pub locals: Vec<Local>,
    /// The writes on the way here, as places in the follower's list.
    pub written: Vec<usize>,
    /// A block around here declares items, so a path may mean something else at the start of the tree.
    pub has_items: bool,
    /// Those items may have any name.
    pub is_murky: bool,
}

impl LocalScope {
    pub fn new() -> Self {
        Self { locals: Vec::new(), written: Vec::new(), has_items: false, is_murky: false }
    }
}

/// A variable or a part of one.
#[derive(Clone)]
pub struct LocalPlace {
    pub local: usize,
    /// Such as `.body.hp`.
    pub path: String,
    /// The same in every tree that can reach the place.
    pub address: String,
    /// Otherwise the code names some part of this place, as with an index.
    pub is_exact: bool,
    /// It ends in a `*`.
    pub is_dereferenced: bool,
}

/// Stable Rust cannot compare the hygiene of two names, but it prints it, as in `#7 bytes(1..2)`.
fn hygiene(name: &Ident) -> usize {
    let (printed, mut number) = (format!("{:?}", name.span()), 0);
    if let [b'#', digits @ ..] = printed.as_bytes() {
        for &digit in digits {
            if !digit.is_ascii_digit() {
                break;
            }
            number = 10 * number + usize::from(digit - b'0');
        }
    }
    number
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => format!("{}", index.index),
    }
}

/// What a name stands for.
pub enum NameMeaning {
    Variable(usize),
    /// Something inside the tree of which nothing is known.
    Hidden,
    Outside,
}

impl Follower<'_> {
    pub(super) fn declare(&mut self, name: &Ident, value: SymbolId, role: LocalRole) {
        let text = name.unraw().to_string();
        self.names.add(&text);
        self.declared += 1;
        let (number, serial) = (self.names.get(&text).unwrap_or(0), self.declared);
        self.scope.locals.push(Local {
            name: number,
            hygiene: hygiene(name),
            value,
            role,
            alias: None,
            serial,
        });
    }

    pub(super) fn meaning(&mut self, name: &Ident) -> NameMeaning {
        let Some(number) = self.names.get(&name.unraw().to_string()) else {
            return NameMeaning::Outside;
        };
        let (mut at, mut meaning) = (self.scope.locals.len(), NameMeaning::Outside);
        while at > 0 {
            at -= 1;
            let local = self.scope.locals[at];
            if local.name != number {
                continue;
            }
            if local.role != LocalRole::Item && local.hygiene == hygiene(name) {
                return NameMeaning::Variable(at);
            }
            // Hygiene that differs in print may yet be the same to rustc.
            if local.role != LocalRole::Item {
                self.forget(Some(name));
                return NameMeaning::Hidden;
            }
            meaning = NameMeaning::Hidden;
        }
        meaning
    }

    /// Gives an unknown value to every variable of this name, or to all. It may be another variable now.
    pub(super) fn forget(&mut self, name: Option<&Ident>) {
        let number =
            if let Some(name) = name { self.names.get(&name.unraw().to_string()) } else { None };
        for at in 0..self.scope.locals.len() {
            let Local { name: own, role, .. } = self.scope.locals[at];
            if role != LocalRole::Item && (name.is_none() || number == Some(own)) {
                let place = self.whole_place(at);
                self.log(place);
                let text = format!("{}", self.names.names()[own]);
                self.scope.locals[at].value = self.symbols().unknown(text);
                self.scope.locals[at].role = LocalRole::Mutable;
            }
        }
    }

    pub(super) fn whole_place(&self, local: usize) -> LocalPlace {
        let address = match self.scope.locals[local].alias {
            Some(alias) => self.writes[alias].address.clone(),
            None => format!("{}", self.scope.locals[local].serial),
        };
        LocalPlace { local, path: String::new(), address, is_exact: true, is_dereferenced: false }
    }

    /// The place that an expression names, if it does. Nothing is evaluated.
    pub(super) fn place(&mut self, expression: &Expr) -> Option<LocalPlace> {
        let (mut inner, mut path, mut members, mut is_exact) =
            (bare(expression), String::new(), 0, true);
        let is_dereferenced = matches!(inner, Expr::Unary(_));
        loop {
            inner = bare(match inner {
                Expr::Field(field) if members < MOST_MEMBERS => {
                    (path, members) =
                        (format!(".{}{path}", member_name(&field.member)), members + 1);
                    &field.base
                }
                Expr::Field(syn::ExprField { base, .. })
                | Expr::Index(syn::ExprIndex { expr: base, .. }) => {
                    (path, members, is_exact) = (String::new(), 0, false);
                    base
                }
                Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => &unary.expr,
                Expr::Path(named) => {
                    let NameMeaning::Variable(local) = self.meaning(named.path.get_ident()?) else {
                        return None;
                    };
                    let address = self.whole_place(local).address + &path;
                    return Some(LocalPlace { local, path, address, is_exact, is_dereferenced });
                }
                _ => return None,
            });
        }
    }

    pub(super) fn read(&mut self, place: &LocalPlace) -> SymbolId {
        let whole = self.scope.locals[place.local].value;
        self.symbols().at(whole, &place.path)
    }

    pub(super) fn is_frozen(&self, place: &LocalPlace) -> bool {
        self.scope.locals[place.local].role == LocalRole::Frozen
    }

    fn log(&mut self, place: LocalPlace) {
        self.scope.written.push(self.writes.len());
        self.writes.push(place);
    }

    /// Puts a value in a place. Without one, the latest unknown code has put anything there.
    pub(super) fn write(&mut self, place: &LocalPlace, mut value: Option<SymbolId>) {
        // A macro may have declared another variable of this name.
        if !place.is_exact || self.scope.is_murky {
            value = None;
        }
        if let (Some(new), true) = (value, place.is_dereferenced) {
            let old = self.read(place);
            let symbols = self.symbols();
            if symbols[old].is_askable
                && !symbols[old].is_constructed
                && symbols.sides(old).is_none()
            {
                symbols.presume(old, Need::NoDeref);
                symbols[new].is_borrowed = true;
            } else {
                value = None;
            }
        }
        let Local { name, value: old, .. } = self.scope.locals[place.local];
        let text = format!("{}{}", self.names.names()[name], place.path);
        let change = Change { guard: self.guard, cause: self.cause, place: &text };
        self.scope.locals[place.local].value =
            self.symbols().updated(old, &place.path, value, &change);
        self.log(place.clone());
    }

    /// A place is passed by value, which changes it if it is a `&mut`. This says whether it may be one.
    pub(super) fn lend(&mut self, place: &LocalPlace) -> bool {
        if self.is_frozen(place) {
            return false;
        }
        let value = self.read(place);
        let is_copy = place.is_dereferenced && self.flow.symbols[value].is_declared;
        if place.is_exact && (is_copy || self.symbols().is_safe_to_pass(value)) {
            return false;
        }
        self.write(place, None);
        self.symbols()[value].is_borrowed = true;
        true
    }

    /// A place is used in a way that may borrow it mutably unseen, as by a method call.
    pub(super) fn touch(&mut self, place: &LocalPlace) {
        let Local { value, role, .. } = self.scope.locals[place.local];
        let is_input =
            matches!(self.flow.symbols[value].form, SymbolForm::Variable { is_input: true, .. });
        match role {
            LocalRole::Frozen | LocalRole::Item => {}
            LocalRole::Fixed
                if place.path.is_empty() && place.is_exact && !place.is_dereferenced =>
            {
                self.lend(place);
            }
            LocalRole::Fixed if is_input && self.symbols().trust(value) => {}
            LocalRole::Fixed | LocalRole::Mutable => self.write(place, None),
        }
    }

    /// Whether a method that takes `&mut self` could be called on a place.
    pub(super) fn may_be_changed(&self, place: &LocalPlace) -> bool {
        let Local { value, role, .. } = self.scope.locals[place.local];
        let is_plain = place.path.is_empty() && !self.flow.symbols[value].is_borrowed;
        role == LocalRole::Mutable || role == LocalRole::Fixed && !is_plain
    }

    /// Applies the written type of a variable.
    pub(super) fn annotate(&mut self, at: usize, facts: &TypeFacts) {
        let Local { value, role, .. } = self.scope.locals[at];
        if role == LocalRole::Fixed && facts.is_frozen() {
            self.scope.locals[at].role = LocalRole::Frozen;
        }
        self.symbols()[value].is_borrowed |= facts.may_be_unique;
        self.symbols().hint(value, facts.primitive);
    }

    /// Makes a symbol for a variable that rustc can be asked about at `site`.
    pub(super) fn variable(&mut self, name: &Ident, site: Site, is_input: bool) -> SymbolId {
        self.symbols()
            .add(SymbolForm::Variable { site, name: name.clone(), is_input }, name.to_string())
    }

    /// Gives such a symbol to a variable whose value is unknown, and says whether it did.
    pub(super) fn name_result(&mut self, name: &Ident, site: Site) -> bool {
        let NameMeaning::Variable(at) = self.meaning(name) else { return false };
        let old = self.scope.locals[at].value;
        if old == NOTHING || self.flow.symbols[old].is_askable {
            return false;
        }
        // A value that the tree has built keeps what is known of it.
        if self.flow.symbols[old].is_constructed && self.flow.symbols[old].primitive.is_none() {
            return false;
        }
        let new = self.variable(name, site, false);
        self.symbols()[new].is_borrowed = self.flow.symbols[old].is_borrowed;
        self.scope.locals[at].value = new;
        true
    }
}
