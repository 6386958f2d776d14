//! The compiler behind `decision_tree!` and `fuzzy_rules!`.
//!
//! Depend on `fuzzy-rules`, not on this crate: its macros call these with the path of the runtime.

mod diagnostic;
mod import;
mod invocation;
mod options;
#[cfg(feature = "pictures")]
mod picture;
mod rules;
mod tree;

use proc_macro::TokenStream;

/// Compiles `$crate; trees`.
#[proc_macro]
pub fn decision_tree(tokens: TokenStream) -> TokenStream {
    invocation::expand(tokens.into(), tree::expand).into()
}

/// Draws one tree for rustdoc.
#[cfg(feature = "pictures")]
#[proc_macro]
pub fn tree_picture(tokens: TokenStream) -> TokenStream {
    tree::picture(tokens.into()).into()
}

/// Draws one system for rustdoc.
#[cfg(feature = "pictures")]
#[proc_macro]
pub fn system_pictures(tokens: TokenStream) -> TokenStream {
    rules::pictures(tokens.into()).into()
}

/// Compiles `$crate; systems`.
#[proc_macro]
pub fn fuzzy_rules(tokens: TokenStream) -> TokenStream {
    invocation::expand(tokens.into(), rules::expand).into()
}
