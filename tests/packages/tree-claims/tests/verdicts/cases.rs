//! The generated trees, with their claims and verdicts.
#![allow(warnings, clippy::all, reason = "random code has every sort of needless thing")]

use std::mem::swap;

use fuzzy_rules::__private::tree as __tree;
use fuzzy_rules::decision_tree;
use fuzzy_rules::watch::{Event, Observer};

use crate::world::*;

pub struct Theme {
    pub variables: &'static [&'static str],
    pub has_calls: bool,
    pub is_lawful: bool,
    pub whens: usize,
    pub when: fn(&World, usize) -> bool,
    /// Rustc's answer to each premise.
    pub answers: fn(&mut World) -> Vec<bool>,
}

pub struct Case {
    pub source: &'static str,
    pub theme: &'static Theme,
    pub run: fn(&mut World, &mut Visits) -> Option<Act>,
    pub claims: &'static [Claim],
    /// The nodes of the root that are said to be dead.
    pub dead: &'static [usize],
    /// Some of the claims, and the same tree as the macro compiles it with those.
    pub audited: Option<(&'static [usize], fn(&mut World) -> Option<Act>)>,
}

pub struct Claim {
    pub text: &'static str,
    pub outcome: Outcome,
    pub is_negated: bool,
    pub when: usize,
    pub ruling: Ruling,
    pub premises: &'static [usize],
}

pub enum Outcome {
    Is(usize),
    Reaches(usize),
}

pub enum Ruling {
    Proved,
    Refuted(&'static str),
    Undecided(&'static str),
}

/// A bit for each label that a decision has reached, and for each node of its root.
#[derive(Clone, Copy, Default)]
pub struct Visits {
    pub labels: u8,
    pub nodes: u128,
}

impl Observer for Visits {
    fn observe(&mut self, step: fuzzy_rules::TreeStep, event: Event) {
        if let Event::Reached = event {
            self.nodes |= u128::from(step.depth == 0) << step.index;
            if let Some(label) = step.node.info().label {
                self.labels |= 1 << LABELS.iter().position(|known| *known == label).unwrap();
            }
        }
    }
}

fn holds<const ANSWER: bool>(_: impl FnOnce() -> __tree::premise::Holds<ANSWER>) -> bool {
    ANSWER
}

macro_rules! bail {
    ($condition:expr, $decision:expr) => {
        if $condition {
            return $decision;
        }
    };
}

macro_rules! set {
    ($place:expr, $value:expr) => {
        $place = $value
    };
}

decision_tree! {
    tree Foreign(npc: &mut Npc) -> Option<Act> { if npc.poke() { Lb: Some(Act::Flee) } }
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
