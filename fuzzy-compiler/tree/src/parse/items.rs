//! Splits an invocation into its trees, constants and claims, so that a mistake in one spares the rest.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::as_block;
use crate::source::{group, is_mark, is_word};
use fuzzy_bridge::SpanRange;
use fuzzy_model::diagnostic::Diagnostics;

pub struct WrittenItem<'a> {
    pub kind: ItemKind,
    /// From its attributes to its body or its `;`, without that.
    pub tokens: &'a [TokenTree],
    /// Where its first word is among them.
    pub start: usize,
    pub body: Option<Group>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Tree,
    Constant,
    Claim,
}

pub fn split<'a>(
    mut tokens: &'a [TokenTree],
    found: &mut Diagnostics<SpanRange>,
) -> Vec<WrittenItem<'a>> {
    let mut items = Vec::new();
    while let [first, rest @ ..] = tokens {
        if is_mark(Some(first), ",;") {
            found.error(&SpanRange::of(first), "nothing stands between trees; remove this");
            tokens = rest;
            continue;
        }
        let start = first_word(tokens);
        let kind = kind_of(&tokens[start..]);
        let (mut end, mut body) = (start, None);
        while end < tokens.len() {
            if kind == ItemKind::Tree {
                // A block ends a tree, unless it is a const argument, as in `Grid<{ N + 1 }>`.
                let is_argument =
                    is_mark(tokens[..end].last(), "<,") && is_mark(tokens.get(end + 1), ",>");
                body = if is_argument { None } else { as_block(&tokens[end]) };
            }
            let is_statement = kind != ItemKind::Tree && end > start;
            if body.is_some()
                || is_statement && (is_mark(tokens.get(end), ";") || starts_item(&tokens[end..]))
            {
                break;
            }
            end += 1;
        }
        let is_closed = body.is_some() || is_mark(tokens.get(end), ";");
        if kind != ItemKind::Tree && !is_closed {
            found.error(&SpanRange::of(&tokens[end - 1]), "expected `;` after this");
        }
        items.push(WrittenItem { kind, tokens: &tokens[..end], start, body });
        tokens = &tokens[end + usize::from(is_closed)..];
    }
    items
}

/// The place of the first token after any attributes and visibility.
fn first_word(tokens: &[TokenTree]) -> usize {
    let mut at = 0;
    loop {
        at += match &tokens[at..] {
            [hash, TokenTree::Group(_), ..] if is_mark(Some(hash), "#") => 2,
            [word, scope, ..]
                if is_word(word, "pub") && group(scope, Delimiter::Parenthesis).is_some() =>
            {
                2
            }
            [word, ..] if is_word(word, "pub") => 1,
            // A `macro_rules!` wrapper passes `$vis` in invisible brackets.
            [TokenTree::Group(passed), ..]
                if passed.delimiter() == Delimiter::None && as_block(&tokens[at]).is_none() =>
            {
                1
            }
            _ => return at,
        };
    }
}

fn kind_of(tokens: &[TokenTree]) -> ItemKind {
    match tokens {
        [word, ..] if is_word(word, "ensure") => ItemKind::Claim,
        [word, _, next, ..] if is_word(word, "const") && is_mark(Some(next), ":=") => {
            ItemKind::Constant
        }
        _ => ItemKind::Tree,
    }
}

/// Whether these tokens, inside a claim or constant, show that its `;` is missing.
fn starts_item(tokens: &[TokenTree]) -> bool {
    match &tokens[first_word(tokens)..] {
        // An expression that a wrapper passes on is no visibility.
        _ if matches!(tokens, [TokenTree::Group(_), ..]) => false,
        [word, name @ TokenTree::Ident(_), ..]
            if is_word(word, "ensure") || is_word(word, "tree") =>
        {
            !is_word(name, "as") && !is_word(name, "when")
        }
        rest => kind_of(rest) == ItemKind::Constant,
    }
}
