//! What a `macro_rules!` wrapper passes in invisible brackets.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Stmt, Token, token};

use crate::model::{ParsedNode, generated_at};
use crate::source::{is_macro_call, is_mark};
use fuzzy_model::lists::Collect;

pub fn has_any(tokens: TokenStream) -> bool {
    for token in tokens {
        if let TokenTree::Group(group) = &token
            && (group.delimiter() == Delimiter::None || has_any(group.stream()))
        {
            return true;
        }
    }
    false
}

/// Makes the brackets of each `$e:expr` visible. rustc ignores invisible ones that a proc macro has
/// rebuilt: with `1 + 2`, `$e * 2` would give 5.
///
/// This prints the syntax and reads it again, since one of syn's visitors would add a sixth to the code
/// that every user builds. What syn prints has invisible brackets only around expressions and types.
pub fn parenthesize(node: &mut ParsedNode) {
    for statement in &mut node.statements {
        let tokens = statement.to_token_stream();
        if has_any(tokens.clone())
            && let Ok(mut read) = Block::parse_within.parse2(with_parentheses(tokens))
            && let (Some(only), true) = (read.pop(), read.is_empty())
        {
            *statement = only;
        }
    }
    for expression in node.expressions() {
        parenthesize_expression(expression);
    }
}

/// The same for one expression.
pub fn parenthesize_expression(expression: &mut Expr) {
    let tokens = expression.to_token_stream();
    if has_any(tokens.clone())
        && let Ok(read) = syn::parse2(with_parentheses(tokens))
    {
        *expression = read;
    }
}

fn with_parentheses(tokens: TokenStream) -> TokenStream {
    let (tokens, mut visible) = (tokens.collect_vec(), TokenStream::new());
    for at in 0..tokens.len() {
        // The tokens of a macro or an attribute are passed on as they are.
        let is_passed_on = at > 0 && is_mark(tokens.get(at - 1), "#")
            || at > 1 && is_macro_call(&tokens[at - 2..]);
        let (TokenTree::Group(group), false) = (&tokens[at], is_passed_on) else {
            visible.append(tokens[at].clone());
            continue;
        };
        let inside = with_parentheses(group.stream());
        let (mut delimiter, mut span) = (group.delimiter(), group.span());
        if delimiter == Delimiter::None {
            match syn::parse2(inside.clone()) {
                // These need no parentheses, and read better without.
                Ok(Expr::Lit(_) | Expr::Field(_) | Expr::Call(_) | Expr::MethodCall(_)) => {
                    visible.extend(inside);
                    continue;
                }
                // A path may be a type, as may what is no expression. Other types can stand in parentheses.
                Ok(Expr::Path(_)) | Err(_) => {}
                Ok(_) => (delimiter, span) = (Delimiter::Parenthesis, generated_at(span)),
            }
        }
        let mut group = Group::new(delimiter, inside);
        group.set_span(span);
        visible.append(group);
    }
    visible
}

/// A `let` passed as `$s:stmt`, which syn would take for the `let` of a condition.
pub fn binding(input: ParseStream) -> syn::Result<Option<Stmt>> {
    if !(input.peek(token::Group) && input.peek(Token![let])) {
        return Ok(None);
    }
    let TokenTree::Group(fragment) = input.parse()? else { return Ok(None) };
    input.parse::<Option<Token![;]>>()?;
    let binding = fragment.stream();
    // The fragment may or may not hold its own semicolon.
    let mut statements = Block::parse_within.parse2(quote!(#binding;))?;
    statements.truncate(1);
    Ok(statements.pop())
}
