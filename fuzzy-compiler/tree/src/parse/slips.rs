//! Likely causes, for code that is not Rust. syn would only name the token that it expected.

use proc_macro2::{Delimiter, Group, TokenTree};
use syn::Error;
use syn::parse::ParseStream;

use crate::source::{first_where, group, is_arrow, is_keyword, is_mark, is_word};
use fuzzy_model::diagnostic::{nearest, suggest};
use fuzzy_model::lists::Collect;

pub const SUB_TREE_AS_VALUE: &str = "a sub-tree is not an expression; make it the tail of its \
    branch, and to go on when it gives `None`, write `tree Name(arguments) else { ... }`";

/// A better error for the condition or the head of an arm that starts at `input`.
pub fn in_head(input: ParseStream) -> Option<Error> {
    let tokens = input.cursor().token_stream().collect_vec();
    let ends =
        |at: usize| group(&tokens[at], Delimiter::Brace).is_some() || is_arrow(&tokens[at..]);
    misplaced_node(&tokens[..first_where(tokens.len(), &ends)])
}

/// A better error for the statement or action that starts at `input`, if it holds a known slip.
pub fn cause(input: ParseStream) -> Option<Error> {
    let tokens = input.cursor().token_stream().collect_vec();
    let ends = |at: usize| {
        let goes_on = |next: &TokenTree| is_word(next, "else") || is_mark(Some(next), ".?");
        is_mark(Some(&tokens[at]), ";,")
            || group(&tokens[at], Delimiter::Brace).is_some()
                && !tokens.get(at + 1).is_some_and(goes_on)
    };
    let own = &tokens[..tokens.len().min(first_where(tokens.len(), &ends) + 1)];
    // The first makes the whole `if` look like plain Rust, and so every node in it misplaced.
    if let Some(error) = struct_in_condition(own) {
        return Some(error);
    }
    if let Some(error) = misspelt_node(own) {
        return Some(error);
    }
    misplaced_node(own)
}

/// Finds a node with a slip in its first words, as in `Best { ... }` or `best stiky(...) { ... }`.
fn misspelt_node(tokens: &[TokenTree]) -> Option<Error> {
    let [TokenTree::Ident(word), rest @ ..] = tokens else { return None };
    let (text, has_roll) = (
        word.to_string(),
        matches!(rest, [roll, ..] if group(roll, Delimiter::Parenthesis).is_some()),
    );
    let ends_in_arms =
        matches!(rest, [.., last] if group(last, Delimiter::Brace).is_some_and(has_arms));
    let (wrong, what, known) = match &rest[usize::from(has_roll)..] {
        [TokenTree::Ident(_), ..] if !ends_in_arms && !has_roll && text != "tree" => {
            nearest(&text, vec!["tree"])?;
            (word, "node", vec!["tree"])
        }
        _ if !ends_in_arms
            || is_keyword(&text)
            || ["async", "const", "loop", "unsafe"].contains(&&*text) =>
        {
            return None;
        }
        [_] | [TokenTree::Ident(_), _, _] if text != "best" && text != "random" => {
            (word, "node", vec!["best", "random", "match"])
        }
        [TokenTree::Ident(memory), ..]
            if memory != "hold" && memory != "sticky" && (text == "best" || text == "random") =>
        {
            (memory, "way to keep a choice", vec!["hold", "sticky"])
        }
        _ => return None,
    };
    Some(Error::new(
        wrong.span(),
        format!("`{wrong}` is no {what}; {}", suggest(&wrong.to_string(), known)),
    ))
}

/// Finds a struct literal in a condition, as in `if Rocket { distance }.eval().desire > 50.0`
fn struct_in_condition(tokens: &[TokenTree]) -> Option<Error> {
    let mut in_condition = false;
    for (at, token) in tokens.iter().enumerate() {
        in_condition |= is_word(token, "if") || is_word(token, "match");
        let Some(braces) = group(token, Delimiter::Brace) else { continue };
        if std::mem::take(&mut in_condition)
            && let TokenTree::Ident(name) = &tokens[at - 1]
            && name.to_string().starts_with(char::is_uppercase)
            && is_mark(tokens.get(at + 1), ".")
            && !has_arms(braces)
        {
            let message = format!(
                "a struct in a condition needs parentheses, as in Rust; write `({name} {{ ... }})`"
            );
            return Some(Error::new(name.span(), message));
        }
    }
    None
}

/// Finds a node where Rust is wanted, as in
/// `let x = best { ... };`, `Some(tree Other())` or `random { ... }`.
fn misplaced_node(tokens: &[TokenTree]) -> Option<Error> {
    let opens = |at: usize, delimiter| tokens.get(at).and_then(|token| group(token, delimiter));
    let opens_arms = |at: usize| {
        opens(at, Delimiter::Brace).is_some_and(has_arms)
            || tokens
                .get(at)
                .is_some_and(|token| is_word(token, "hold") || is_word(token, "sticky"))
    };
    // In `match best { a => b }` the word is a variable.
    let mut in_scrutinee = false;
    for (at, token) in tokens.iter().enumerate() {
        let is_node = match token {
            TokenTree::Group(inner) => {
                in_scrutinee &= inner.delimiter() != Delimiter::Brace;
                let inside = inner.stream().collect_vec();
                let of_macro = at > 0 && is_mark(Some(&tokens[at - 1]), "!");
                match misplaced_node(&inside) {
                    Some(error) if !of_macro => return Some(error),
                    _ => false,
                }
            }
            _ if is_word(token, "tree") && tokens.get(at + 1).is_some_and(starts_path) => {
                return Some(Error::new(token.span(), SUB_TREE_AS_VALUE));
            }
            _ if in_scrutinee => false,
            _ if is_word(token, "random") && opens_arms(at + 1) => {
                return Some(Error::new(token.span(), super::choice::RANDOM_USAGE));
            }
            _ if is_word(token, "random") => {
                opens(at + 1, Delimiter::Parenthesis).is_some() && opens_arms(at + 2)
            }
            _ if is_word(token, "best") => opens_arms(at + 1),
            _ => {
                in_scrutinee = is_word(token, "match");
                false
            }
        };
        if is_node {
            let message = format!(
                "only the tail of a branch is a node, so `{token}` cannot stand here; make it the \
                 tail, or call another tree's `decide`"
            );
            return Some(Error::new(token.span(), message));
        }
    }
    None
}

/// Whether this, after the word `tree`, shows that the word is no variable.
fn starts_path(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(_))
        && !["as", "else", "for", "if", "in"].iter().any(|word| is_word(token, word))
}

fn has_arms(braces: &Group) -> bool {
    let tokens = braces.stream().collect_vec();
    first_where(tokens.len(), &|at| is_arrow(&tokens[at..])) < tokens.len()
}
