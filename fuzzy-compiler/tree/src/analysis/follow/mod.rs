//! Runs a tree on symbols, down every branch, and so makes its [`Flow`].
//!
//! Nodes fork: each branch goes on with its own copy of the variables. Code inside a node does not. It
//! runs once, under a *guard* that says when it really runs, so after `if a { x = 1; }` the variable
//! holds the symbol `if a { 1 } else { old }`. A `return` under a guard is a step to the side.
//!
//! Whatever is not understood gives an unknown value, changes all that it could, and returns if it could.

mod call;
mod choice;
mod contest;
mod expression;
mod heads;
mod names;
mod opaque;
mod pattern;
mod scope;
mod statement;
mod sub_tree;

use quote::ToTokens;
use syn::{Expr, Pat};

use self::scope::{LocalPlace, LocalScope};
use self::sub_tree::TreeCall;
use super::flow::{AnswerStage, Flow, FlowEvent, NodeAddress};
use super::symbols::boolean::Boolean;
use super::symbols::{NOTHING, Purpose, SymbolId, Symbols};
use crate::invocation::TreeInvocation;
use crate::model::{Arm, Case, NodeId, NodeKind, Site};
use crate::source;
use fuzzy_tokens::NameNumbers;

/// The `when` of a claim, as it stands at the point where it is evaluated.
#[derive(Clone, Copy)]
pub struct Hypothesis {
    pub holds: Boolean,
    /// A decision that returns before this step is not covered, as a `let` of the `when` has no value.
    pub step: usize,
    /// How many of the follower's `reads` had been made by then.
    pub reads: usize,
}

/// A node with `hold` or `sticky`, and where it keeps its `Hold`.
pub struct HoldUse {
    pub node: NodeAddress,
    pub address: String,
    /// The step at which the outermost sub-tree around it starts, or 0.
    pub within: usize,
}

pub struct Follower<'a> {
    invocation: &'a TreeInvocation,
    pub flow: Flow,
    /// One for each claim of the invocation. Those about other trees mean nothing.
    pub hypotheses: Vec<Hypothesis>,
    /// The values that code which is not understood may have looked at.
    pub reads: Vec<SymbolId>,
    pub holds: Vec<HoldUse>,
    names: NameNumbers,
    /// How many variables there have been.
    declared: usize,
    /// Every place that was written, on any branch.
    writes: Vec<LocalPlace>,
    scope: LocalScope,
    /// The tree that was asked, then the sub-trees that lead here.
    calls: Vec<TreeCall>,
    /// The last step taken.
    at: usize,
    guard: Boolean,
    /// The latest code that was not understood.
    cause: SymbolId,
    /// How deep the recursion over branches, and that over an expression, have gone.
    branch_depth: usize,
    depth: usize,
    followed_nodes: usize,
    context: CodeContext,
    /// Whether a pattern had `ref mut` since this was last reset.
    saw_ref_mut: bool,
}

/// What the code at hand belongs to.
#[derive(Clone, Copy, PartialEq)]
enum CodeContext {
    Tree,
    Claim,
    Constant,
}

impl<'a> Follower<'a> {
    /// Follows the tree at this place in the invocation.
    pub fn run(invocation: &'a TreeInvocation, tree: usize, purpose: Purpose) -> Self {
        let mut flow =
            Flow { symbols: Symbols::new(purpose), steps: Vec::new(), defeats: Vec::new() };
        flow.add(0, Boolean::TRUE, FlowEvent::Pass);
        let mut follower = Self {
            invocation,
            flow,
            hypotheses: Vec::new(),
            reads: Vec::new(),
            holds: Vec::new(),
            names: NameNumbers::default(),
            declared: 0,
            writes: Vec::new(),
            scope: LocalScope::new(),
            calls: Vec::new(),
            at: 0,
            guard: Boolean::TRUE,
            cause: NOTHING,
            branch_depth: 0,
            depth: 0,
            followed_nodes: 0,
            context: CodeContext::Tree,
            saw_ref_mut: false,
        };
        if purpose == Purpose::Claims {
            for _ in 0..invocation.claims.len() {
                follower.hypotheses.push(Hypothesis { holds: Boolean::TRUE, step: 0, reads: 0 });
            }
        }
        follower.enter_root(tree);
        follower.branch(NodeId::ROOT);
        (follower.scope, follower.context) = (LocalScope::new(), CodeContext::Claim);
        follower
    }

    /// When a decision matches the pattern of a claim.
    pub fn decision_matches(&mut self, pattern: &Pat, decision: SymbolId) -> Boolean {
        let holds = self.pattern(pattern, decision, pattern::Binder::FROZEN);
        self.scope.locals.clear();
        holds
    }

    fn symbols(&mut self) -> &mut Symbols {
        &mut self.flow.symbols
    }

    fn is_for_claims(&self) -> bool {
        self.flow.symbols.purpose == Purpose::Claims
    }

    fn both(&mut self, first: Boolean, second: Boolean) -> Boolean {
        self.flow.symbols.booleans.both(first, second)
    }

