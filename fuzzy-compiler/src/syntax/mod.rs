//! Reads the macro's own syntax into the model: tokens by their `grammar`, and that to its `meaning`.

mod definition;
mod grammar;
#[cfg(feature = "load")]
mod invocation;
mod meaning;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

pub use definition::{
    Contents, Definition, Import, Mention, Number, Referent, Shared, SharedConstant, SharedTerms,
};
#[cfg(feature = "load")]
pub use grammar::rule::is_word_of_rules;
#[cfg(feature = "load")]
pub use invocation::{Invocation, Sharing};
pub use meaning::read_import_body;

pub fn parse(tokens: TokenStream) -> (Vec<Definition>, Shared) {
    let (systems, shared, stray_errors) = grammar::invocation(tokens);
    meaning::invocation(systems, false, shared, stray_errors)
}
