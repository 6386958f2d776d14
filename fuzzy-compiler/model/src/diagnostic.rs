//! Errors and warnings.

use crate::lists::Collect;

/// Where a part of a system was written, as its front end knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceId {
    /// One of the runs of tokens that the parser keeps.
    Tokens(usize),
    /// A line of a file, from 1.
    Line(usize),
}

/// For a system that is yet to be read.
impl Default for PlaceId {
    fn default() -> Self {
        Self::Line(0)
    }
}

/// A kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lint {
    DeadRule,
    ConflictingRules,
    DuplicateRule,
    UnusedInput,
    UnusedTerm,
    TermOutsideRange,
    Gap,
    FileQuirk,
    DeadBranch,
    SameBranches,
    LooseExpect,
    Imprecise,
    Unproved,
    Faint,
    SharedHold,
}

impl Lint {
    /// Each lint under its word in `allow(...)` and `deny(...)`.
    pub const WORDS: [(&str, Self); 15] = [
        ("dead_rule", Self::DeadRule),
        ("conflicting_rules", Self::ConflictingRules),
        ("duplicate_rule", Self::DuplicateRule),
        ("unused_input", Self::UnusedInput),
        ("unused_term", Self::UnusedTerm),
        ("term_outside_range", Self::TermOutsideRange),
        ("gap", Self::Gap),
        ("file_quirk", Self::FileQuirk),
        ("dead_branch", Self::DeadBranch),
        ("same_branches", Self::SameBranches),
        ("loose_expect", Self::LooseExpect),
        ("imprecise", Self::Imprecise),
        ("unproved", Self::Unproved),
        ("faint", Self::Faint),
        ("shared_hold", Self::SharedHold),
    ];

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

/// The warnings that an item silences, and those that it makes errors of.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    pub allowed: Vec<Lint>,
    pub denied: Vec<Lint>,
}

impl Levels {
    /// These, and those of the enclosing item that they do not override.
    pub fn over(&self, outer: &Self) -> Self {
        let mut levels = self.clone();
        for &(_, lint) in &Lint::WORDS {
            if self.allowed.contains(&lint) || self.denied.contains(&lint) {
                continue;
            }
            if outer.allowed.contains(&lint) {
                levels.allowed.push(lint);
            } else if outer.denied.contains(&lint) {
                levels.denied.push(lint);
            }
        }
        levels
    }

    /// What is left of a diagnostic: nothing, an error in place of a warning, or the same.
    pub fn apply<P>(&self, found: Diagnostic<P>) -> Option<Diagnostic<P>> {
        match found.lint {
            Some(lint) if self.allowed.contains(&lint) => None,
            Some(lint) if self.denied.contains(&lint) => {
                let message =
                    format!("{} (`deny({})` makes this an error)", found.message, lint.word());
                Some(Diagnostic { lint: None, place: found.place, message })
            }
            _ => Some(found),
        }
    }
}

/// One error, or with a lint one warning. Messages are a lower-case line, then `; the remedy`.
#[derive(Clone, Debug)]
pub struct Diagnostic<P = PlaceId> {
    pub lint: Option<Lint>,
    pub place: P,
    pub message: String,
}

impl<P: Clone> Diagnostic<P> {
    pub fn error(place: &P, message: impl Into<String>) -> Self {
        Self { lint: None, place: place.clone(), message: message.into() }
    }
}

/// Everything found wrong with one definition.
#[derive(Debug)]
pub struct Diagnostics<P = PlaceId>(Vec<Diagnostic<P>>);

impl<P> Default for Diagnostics<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<P> From<Vec<Diagnostic<P>>> for Diagnostics<P> {
    fn from(found: Vec<Diagnostic<P>>) -> Self {
        Self(found)
    }
}

impl<P: Clone> Diagnostics<P> {
    pub fn push(&mut self, diagnostic: Diagnostic<P>) {
        self.0.push(diagnostic);
    }

    pub fn error(&mut self, place: &P, message: impl Into<String>) {
        self.push(Diagnostic::error(place, message));
    }

    pub fn warn(&mut self, lint: Lint, place: &P, message: impl Into<String>) {
        self.push(Diagnostic { lint: Some(lint), place: place.clone(), message: message.into() });
    }

    /// Drops the warnings that the user allowed, and makes errors of those that they denied.
    pub fn apply(&mut self, levels: &Levels) {
        let all = std::mem::take(&mut self.0);
        self.0 = all.into_iter().flat_map_vec(|found| levels.apply(found));
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(|found| found.lint.is_none())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic<P>> {
        self.0.iter()
    }
}

/// The word of `known` that `unknown` may be a typo of.
pub fn nearest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = unknown.to_lowercase();
    let measured = |word: &'a str| (strsim::osa_distance(&lower, &word.to_lowercase()), word);
    let (distance, word) = known.into_iter().map(measured).min_by_key(|each| each.0)?;
    (distance <= lower.chars().count().div_ceil(3)).then_some(word)
}

/// The remedy for an unknown word: the nearest of `known`, or else a list of them.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggest_among(unknown, &known.collect_vec())
}

fn suggest_among(unknown: &str, known: &[&str]) -> String {
    const LISTED: usize = 12;
    if let Some(word) = nearest(unknown, known.iter().copied()) {
        return format!("did you mean `{word}`?");
    }
    let listed = known.iter().take(LISTED).map_vec(|word| format!("`{word}`"));
    match known.len() {
        0 => "none is declared".to_owned(),
        1 => format!("expected {}", listed[0]),
        2..=LISTED => format!("expected one of {}", listed.join(", ")),
        count => format!("expected one of {} and {} more", listed.join(", "), count - LISTED),
    }
}

/// The shortest spelling that reads back as `value`.
pub fn number(value: f64) -> String {
    if value != 0.0 && !(1e-5..1e16).contains(&value.abs()) {
        format!("{value:e}")
    } else {
        format!("{value}")
    }
}
