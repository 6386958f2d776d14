//! The part of the model for `ensure`.

use proc_macro2::{Ident, TokenStream};
use syn::{Expr, Pat};

use crate::model::{NodeId, Site};
use fuzzy_bridge::SpanRange;
use fuzzy_model::diagnostic::Levels;

/// `ensure Oven is Command::Off when s.celsius >= TRIP;`
pub struct TreeClaim {
    /// The place of its tree in the invocation.
    pub tree: usize,
    /// The tree's name, as the claim writes it.
    pub name: Ident,
    pub doc: String,
    /// Its own, and those of its tree that it does not override.
    pub levels: Levels,
    /// From the name to the end, and that as text.
    pub place: SpanRange,
    pub text: String,
    /// Whether it has `is not` or `never reaches`.
    pub is_negated: bool,
    /// This is `None` if any part of the claim could not be read.
    pub outcome: Option<ClaimedOutcome>,
    pub when: Option<ClaimCondition>,
    pub written: WrittenClaim,
}

impl TreeClaim {
    /// How many of the statements that open its tree run before its `when`.
    pub fn when_after(&self) -> usize {
        if let Some(when) = &self.when { when.after } else { 0 }
    }

    /// Whether every decision passes this site on its way to the `when`.
    pub fn precedes_when(&self, site: Site) -> bool {
        site.tree == self.tree && site.node == NodeId::ROOT && site.after <= self.when_after()
    }
}

pub enum ClaimedOutcome {
    Is(Box<Pat>),
    Reaches(Ident),
}

/// A `when`. It reads the parameters as they are on entry, and the `let`s that open the tree's body.
pub struct ClaimCondition {
    pub condition: Expr,
    /// It is evaluated after this many statements: up to the last `let` that it names.
    pub after: usize,
    /// The parts that read a parameter which those statements may change. They are evaluated on entry,
    /// each to an `Option` that is `None` if the condition will not come to that part.
    pub early: Vec<TokenStream>,
    /// The condition, with the variables of [`early_value`] in place of those parts.
    pub late: Expr,
}

/// The parts of a claim as tokens, for an editor, in which they may be half typed.
pub struct WrittenClaim {
    pub is_about_label: bool,
    /// The pattern or the label.
    pub outcome: TokenStream,
    pub when: TokenStream,
}

/// The variable that keeps a part of the `when` of the claim at this place in the invocation.
pub fn early_value(claim: usize, part: usize) -> Ident {
    Ident::new(&format!("__early{claim}_{part}"), proc_macro2::Span::mixed_site())
}
