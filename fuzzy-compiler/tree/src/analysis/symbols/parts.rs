//! Fields of values, and values with one field replaced.

use super::boolean::Boolean;
use super::premise::Need;
use super::{Access, NOTHING, Operator, Purpose, SymbolForm, SymbolId, SymbolKind, Symbols};

/// The circumstances of a write.
pub struct Change<'a> {
    /// When it happens.
    pub guard: Boolean,
    /// The code that does it.
    pub cause: SymbolId,
    /// The place, as text.
    pub place: &'a str,
}

impl Symbols {
    /// The value without the fields that were put into it.
    pub fn core(&self, mut id: SymbolId) -> SymbolId {
        while let SymbolForm::Updated { base, .. } = self[id].form {
            id = base;
        }
        id
    }

    /// What a symbol is a part of.
    pub fn whole(&self, id: SymbolId) -> Option<SymbolId> {
        if let SymbolForm::Part { of, .. } = self[id].form { Some(of) } else { None }
    }

    /// Whether `id` is `whole`, or a part of it at any depth.
    pub fn is_within(&self, mut id: SymbolId, whole: SymbolId) -> bool {
        while id != whole {
            let Some(next) = self.whole(id) else { return false };
            id = next;
        }
        true
    }

    /// A field. With a constructor, it is the field that a pattern of that constructor takes out.
    pub fn member(&mut self, of: SymbolId, member: &str, constructor: Option<usize>) -> SymbolId {
        let mut id = of;
        while let SymbolForm::Updated { base, member: ref name, value, is_assigned } = self[id].form
        {
            if name == member {
                if is_assigned {
                    self.presume(base, Need::NoDeref);
                }
                let is_other = self.is_built_otherwise(self.core(base), constructor);
                return if is_other { NOTHING } else { value };
            }
            id = base;
        }
        if id == NOTHING || self.is_built_otherwise(id, constructor) {
            return NOTHING;
        }
        if let Some((condition, then, otherwise)) = self.sides(id) {
            let then = self.member(then, member, constructor);
            let otherwise = self.member(otherwise, member, constructor);
            return self.select(condition, then, otherwise);
        }
        // A struct's pattern and its fields name the same values. An enum has no fields of its own, so
        // its first variant can go by the same names.
        let (access, family) = match constructor {
            None => (Access::Field(member.to_owned()), 0),
            Some(constructor) => {
                let path = self.constructors[constructor].path.clone();
                let is_first = self.variant_key(id, constructor) == Some(0);
                (
                    Access::Payload(path, member.to_owned()),
                    if is_first { 0 } else { constructor + 1 },
                )
            }
        };
        let part = self.part(id, &format!("{family}.{member}"), access, &format!(".{member}"));
        if let Some(constructor) = constructor
            && !self.constructors[constructor].is_visible
            && self.purpose == Purpose::Claims
        {
            self[part].is_askable = false;
        }
        part
    }

    /// The one part of a value that goes by this name.
    pub fn part(&mut self, of: SymbolId, name: &str, access: Access, suffix: &str) -> SymbolId {
        let key = format!("{of}.{name}");
        match self.recalled(&key) {
            Some(known) => known,
            None => {
                let part = self.new_part(of, access, suffix);
                self.remember(&key, part)
            }
        }
    }

    /// A part that is like no other.
    pub fn new_part(&mut self, of: SymbolId, access: Access, suffix: &str) -> SymbolId {
        let text = format!("{}{suffix}", self[of].text);
        let part = self.add(SymbolForm::Part { of, access }, text);
        // Only a place that starts at a name can be written down for rustc.
        let is_place = matches!(
            self[of].form,
            SymbolForm::Variable { .. } | SymbolForm::Named(_) | SymbolForm::Part { .. }
        );
        self[part].is_askable &= is_place || self.purpose == Purpose::DeadBranches;
        part
    }

    /// The value that a place has once code may have changed it.
    fn changed(&mut self, old: SymbolId, &Change { cause, place, .. }: &Change) -> SymbolId {
        let mut of = self.core(old);
        if let SymbolForm::Part { of: first, access: Access::Changed(_) } = self[of].form {
            of = first;
        }
        let new = self.new_part(of, Access::Changed(cause), "");
        self[new].text = place.to_owned();
        self[new].is_borrowed = self[old].is_borrowed || self[of].is_borrowed;
        self[new].is_declared = self[of].is_declared;
        self.hint(new, self[of].primitive);
        new
    }

