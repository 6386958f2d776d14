//! Statements and blocks, and the `when`s of claims among those that open a tree.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Block, Item, Pat, Stmt};

use super::pattern::{Binder, Scrutinee, plain_name};
use super::scope::{LocalRole, NameMeaning};
use super::{CodeContext, Follower, Hypothesis};
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::{NOTHING, SymbolId};
use crate::bindings::{Binding, bindings_of};
use crate::model::{NodeId, Site};
use crate::source::{is_mark, is_word};
use crate::types::TypeFacts;
use fuzzy_model::lists::Collect;

impl Follower<'_> {
    /// Runs the statements before a node, which start at `site`.
    pub(super) fn opening(&mut self, statements: &[Stmt], mut site: Site) {
        let is_root = self.is_for_claims() && self.calls.len() == 1 && site.node == NodeId::ROOT;
        let entry = self.scope.clone();
        if is_root {
            self.suppose(0, &entry.locals);
        }
        self.declare_items(statements);
        for statement in statements {
            let (reads, cause) = (self.reads.len(), self.cause);
            site.after += 1;
            self.statement(statement, Some(site));
            if self.cause == cause {
                self.reads.truncate(reads);
            }
            if is_root {
                self.suppose(site.after, &entry.locals);
            }
        }
    }

    /// Evaluates the `when`s that stand after this many statements, with the parameters as they were.
    fn suppose(&mut self, after: usize, parameters: &[super::scope::Local]) {
        for number in 0..self.invocation.claims.len() {
            let claim = &self.invocation.claims[number];
            let Some(when) = &claim.when else { continue };
            if claim.tree != self.tree() || when.after != after {
                continue;
            }
            let (scope, reads) = (self.scope.clone(), self.reads.len());
            for at in 0..self.scope.locals.len() {
                let local = &mut self.scope.locals[at];
                if at < parameters.len() {
                    *local = parameters[at];
                }
                // A `when` runs in a closure that can change nothing.
                if local.role != LocalRole::Item {
                    local.role = LocalRole::Frozen;
                }
            }
            if after == 0 {
                // It stands in the tree's block, whose items are in scope from its start.
                self.declare_items(
                    &self.invocation.trees[claim.tree].nodes[NodeId::ROOT].statements,
                );
            }
            self.context = CodeContext::Claim;
            self.hypotheses[number] =
                Hypothesis { holds: self.condition(&when.condition), step: self.at, reads };
            self.reads.truncate(reads);
            (self.scope, self.context) = (scope, CodeContext::Tree);
        }
    }

    pub(super) fn block(&mut self, block: &Block) -> SymbolId {
        let (count, has_items, is_murky) =
            (self.scope.locals.len(), self.scope.has_items, self.scope.is_murky);
        self.declare_items(&block.stmts);
        let mut value = NOTHING;
        for statement in &block.stmts {
            value = self.statement(statement, None);
        }
        self.scope.locals.truncate(count);
        (self.scope.has_items, self.scope.is_murky) = (has_items, is_murky);
        value
    }

    /// Items are in scope in all of their block, and a macro may declare any.
    fn declare_items(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Item(Item::Macro(_)) => {
                    (self.scope.has_items, self.scope.is_murky) = (true, true)
                }
                Stmt::Macro(call) if !self.knows_macro(&call.mac.path) => {
                    (self.scope.has_items, self.scope.is_murky) = (true, true);
                }
                Stmt::Item(item) => {
                    self.scope.has_items = true;
                    self.hide(item.to_token_stream(), matches!(item, Item::Use(_)));
                }
                _ => {}
            }
        }
    }

    /// Hides every name that an item may declare.
    fn hide(&mut self, tokens: TokenStream, is_use: bool) {
        let tokens = tokens.collect_vec();
        for at in 0..tokens.len() {
            match &tokens[at] {
                TokenTree::Ident(word) if is_use && word == "as" => self.scope.is_murky = true,
                TokenTree::Ident(_) if is_use && is_mark(tokens.get(at + 1), ":") => {}
                TokenTree::Ident(word) => {
                    let is_value = at > 0
                        && (is_word(&tokens[at - 1], "const")
                            || is_word(&tokens[at - 1], "static"));
                    if is_value || is_use {
                        self.forget(Some(word));
                    }
                    self.declare(word, NOTHING, LocalRole::Item);
                }
                TokenTree::Group(group) if is_use => self.hide(group.stream(), true),
                // `use Action::*` brings in only variants.
                TokenTree::Punct(mark) if is_use && mark.as_char() == '*' => {
                    self.scope.is_murky |=
                        at < 3 || !tokens[at - 3].to_string().starts_with(char::is_uppercase);
                }
                _ => {}
            }
        }
    }

    /// Runs a statement, and gives its value if it is the tail of a block. Rustc can be asked about its
    /// variables at `site`, if there is one.
    fn statement(&mut self, statement: &Stmt, site: Option<Site>) -> SymbolId {
        match statement {
            Stmt::Item(_) => {}
            _ if self.is_conditional(statement) => _ = self.opaque(statement),
            Stmt::Local(local) => self.let_statement(local, site),
            Stmt::Expr(tail, None) => return self.given(tail),
            Stmt::Expr(expression, Some(_)) => _ = self.value(expression),
            Stmt::Macro(call) => {
                let value = self.macro_call(&call.mac);
                if !self.knows_macro(&call.mac.path) {
                    self.forget(None);
                }
                return if call.semi_token.is_none() { value } else { NOTHING };
            }
        }
        NOTHING
    }

    fn let_statement(&mut self, local: &syn::Local, site: Option<Site>) {
        let (pattern, facts) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(TypeFacts::of(&typed.ty))),
            pattern => (pattern, None),
        };
        let Some(init) = &local.init else {
            let value = self.unknown(pattern);
            let binder = Binder { is_alias: true, is_irrefutable: true, ..Binder::PLAIN };
            self.pattern(pattern, value, binder);
            return;
        };
        let mut subject = self.scrutinee(&init.expr);
        subject.binder.is_irrefutable = init.diverge.is_none();
        if let Some(facts) = &facts {
            if facts.is_frozen() {
                self.symbols().may_be_coerced(subject.value);
                subject = Scrutinee {
                    place: None,
                    binder: Binder { is_frozen: true, ..subject.binder },
                    ..subject
                };
            } else {
                self.pass(&init.expr, subject.value);
            }
        }
        let first = self.scope.locals.len();
        let matches = self.matches(&subject, pattern);
        if let Some((_, otherwise)) = &init.diverge {
            let bound = self.scope.locals[first..].to_vec();
            self.scope.locals.truncate(first);
            let outer = self.under(!matches);
            self.value(otherwise);
            self.stop(Boolean::TRUE);
            self.guard = outer;
            self.scope.locals.extend_from_slice(&bound);
        }
        self.settle_variables(pattern, facts.as_ref(), site);
    }

    /// Gives the variables that a pattern has just bound their written type, and symbols of their own if
    /// their values are unknown.
    pub(super) fn settle_variables(
        &mut self,
        pattern: &Pat,
        facts: Option<&TypeFacts>,
        site: Option<Site>,
    ) {
        let Some(syn::PatIdent { ident: name, .. }) = plain_name(pattern) else {
            if let (Some(site), true) = (site, self.is_for_claims()) {
                for Binding { name, .. } in &bindings_of(pattern) {
                    self.name_result(name, site);
                }
            }
            return;
        };
        let is_new = matches!(site, Some(site) if self.name_result(name, site));
        if let (Some(facts), NameMeaning::Variable(at)) = (facts, self.meaning(name)) {
            let value = self.scope.locals[at].value;
            self.symbols()[value].is_declared |= is_new && facts.primitive.is_some();
            self.annotate(at, facts);
        }
    }
}
