//! Reads .fll, .fis and .fcl files into the model.

use syn::LitStr;

use crate::diagnostic::{Diagnostics, Place};
use crate::rules::model::{Name, Precision, Sampling, System};

/// What `system Name from "path"` and its options ask for.
pub struct Request {
    pub name: Name,
    pub path: LitStr,
    pub precision: Precision,
    /// Overrides the extension.
    pub format: Option<Format>,
    /// An FCL function block.
    pub block: Option<LitStr>,
    pub sampling: ImportSampling,
    /// Overrides the file's own clamping of inputs.
    pub clamp: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Fll,
    Fis,
    Fcl,
}

impl Format {
    /// Each format under its extension, which is also its word in `format = ...`.
    pub const WORDS: [(&str, Self); 3] =
        [("fll", Self::Fll), ("fis", Self::Fis), ("fcl", Self::Fcl)];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportSampling {
    Exact,
    /// As the file's own tool.
    Source,
    Fixed(Sampling),
}

/// The system, and the absolute path of the file if it exists. After an error the system holds
/// the variables that could be read.
pub fn import(request: Request, diagnostics: &mut Diagnostics) -> (System, Option<String>) {
    diagnostics.error(&Place::of(&request.path), "files cannot be imported yet");
    (System::new(request.name, request.precision), None)
}