    /// `old` with the place at `path`, such as `.body.hp`, replaced. Without a value, it is changed to anything.
    pub fn updated(
        &mut self,
        old: SymbolId,
        path: &str,
        mut value: Option<SymbolId>,
        change: &Change,
    ) -> SymbolId {
        if path.is_empty() {
            let new = if let Some(value) = value { value } else { self.changed(old, change) };
            return self.select(change.guard, new, old);
        }
        let core = &self[self.core(old)];
        // An odd `DerefMut` need not give back what was assigned, and rustc cannot be asked about these.
        if !core.is_askable
            || core.is_constructed
            || matches!(core.form, SymbolForm::Conditional { .. })
        {
            value = None;
        }
        let (member, rest) = first_member(path);
        let inner = self.member(old, member, None);
        let (is_assigned, text) = (value.is_some(), self[old].text.clone());
        let value = self.updated(inner, rest, value, change);
        self.add(
            SymbolForm::Updated { base: old, member: member.to_owned(), value, is_assigned },
            text,
        )
    }

    /// The part at `path`.
    pub fn at(&mut self, mut id: SymbolId, mut path: &str) -> SymbolId {
        while !path.is_empty() {
            let (member, rest) = first_member(path);
            (id, path) = (self.member(id, member, None), rest);
        }
        id
    }

    /// The value behind or through a reference. What the tree has built may have a `Deref` that rustc
    /// cannot be asked about.
    pub fn indirect(&mut self, id: SymbolId) -> SymbolId {
        if self[id].is_constructed {
            return self.unknown(self[id].text.clone());
        }
        self.may_be_coerced(id);
        id
    }

    /// Notes that a value is reached through a reference, or through a `Deref`.
    pub fn dereference(&mut self, id: SymbolId) {
        if let Some((_, then, otherwise)) = self.sides(id) {
            self.dereference(then);
            self.dereference(otherwise);
        }
        self[id].is_dereferenced = true;
    }

    /// Notes that a `Deref` could turn this value into another unseen.
    pub fn may_be_coerced(&mut self, id: SymbolId) {
        let core = self.core(id);
        if let Some((_, then, otherwise)) = self.sides(core) {
            self.may_be_coerced(then);
            self.may_be_coerced(otherwise);
        }
        self.require(core, Need::NoDeref);
    }

    /// Whether passing a place with this value cannot change it, as it could through a `&mut`.
    pub fn is_safe_to_pass(&mut self, id: SymbolId) -> bool {
        if self[id].is_borrowed {
            return false;
        }
        if let Some((_, then, otherwise)) = self.sides(id) {
            return self.is_safe_to_pass(then) && self.is_safe_to_pass(otherwise);
        }
        match self[id].form {
            _ if self[id].is_declared || self[id].is_scalar && !self[id].is_dereferenced => true,
            SymbolForm::Number(_) | SymbolForm::Truth(_) | SymbolForm::Built(_) => true,
            SymbolForm::Operation { .. } | SymbolForm::Named(_) => true,
            SymbolForm::Part { .. } | SymbolForm::Variable { is_input: true, .. } => self.trust(id),
            _ => false,
        }
    }

    /// Takes a value and its parts for no `&mut`, if rustc can confirm that.
    pub fn trust(&mut self, id: SymbolId) -> bool {
        let is_trusted =
            self.purpose == Purpose::Claims && self[id].is_askable && !self[id].is_borrowed;
        self[id].is_lent |= is_trusted;
        is_trusted
    }

    /// Whether the caller of the tree can give this symbol any value.
    pub fn is_free(&self, id: SymbolId) -> bool {
        match self[id].form {
            _ if self[id].kind == SymbolKind::Latch => false,
            SymbolForm::Variable { is_input, .. } => is_input,
            SymbolForm::Part { access: Access::Changed(_), .. } => false,
            SymbolForm::Part { of, .. } => self.is_free(of),
            _ => false,
        }
    }

    /// Whether it is, or is a field of, an unknown value that a `let` names.
    pub fn is_named_result(&self, id: SymbolId) -> bool {
        match self[id].form {
            SymbolForm::Variable { is_input, .. } => !is_input,
            SymbolForm::Part { of, access: Access::Field(_) | Access::Payload(..) } => {
                self.is_named_result(of)
            }
            _ => false,
        }
    }

    /// The words by which a message names a value that is not known.
    pub fn origin(&self, id: SymbolId) -> String {
        let (text, mut whole) = (&self[id].text, id);
        match self[id].form {
            _ if self.purpose == Purpose::DeadBranches => return String::new(),
            SymbolForm::Operation { operator: Operator::Compare, left, right } => {
                return format!("how {} compares with {}", self.origin(left), self.origin(right));
            }
            _ if self[id].kind == SymbolKind::Latch => return format!("`{text}.update(..)`"),
            _ => {}
        }
        while let SymbolForm::Part { of, ref access } = self[whole].form {
            if let Access::Changed(cause) = *access {
                return format!("what `{}` may do to `{text}`", self[cause].text);
            }
            whole = of;
        }
        if self[whole].is_described { text.clone() } else { format!("`{text}`") }
    }
}

/// Splits `.body.hp` into `body` and `.hp`.
fn first_member(path: &str) -> (&str, &str) {
    let mut end = 1;
    while end < path.len() && path.as_bytes()[end] != b'.' {
        end += 1;
    }
    (&path[1..end], &path[end..])
}
