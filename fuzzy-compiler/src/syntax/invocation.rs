//! An invocation that is read at run time, where only one of its systems is wanted.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::Parser;

use super::{Definition, Shared, grammar, meaning};
use crate::diagnostic::{Diagnostics, Place};
use crate::lists::Collect;
use crate::options::{self, Entry, Value};

/// Its grammar has been read, but not yet its meaning.
pub struct Invocation {
    systems: Vec<grammar::System>,
    shared: grammar::shared::Shared,
    /// The errors that belong to no system.
    pub stray: Diagnostics,
}

impl Invocation {
    pub fn new(tokens: TokenStream) -> Self {
        let (systems, shared, stray) = grammar::invocation(tokens);
        Self { systems, shared, stray }
    }

    /// Each system's name, as text and as it was written.
    pub fn names(&self) -> Vec<(&str, &Ident)> {
        self.systems.iter().map(|system| (&*system.name.text, &system.name.ident)).collect_vec()
    }

    /// As `Definition::tokens`.
    pub fn tokens(&self, system: usize) -> TokenStream {
        self.shared.tokens.clone().into_iter().chain(self.systems[system].tokens.clone()).collect()
    }

    /// The shared items, and how many variables of a system could use them.
    pub fn sharing(&self, system: usize) -> (TokenStream, usize) {
        let variables = match &self.systems[system].body {
            grammar::Body::Items(items) => items.variables.len(),
            grammar::Body::File(..) => 0,
        };
        (self.shared.tokens.clone(), variables)
    }

    /// A system's `#[cfg]` attributes.
    pub fn conditions(&self, system: usize) -> TokenStream {
        let attributes = self.systems[system].attributes.iter();
        let conditions = attributes.filter(|attribute| attribute.path().is_ident("cfg"));
        quote!(#(#conditions)*)
    }

    /// What a system's `float = ...` says, and where.
    pub fn float(&self, system: usize) -> Option<(String, Place)> {
        let attributes = self.systems[system].attributes.clone();
        let (options, _) = options::split(attributes, &mut Diagnostics::default());
        match options.into_iter().find(|entry| entry.name == "float")?.value {
            Value::Assigned(word) => Some((word.to_string(), Place::of(word))),
            Value::Flag | Value::List(_) => None,
        }
    }

    /// The meaning of one system, as if it said `float = ` this word.
    pub fn read(mut self, system: usize, float: &str) -> (Definition, Shared) {
        let (has_others, mut system) = (self.systems.len() > 1, self.systems.swap_remove(system));
        let (options, others) = options::split(system.attributes, &mut system.found);
        let kept = options.into_iter().filter(|entry| entry.name != "float");
        let kept = kept.map(|Entry { name, value }| match value {
            Value::Flag => quote!(#name),
            Value::Assigned(value) => quote!(#name = #value),
            Value::List(list) => quote!(#name(#list)),
        });
        let float = format_ident!("{float}");
        let options = quote!(#[options(float = #float, #(#kept),*)]);
        system.attributes = others;
        system.attributes.extend(syn::Attribute::parse_outer.parse2(options).unwrap_or_default());
        let (mut definitions, shared) =
            meaning::invocation(vec![system], has_others, self.shared, self.stray);
        (definitions.remove(0), shared)
    }
}
