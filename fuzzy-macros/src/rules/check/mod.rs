//! What can be proved about a system before it runs.

use super::model::System;
use crate::diagnostic::Diagnostics;

/// Adds to what the front end found.
pub fn check(_system: &System, _diagnostics: &mut Diagnostics) {}
