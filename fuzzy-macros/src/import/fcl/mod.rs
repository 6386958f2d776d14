//! The Fuzzy Control Language of IEC 61131-7, in jFuzzyLogic's dialect and in fuzzylite's.

mod dialect;
mod lexer;
mod outline;
mod ruleblock;
mod statement;
mod term;
mod variables;

use syn::LitStr;

use super::draft::{Draft, Tool};
use super::report::Report;

pub fn read(block: Option<&LitStr>, report: &mut Report) -> Draft {
    let tokens = lexer::tokens(report);
    let sections = outline::sections(&tokens, block, report).unwrap_or_default();
    let mut draft = Draft::new(dialect::tool(&sections));
    if draft.tool == Tool::JFuzzyLogic {
        let mut statements = sections.iter().flat_map(|section| &section.statements);
        if let Some(open) = statements.find(|statement| !statement.has_semicolon) {
            report.quirk(open.first.line, "the statement has no `;` at its end; add one");
        }
    }
    variables::read(&sections, &mut draft, report);
    ruleblock::read(&sections, &mut draft, report);
    draft
}
