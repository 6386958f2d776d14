//! Trees of one invocation that can only call each other for ever.
//!
//! A tree is *trapped* if every route through it ends in a call of a trapped tree. The search starts
//! with all trees whose routes all end in calls, and frees those that call a free tree until none
//! does. With `tree A() { tree B() }` and `tree B() { tree A() }`, both stay trapped. Whatever is
//! uncertain, such as a macro or a tree from another invocation, counts as a way out.

use syn::Stmt;

use crate::invocation::TreeInvocation;
use crate::model::{NodeId, NodeKind, ParsedTree};
use fuzzy_bridge::SpanRange;
use fuzzy_model::lists::Collect;

/// A sub-tree node that certainly calls the tree at this place in the invocation.
struct SubTreeCall {
    callee: usize,
    place: SpanRange,
}

pub fn check(invocation: &mut TreeInvocation) {
    let count = invocation.trees.len();
    // For each tree, the calls that end its routes. One that is free has none.
    let mut calls = (0..count).map_vec(|tree| only_calls(invocation, tree).unwrap_or_default());

    let mut callers = (0..count).map_vec(|_| Vec::new());
    for (caller, own) in calls.iter().enumerate() {
        for call in own {
            callers[call.callee].push(caller);
        }
    }
    let mut freed = (0..count).filter_vec(|&tree| calls[tree].is_empty());
    while let Some(tree) = freed.pop() {
        for &caller in &callers[tree] {
            if !std::mem::take(&mut calls[caller]).is_empty() {
                freed.push(caller);
            }
        }
    }

    // Following first calls from any trapped tree ends in a cycle. Each is reported once.
    let mut is_visited = vec![false; count];
    for mut tree in 0..count {
        let mut route = Vec::new();
        while let [call, ..] = &calls[tree][..]
            && !is_visited[tree]
        {
            is_visited[tree] = true;
            route.push(tree);
            tree = call.callee;
        }
        let Some(start) = route.iter().position(|&caller| caller == tree) else { continue };
        for &caller in &route[start..] {
            report(&mut invocation.trees, caller, &calls[caller][0]);
        }
    }
}

fn report(trees: &mut [ParsedTree], caller: usize, call: &SubTreeCall) {
    let (name, callee) = (&trees[caller].name, &trees[call.callee].name);
    let cause = match caller == call.callee {
        true => format!("`{name}` calls itself"),
        false => format!("`{name}` calls `{callee}`, which leads back to `{name}`,"),
    };
    let message = format!("{cause} with no way out; end some branch in an action");
    trees[caller].found.error(&call.place, message);
}

/// The calls of the tree at the place `own`, if every route through it ends in a call of a known tree.
fn only_calls(invocation: &TreeInvocation, own: usize) -> Option<Vec<SubTreeCall>> {
    let tree = &invocation.trees[own];
    let mut calls = Vec::new();
    let mut pending = vec![NodeId::ROOT];
    while let Some(id) = pending.pop() {
        let node = &tree.nodes[id];
        // An item could give a tree's name another meaning.
        let has_item = node.statements.iter().any(|statement| matches!(statement, Stmt::Item(_)));
        if has_item || node.may_return() {
            return None;
        }
        // A route ends at a sub-tree even if it has an `else`, since the call comes first.
        if let NodeKind::SubTree { path, .. } = &node.kind {
            let callee = invocation.callee(own, path)?;
            calls.push(SubTreeCall { callee, place: SpanRange::of(path) });
            continue;
        }
        let mut children = node.children();
        if children.is_empty() {
            return None;
        }
        while let Some(child) = children.pop() {
            pending.push(child);
        }
    }
    Some(calls)
}
