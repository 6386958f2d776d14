//! The `when` of a claim, and where in its tree each part of it is evaluated.
//!
//! It reads the parameters as they are on entry, and also the `let`s that open the body. So it is evaluated
//! after the last `let` that it names, but a part that reads a parameter which may have changed by then
//! is evaluated on entry. After `let foe = npc.pick();`, the condition `npc.hp < 20 && foe.is_some()` has
//! the early part `npc.hp < 20`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{BinOp, Error, Expr, PatType, Stmt, UnOp};

use super::fragments;
use super::header::parse_until;
use super::lookahead::is_word;
use crate::bindings::bindings_of;
use crate::claim::{ClaimCondition, TreeClaim, early_value};
use crate::depth;
use crate::invocation::TreeInvocation;
use crate::model::{NodeId, bare};
use crate::source::is_mark;
use crate::types::TypeFacts;
use fuzzy_model::lists::Collect;
use fuzzy_tokens::NameNumbers;

/// A longer chain of operators is not taken apart.
const MOST_DEPTH: usize = 100;

/// Reads the `when` at `word` of the claim that will be added next.
pub fn read(
    word: Span,
    claim: &TreeClaim,
    invocation: &TreeInvocation,
) -> syn::Result<ClaimCondition> {
    let written = &claim.written.when;
    if written.is_empty() {
        return Err(Error::new(word, "expected a condition after `when`"));
    }
    depth::check(written)?;
    let mut condition = parse_until(claim.place.last, written.clone(), whole_condition)?;
    fragments::parenthesize_expression(&mut condition);

    let (tree, named) = (&invocation.trees[claim.tree], variables(written.clone()));
    let statements = &tree.nodes[NodeId::ROOT].statements;
    let (mut after, mut lets) = (0, NameNumbers::default());
    for at in 0..statements.len() {
        let Stmt::Local(local) = &statements[at] else { continue };
        for binding in &bindings_of(&local.pat) {
            let name = binding.name.unraw().to_string();
            if named.contains(&name) {
                after = at + 1;
                lets.add(&name);
            }
        }
    }
    let before = &statements[..after];
    let (touched, mut changed) = (variables(quote!(#(#before)*)), NameNumbers::default());
    if let Some(signature) = &tree.signature {
        for PatType { pat, ty, .. } in &signature.parameters {
            for binding in &bindings_of(pat) {
                let name = binding.name.unraw().to_string();
                if touched.contains(&name)
                    && !lets.contains(&name)
                    && (binding.is_mut || !TypeFacts::of(ty).is_frozen())
                {
                    changed.add(&name);
                }
            }
        }
    }
    // A `let` in the condition binds names for what follows it, so it has to stay in its place.
    lets.add("let");
    let mut split = EarlyParts { claim: invocation.claims.len(), lets, changed, early: Vec::new() };
    let mut late = condition.clone();
    split.take_from(&mut late, &quote!(true), 0)?;
    Ok(ClaimCondition { condition, after, early: split.early, late })
}

fn whole_condition(input: ParseStream) -> syn::Result<Expr> {
    let condition = input.parse()?;
    match input.is_empty() {
        true => Ok(condition),
        false
            if is_word(input.cursor(), "and")
                || is_word(input.cursor(), "or")
                || is_word(input.cursor(), "is") =>
        {
            Err(input.error("the `when` of a tree is Rust; write `&&`, `||`, `==` or `matches!`"))
        }
        false => Err(input.error("expected `;` after the condition")),
    }
}

/// The words that may be variables: those that are no field, method or part of a path.
fn variables(tokens: TokenStream) -> NameNumbers {
    let mut names = NameNumbers::default();
    add_variables(tokens, &mut names);
    names
}

fn add_variables(tokens: TokenStream, names: &mut NameNumbers) {
    let tokens = tokens.collect_vec();
    for at in 0..tokens.len() {
        let follows =
            |back: usize, marks: &str| at >= back && is_mark(tokens.get(at - back), marks);
        match &tokens[at] {
            TokenTree::Group(group) => add_variables(group.stream(), names),
            _ if follows(1, ".") && !follows(2, ".") || follows(1, ":") && follows(2, ":") => {}
            TokenTree::Ident(word) if !is_mark(tokens.get(at + 1), ":") => {
                _ = names.add(&word.unraw().to_string())
            }
            _ => {}
        }
    }
}

/// The value of its left side for which `&&` or `||` evaluates its right.
fn goes_on_if(operator: &BinOp) -> Option<bool> {
    match operator {
        BinOp::And(_) => Some(true),
        BinOp::Or(_) => Some(false),
        _ => None,
    }
}

struct EarlyParts {
    claim: usize,
    /// The variables that do not exist on entry.
    lets: NameNumbers,
    /// The parameters that may have changed when the rest is evaluated.
    changed: NameNumbers,
    early: Vec<TokenStream>,
}

impl EarlyParts {
    /// The first of these names that an expression has.
    fn first_of(names: &NameNumbers, expression: &Expr) -> Option<String> {
        for name in variables(expression.to_token_stream()).names() {
            if names.contains(name) {
                return Some(format!("{name}"));
            }
        }
        None
    }

    /// Adds to `guard` what has to be so on entry for a condition to be `wanted`.
    fn add_needs(&self, condition: &Expr, wanted: bool, guard: &mut TokenStream, depth: usize) {
        if self.first_late(condition).is_none() {
            guard.extend(quote!(&& (#condition) == #wanted));
        } else if let Expr::Binary(pair) = bare(condition)
            && goes_on_if(&pair.op) == Some(wanted)
            && depth < MOST_DEPTH
        {
            self.add_needs(&pair.left, wanted, guard, depth + 1);
            self.add_needs(&pair.right, wanted, guard, depth + 1);
        }
    }

    /// A word that keeps an expression from being evaluated on entry.
    fn first_late(&self, expression: &Expr) -> Option<String> {
        Self::first_of(&self.lets, expression)
    }

    /// An early part is evaluated only under `guard`, so that `a.is_some() && a.unwrap() > 0` stays safe.
    fn take_from(
        &mut self,
        expression: &mut Expr,
        guard: &TokenStream,
        depth: usize,
    ) -> syn::Result<()> {
        if let Expr::Let(test) = expression {
            let found = self.take_from(&mut test.expr, guard, depth + 1);
            for binding in &bindings_of(&test.pat) {
                self.lets.add(&binding.name.unraw().to_string());
            }
            return found;
        }
        let Some(parameter) = Self::first_of(&self.changed, expression) else { return Ok(()) };
        let Some(local) = self.first_late(expression) else {
            let value = early_value(self.claim, self.early.len());
            self.early.push(quote!(if #guard { __tree::Some(#expression) } else { __tree::None }));
            *expression = Expr::Verbatim(quote!(#value.unwrap()));
            return Ok(());
        };
        match expression {
            _ if depth > MOST_DEPTH => {}
            Expr::Binary(pair) => {
                let mut stricter = guard.clone();
                if let Some(wanted) = goes_on_if(&pair.op) {
                    self.add_needs(&pair.left, wanted, &mut stricter, depth);
                }
                self.take_from(&mut pair.left, guard, depth + 1)?;
                return self.take_from(&mut pair.right, &stricter, depth + 1);
            }
            Expr::Paren(inner) => return self.take_from(&mut inner.expr, guard, depth + 1),
            Expr::Unary(inner) if !matches!(inner.op, UnOp::Deref(_)) => {
                return self.take_from(&mut inner.expr, guard, depth + 1);
            }
            _ => {}
        }
        let message = format!(
            "this reads `{parameter}` as it is on entry, and also `{local}`, by when `{parameter}` may have changed; \
             bind it with a `let` at the start of the tree, and name that"
        );
        Err(Error::new_spanned(expression, message))
    }
}
