//! A body as the plain Rust that an editor completes. It is never run.
//!
//! To complete, rust-analyzer expands the macro twice, once with a marker word at the cursor, and
//! takes the marker's offset for the cursor's in the other expansion. So all that comes before the
//! cursor must be the same in both, although `npc.` is broken and `npc.marker` is not. That rules
//! out the parsed tree. This works on tokens, and changes only what Rust does not have. It also
//! declares no name, since the editor would offer it.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use quote::{TokenStreamExt, format_ident, quote};

use crate::claim::WrittenClaim;
use crate::invocation::TreeInvocation;
use crate::model::ParsedNode;
use crate::source::{first_where, group, is_arrow, is_keyword, is_mark, is_word};
use fuzzy_model::lists::Collect;

/// A tree's body, with its `claims` after the statements that open it.
pub fn body(braces: &Group, claims: TokenStream) -> Group {
    let tokens = block(braces).stream().collect_vec();
    let mut end = tokens.len();
    while end > 0 && !is_mark(tokens.get(end - 1), ";") {
        end -= 1;
    }
    let (statements, tail) = tokens.split_at(end);
    let mut plain = Group::new(braces.delimiter(), quote!(#(#statements)* #claims #(#tail)*));
    plain.set_span(braces.span());
    plain
}

/// The claims of the tree at this place, which has `arity` parameters, as statements of its body.
pub fn claims(invocation: &TreeInvocation, tree: usize, arity: usize) -> TokenStream {
    let (mut plain, mut arguments) = (TokenStream::new(), TokenStream::new());
    for _ in 0..arity {
        arguments.extend(quote!(loop {},));
    }
    for claim in &invocation.claims {
        if claim.tree != tree {
            continue;
        }
        let (name, WrittenClaim { is_about_label, outcome, when }) = (&claim.name, &claim.written);
        let mut pattern = outcome.clone();
        if *is_about_label {
            let mut owner = &invocation.trees[tree];
            for &below in &invocation.trees_below(tree) {
                let has_it = |node: &ParsedNode| {
                    node.label.is_some() && node.label_text() == outcome.to_string()
                };
                if invocation.trees[below].nodes.iter().any(has_it) {
                    owner = &invocation.trees[below];
                    break;
                }
            }
            // With the span of the tree's name, renaming the tree would take this for a use of it.
            let labels = format_ident!("{}Node", owner.name, span = Span::call_site());
            plain.extend(quote!(if false { let _ = #labels::#outcome; }));
            pattern = quote!(_);
        }
        let guard = if when.is_empty() { quote!() } else { quote!(if #when) };
        plain.extend(
            quote!(if false { match #name::decide(#arguments) { #pattern #guard => {} _ => {} } }),
        );
    }
    plain
}

/// A branch, or the arms of a `match`.
fn block(braces: &Group) -> Group {
    let mut plain = Group::new(braces.delimiter(), code(&braces.stream().collect_vec()));
    plain.set_span(braces.span());
    plain
}

/// Tokens at whose start a node may stand.
fn code(mut rest: &[TokenTree]) -> TokenStream {
    let mut plain = TokenStream::new();
    // For each `if` or `match` whose block is yet to come, whether it is an `if`.
    let mut open: Vec<bool> = Vec::new();
    let (mut at_node, mut before) = (true, None);
    loop {
        if at_node {
            rest = without_doc_and_label(rest);
            if let Some((effects, after)) = own_node(rest) {
                // As an `if`, it may stand after an `else` and be followed by one.
                let otherwise = missing_else(after);
                plain.extend(quote!(if true { #effects loop {} } #otherwise));
                (rest, before) = (after, None);
                continue;
            }
        }
        let [token, after @ ..] = rest else { return plain };
        let is_node = at_node;
        at_node = false;
        if before.is_some_and(|word| is_word(word, "else"))
            && !is_word(token, "if")
            && !is_block(token)
        {
            let (node, after) = rest.split_at(branch_length(rest));
            let node = code(node);
            plain.extend(quote!({ #node }));
            (rest, before, at_node) = (after, None, true);
            continue;
        }
        match token {
            TokenTree::Group(braces) if is_block(token) => {
                let is_subject = before.is_some_and(wants_operand)
                    || open.last() == Some(&true) && is_mark(after.first(), "=|&.");
                let closed = if is_subject { None } else { open.pop() };
                plain.append(if is_node || closed.is_some() {
                    block(braces)
                } else {
                    braces.clone()
                });
                if closed == Some(true) {
                    plain.extend(missing_else(after));
                }
                at_node = open.is_empty();
            }
            _ => {
                if is_word(token, "if") || is_word(token, "match") {
                    open.push(is_word(token, "if"));
                } else if is_mark(Some(token), ";")
                    || is_mark(before, "=") && is_mark(Some(token), ">")
                {
                    open.clear();
                    at_node = true;
                }
                at_node |= is_word(token, "else");
                plain.append(token.clone());
            }
        }
        (rest, before) = (after, Some(token));
    }
}

/// An `else` of any type, unless one comes next.
fn missing_else(after: &[TokenTree]) -> TokenStream {
    if starts_else_branch(after) { TokenStream::new() } else { quote!(else { loop {} }) }
}

fn starts_else_branch(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [word, after @ ..] if is_word(word, "else") && !is_arrow(after))
}

fn without_doc_and_label(mut tokens: &[TokenTree]) -> &[TokenTree] {
    loop {
        tokens = match tokens {
            [hash, TokenTree::Group(attribute), rest @ ..]
                if is_mark(Some(hash), "#")
                    && attribute
                        .stream()
                        .into_iter()
                        .next()
                        .is_some_and(|it| is_word(&it, "doc")) =>
            {
                rest
            }
            [TokenTree::Ident(_), TokenTree::Punct(colon), rest @ ..]
                if colon.as_char() == ':' && colon.spacing() == Spacing::Alone =>
            {
                rest
            }
            _ => return tokens,
        };
    }
}

/// If a `best`, `random` or sub-tree comes next: statements that hold its code, and what follows.
fn own_node(tokens: &[TokenTree]) -> Option<(TokenStream, &[TokenTree])> {
    let (mut effects, mut rest) = match tokens {
        [word, rest @ ..] if is_word(word, "best") => (TokenStream::new(), rest),
        [word, roll, rest @ ..] if is_word(word, "random") => {
            (group(roll, Delimiter::Parenthesis).map(|roll| quote!(#roll;))?, rest)
        }
        [word, name @ TokenTree::Ident(_), ..] if is_word(word, "tree") && !is_word(name, "as") => {
            return Some(sub_tree(&tokens[1..]));
        }
        _ => return None,
    };
    if let [word, TokenTree::Group(arguments), after @ ..] = rest
        && (is_word(word, "hold") || is_word(word, "sticky"))
    {
        let arguments = arguments.stream();
        effects.extend(quote!((&mut #arguments);));
        rest = after;
    }
    let (list, after) = rest.split_first()?;
    effects.extend(arms(&group(list, Delimiter::Brace)?.stream().collect_vec()));
    Some((effects, after))
}

/// `Name::<T>(arguments)` as `Name::decide::<T>(arguments);`, and what follows.
fn sub_tree(tokens: &[TokenTree]) -> (TokenStream, &[TokenTree]) {
    let in_path = |at: usize| match tokens[at] {
        TokenTree::Ident(_) => at == 0 || is_mark(tokens.get(at - 1), ":"),
        _ => {
            is_mark(tokens.get(at), ":")
                && !is_mark(tokens.get(at + 1), "<")
                && !is_mark(tokens.get(at + 2), "<")
        }
    };
    let (path, rest) = tokens.split_at(first_where(tokens.len(), &|at| !in_path(at)));
    let has_call = is_mark(rest.first(), ":") || matches!(rest.first(), Some(TokenTree::Group(_)));
    match rest.iter().position(|token| group(token, Delimiter::Parenthesis).is_some()) {
        Some(end) if has_call => {
            let call = &rest[..=end];
            (quote!(#(#path)*::decide #(#call)*;), &rest[end + 1..])
        }
        _ => (quote!(#(#path)*;), rest),
    }
}

/// Each `score for pattern in items if guard => branch` as a statement with the same scopes.
fn arms(mut rest: &[TokenTree]) -> TokenStream {
    let mut plain = TokenStream::new();
    while !rest.is_empty() {
        rest = without_doc_and_label(rest);
        let arrow = first_where(rest.len(), &|at| is_arrow(&rest[at..]));
        let (head, after) = (&rest[..arrow], &rest[rest.len().min(arrow + 2)..]);
        let (branch, after) = after.split_at(branch_length(after));
        rest = if is_mark(after.first(), ",") { &after[1..] } else { after };

        // The `if` of a score has an `else`.
        let next_word =
            |at: usize| head[at + 1..].iter().find(|it| is_word(it, "if") || is_word(it, "else"));
        let is_guard = |at: usize| {
            is_word(&head[at], "if") && next_word(at).is_none_or(|it| is_word(it, "if"))
        };
        let (head, guard) = head.split_at(first_where(head.len(), &is_guard));
        let (score, each) = head.split_at(first_where(head.len(), &|at| is_word(&head[at], "for")));
        let score = if matches!(score, [only] if is_word(only, "else")) { &[] } else { score };
        let guard = if guard.is_empty() { quote!(if true) } else { quote!(#(#guard)*) };
        let branch = code(branch);
        plain.extend(quote! {
            #(#each)* { match () { _ #guard => { (#(#score)*); return { #branch }; } _ => {} } }
        });
    }
    plain
}

/// How many tokens a bare branch has: up to a comma or, if it starts like a block, its last block.
fn branch_length(tokens: &[TokenTree]) -> usize {
    const BLOCK_WORDS: [&str; 10] =
        ["best", "const", "for", "if", "loop", "match", "random", "tree", "unsafe", "while"];
    let first = without_doc_and_label(tokens).first();
    let is_block_like =
        first.is_some_and(|it| is_block(it) || BLOCK_WORDS.iter().any(|word| is_word(it, word)));
    let is_closure = is_mark(first, "|") || first.is_some_and(|it| is_word(it, "move"));
    let (mut generics, mut bars) = (0usize, if is_closure { 2usize } else { 0 });
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (tokens[..at].last(), &tokens[at + 1..]);
        match token {
            TokenTree::Punct(mark) => match mark.as_char() {
                ',' if generics + bars == 0 => return at,
                '<' if generics > 0 || before.is_none() || is_mark(before, ":") => generics += 1,
                '>' if !is_mark(before, "-") => generics = generics.saturating_sub(1),
                '|' => bars = bars.saturating_sub(1),
                _ => {}
            },
            _ if is_block_like && is_block(token) && generics == 0 => {
                let goes_on = starts_else_branch(after)
                    || is_mark(after.first(), "=|.?")
                    || after.first().is_some_and(is_block);
                if !goes_on {
                    return at + 1;
                }
            }
            _ => {}
        }
    }
    tokens.len()
}

fn is_block(token: &TokenTree) -> bool {
    group(token, Delimiter::Brace).is_some()
}

/// Whether a block after this token is part of an expression. After `.` or `::` a word is missing.
fn wants_operand(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => {
            let word = word.to_string();
            is_keyword(&word) || ["async", "const", "loop", "unsafe"].contains(&&*word)
        }
        TokenTree::Punct(_) => !is_mark(Some(token), ".:?>"),
        _ => false,
    }
}
