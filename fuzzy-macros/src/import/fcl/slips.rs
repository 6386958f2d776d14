//! Drops the slips of the hand that jFuzzyLogic's parser passes over.

use crate::import::report::{Report, quoted};
use crate::import::sentence::Token;

/// None of these can follow itself.
const NEVER_TWICE: [&str; 9] = ["TERM", "IF", "IS", "THEN", "WITH", ":", ":=", "..", ","];

pub fn without_slips<'a>(tokens: &[Token<'a>], report: &mut Report) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut rest = tokens;
    while let Some((first, after)) = rest.split_first() {
        rest = after;
        match after {
            [open, term, close, after @ ..] if first.is("IS") && open.is("(") && close.is(")") => {
                report.quirk(open.line, "a term's name takes no parentheses; remove them");
                kept.extend([*first, *term]);
                rest = after;
            }
            [next, ..] if is_surplus(first, next) => ignore(first, report),
            _ => kept.push(*first),
        }
    }
    kept
}

fn is_surplus(token: &Token, next: &Token) -> bool {
    match token.text {
        "," if next.is(";") => true,
        "," | ";" if next.is(")") || next.is("THEN") => true,
        word => next.is(word) && NEVER_TWICE.iter().any(|once| token.is(once)),
    }
}

pub fn ignore(token: &Token, report: &mut Report) {
    report.quirk(token.line, format!("a surplus {} is ignored; remove it", quoted(token.text)));
}
