//! The compiler of fuzzy systems: parse or import, check, plan, emit.

pub mod check;
pub mod degrees;
pub mod emit;
pub mod formula;
pub mod interpreter;
pub mod model;
pub mod outline;
pub mod parse;
pub mod plan;

use proc_macro2::TokenStream;

use crate::diagnostic::{Diagnostics, Lint};
use crate::invocation::Runtime;

/// One `system` item, as far as it could be read.
pub struct Definition {
    /// All of it, as written.
    pub tokens: TokenStream,
    /// Its `#[cfg]` attributes.
    pub conditions: Vec<syn::Attribute>,
    /// Every other attribute but `#[options]`, doc comments included.
    pub attributes: Vec<syn::Attribute>,
    pub visibility: syn::Visibility,
    /// After an error it holds the variables and terms that have a name, and is not evaluated.
    pub system: model::System,
    /// The absolute path of the file it imports, if that exists: editing it must rebuild.
    pub watched_file: Option<String>,
    pub allowed: Vec<Lint>,
    pub diagnostics: Diagnostics,
}

pub fn expand(runtime: &Runtime, tokens: TokenStream) -> TokenStream {
    let (definitions, stray_errors) = parse::parse(tokens);
    let mut expansion = quote::quote!(#stray_errors);
    for mut definition in definitions {
        check::check(&definition.system, &mut definition.diagnostics);
        definition.diagnostics.allow(&definition.allowed);
        expansion.extend(emit::emit(runtime, &definition));
    }
    expansion
}

/// A string of Markdown, for a definition that has compiled without errors.
#[cfg(feature = "pictures")]
pub fn pictures(definition: TokenStream) -> TokenStream {
    let (definitions, _) = parse::parse(definition);
    let sound = definitions.iter().filter(|definition| !definition.diagnostics.has_errors());
    let docs: String = sound.map(|each| crate::picture::system::draw(&each.system)).collect();
    quote::quote!(#docs)
}
