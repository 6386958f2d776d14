//! The rustdoc of a tree and of its labels. The user's words in it stay plain text.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Meta;

use super::claims::{ClaimCode, is_provisional};
use crate::analysis::Ruling;
use crate::model::{Answer, NodeId, NodeKind, ParsedNode, ParsedTree};
use crate::source::{self, one_line};
use fuzzy_bridge::Runtime;

/// The attributes that follow the tree's own doc comment.
pub fn of_tree(runtime: &Runtime, claims: &ClaimCode, has_picture: bool) -> TokenStream {
    let tree = &claims.invocation.trees[claims.tree];
    let documented = tree.attributes.iter().any(
        |attribute| matches!(&attribute.meta, Meta::NameValue(line) if line.path.is_ident("doc")),
    );
    let summary = if documented { "" } else { "A decision tree." };
    let mut listing = String::new();
    list(tree, NodeId::ROOT, 0, "", &mut listing);
    let fence = fence(&listing, 3);
    let listing = format!("{fence}text\n{listing}{fence}");
    let name = &tree.name;
    // Under `cfg_attr(doc)`, no ordinary build expands the macro that draws.
    let picture =
        tree.body.as_ref().filter(|_| has_picture).map(
            |body| quote!(#[cfg_attr(doc, doc = #runtime::tree_picture! { tree #name() #body })]),
        );
    // Blank lines are attributes of their own, as rustdoc trims those at the ends of one.
    let claims = match of_claims(claims) {
        list if list.is_empty() => TokenStream::new(),
        list => quote!(#[doc = "# Claims"] #[doc = ""] #[doc = #list] #[doc = ""]),
    };
    quote! {
        #[doc = #summary]
        #[doc = ""]
        #claims
        #[doc = "# Nodes"]
        #picture
        #[doc = ""]
        #[doc = #listing]
    }
}

/// A list of the tree's claims with their verdicts.
fn of_claims(claims: &ClaimCode) -> String {
    let mut list = String::new();
    for verdict in claims.verdicts {
        let claim = &claims.invocation.claims[verdict.claim];
        if claim.tree != claims.tree {
            continue;
        }
        let (text, doc) = (one_line(&claim.text), escaped(&claim.doc));
        let (fence, mut premises) = (fence(&text, 1), Vec::new());
        for premise in &verdict.premises {
            if !premises.contains(&premise.words) {
                premises.push(premise.words.clone());
            }
        }
        let (word, mut note) = match &verdict.ruling {
            Ruling::Proved => ("Proved", String::new()),
            Ruling::Refuted(_) => ("**Not proved**", String::new()),
            Ruling::Undecided(cause) => {
                ("**Not proved**", format!("Debug builds check it, as {}.", escaped_prose(cause)))
            }
        };
        if !premises.is_empty() && matches!(verdict.ruling, Ruling::Proved) {
            let backing = match is_provisional(claim, verdict) {
                true => "Debug builds check the claim as well.",
                false => "Where that is not so, the build warns, and debug builds check the claim.",
            };
            note = format!("Given that {}. {backing}", escaped_prose(&premises.join(", ")));
        }
        let _ = writeln!(list, "- {word}: {fence} {text} {fence}. {doc}");
        if !note.is_empty() {
            let _ = writeln!(list, "  - {note}");
        }
    }
    list
}

/// Backticks that can enclose a text: more than any run of them inside it.
fn fence(text: &str, mut ticks: usize) -> String {
    for run in &source::split(text, |letter| letter != '`') {
        ticks = ticks.max(run.len() + 1);
    }
    "`".repeat(ticks)
}

pub fn of_label(node: &ParsedNode) -> String {
    let doc = node.doc.text();
    escaped(&if doc.is_empty() { node.code() } else { doc })
}

/// The text on one line, with nothing that Markdown would interpret.
fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for letter in one_line(text).chars() {
        if letter.is_ascii_punctuation() {
            markdown.push('\\');
        }
        markdown.push(letter);
    }
    markdown
}

/// One of our sentences, whose code stays code. A string in that code could hold backticks of its own.
fn escaped_prose(text: &str) -> String {
    if text.contains("\"") || text.contains("'`") { escaped(text) } else { one_line(text) }
}

/// Appends this node, and all below it, as indented pseudo-code.
fn list(tree: &ParsedTree, mut id: NodeId, depth: usize, mut lead: &str, listing: &mut String) {
    let indent = "    ".repeat(depth);
    loop {
        let node = &tree.nodes[id];
        let label = node.label.as_ref().map_or(String::new(), |_| node.label_text() + ": ");
        let word = if matches!(node.kind, NodeKind::If { .. }) { "if " } else { "" };
        let doc = one_line(&node.doc.text());
        let comment = if doc.is_empty() { doc } else { format!("  // {doc}") };
        let _ = writeln!(listing, "{indent}{lead}{label}{word}{}{comment}", one_line(&node.code()));
        let Some(otherwise) = node.otherwise() else {
            let answers = node.answers();
            for (at, &child) in node.children().iter().enumerate() {
                let Answer { doc, code } = &answers[at];
                if !doc.is_empty() {
                    let _ = writeln!(listing, "{indent}    // {}", one_line(doc));
                }
                list(tree, child, depth + 1, &format!("{} => ", one_line(code)), listing);
            }
            return;
        };
        if let NodeKind::If { then, .. } = node.kind {
            list(tree, then, depth + 1, "", listing);
        }
        match tree.nodes[otherwise].kind {
            NodeKind::MissingElse(_) => return,
            NodeKind::If { .. } | NodeKind::SubTree { otherwise: Some(_), .. } => {
                (id, lead) = (otherwise, "else ")
            }
            _ => {
                let _ = writeln!(listing, "{indent}else");
                return list(tree, otherwise, depth + 1, "", listing);
            }
        }
    }
}
