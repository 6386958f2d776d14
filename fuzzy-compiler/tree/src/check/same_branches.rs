//! Nodes whose branches are all the same. Labels and doc comments count, as `explain` shows them.

use quote::quote;
use syn::ext::IdentExt;

use crate::model::{NodeKind, ParsedNode, ParsedTree};
use crate::source;
use fuzzy_bridge::SpanRange;
use fuzzy_model::diagnostic::{Diagnostics, Lint};
use fuzzy_model::lists::Collect;
use fuzzy_tokens::NameNumbers;

pub fn check(tree: &ParsedTree, found: &mut Diagnostics<SpanRange>) {
    // Equal branches get the same number, which follows from a node's text and its children's
    // numbers. Children come after their parent, so this goes backwards.
    let texts = tree.nodes.iter().map_vec(text);
    let (mut numbers, mut known) = (vec![0; texts.len()], NameNumbers::default());
    for at in (0..texts.len()).rev() {
        let mut key = match tree.nodes[at].kind {
            // A branch that is in error is equal to no other.
            NodeKind::Invalid(_) | NodeKind::MissingElse(_) => format!("{at}"),
            _ => texts[at].clone(),
        };
        for &child in &tree.nodes[at].children() {
            key += &format!(" -> {}", numbers[child]);
        }
        known.add(&key);
        numbers[at] = known.get(&key).unwrap_or_default();
    }
    for node in &tree.nodes {
        let children = node.children();
        let [first, second, ..] = children[..] else { continue };
        if children.iter().all(|&child| numbers[child] == numbers[first])
            && !may_differ(node, &texts[first.0..second.0])
        {
            let what = match node.kind {
                NodeKind::If { .. } => "both branches of this `if` are",
                _ => "all arms of this node are",
            };
            let message = format!(
                "{what} the same, so its answer changes nothing; change one, or keep only the branch"
            );
            found.warn(Lint::SameBranches, &node.span.into(), message);
        }
    }
}

/// Everything written in a node and before it in its branch.
fn text(node: &ParsedNode) -> String {
    let ParsedNode { statements, doc, label, .. } = node;
    let (doc, head) = (&doc.0, node.head());
    let arms = node.ways().iter().map_vec(|(_, head)| head.clone());
    quote!({ #(#statements)* } [#(#doc)* #label] (#head) #(#arms),*).to_string()
}

/// Equal text can differ in meaning: by a name that the node binds, or by where it stands.
fn may_differ(node: &ParsedNode, branch: &[String]) -> bool {
    let bound = node.bindings().iter().map_vec(|binding| binding.name.unraw().to_string());
    let mut names = bound.iter().map_vec(String::as_str);
    names.extend_from_slice(&["line", "column"]);
    branch.iter().any(|text| source::words(text).iter().any(|word| names.contains(word)))
}
