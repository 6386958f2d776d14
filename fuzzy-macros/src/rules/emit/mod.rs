//! Prints a system as Rust.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Definition;
use crate::invocation::Runtime;

pub fn emit(_runtime: &Runtime, definition: &Definition) -> TokenStream {
    definition.diagnostics.to_token_stream()
}
