//! The float types of a system: that of its fields, and that of its arithmetic.

use super::{OutputId, Precision, System};

/// A test that lets a call keep what it computed in `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guard {
    pub output: OutputId,
    /// The call is done again in `f64` unless the strengths of the output's conclusions add up to
    /// at least this.
    pub least_strength: f64,
}

impl System {
    /// What `eval` tries first, if it has guards: the same system in `f32` alone.
    pub fn first_try(&self) -> Option<Self> {
        let in_single =
            || Self { precision: Precision::Single, guards: Vec::new(), ..self.clone() };
        (!self.guards.is_empty()).then(in_single)
    }
}
