//! Tokens to a [`TreeInvocation`]. A mistake spoils only its own claim, header or branch.

mod body;
mod choice;
mod claim;
mod fragments;
mod header;
mod items;
mod lookahead;
mod slips;
mod when;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};

pub use self::choice::guard;
use self::items::{ItemKind, WrittenItem};
use super::depth;
use super::invocation::TreeInvocation;
use super::model::{MAX_NODES, NodeKind, ParsedNode, ParsedTree};
use super::source::{has_cfg, is_mark};
use fuzzy_bridge::SpanRange;
use fuzzy_model::diagnostic::Diagnostics;
use fuzzy_model::lists::Collect;

pub fn invocation(definitions: TokenStream) -> TreeInvocation {
    let (mut invocation, tokens) = (TreeInvocation::default(), definitions.collect_vec());
    let items = items::split(&tokens, &mut invocation.found);
    for item in &items {
        match item.kind {
            ItemKind::Tree => {
                // Left to rustc, a second tree of one name would give an error for every generated item.
                if let Some(tree) = tree(item, &mut invocation.found)
                    && let Some((first, again)) = invocation.add_tree(tree)
                {
                    let first = &mut invocation.trees[first];
                    report_repeat("tree", &first.name, &again.name, &mut first.found);
                }
            }
            ItemKind::Constant => {
                if let Err(error) = constant(item, &mut invocation) {
                    report(error, &mut invocation.found);
                }
            }
            ItemKind::Claim => {}
        }
    }
    invocation.link();
    for item in &items {
        if item.kind == ItemKind::Claim {
            claim::add(item, &mut invocation);
        }
    }
    invocation
}

pub fn report_repeat(what: &str, first: &Ident, again: &Ident, found: &mut Diagnostics<SpanRange>) {
    found.error(
        &SpanRange::of(again),
        format!("the {what} `{again}` is declared twice; rename one"),
    );
    found.error(&SpanRange::of(first), format!("the {what} `{first}` is first declared here"));
}

/// A constant goes to rustc as it is written.
fn constant(item: &WrittenItem, invocation: &mut TreeInvocation) -> syn::Result<()> {
    let (tokens, name) = (item.tokens, &item.tokens[(item.start + 1).min(item.tokens.len() - 1)]);
    if !is_mark(tokens.get(item.start + 2), ":") {
        let message = format!(
            "this is a Rust constant, so it needs a type; write `const {name}: f32 = ...;`"
        );
        return Err(syn::Error::new(name.span(), message));
    }
    let written = quote_spanned!(tokens[tokens.len() - 1].span()=> #(#tokens)*;);
    depth::check(&written)?;
    let constant = syn::parse2(written.clone())?;
    if !has_cfg(written.clone()) {
        invocation.add_constant(constant);
    }
    invocation.constant_items.extend(written);
    Ok(())
}

fn tree(item: &WrittenItem, unreadable: &mut Diagnostics<SpanRange>) -> Option<ParsedTree> {
    let (header, body) = (item.tokens, item.body.clone());
    let end = if let Some(body) = &body { body.span_open() } else { header.last()?.span() };
    let mut tree = match header::parse(quote!(#(#header)*), end) {
        Ok(tree) => tree,
        Err(error) => {
            report(error, unreadable);
            return None;
        }
    };
    let Some(body) = body else {
        let message = "this tree has no body; add `{ ... }` after its header";
        tree.nodes = invalid(syn::Error::new(tree.name.span(), message));
        return Some(tree);
    };
    if let Err(too_deep) = depth::check(&body.stream()) {
        tree.nodes = invalid(too_deep);
        tree.stray_labels = lookahead::labels(body.stream());
        return Some(tree);
    }
    (tree.nodes, tree.stray_labels) = body::parse(&body, &mut tree.found);
    if tree.nodes.len() > MAX_NODES {
        let message = format!("this tree has more than {MAX_NODES} nodes; split it into sub-trees");
        for node in &mut tree.nodes {
            if let Some(label) = node.label.take() {
                tree.stray_labels.push(label);
            }
        }
        tree.nodes = invalid(syn::Error::new(tree.name.span(), message));
    }
    if fragments::has_any(body.stream()) {
        for node in &mut tree.nodes {
            fragments::parenthesize(node);
        }
    }
    tree.has_cfg = has_cfg(body.stream());
    tree.body = Some(body);
    Some(tree)
}

/// Adds the errors of `syn` to a list of ours.
fn report(errors: syn::Error, found: &mut Diagnostics<SpanRange>) {
    for error in errors {
        found.error(&SpanRange::of(&error.to_compile_error()), error.to_string());
    }
}

fn invalid(error: syn::Error) -> Vec<ParsedNode> {
    vec![ParsedNode::new(Span::call_site(), NodeKind::Invalid(error))]
}

/// Braces, also when they come from a `macro_rules!` wrapper as `$body:block`.
fn as_block(token: &TokenTree) -> Option<Group> {
    let TokenTree::Group(group) = token else { return None };
    match group.delimiter() {
        Delimiter::Brace => Some(group.clone()),
        Delimiter::None => match &group.stream().collect_vec()[..] {
            [only] => as_block(only),
            _ => None,
        },
        _ => None,
    }
}

/// Parses a block on its own, so that an error in it leaves the enclosing parser usable.
fn inside<T>(block: &Group, parser: impl FnOnce(ParseStream) -> syn::Result<T>) -> syn::Result<T> {
    let braced = |input: ParseStream| {
        let content;
        syn::braced!(content in input);
        parser(&content)
    };
    braced.parse2(block.to_token_stream())
}
