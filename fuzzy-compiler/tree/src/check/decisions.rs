//! Sub-trees whose decision is an `Option` more or less than their caller's.
//!
//! Rustc would find these too, but its advice is for a function, such as `.expect(..)` after the whole macro.

use crate::invocation::TreeInvocation;
use crate::model::NodeKind;

/// Puts an error in the place of each such call. Only types that are written alike are compared.
pub fn check(invocation: &mut TreeInvocation) {
    for caller in 0..invocation.trees.len() {
        // An item could give a tree's name another meaning.
        if invocation.trees[caller].has_items() {
            continue;
        }
        let own = invocation.trees[caller].returned_type();
        for at in 0..invocation.trees[caller].nodes.len() {
            let NodeKind::SubTree { path, otherwise: None, .. } =
                &invocation.trees[caller].nodes[at].kind
            else {
                continue;
            };
            let Some(callee) = invocation.callee(caller, path) else { continue };
            let (name, theirs) =
                (&invocation.trees[callee].name, invocation.trees[callee].returned_type());
            let remedy = if invocation.trees[callee].is_generic_type(&theirs) {
                continue;
            } else if theirs == format!("Option<{own}>") {
                "add `else { ... }` after the call, for when it gives `None`".to_owned()
            } else if own == format!("Option<{theirs}>") {
                format!("have it return the same, or write `Some({name}::decide(...))`")
            } else {
                continue;
            };
            let error = syn::Error::new_spanned(
                path,
                format!("`{name}` returns `{theirs}`, and this tree `{own}`; {remedy}"),
            );
            invocation.trees[caller].nodes[at].kind = NodeKind::Invalid(error);
        }
    }
}
