//! The keys by which a `Hold` names its arm. They are a stored format, so nothing here may change.
//!
//! A key is the 32-bit FNV-1a hash of some words, each followed by a space, with the top bit set. For a
//! branch with a label, the words are the label and `:`. Otherwise they are the branch's tokens, each mark
//! on its own, without what is layout, comment or tuning: commas, braces, doc comments, and the scores, roll
//! and memory of any choice inside it. So `1 => { Action::Eat(food), }` has `Action : : Eat ( food )`. The second of two
//! equal branches in one node also has the word `1`, the third `2`, and so on.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::choice::{ChoiceNode, Each};
use crate::model::{NodeId, NodeKind, ParsedNode};
use crate::source::is_word;
use fuzzy_model::lists::Collect;
use fuzzy_tokens::NameNumbers;

/// The key of each arm but `else`.
pub fn of_arms(nodes: &[ParsedNode], choice: &ChoiceNode) -> Vec<u32> {
    let (mut keys, mut texts, mut repeats) = (Vec::new(), NameNumbers::default(), Vec::new());
    for arm in &choice.arms {
        let mut text = words_of_branch(nodes, arm.node);
        if let Some(number) = texts.get(&text) {
            repeats[number] += 1usize;
            text += &format!("{} ", repeats[number]);
        } else {
            texts.add(&text);
            repeats.push(0);
        }
        let mut hash = 0x811c_9dc5_u32;
        for &byte in text.as_bytes() {
            hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
        keys.push(hash | 1 << 31);
    }
    keys
}

fn words_of_branch(nodes: &[ParsedNode], branch: NodeId) -> String {
    if nodes[branch.0].label.is_some() {
        return nodes[branch.0].label_text() + " : ";
    }
    // A node's descendants follow it, and the last is reached through last children.
    let mut last = branch;
    while let Some(child) = nodes[last.0].children().pop() {
        last = child;
    }
    let mut text = String::new();
    for node in &nodes[branch.0..last.0 + 1] {
        let (statements, label) = (&node.statements, &node.label);
        add_words(quote!(#(#statements)* #label), &mut text);
        add_words(own_tokens(node), &mut text);
    }
    text
}

/// A node without its branches. This is spelt out here, as the text for people may be improved.
fn own_tokens(node: &ParsedNode) -> TokenStream {
    match &node.kind {
        NodeKind::If { condition, .. } => quote!(if #condition),
        NodeKind::Match { scrutinee, arms } => {
            let mut tokens = quote!(match #scrutinee);
            for arm in arms {
                arm.head.to_tokens(&mut tokens);
            }
            tokens
        }
        NodeKind::Choice(choice) => {
            let mut tokens = if choice.roll.is_some() { quote!(random) } else { quote!(best) };
            for arm in &choice.arms {
                if let Some(Each { pattern, items }) = &arm.head.each {
                    tokens.extend(quote!(for #pattern in #items));
                }
                let guard = &arm.head.guard;
                tokens.extend(quote!(#guard =>));
            }
            tokens
        }
        NodeKind::SubTree { path, arguments, .. } => quote!(tree #path(#arguments)),
        NodeKind::Action { attributes: _, value } => value.to_token_stream(),
        NodeKind::NoTail | NodeKind::MissingElse(_) | NodeKind::Invalid(_) => TokenStream::new(),
    }
}

fn add_words(tokens: TokenStream, text: &mut String) {
    let (tokens, mut at) = (tokens.collect_vec(), 0);
    while at < tokens.len() {
        match &tokens[at..] {
            [TokenTree::Punct(hash), TokenTree::Group(attribute), ..]
                if hash.as_char() == '#'
                    && matches!(&attribute.stream().collect_vec()[..], [name, ..] if is_word(name, "doc")) =>
            {
                at += 1;
            }
            [TokenTree::Punct(comma), ..] if comma.as_char() == ',' => {}
            [TokenTree::Group(group), ..] => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("( ", ") "),
                    Delimiter::Bracket => ("[ ", "] "),
                    Delimiter::Brace | Delimiter::None => ("", ""),
                };
                text.push_str(open);
                add_words(group.stream(), text);
                text.push_str(close);
            }
            // A negative literal that a macro passes on is one token.
            [token, ..] => match token.to_string() {
                word if word.len() > 1 && word.starts_with('-') => {
                    *text += &format!("- {} ", &word[1..])
                }
                word => *text += &format!("{word} "),
            },
            [] => {}
        }
        at += 1;
    }
}
