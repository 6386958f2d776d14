//! `decision_tree!` through its public API.

mod branches;
mod choices;
mod diagrams;
mod fixtures;
mod hygiene;
mod no_false_warnings;
mod paths;
mod signatures;
mod state;
