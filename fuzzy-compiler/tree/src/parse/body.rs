//! Branches and nodes.
//!
//! A branch is statements and then a tail, as a block is in Rust, and only the tail can be a node. In
//! `{ if a { f(); } if b { X } else { Y } }`, the first `if` is plain Rust and the second is a node.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, BinOp, Error, Expr, Meta, Pat, Result, Stmt, Token, token};

use super::header::refuse_conditional;
use super::lookahead::{self, Keyword};
use super::{as_block, choice, fragments, inside, slips};
use crate::model::{Arm, Case, Doc, Missing, NodeId, NodeKind, ParsedNode};
use fuzzy_bridge::SpanRange;
use fuzzy_model::diagnostic::Diagnostics;

/// The nodes of a tree's body, and the labels of its unreadable branches.
pub fn parse(body: &Group, found: &mut Diagnostics<SpanRange>) -> (Vec<ParsedNode>, Vec<Ident>) {
    let mut parser = BodyParser { nodes: Vec::new(), stray_labels: Vec::new(), found };
    parser.branch(body);
    (parser.nodes, parser.stray_labels)
}

pub struct BodyParser<'a> {
    pub nodes: Vec<ParsedNode>,
    stray_labels: Vec<Ident>,
    found: &'a mut Diagnostics<SpanRange>,
}

