//! What each stage of a load costs at most, worked out before it runs.
//!
//! A price is a sum of counts, each times a factor. The counts follow the loops of the stage, and
//! the factors were measured in an optimised build. For example, a pass over the system builds one
//! gate for each part of each condition, and a gate takes up to 100 ns and 70 bytes. So 1,000 rules
//! `if a is x and b is y ...`, of three gates each, add 300,000 steps and 210 kB to that price.
//!
//! | Module | What it prices |
//! |---|---|
//! | `text` | Reading, from a scan of the bytes. |
//! | `size` | Nothing. It finds the counts of a system that the next three need. |
//! | `checks` | The checks, and each step of their searches. |
//! | `plan` | The plan, and the engine that is built from it. |
//! | `call` | The slowest call of that engine. |
//! | `panels`, `sweep` | One aggregate in such a call, and in the checks. |
//!
//! A price is an estimate and no proof, and it knows only the loops that were there when it was
//! written. `tests/load/strain` holds the prices against the clock and against a cap on memory.

mod call;
mod checks;
mod panels;
mod plan;
mod size;
mod sweep;
#[cfg(test)]
mod tests;
mod text;

pub use call::{float_call, integer_call};
pub use checks::{checks, searches};
pub use plan::{integer_code, plan};
pub use size::{Size, is_tested};
pub use text::{SYNTAX_SHARE, file, freed_of_a_file, rules, sharing};
