//! The compiler behind `decision_tree!` and `fuzzy_rules!`. This file is its drivers.
//!
//! Depend on `fuzzy-rules`, not on this crate: nothing here is public API.
#![allow(missing_docs)]

// Each module uses only those in the groups before its own.
pub mod diagnostic;
mod id;
mod lists;

pub mod formula;
mod invocation;
mod options;
#[cfg(feature = "load")]
mod spelling;

pub mod model;

pub mod outline;

pub mod import;

pub mod print;
pub mod syntax;

pub mod check;
pub mod plan;

mod emit;
mod file;
mod tree;

#[cfg(feature = "pictures")]
mod picture;

#[cfg(feature = "load")]
pub mod load;

use proc_macro2::TokenStream;
#[cfg(feature = "pictures")]
use quote::ToTokens;

use check::{Meter, Policy};
use diagnostic::{Diagnostic, Diagnostics, PlaceId};
use emit::Reloading;
#[cfg(feature = "load")]
pub use file::read as read_file;
use model::System;
use syntax::{Contents, Definition, Import, Shared};
#[cfg(feature = "pictures")]
pub use tree::picture as tree_picture;

/// Compiles `$crate; trees`.
pub fn decision_tree(tokens: TokenStream) -> TokenStream {
    invocation::expand(tokens, tree::expand)
}

/// Compiles `$crate; systems`.
pub fn fuzzy_rules(tokens: TokenStream) -> TokenStream {
    fuzzy_rules_with(tokens, &plan::Config::default())
}

/// `fuzzy_rules`, for a target that computes floats in software.
pub fn soft_float_rules(tokens: TokenStream) -> TokenStream {
    fuzzy_rules_with(tokens, &plan::Config { has_soft_floats: true, off: Vec::new() })
}

/// `fuzzy_rules`, with some methods turned off.
pub fn fuzzy_rules_with(tokens: TokenStream, config: &plan::Config) -> TokenStream {
    systems(tokens, config, Reloading::Never)
}

/// `fuzzy_rules`, for a runtime with the feature `load`.
#[cfg(feature = "load")]
pub fn loadable_rules(tokens: TokenStream) -> TokenStream {
    systems(tokens, &plan::Config::default(), Reloading::Load)
}

/// `fuzzy_rules`, for a runtime with the feature `live`. An editor runs nothing.
#[cfg(feature = "load")]
pub fn live_rules(tokens: TokenStream) -> TokenStream {
    let reloading = if invocation::in_editor() { Reloading::Load } else { Reloading::Live };
    systems(tokens, &plan::Config::default(), reloading)
}

fn systems(tokens: TokenStream, config: &plan::Config, reloading: Reloading) -> TokenStream {
    invocation::expand(tokens, |runtime, tokens| {
        let (definitions, shared) = read(tokens);
        let mut expansion = emit::shared(&shared);
        for mut definition in definitions {
            check(&mut definition);
            let is_sound = !definition.has_errors();
            let plan = is_sound.then(|| plan::plan(&definition.system, config));
            expansion.extend(emit::emit(runtime, &definition, plan.as_ref(), reloading));
        }
        expansion
    })
}

/// A string of Markdown, for a definition that has compiled without errors.
#[cfg(feature = "pictures")]
pub fn system_pictures(definition: TokenStream) -> TokenStream {
    let (definitions, _) = read(definition);
    let draw = |Definition { mut system, .. }: Definition| {
        let as_written = check::precision::choose(&mut system, &Meter::default());
        picture::system::draw(&as_written.unwrap_or(system))
    };
    let sound = definitions.into_iter().filter(|definition| !definition.has_errors());
    sound.map(draw).collect::<String>().into_token_stream()
}

/// The systems, with their files imported, and all that stands beside them.
pub fn read(tokens: TokenStream) -> (Vec<Definition>, Shared) {
    let (mut definitions, shared) = syntax::parse(tokens);
    definitions.iter_mut().for_each(|definition| import(definition, file::contents));
    (definitions, shared)
}

fn import(definition: &mut Definition, contents: impl FnOnce(&Import) -> Result<Contents, String>) {
    let Some(import) = &mut definition.import else { return };
    let imported = contents(import).and_then(|contents| {
        let format = file::format(import);
        let text = String::from_utf8_lossy(&import.contents.insert(contents).bytes);
        Ok(import::import(&text, format?, &import.request))
    });
    let found = match imported {
        Ok((system, found)) => {
            definition.system = System { may_widen: definition.system.may_widen, ..system };
            found
        }
        Err(message) => vec![Diagnostic::error(&import.request.file.1, message)].into(),
    };
    definition.report(&found);
    syntax::read_import_body(definition);
}

/// Chooses the arithmetic and runs the checks, unless the front end found an error.
pub fn check(definition: &mut Definition) {
    let meter = &Meter::default();
    if !definition.has_errors() {
        definition.as_written = check::precision::choose(&mut definition.system, meter);
    }
    check_metered(definition, meter);
}

/// The arithmetic has been chosen.
fn check_metered(definition: &mut Definition, meter: &Meter) {
    if !definition.has_errors() {
        let policy = if definition.import.is_some() { Policy::IMPORTED } else { Policy::WRITTEN };
        let system = &definition.system;
        let mut found = check::check_metered(system, policy, meter);
        if !system.is_integer_only {
            definition.proved = check::ensure::check(system, None, meter, &mut found);
        } else if !found.has_errors() && !meter.is_spent() {
            definition.proved = check_integer_code(system, meter, &mut found);
        }
        definition.report(&found);
    }
}

/// Says of each claim whether it is proved.
fn check_integer_code(
    system: &System,
    meter: &Meter,
    found: &mut Diagnostics<PlaceId>,
) -> Vec<bool> {
    match plan::integer::lower(system) {
        Ok(program) => {
            let run = |inputs: &[f64]| match meter.pay(|prices| prices.integer_run) {
                true => program.outputs(inputs),
                // Nothing that is found from here on counts, so a survey may as well hurry.
                false => vec![(0.0, false); system.outputs.len()],
            };
            check::integer::check(system, &program.drifts, &run, meter, found)
        }
        Err(refusal) => {
            found.push(refusal);
            Vec::new()
        }
    }
}
