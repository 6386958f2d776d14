//! The variables that patterns and conditions bind.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{BinOp, Expr, Pat, PatIdent};

use crate::model::bare;

pub struct Binding {
    pub name: Ident,
    pub is_mut: bool,
}

/// The variables of a pattern.
pub fn bindings_of(pattern: &Pat) -> Vec<Binding> {
    let mut found = Vec::new();
    add_of_pattern(pattern, &mut found);
    found
}

/// Adds those of the `let`s in a condition. Each takes the place of an earlier one of its name.
pub fn add_of_condition(condition: &Expr, found: &mut Vec<Binding>) {
    let mut pending = vec![condition];
    while let Some(condition) = pending.pop() {
        match bare(condition) {
            Expr::Let(test) => add_of_pattern(&test.pat, found),
            Expr::Binary(pair) if matches!(pair.op, BinOp::And(_)) => {
                pending.push(&pair.right);
                pending.push(&pair.left);
            }
            _ => {}
        }
    }
}

pub fn add_of_pattern(pattern: &Pat, found: &mut Vec<Binding>) {
    let elements = match pattern {
        Pat::Ident(name) => {
            add(name, found);
            if let Some((_, inner)) = &name.subpat {
                add_of_pattern(inner, found);
            }
            return;
        }
        Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Reference(syn::PatReference { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => return add_of_pattern(pat, found),
        Pat::Or(any) => {
            for case in &any.cases {
                add_of_pattern(case, found);
            }
            return;
        }
        Pat::Struct(braced) => {
            for field in &braced.fields {
                add_of_pattern(&field.pat, found);
            }
            return;
        }
        Pat::Slice(slice) => &slice.elems,
        Pat::Tuple(tuple) => &tuple.elems,
        Pat::TupleStruct(tuple) => &tuple.elems,
        _ => return,
    };
    for element in elements {
        add_of_pattern(element, found);
    }
}

fn add(pattern: &PatIdent, found: &mut Vec<Binding>) {
    let name = pattern.ident.unraw();
    // Only convention tells a variable from `None`. A constant taken for one does no harm: it
    // is handed on as a value, and matches itself.
    let is_marked = pattern.by_ref.is_some() || pattern.mutability.is_some();
    if is_marked || pattern.subpat.is_some() || !name.to_string().starts_with(char::is_uppercase) {
        if let Some(shadowed) = found.iter().position(|earlier| earlier.name.unraw() == name) {
            found.remove(shadowed);
        }
        let is_mut = pattern.mutability.is_some() && pattern.by_ref.is_none();
        found.push(Binding { name: pattern.ident.clone(), is_mut });
    }
}