impl BodyParser<'_> {
    fn next_id(&self) -> NodeId {
        NodeId(self.nodes.len())
    }

    pub fn add(&mut self, node: ParsedNode) -> NodeId {
        let id = self.next_id();
        self.nodes.push(node);
        id
    }

    /// Adds the nodes of a block, or one invalid node, and returns the first.
    fn branch(&mut self, block: &Group) -> NodeId {
        let id = self.next_id();
        match inside(block, |input| self.statements_and_tail(input, block.span())) {
            Ok(statements) => self.nodes[id].statements = statements,
            Err(mut error) => {
                for discarded in &self.nodes[id.0..] {
                    if let NodeKind::Invalid(inner) = &discarded.kind {
                        error.combine(inner.clone());
                    }
                }
                self.nodes.truncate(id.0);
                self.stray_labels.append(&mut lookahead::labels(block.stream()));
                self.nodes.push(ParsedNode::new(block.span(), NodeKind::Invalid(error)));
            }
        }
        self.nodes[id].block = Some(block.span());
        id
    }

    fn statements_and_tail(&mut self, input: ParseStream, block: Span) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        loop {
            while let Some(semicolon) = input.parse::<Option<Token![;]>>()? {
                statements.push(Stmt::Expr(Expr::Verbatim(TokenStream::new()), Some(semicolon)));
            }
            if input.is_empty() {
                self.nodes.push(ParsedNode::new(block, NodeKind::NoTail));
                return Ok(statements);
            }
            match if lookahead::tail_node(input) { None } else { statement(input)? } {
                Some(statement) => statements.push(statement),
                None => break,
            }
        }
        self.node(input)?;
        if input.is_empty() {
            return Ok(statements);
        }
        Err(input.error(if input.peek(Token![;]) {
            "a node is the tail of its branch; remove this `;` and anything after it"
        } else {
            "nothing may follow a node, which is the tail of its branch; move this before it"
        }))
    }

    /// Adds a node and all below it. A chain of `else`s is a loop, not a recursion.
    fn node(&mut self, input: ParseStream) -> Result<()> {
        let first = self.next_id();
        loop {
            let (doc, attributes) = self.attributes(input)?;
            let mut label = None;
            if lookahead::label(input) {
                label = Some(input.parse()?);
                input.parse::<Token![:]>()?;
            }
            let id = self.add(ParsedNode {
                doc,
                label,
                ..ParsedNode::new(input.span(), NodeKind::NoTail)
            });
            // Only the first `if` of a chain needs the look ahead, which spans the whole chain.
            let is_decision = if id > first {
                lookahead::decision(input)
            } else {
                lookahead::decision_is_node(input, |rest| !lookahead::continues(rest))
            };
            let keyword = lookahead::keyword(input);
            if !is_decision && keyword.is_none() {
                self.nodes[id].kind = NodeKind::Action { attributes, value: action(input)? };
                return Ok(());
            }
            self.refuse(&attributes);
            let span = input.span();
            let is_if = input.peek(Token![if]);
            input.parse::<TokenTree>()?;
            self.nodes[id].kind = match keyword {
                Some(Keyword::Tree) => self.sub_tree(input, id > first)?,
                Some(keyword) => self.choice(keyword, span, input)?,
                None if is_if => self.question(input)?,
                None => self.multiway(input)?,
            };
            if self.nodes[id].otherwise().is_none() || self.otherwise(input, span)? {
                return Ok(());
            }
        }
    }

    /// A sub-tree up to any `else`, whose node will be the next one added.
    fn sub_tree(&self, input: ParseStream, is_link: bool) -> Result<NodeKind> {
        let path: syn::ExprPath = input.parse()?;
        if !input.peek(token::Paren) {
            let message =
                "a sub-tree takes arguments like a function; write `tree Name(arguments)`";
            return Err(Error::new_spanned(path, message));
        }
        let list;
        syn::parenthesized!(list in input);
        let arguments = list.parse_terminated(Expr::parse, Token![,])?;
        // A chain may end an arm without a comma, and the next arm start with `-`.
        if lookahead::continues(input) || !is_link && input.fork().parse::<BinOp>().is_ok() {
            return Err(input.error(slips::SUB_TREE_AS_VALUE));
        }
        let otherwise = lookahead::else_branch(input).then(|| self.next_id());
        Ok(NodeKind::SubTree { path: path.path, arguments, otherwise })
    }

    /// An `if` up to its `else`, whose node will be the next one added.
    fn question(&mut self, input: ParseStream) -> Result<NodeKind> {
        let condition = subject(input, "a condition")?;
        let then = self.branch(&block(input, "the branch of this `if`")?);
        Ok(NodeKind::If { condition, then, otherwise: self.next_id() })
    }

    /// Adds the `else` branch and returns true, unless a bare node follows the `else`.
    fn otherwise(&mut self, input: ParseStream, question: Span) -> Result<bool> {
        if !lookahead::else_branch(input) {
            self.add(ParsedNode::new(question, NodeKind::MissingElse(Missing::Branch)));
            return Ok(true);
        }
        let word: Token![else] = input.parse()?;
        if input.peek(token::Brace) {
            self.branch(&block(input, "a branch")?);
            return Ok(true);
        }
        let node_follows = input.peek(Token![#])
            || lookahead::label(input)
            || lookahead::decision(input)
            || lookahead::keyword(input).is_some();
        if node_follows {
            return Ok(false);
        }
        Err(Error::new(word.span, "expected a branch after `else`; put the action in `{ ... }`"))
    }

    fn multiway(&mut self, input: ParseStream) -> Result<NodeKind> {
        let scrutinee = subject(input, "a value to match")?;
        let arms = self.arms(&block(input, "the arms of this `match`")?, "pattern", &|input| {
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            Ok(Case { pattern, guard: choice::guard(input)? })
        })?;
        Ok(NodeKind::Match { scrutinee, arms })
    }

    pub fn arms<Head>(
        &mut self,
        list: &Group,
        head_name: &str,
        parse_head: &dyn Fn(ParseStream) -> Result<Head>,
    ) -> Result<Vec<Arm<Head>>> {
        inside(list, |input| {
            let mut arms = Vec::new();
            while !input.is_empty() {
                let (doc, attributes) = self.attributes(input)?;
                self.refuse(&attributes);
                if lookahead::label(input) {
                    return Err(input.error("a label names a node; move it after the `=>`"));
                }
                let start = input.fork();
                let head = match parse_head(input) {
                    Ok(head) => head,
                    Err(error) => return Err(slips::in_head(&start).unwrap_or(error)),
                };
                if input.parse::<Option<Token![=>]>>()?.is_none() {
                    let message = format!("expected `=>`; an arm is `{head_name} => branch`");
                    return Err(slips::in_head(&start).unwrap_or(Error::new(input.span(), message)));
                }
                arms.push(Arm { doc, head, node: self.next_id() });
                let start = input.fork();
                let ends_at_block = self.arm_branch(input)?;
                if input.parse::<Option<Token![,]>>()?.is_none()
                    && !ends_at_block
                    && !input.is_empty()
                {
                    return Err(slips::cause(&start)
                        .unwrap_or(input.error("expected `,` before the next arm")));
                }
            }
            Ok(arms)
        })
    }

    /// Adds an arm's branch, and says whether it ends at a block and so needs no comma.
    fn arm_branch(&mut self, input: ParseStream) -> Result<bool> {
        let ahead = input.fork();
        if let Ok(branch) = block(&ahead, "a branch")
            && !lookahead::continues(&ahead)
        {
            input.advance_to(&ahead);
            self.branch(&branch);
            return Ok(true);
        }
        let id = self.next_id();
        self.node(input)?;
        Ok(match &self.nodes[id].kind {
            NodeKind::Action { value, .. } => is_block_like(value),
            NodeKind::SubTree { otherwise, .. } => otherwise.is_some(),
            _ => true,
        })
    }

    /// The doc comment, and the attributes that plain Rust could take.
    fn attributes(&mut self, input: ParseStream) -> Result<(Doc, Vec<Attribute>)> {
        let (mut doc, mut others) = (Doc::default(), Vec::new());
        for attribute in input.call(Attribute::parse_outer)? {
            match attribute.meta {
                Meta::NameValue(line) if line.path.is_ident("doc") => doc.0.push(line.value),
                _ if attribute.path().is_ident("options") => self.refuse(&[attribute]),
                _ if refuse_conditional(&attribute, self.found) => {}
                _ => others.push(attribute),
            }
        }
        Ok((doc, others))
    }

    fn refuse(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let message = "only a doc comment may stand here; put this attribute on the tree";
            self.found.error(&SpanRange::of(attribute), message);
        }
    }
}

