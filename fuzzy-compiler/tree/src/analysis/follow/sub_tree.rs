//! Entering a tree, and returning from it.

use quote::ToTokens;
use syn::{Expr, GenericParam, PatType, Path};

use super::call::CallArguments;
use super::pattern::{Binder, plain_name};
use super::scope::{LocalPlace, LocalRole, LocalScope, NameMeaning};
use super::{CodeContext, Follower};
use crate::analysis::flow::{AnswerStage, FlowEvent, NodeAddress, StepWorth};
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::{NOTHING, SymbolId};
use crate::bindings::{Binding, bindings_of};
use crate::model::{NodeId, Site, bare};
use crate::types::TypeFacts;

/// Past these, a sub-tree is an unknown. Each call of it is followed anew, so their number can multiply.
const MOST_FOLLOWED_NODES: usize = 20_000;
const MOST_BRANCH_DEPTH: usize = 200;

/// A tree that is being followed.
pub struct TreeCall {
    pub tree: usize,
    /// Its first step.
    pub start: usize,
    ending: CallEnding,
    /// The writes on the ways by which it gives `None` to an `else`.
    written: Vec<usize>,
}

/// What the caller makes of a sub-tree's decision.
#[derive(Clone, Copy, PartialEq)]
enum CallEnding {
    /// There is no `else`.
    Tail,
    /// The caller returns `Some(x)` as it is.
    KeepsSome,
    /// It returns the `x`.
    UnwrapsSome,
    /// The written types do not tell which.
    Unclear,
}