    fn either(&mut self, first: Boolean, second: Boolean) -> Boolean {
        self.flow.symbols.booleans.either(first, second)
    }

    /// Code as text, which only the messages about claims need.
    fn text(&self, code: &dyn ToTokens) -> String {
        if self.is_for_claims() { source::text(code.to_token_stream()) } else { String::new() }
    }

    /// The value of code that is not understood.
    fn unknown(&mut self, code: &dyn ToTokens) -> SymbolId {
        let text = self.text(code);
        self.cause = self.symbols().unknown(text);
        self.cause
    }

    /// Narrows the guard, and gives the old one.
    fn under(&mut self, condition: Boolean) -> Boolean {
        let old = self.guard;
        self.guard = self.both(old, condition);
        old
    }

    fn tree(&self) -> usize {
        self.calls[self.calls.len() - 1].tree
    }

    fn step(&mut self, condition: Boolean, event: FlowEvent) {
        self.at = self.flow.add(self.at, condition, event);
    }

    /// No decision is made where the code at hand runs and `condition` holds.
    fn stop(&mut self, condition: Boolean) {
        if self.context == CodeContext::Tree {
            let condition = self.both(self.guard, condition);
            self.flow.add(self.at, condition, FlowEvent::Stop);
            self.step(!condition, FlowEvent::Pass);
        }
    }

    /// Follows a node and all below it. The caller restores the scope and the step.
    fn branch(&mut self, mut id: NodeId) {
        self.branch_depth += 1;
        while let Some(next) = self.node(id) {
            id = next;
        }
        self.branch_depth -= 1;
    }

    /// Follows a child from the step at hand, and leaves the scope as it is.
    fn fork(&mut self, child: NodeId) {
        let scope = self.scope.clone();
        self.branch(child);
        self.scope = scope;
    }

    /// Follows a node, but for a last branch that it returns. A chain of `else`s is thus a loop.
    fn node(&mut self, id: NodeId) -> Option<NodeId> {
        let address = NodeAddress { tree: self.tree(), node: id };
        let node = &self.invocation.trees[address.tree].nodes[id];
        self.followed_nodes += 1;
        self.opening(&node.statements, Site { tree: address.tree, node: id, after: 0 });
        if self.is_for_claims() {
            self.step(Boolean::TRUE, FlowEvent::Reach(address, self.calls.len() - 1));
        }
        let decision = match &node.kind {
            NodeKind::If { condition, then, otherwise } => {
                let count = self.scope.locals.len();
                let (holds, fork) = (self.condition(condition), self.at);
                self.step(holds, FlowEvent::Answer(address, 0, AnswerStage::Condition));
                self.fork(*then);
                self.scope.locals.truncate(count);
                self.at = self.flow.add(
                    fork,
                    !holds,
                    FlowEvent::Answer(address, 1, AnswerStage::Condition),
                );
                return Some(*otherwise);
            }
            NodeKind::Match { scrutinee, arms } => {
                self.multiway(address, scrutinee, arms);
                return None;
            }
            NodeKind::Choice(choice) => {
                self.choice(address, choice);
                return None;
            }
            NodeKind::SubTree { path, arguments, otherwise } => {
                self.sub_tree(address, path, arguments, otherwise.is_some());
                return *otherwise;
            }
            // Only the value matters to a dead branch.
            _ if !self.is_for_claims() => return None,
            NodeKind::Action { attributes: _, value } => self.given(value),
            NodeKind::NoTail | NodeKind::Invalid(_) => NOTHING,
            NodeKind::MissingElse(_) => self.standard("None", None),
        };
        self.leave(decision);
        None
    }

    fn multiway(&mut self, address: NodeAddress, scrutinee: &Expr, arms: &[Arm<Case>]) {
        let subject = self.scrutinee(scrutinee);
        for way in 0..arms.len() {
            let (Arm { head, node: child, .. }, count) = (&arms[way], self.scope.locals.len());
            let (matches, holds) = self.case(&subject, &head.pattern, head.guard.as_ref());
            let fork = self.at;
            self.step(matches, FlowEvent::Answer(address, way, AnswerStage::Pattern));
            if head.guard.is_some() {
                self.step(holds, FlowEvent::Answer(address, way, AnswerStage::Guard));
            }
            self.fork(*child);
            self.scope.locals.truncate(count);
            let is_taken = self.both(matches, holds);
            self.at = self.flow.add(
                fork,
                !is_taken,
                FlowEvent::Answer(address, way, AnswerStage::Skipped),
            );
        }
    }

    /// `Some(payload)`, `None` or `Err(payload)`.
    fn standard(&mut self, name: &str, payload: Option<SymbolId>) -> SymbolId {
        let symbols = self.symbols();
        let constructor = symbols.standard(name);
        let built = symbols.built(constructor);
        match payload {
            Some(payload) => symbols.with_field(built, "0".to_owned(), payload),
            None => built,
        }
    }
}
