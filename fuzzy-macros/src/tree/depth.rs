//! Refuses Rust that nests too deeply without brackets, such as `!!!!x` or `a + a + a + a`.
//!
//! syn parses, visits and drops such code recursively, on rustc's stack. So before parsing, each
//! run of tokens that could be one expression is charged for the stack that it may need.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::source::is_keyword;

const BUDGET: usize = 8192;
/// The parser recurses through many large frames: a prefix operator, keyword, closure or `<`.
const NESTED: usize = 16;
/// The parser loops, but builds one more level of syntax tree: an infix or postfix operator.
const CHAINED: usize = 4;
/// One link of an `else if` chain.
const LINK: usize = 2;

pub fn check(tokens: &TokenStream) -> syn::Result<()> {
    let message = "this expression or `else if` chain is too long to compile; split it with `let` \
                   or a sub-tree";
    cost(tokens.clone()).map(drop).map_err(|span| syn::Error::new(span, message))
}

/// The tokens since the last point where an expression must have ended.
#[derive(Default)]
struct Run {
    cost: usize,
    deepest_group: usize,
    cost_before_if: usize,
    /// Inside these, a comma does not end the expression.
    open_angles: usize,
    in_closure_parameters: bool,
    after_operand: bool,
}

/// The cost of the dearest run, or the token at which one passes the budget.
fn cost(tokens: TokenStream) -> Result<usize, Span> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut run, mut dearest) = (Run::default(), 0);
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
        match token {
            TokenTree::Literal(_) => run.after_operand = true,
            TokenTree::Ident(word) => run.word(&word.to_string(), before, after),
            TokenTree::Punct(mark) => run.mark(mark.as_char(), before, after),
            TokenTree::Group(group) => {
                run.deepest_group = run.deepest_group.max(cost(group.stream())?);
                if !is_mark(before, '#') {
                    run.cost += CHAINED;
                    run.after_operand = true;
                }
            }
        }
        dearest = dearest.max(run.cost + run.deepest_group);
        if dearest > BUDGET {
            return Err(token.span());
        }
    }
    Ok(dearest)
}

impl Run {
    fn word(&mut self, word: &str, before: Option<&TokenTree>, after: Option<&TokenTree>) {
        if is_block(before) && !matches!(word, "else" | "as" | "in") {
            *self = Self::default();
        }
        self.after_operand = !is_keyword(word);
        match word {
            "else" if !is_block(after) => self.cost = self.cost_before_if + LINK,
            "if" => (self.cost_before_if, self.cost) = (self.cost, self.cost + NESTED),
            _ if is_keyword(word) => self.cost += NESTED,
            _ => {}
        }
    }

    fn mark(&mut self, mark: char, before: Option<&TokenTree>, after: Option<&TokenTree>) {
        let in_list = self.open_angles > 0 || self.in_closure_parameters;
        let fat_arrow = mark == '>' && is_mark(before, '=');
        if mark == ';' || fat_arrow || mark == ',' && !in_list {
            *self = Self::default();
            return;
        }
        if mark == '#' && is_block(before) {
            *self = Self::default();
        }
        // The second half of `&&`, `||` or `==` after an operand is no prefix operator.
        let doubled = self.after_operand && is_mark(after, mark) && matches!(mark, '&' | '|' | '=');
        let may_open_generics = !matches!(before, Some(TokenTree::Literal(_)));
        self.cost += match mark {
            _ if doubled && !self.in_closure_parameters => return,
            '#' | ':' | ',' | '\'' => 0,
            '|' if self.in_closure_parameters || !self.after_operand => {
                self.in_closure_parameters ^= true;
                NESTED / 2
            }
            '<' if may_open_generics => {
                self.open_angles += 1;
                NESTED
            }
            '>' if is_mark(before, '-') => NESTED,
            '>' => {
                self.open_angles = self.open_angles.saturating_sub(1);
                CHAINED
            }
            '=' if is_mark(before, '=') => CHAINED,
            '=' | '@' => NESTED,
            _ if self.after_operand => CHAINED,
            _ => NESTED,
        };
        self.after_operand = mark == '?';
    }
}

fn is_mark(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(mark)) if mark.as_char() == wanted)
}

fn is_block(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace)
}
