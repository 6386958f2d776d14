//! The rules compiler.

use proc_macro2::TokenStream;

use crate::invocation::Runtime;

pub fn expand(_runtime: &Runtime, _definitions: TokenStream) -> TokenStream {
    TokenStream::new()
}
