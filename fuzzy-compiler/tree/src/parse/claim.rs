//! `ensure Tree is [not] pattern [when condition];` and `ensure Tree [never] reaches Label [when condition];`

use proc_macro2::{Ident, Span, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Meta, Pat, Token};

use super::header::{parse_until, take_options};
use super::items::WrittenItem;
use super::{report, when};
use crate::bindings::bindings_of;
use crate::claim::{ClaimedOutcome, TreeClaim, WrittenClaim};
use crate::invocation::TreeInvocation;
use crate::model::Doc;
use crate::source::{first_where, is_word};
use crate::{depth, source};
use fuzzy_bridge::SpanRange;
use fuzzy_model::diagnostic::{Diagnostics, Levels, suggest};
use fuzzy_model::lists::Collect;

const SHAPE: &str = "write `ensure Tree is pattern when condition;`, or `is not pattern`, `reaches Label` \
                     or `never reaches Label`";

/// Adds a claim to its tree, or under `#[cfg]` to each tree of that name.
pub fn add(item: &WrittenItem, invocation: &mut TreeInvocation) {
    let (doc, levels) = preamble(&item.tokens[..item.start], &mut invocation.found);
    let (word, tokens) = (&item.tokens[item.start], &item.tokens[item.start + 1..]);
    let [TokenTree::Ident(name), rest @ ..] = tokens else {
        return invocation
            .found
            .error(&word.span().into(), format!("expected the name of a tree; {SHAPE}"));
    };
    let (mut is_known, names) = (false, invocation.trees.iter().map_vec(|tree| tree.name_text()));
    for tree in 0..names.len() {
        if name.unraw() == names[tree] {
            let mut claim = unread(tree, name, tokens);
            (claim.doc, claim.levels) = (doc.clone(), levels.over(&invocation.trees[tree].levels));
            if let Err(error) = read(&mut claim, rest, invocation) {
                report(error, &mut invocation.trees[tree].found);
            }
            invocation.claims.push(claim);
            is_known = true;
        }
    }
    if !is_known {
        let remedy = suggest(&name.to_string(), names.iter().map_vec(String::as_str));
        let message = format!(
            "a claim stands in the invocation of its tree, and this one has no `{name}`; {remedy}"
        );
        invocation.found.error(&name.span().into(), message);
    }
}

fn preamble(tokens: &[TokenTree], found: &mut Diagnostics<SpanRange>) -> (String, Levels) {
    let read = |input: ParseStream| {
        let attributes = input.call(Attribute::parse_outer)?;
        match input.is_empty() {
            true => Ok(attributes),
            false => Err(input.error("a claim has no visibility; remove this")),
        }
    };
    let mut attributes = match parse_until(Span::call_site(), quote!(#(#tokens)*), read) {
        Ok(attributes) => attributes,
        Err(error) => {
            report(error, found);
            Vec::new()
        }
    };
    let (levels, mut doc) = (take_options("a claim", &mut attributes, found), Doc::default());
    for attribute in &attributes {
        match &attribute.meta {
            Meta::NameValue(line) if line.path.is_ident("doc") => doc.0.push(line.value.clone()),
            _ => found.error(
                &SpanRange::of(attribute),
                "only doc comments and `#[options(...)]` can stand on a claim; put this attribute on the tree",
            ),
        }
    }
    (doc.text(), levels)
}

/// A claim of which only the tree is known.
fn unread(tree: usize, name: &Ident, tokens: &[TokenTree]) -> TreeClaim {
    let tokens = quote!(#(#tokens)*);
    TreeClaim {
        tree,
        name: name.clone(),
        doc: String::new(),
        levels: Levels::default(),
        place: SpanRange::of(&tokens),
        text: source::text(tokens),
        is_negated: false,
        outcome: None,
        when: None,
        written: WrittenClaim { is_about_label: false, outcome: quote!(_), when: quote!() },
    }
}

/// Reads what follows the tree's name.
fn read(
    claim: &mut TreeClaim,
    tokens: &[TokenTree],
    invocation: &TreeInvocation,
) -> syn::Result<()> {
    let (head, condition) =
        tokens.split_at(first_where(tokens.len(), &|at| is_word(&tokens[at], "when")));
    let has = |at: usize, word: &str| at < head.len() && is_word(&head[at], word);
    let is_about_label = has(0, "reaches") || has(0, "never") && has(1, "reaches");
    if !is_about_label && !has(0, "is") {
        let place = if let Some(token) = tokens.first() { token.span() } else { claim.name.span() };
        return Err(Error::new(
            place,
            format!("expected `is`, `reaches` or `never reaches`; {SHAPE}"),
        ));
    }
    claim.is_negated = has(0, "never") || has(0, "is") && has(1, "not");
    let (verb, subject) = head.split_at(1 + usize::from(claim.is_negated));
    let written = &condition[condition.len().min(1)..];
    claim.written =
        WrittenClaim { is_about_label, outcome: quote!(#(#subject)*), when: quote!(#(#written)*) };
    depth::check(&claim.written.outcome)?;
    let end = head[head.len() - 1].span();
    let outcome = match subject {
        [] => {
            let wanted = if is_about_label { "a label" } else { "a pattern" };
            return Err(Error::new(
                verb[verb.len() - 1].span(),
                format!("expected {wanted} after this; {SHAPE}"),
            ));
        }
        _ if is_about_label => ClaimedOutcome::Reaches(label(subject, claim.tree, invocation)?),
        _ => ClaimedOutcome::Is(parse_until(end, claim.written.outcome.clone(), pattern)?),
    };
    if let Some(word) = condition.first() {
        claim.when = Some(when::read(word.span(), claim, invocation)?);
    }
    claim.outcome = Some(outcome);
    Ok(())
}

fn pattern(input: ParseStream) -> syn::Result<Box<Pat>> {
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    if input.peek(Token![if]) {
        return Err(input.error(
            "a claim has no guard; put a range in the pattern, or test the inputs after `when`",
        ));
    }
    if !input.is_empty() {
        return Err(input.error("expected `when` or `;`, since `is` takes a pattern"));
    }
    if let Some(binding) = bindings_of(&pattern).first() {
        let message = format!(
            "`{}` would match anything, as a claim binds no names; write `_`, a range or a variant",
            binding.name
        );
        return Err(Error::new(binding.name.span(), message));
    }
    Ok(Box::new(pattern))
}

fn label(tokens: &[TokenTree], tree: usize, invocation: &TreeInvocation) -> syn::Result<Ident> {
    let [TokenTree::Ident(label)] = tokens else {
        return Err(Error::new_spanned(
            quote!(#(#tokens)*),
            "`reaches` takes the label of a node alone, as in `reaches Flee`",
        ));
    };
    let (mut labels, mut is_sound) = (Vec::new(), true);
    for &below in &invocation.trees_below(tree) {
        is_sound &= invocation.trees[below].is_sound();
        for node in &invocation.trees[below].nodes {
            if node.has_label(label) {
                return Ok(label.clone());
            }
            if node.label.is_some() {
                labels.push(node.label_text());
            }
        }
    }
    // The label may be in the part that could not be read.
    if !is_sound {
        return Ok(label.clone());
    }
    let remedy = match labels.is_empty() {
        true => format!("write `{label}:` before a node"),
        false => suggest(&label.to_string(), labels.iter().map_vec(String::as_str)),
    };
    let name = &invocation.trees[tree].name;
    let message = format!(
        "neither `{name}` nor a sub-tree in this invocation has the label `{label}`; {remedy}"
    );
    Err(Error::new(label.span(), message))
}
