//! Two nodes that keep their choices in one `Hold`, so that each overwrites the other's.

use super::flow::NodeAddress;
use super::follow::Follower;
use super::symbols::Purpose;
use crate::invocation::TreeInvocation;
use crate::model::NodeKind;
use fuzzy_bridge::SpanRange;
use fuzzy_tokens::NameNumbers;

pub struct SharedHold {
    /// The tree that brings the two nodes together.
    pub tree: usize,
    /// The place that the later node names.
    pub place: SpanRange,
    pub message: String,
}

pub fn shared_holds(invocation: &TreeInvocation) -> Vec<SharedHold> {
    let mut counts = vec![0; invocation.trees.len()];
    for tree in 0..counts.len() {
        for node in &invocation.trees[tree].nodes {
            counts[tree] += usize::from(
                matches!(&node.kind, NodeKind::Choice(choice) if choice.memory.is_some()),
            );
        }
    }
    let (mut found, mut reported) = (Vec::new(), NameNumbers::default());
    for tree in 0..counts.len() {
        let mut count = 0;
        for &callee in &invocation.trees_below(tree) {
            count += counts[callee];
        }
        if count < 2 || !invocation.trees[tree].is_sound() {
            continue;
        }
        let (holds, mut addresses, mut firsts) = (
            Follower::run(invocation, tree, Purpose::Claims).holds,
            NameNumbers::default(),
            Vec::new(),
        );
        for at in 0..holds.len() {
            let later = &holds[at];
            let Some(number) = addresses.get(&later.address) else {
                addresses.add(&later.address);
                firsts.push(at);
                continue;
            };
            let first: usize = firsts[number];
            let first = &holds[first];
            // Two nodes within one sub-tree are reported for that tree.
            let is_own = first.within == 0 || first.within != later.within;
            if first.node != later.node
                && is_own
                && reported.add(&format!("{} {}", later.node.tree, later.node.node.0))
                && let Some(place) = stored_at(invocation, later.node)
            {
                let other = &invocation.trees[first.node.tree];
                let message = format!(
                    "`{}` in `{}` keeps its choice in this `Hold` too, so each node overwrites the other's; give each its own",
                    other.nodes[first.node.node].code(),
                    other.name
                );
                found.push(SharedHold { tree, place, message });
            }
        }
    }
    found
}

fn stored_at(invocation: &TreeInvocation, at: NodeAddress) -> Option<SpanRange> {
    let NodeKind::Choice(choice) = &invocation.trees[at.tree].nodes[at.node].kind else {
        return None;
    };
    Some(SpanRange::of(&choice.memory.as_ref()?.place))
}
