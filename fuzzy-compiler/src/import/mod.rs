//! Reads .fll, .fis and .fcl files into the model.
//!
//! Each format's parser fills a `Draft`, which says what the file says in the file's own names.
//! `build` then settles what that means, and gives everything a Rust name.

mod build;
pub(crate) mod characters;
mod draft;
mod fcl;
mod fis;
mod fll;
mod formula;
mod names;
mod report;
mod scope;
mod sentence;
mod shapes;
#[cfg(test)]
mod tests;
#[cfg(feature = "load")]
pub(crate) mod vocabulary;

use crate::diagnostic::{Diagnostics, PlaceId};
use crate::model::{Name, Precision, Sampling, System};
use report::Report;
pub use report::line;

/// The size of the largest file.
pub const MAX_MEBIBYTES: u64 = 8;

/// What `system Name from "path"` and its options ask for.
pub struct Request {
    pub name: Name,
    /// What messages call the file, and where they blame it as a whole.
    pub file: (String, PlaceId),
    pub precision: Precision,
    /// An FCL function block.
    pub block: Option<(String, PlaceId)>,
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

    pub fn of_extension(extension: &str) -> Option<Self> {
        report::find(&Self::WORDS, extension)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportSampling {
    Exact,
    /// As the file's own tool.
    Source,
    Fixed(Sampling),
}

/// After an error the system holds the variables that could be read.
pub fn import(text: &str, format: Format, request: &Request) -> (System, Diagnostics<PlaceId>) {
    let mut system = System::new(request.name.clone(), request.precision);
    let mut diagnostics = Diagnostics::default();
    if let (Some((_, place)), Format::Fll | Format::Fis) = (&request.block, format) {
        diagnostics.error(place, "only an FCL file has function blocks; remove the `block` option");
    }
    if let Some(message) = characters::not_text(text) {
        diagnostics.error(&request.file.1, message);
        return (system, diagnostics);
    }
    let report = &mut Report::new(&request.file, text, &mut diagnostics);
    let draft = match format {
        Format::Fll => fll::read(report),
        Format::Fis => fis::read(report),
        Format::Fcl => fcl::read(request.block.as_ref(), report),
    };
    build::build(draft, request, &mut system, report);
    (system, diagnostics)
}
