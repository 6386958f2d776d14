//! The part of the model for `best` and `random`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Pat};

use super::bindings::{Binding, add_of_condition, add_of_pattern};
use super::model::Arm;

/// A `random` node if it has a roll, and otherwise a `best` node.
pub struct ChoiceNode {
    pub roll: Option<Expr>,
    pub memory: Option<ChoiceMemory>,
    /// The arms but for `else`. There is at least one.
    pub arms: Vec<Arm<Candidate>>,
    /// The `else` arm, with the place of that word. Where no arm need take part, one that was left
    /// out is here too, and leads to a missing `else`.
    pub otherwise: Option<Arm<Span>>,
    /// Whether the user wrote an `else` arm.
    pub has_else: bool,
    /// With a memory, the key by which a `Hold` names each arm.
    pub keys: Vec<u32>,
}

/// How a choice remembers its last arm, in the `Hold` at `place`.
pub struct ChoiceMemory {
    pub place: Expr,
    pub rule: MemoryRule,
}

pub enum MemoryRule {
    Hold { now: Box<Expr>, duration: Box<Expr> },
    Sticky { margin: Box<Expr> },
}

/// `score for pattern in items if guard`
pub struct Candidate {
    pub score: Expr,
    pub each: Option<Each>,
    pub guard: Option<Expr>,
}

pub struct Each {
    pub pattern: Pat,
    pub items: Expr,
}

impl ChoiceNode {
    /// Whether it is a `random` with a `for` arm. Its roll and weights then run on every call.
    pub fn draws_items(&self) -> bool {
        self.roll.is_some() && self.arms.iter().any(|arm| arm.head.each.is_some())
    }

    /// All of the user's expressions but the patterns.
    pub fn expressions(&mut self) -> Vec<&mut Expr> {
        let mut all = Vec::new();
        if let Some(roll) = &mut self.roll {
            all.push(roll);
        }
        if let Some(ChoiceMemory { place, rule }) = &mut self.memory {
            all.push(place);
            match rule {
                MemoryRule::Hold { now, duration } => {
                    all.push(now);
                    all.push(duration);
                }
                MemoryRule::Sticky { margin } => all.push(margin),
            }
        }
        for Arm { head, .. } in &mut self.arms {
            if let Some(each) = &mut head.each {
                all.push(&mut each.items);
            }
            if let Some(guard) = &mut head.guard {
                all.push(guard);
            }
            all.push(&mut head.score);
        }
        all
    }

    /// The node as written, without its arms.
    pub fn head(&self) -> TokenStream {
        let word = if let Some(roll) = &self.roll { quote!(random(#roll)) } else { quote!(best) };
        let Some(ChoiceMemory { place, rule }) = &self.memory else { return word };
        match rule {
            MemoryRule::Hold { now, duration } => quote!(#word hold(#place, #now, #duration)),
            MemoryRule::Sticky { margin } => quote!(#word sticky(#place, #margin)),
        }
    }
}

impl Candidate {
    pub fn always_takes_part(&self) -> bool {
        self.each.is_none() && self.guard.is_none()
    }

    /// The variables of the `for` and of the guard's `let`s that no later one shadows.
    pub fn bindings(&self) -> Vec<Binding> {
        let mut found = Vec::new();
        if let Some(each) = &self.each {
            add_of_pattern(&each.pattern, &mut found);
        }
        if let Some(guard) = &self.guard {
            add_of_condition(guard, &mut found);
        }
        found
    }
}

impl ToTokens for Candidate {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.score.to_tokens(tokens);
        if let Some(Each { pattern, items }) = &self.each {
            tokens.extend(quote!(for #pattern in #items));
        }
        if let Some(guard) = &self.guard {
            tokens.extend(quote!(if #guard));
        }
    }
}
