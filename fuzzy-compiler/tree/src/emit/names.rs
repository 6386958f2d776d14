//! The macro's own variables in a tree's body, and where errors about them point.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;

use crate::model::generated_at;

/// The body's `self`, which the user's code cannot name.
pub fn walker() -> Ident {
    Ident::new("self", Span::mixed_site())
}

/// The body's recorder, as an argument.
pub fn recorder() -> TokenStream {
    let walker = walker();
    quote!(&mut #walker.0)
}

/// Calls a method of the recorder, if one is on.
pub fn record(call: TokenStream) -> TokenStream {
    let walker = walker();
    quote!(if __Recorder::IS_ON { #walker.0.#call; })
}

/// Where rustc should point when the generated code around `code` has a part in an error.
pub fn start(code: &impl ToTokens) -> Span {
    generated_at(code.span())
}

/// A variable of the macro's, which the user's code cannot name.
pub fn local(name: &str) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site())
}
