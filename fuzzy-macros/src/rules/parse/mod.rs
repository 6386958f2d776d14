//! Reads the macro's own syntax into the model.

use proc_macro2::TokenStream;

use super::Definition;
use crate::diagnostic::Diagnostics;

/// The systems, and the errors that belong to none of them.
pub fn parse(_tokens: TokenStream) -> (Vec<Definition>, Diagnostics) {
    (Vec::new(), Diagnostics::default())
}