impl Follower<'_> {
    /// Starts a tree, with no variables yet.
    fn enter(&mut self, tree: usize, ending: CallEnding) {
        self.calls.push(TreeCall { tree, start: self.at, ending, written: Vec::new() });
        let written = std::mem::take(&mut self.scope.written);
        self.scope = LocalScope { written, ..LocalScope::new() };
        let Some(signature) = &self.invocation.trees[tree].signature else { return };
        for parameter in &signature.generics.params {
            match parameter {
                GenericParam::Type(generic) => {
                    self.declare(&generic.ident, NOTHING, LocalRole::Item)
                }
                GenericParam::Const(generic) => {
                    self.declare(&generic.ident, NOTHING, LocalRole::Item)
                }
                GenericParam::Lifetime(_) => {}
            }
        }
    }

    pub(super) fn enter_root(&mut self, tree: usize) {
        self.enter(tree, CallEnding::Tail);
        let Some(signature) = &self.invocation.trees[tree].signature else { return };
        for PatType { pat, ty, .. } in &signature.parameters {
            let facts = TypeFacts::of(ty);
            let Some(plain) = plain_name(pat) else {
                for Binding { name, .. } in &bindings_of(pat) {
                    let value = self.variable(name, Site::entry(tree), true);
                    self.symbols()[value].is_borrowed = facts.may_be_unique;
                    self.declare(name, value, LocalRole::Mutable);
                }
                continue;
            };
            let value = self.variable(&plain.ident, Site::entry(tree), true);
            let symbol = &mut self.flow.symbols[value];
            (symbol.is_declared, symbol.is_slice) = (facts.primitive.is_some(), facts.is_slice);
            self.pattern(pat, value, Binder { is_irrefutable: true, ..Binder::PLAIN });
            self.annotate(self.scope.locals.len() - 1, &facts);
        }
    }

    /// Follows a sub-tree. If it `has_else`, the step at hand is then the one that leads there.
    pub(super) fn sub_tree(
        &mut self,
        address: NodeAddress,
        path: &Path,
        arguments: &CallArguments,
        has_else: bool,
    ) {
        let is_hidden = self.scope.is_murky
            || matches!(path.segments.first(), Some(first) if !matches!(self.meaning(&first.ident), NameMeaning::Outside));
        let callee = if is_hidden { None } else { self.invocation.callee(address.tree, path) };
        let mut parameters: &[PatType] = &[];
        if let Some(callee) = callee
            && let Some(signature) = &self.invocation.trees[callee].signature
            && signature.parameters.len() == arguments.len()
        {
            parameters = &signature.parameters;
        }
        let is_followed = matches!(callee, Some(callee) if self.can_follow(callee))
            && parameters.len() == arguments.len();
        let result = self.unknown(&quote::quote!(tree #path(#arguments)));
        let (values, aliases) = self.hand_over(arguments, parameters, is_followed, result);
        let gives_none = match callee {
            Some(callee) if is_followed => {
                self.follow_call(callee, &values, &aliases, has_else, result)
            }
            _ => self.skip_call(callee, has_else, result),
        };
        if has_else {
            self.step(gives_none, FlowEvent::Answer(address, 0, AnswerStage::Otherwise));
        }
    }

    fn can_follow(&self, callee: usize) -> bool {
        for call in &self.calls {
            if call.tree == callee {
                return false;
            }
        }
        self.is_for_claims()
            && self.followed_nodes < MOST_FOLLOWED_NODES
            && self.branch_depth < MOST_BRANCH_DEPTH
            && self.invocation.trees[callee].is_sound()
    }

    /// Evaluates arguments. A place that a followed sub-tree gets as a `&mut` is not yet changed: the second
    /// list has its position among the writes.
    fn hand_over(
        &mut self,
        arguments: &CallArguments,
        parameters: &[PatType],
        is_followed: bool,
        result: SymbolId,
    ) -> (Vec<SymbolId>, Vec<Option<usize>>) {
        let (mut values, mut aliases) = (Vec::new(), Vec::new());
        for at in 0..arguments.len() {
            let mut argument = bare(&arguments[at]);
            let mut place = None;
            if is_followed
                && TypeFacts::of(&parameters[at].ty).is_unique
                && plain_name(&parameters[at].pat).is_some()
            {
                let target = if let Expr::Reference(reference) = argument {
                    &reference.expr
                } else {
                    argument
                };
                place = self.place(target);
                if let Some(LocalPlace { is_exact: true, .. }) = place {
                    argument = target;
                }
            }
            let value = self.value(argument);
            if let Some(place @ LocalPlace { is_exact: true, .. }) = place {
                values.push(self.symbols().indirect(value));
                aliases.push(Some(self.writes.len()));
                self.writes.push(place);
            } else {
                values.push(value);
                aliases.push(None);
            }
        }
        self.cause = result;
        for at in 0..arguments.len() {
            if aliases[at].is_some()
                || at < parameters.len() && TypeFacts::of(&parameters[at].ty).is_frozen()
            {
                self.symbols().may_be_coerced(values[at]);
            } else {
                self.pass(&arguments[at], values[at]);
            }
        }
        (values, aliases)
    }

    /// When the sub-tree gives `None` to an `else`.
    fn follow_call(
        &mut self,
        callee: usize,
        values: &[SymbolId],
        aliases: &[Option<usize>],
        has_else: bool,
        result: SymbolId,
    ) -> Boolean {
        let (own, theirs) = (
            self.invocation.trees[self.tree()].returned_type(),
            self.invocation.trees[callee].returned_type(),
        );
        let ending = match has_else {
            false => CallEnding::Tail,
            // The same text is another type where it names a generic parameter.
            true if self.invocation.trees[callee].is_generic_type(&theirs) => CallEnding::Unclear,
            true if own == theirs => CallEnding::KeepsSome,
            true if format!("Option<{own}>") == theirs => CallEnding::UnwrapsSome,
            true => CallEnding::Unclear,
        };
        let (scope, before) = (self.scope.clone(), self.at);
        self.step(Boolean::TRUE, FlowEvent::Pass);
        self.enter(callee, ending);
        self.bind_arguments(callee, values, aliases);
        self.branch(NodeId::ROOT);
        (self.scope, self.at) = (scope, before);
        let Some(call) = self.calls.pop() else { return Boolean::FALSE };
        if !has_else {
            return Boolean::FALSE;
        }
        self.cause = result;
        self.take_back(aliases, &call.written);
        let mut worth = Vec::new();
        for step in &self.flow.steps[call.start..] {
            let is_goal = matches!(step.event, FlowEvent::GiveUp(start) if start == call.start);
            worth.push(if is_goal { StepWorth::Ends(Boolean::TRUE) } else { StepWorth::Leads });
        }
        self.flow.goals(call.start, &worth)[0]
    }

    fn bind_arguments(&mut self, callee: usize, values: &[SymbolId], aliases: &[Option<usize>]) {
        let Some(signature) = &self.invocation.trees[callee].signature else { return };
        for at in 0..values.len() {
            let PatType { pat, ty, .. } = &signature.parameters[at];
            let (facts, mut value) = (TypeFacts::of(ty), values[at]);
            // A trait may give the methods and operators of a generic value another meaning.
            if self.invocation.trees[callee].is_generic_type(&ty.to_token_stream().to_string()) {
                value = self.unknown(pat);
            }
            let binder = Binder {
                is_frozen: facts.is_shared,
                is_alias: facts.may_be_unique,
                is_irrefutable: true,
            };
            self.pattern(pat, value, binder);
            self.settle_variables(pat, Some(&facts), Some(Site::entry(callee)));
            if aliases[at].is_some() {
                let last = self.scope.locals.len() - 1;
                self.scope.locals[last].alias = aliases[at];
            }
        }
    }

    /// Changes the caller's places that a sub-tree has written on its way to `None`.
    fn take_back(&mut self, aliases: &[Option<usize>], written: &[usize]) {
        for &alias in aliases {
            let Some(alias) = alias else { continue };
            let lent = self.writes[alias].clone();
            let mut done = fuzzy_tokens::NameNumbers::default();
            for &write in written {
                let address = self.writes[write].address.clone();
                if write > alias
                    && let Some(rest) = address.strip_prefix(&*lent.address)
                    && (rest.is_empty() || rest.starts_with('.'))
                    && done.add(rest)
                {
                    self.write(
                        &LocalPlace {
                            path: lent.path.clone() + rest,
                            address: address.clone(),
                            ..lent
                        },
                        None,
                    );
                }
            }
        }
    }

    /// As `follow_call`, for a sub-tree of which nothing is known.
    fn skip_call(&mut self, callee: Option<usize>, has_else: bool, result: SymbolId) -> Boolean {
        let (reaches, before) = (self.symbols().open_test(result), self.at);
        self.flow.add(before, reaches, FlowEvent::ReachUnseen(callee));
        let decides = if has_else { self.symbols().open_test(result) } else { Boolean::TRUE };
        self.step(decides, FlowEvent::Pass);
        self.leave(result);
        self.at = before;
        !decides
    }

    /// Returns a value from the tree at hand, where the guard holds.
    pub(super) fn leave(&mut self, mut value: SymbolId) {
        if self.context != CodeContext::Tree {
            return;
        }
        let (before, guard) = (self.at, self.guard);
        if guard != Boolean::TRUE {
            self.step(guard, FlowEvent::Pass);
        }
        let mut level = self.calls.len();
        while level > 0 {
            level -= 1;
            let TreeCall { start, ending, .. } = self.calls[level];
            if ending == CallEnding::Tail {
                continue;
            }
            let some = self.symbols().standard("Some");
            let is_some = self.symbols().is_variant(value, some, None);
            if is_some != Boolean::TRUE {
                self.flow.add(self.at, !is_some, FlowEvent::GiveUp(start));
                self.step(is_some, FlowEvent::Pass);
                self.calls[level].written.extend_from_slice(&self.scope.written);
            }
            let symbols = self.symbols();
            value = match ending {
                CallEnding::Tail | CallEnding::KeepsSome => value,
                CallEnding::UnwrapsSome => symbols.member(value, "0", Some(some)),
                CallEnding::Unclear => symbols.unknown(symbols[value].text.clone()),
            };
        }
        self.step(Boolean::TRUE, FlowEvent::Decide(value));
        self.at = self.flow.add(before, !guard, FlowEvent::Pass);
    }
}
