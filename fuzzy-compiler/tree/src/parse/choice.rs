//! `best` and `random`.

use proc_macro2::{Span, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Pat, Result, Token, token};

use super::body::{BodyParser, block};
use super::lookahead::{Keyword, is_word};
use crate::choice::{Candidate, ChoiceMemory, ChoiceNode, Each, MemoryRule};
use crate::key;
use crate::model::{Arm, Missing, NodeKind, ParsedNode, bare};
use fuzzy_model::lists::Collect;
use fuzzy_tokens::NameNumbers;

pub const RANDOM_USAGE: &str = "`random` has no generator, and takes its roll from you; write `random(roll) { ... }`, with one float in `0..1`";

/// What stands before a `=>`.
enum ArmHead {
    Candidate(Box<Candidate>),
    Else(Span),
}

impl BodyParser<'_> {
    /// What follows the keyword at `span`.
    pub(super) fn choice(
        &mut self,
        keyword: Keyword,
        span: Span,
        input: ParseStream,
    ) -> Result<NodeKind> {
        let is_random = matches!(keyword, Keyword::Random);
        let roll = if is_random { arguments(input, 1, RANDOM_USAGE)?.pop() } else { None };
        let memory = memory(input, is_random)?;
        let (list, number) =
            (block(input, "the arms")?, if is_random { "weight" } else { "score" });
        let (mut arms, mut otherwise) = (Vec::new(), None::<Arm<Span>>);
        for Arm { doc, head, node } in self.arms(&list, number, &head)? {
            if let Some(early) = &otherwise {
                return Err(Error::new(early.head, "`else` is the last arm; move it to the end"));
            }
            match head {
                ArmHead::Candidate(head) => arms.push(Arm { doc, head: *head, node }),
                ArmHead::Else(head) => otherwise = Some(Arm { doc, head, node }),
            }
        }
        if arms.is_empty() {
            let message = format!("there is nothing to choose from; add `{number} => branch` arms");
            return Err(Error::new(list.span(), message));
        }
        let has_else = otherwise.is_some();
        if !has_else && !arms.iter().any(|arm| arm.head.always_takes_part()) {
            let node = self.add(ParsedNode::new(span, NodeKind::MissingElse(Missing::Arm)));
            otherwise = Some(Arm { doc: Default::default(), head: span, node });
        }
        let mut choice = ChoiceNode { roll, memory, arms, otherwise, has_else, keys: Vec::new() };
        if choice.memory.is_some() {
            choice.keys = key::of_arms(&self.nodes, &choice);
            self.refuse_equal_keys(&choice)?;
        }
        Ok(NodeKind::Choice(Box::new(choice)))
    }

    /// Two different branches have one key about once in two billion.
    fn refuse_equal_keys(&self, choice: &ChoiceNode) -> Result<()> {
        let mut seen = NameNumbers::default();
        for at in 0..choice.keys.len() {
            if !seen.add(&format!("{}", choice.keys[at])) {
                let message = "by chance, a `Hold` would take this arm for an earlier one; give its branch \
                               another label, as in `=> Name: branch`";
                return Err(Error::new(self.nodes[choice.arms[at].node].span, message));
            }
        }
        Ok(())
    }
}

fn memory(input: ParseStream, is_random: bool) -> Result<Option<ChoiceMemory>> {
    let next_word = || ["hold", "sticky"].iter().find(|word| is_word(input.cursor(), word));
    let Some(&word) = next_word() else { return Ok(None) };
    if is_random && word == "sticky" {
        let message = "`sticky` compares scores, so it follows `best`; keep a random choice with \
                       `hold(place, now, duration)`";
        return Err(input.error(message));
    }
    input.parse::<TokenTree>()?;
    let (place, rule) = if word == "hold" {
        let usage = "`hold` takes three arguments; write `hold(place, now, duration)`";
        let mut list = arguments(input, 3, usage)?;
        (
            list.remove(0),
            MemoryRule::Hold { now: list.remove(0).into(), duration: list.remove(0).into() },
        )
    } else {
        let usage = "`sticky` takes two arguments; write `sticky(place, margin)`";
        let mut list = arguments(input, 2, usage)?;
        (list.remove(0), MemoryRule::Sticky { margin: list.remove(0).into() })
    };
    if !is_place(&place) {
        let message = format!(
            "`{word}` stores its choice here; name a place of type `Hold`, such as `npc.whim` or \
             `*whim`"
        );
        return Err(Error::new_spanned(place, message));
    }
    if next_word().is_some() {
        return Err(input.error("a choice takes one `hold` or one `sticky`; remove this"));
    }
    Ok(Some(ChoiceMemory { place, rule }))
}

fn head(input: ParseStream) -> Result<ArmHead> {
    if let Some(word) = input.parse::<Option<Token![else]>>()? {
        if input.peek(Token![if]) || input.peek(Token![for]) {
            return Err(input.error("`else` takes no guard or `for`; ask `if` in its branch"));
        }
        return Ok(ArmHead::Else(word.span));
    }
    if input.peek(Token![_]) && (input.peek2(Token![=>]) || input.peek2(Token![if])) {
        let message = "every arm here needs a number; write a constant, as in `0.5 =>`, or end \
                       with `else =>`";
        return Err(input.error(message));
    }
    let start = input.span();
    let leads = input.peek(Token![if]) || input.peek(Token![for]);
    let score = input.parse().map_err(|error| match leads && input.peek(Token![=>]) {
        true => Error::new(start, "an arm starts with its number, as in `0.5 if guard =>`"),
        false => error,
    })?;
    let mut each = None;
    if input.peek(Token![for]) {
        input.parse::<TokenTree>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        input.parse::<Token![in]>()?;
        each = Some(Each { pattern, items: input.parse()? });
    }
    let guard = guard(input)?;
    if input.peek(Token![for]) || input.peek(Token![if]) {
        let message = "an arm has one `for`, then one guard; join items with `flat_map`, and guards \
                       with `&&`";
        return Err(input.error(message));
    }
    Ok(ArmHead::Candidate(Box::new(Candidate { score, each, guard })))
}

pub fn guard(input: ParseStream) -> Result<Option<Expr>> {
    match input.parse::<Option<Token![if]>>()? {
        Some(_) => Ok(Some(input.parse()?)),
        None => Ok(None),
    }
}

/// Reads exactly `count` arguments in parentheses. `usage` is the error for any other number.
fn arguments(input: ParseStream, count: usize, usage: &str) -> Result<Vec<Expr>> {
    let error = Error::new(input.span(), usage);
    if !input.peek(token::Paren) {
        return Err(error);
    }
    let list;
    syn::parenthesized!(list in input);
    let arguments = list.parse_terminated(Expr::parse, Token![,])?.collect_vec();
    if arguments.len() == count { Ok(arguments) } else { Err(error) }
}

/// Whether it can be assigned to. A call would give a temporary, and a choice stored there is lost.
fn is_place(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)),
        other => matches!(other, Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Macro(_)),
    }
}