pub fn block(input: ParseStream, what: &str) -> Result<Group> {
    let span = input.span();
    if let Ok(token) = input.parse()
        && let Some(block) = as_block(&token)
    {
        return Ok(block);
    }
    Err(Error::new(span, format!("expected {what}, in `{{ ... }}`")))
}

/// What an `if` or `match` asks about.
fn subject(input: ParseStream, what: &str) -> Result<Expr> {
    let start = input.fork();
    let subject = input.call(Expr::parse_without_eager_brace);
    if !input.peek(token::Brace)
        && let Some(cause) = slips::in_head(&start)
    {
        return Err(cause);
    }
    let subject = subject?;
    if matches!(subject, Expr::Block(_)) && !input.peek(token::Brace) {
        return Err(Error::new_spanned(subject, format!("expected {what} before this block")));
    }
    Ok(subject)
}

/// The next statement, or none if all that is left is an action.
fn statement(input: ParseStream) -> Result<Option<Stmt>> {
    if let Some(binding) = fragments::binding(input)? {
        return Ok(Some(binding));
    }
    let ahead = input.fork();
    match ahead.parse() {
        Ok(Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. }))
            if ahead.is_empty() =>
        {
            Ok(None)
        }
        Ok(statement) => {
            input.advance_to(&ahead);
            Ok(Some(statement))
        }
        Err(error) => {
            let ahead = input.fork();
            let error = match ahead.call(Expr::parse_with_earlier_boundary_rule) {
                Ok(_) if ahead.is_empty() => return Ok(None),
                Err(_) if lookahead::decision(input) => {
                    let remedy = "only the tail of a branch is a node, so this is plain Rust";
                    Error::new(error.span(), format!("{error}; {remedy}"))
                }
                _ => error,
            };
            Err(slips::cause(input).unwrap_or(error))
        }
    }
}

fn action(input: ParseStream) -> Result<Expr> {
    let start = input.fork();
    let value = input.call(Expr::parse_with_earlier_boundary_rule);
    Ok(match value.map_err(|error| slips::cause(&start).unwrap_or(error))? {
        // These parentheses speak to the macro; rustc would call them unnecessary.
        Expr::Paren(plain) if matches!(*plain.expr, Expr::If(_) | Expr::Match(_)) => *plain.expr,
        value => value,
    })
}

fn is_block_like(expression: &Expr) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};
    matches!(
        expression,
        Block(_) | Const(_) | ForLoop(_) | If(_) | Loop(_) | Match(_) | Unsafe(_) | While(_)
    )
}
