//! The words for a claim that is refuted or undecided.

use super::flow::{AnswerStage, Flow, FlowEvent, NodeAddress};
use super::search::CaseSearch;
use super::symbols::boolean::Boolean;
use super::symbols::{Access, SymbolForm, SymbolId, SymbolKind, Symbols};
use crate::claim::{ClaimedOutcome, TreeClaim};
use crate::invocation::TreeInvocation;
use crate::model::{Answer, NodeKind};
use crate::source::one_line;

/// A longer path is shown by its ends, and a longer list by its start.
const MOST_LINES: usize = 24;
const MOST_VALUES: usize = 24;
const MOST_UNKNOWNS: usize = 3;

/// The values and the path that a search has found to break a claim. If it has looked for one way, that has a
/// goal for each step.
pub fn refutation(
    invocation: &TreeInvocation,
    claim: &TreeClaim,
    flow: &Flow,
    way: Option<&[Boolean]>,
    search: &mut CaseSearch,
) -> String {
    let mut values = Vec::new();
    for &symbol in &search.tested() {
        if search.is_left_to_when(symbol) {
            values.push(format!("any {} that fits the `when`", flow.symbols[symbol].text));
        } else if let Some(value) = value(invocation, &flow.symbols, symbol, search) {
            values.push(value);
        }
    }
    if values.len() > MOST_VALUES {
        let more = format!("and {} more", values.len() - MOST_VALUES);
        values.truncate(MOST_VALUES);
        values.push(more);
    }
    let inputs = if values.is_empty() {
        "for any input".to_owned()
    } else {
        format!("at {}", values.join(", "))
    };
    let mut lines = path(invocation, claim, flow, way, search);
    if lines.len() > MOST_LINES {
        let mut ends = lines[..MOST_LINES / 2].to_vec();
        ends.push("...".to_owned());
        for line in &lines[lines.len() - MOST_LINES / 2..] {
            ends.push(line.clone());
        }
        lines = ends;
    }
    format!(
        "`{}` breaks this claim {inputs}; change the tree, or narrow the claim with `when`. The path is:\n  {}",
        claim.name,
        lines.join("\n  ")
    )
}

fn value(
    invocation: &TreeInvocation,
    symbols: &Symbols,
    id: SymbolId,
    search: &mut CaseSearch,
) -> Option<String> {
    let (symbol, key) = (&symbols[id], search.some_key(id));
    let value = match (&symbol.form, symbol.kind) {
        // The path shows which arm the roll must pick.
        (SymbolForm::Part { access: Access::Rolled, .. }, _) => return None,
        (SymbolForm::Part { access: Access::Stored(tree, node), .. }, _) => {
            let (nodes, way) = (&invocation.trees[*tree].nodes, search.last_key(id) as usize);
            let NodeKind::Choice(choice) = &nodes[*node].kind else { return None };
            let Some(arm) = choice.arms.get(way) else {
                return Some(format!("{} is empty", symbol.text));
            };
            let name = match &nodes[arm.node].label {
                Some(label) => label.to_string(),
                None => answer(invocation, NodeAddress { tree: *tree, node: *node }, way),
            };
            return Some(format!("{} holds the arm `{name}`", symbol.text));
        }
        (_, SymbolKind::Flag | SymbolKind::Latch) => format!("{}", key == 1),
        (_, SymbolKind::Variant) if key < 0 => {
            return Some(format!("{} is not {}", symbol.text, variants(symbols, id, " or ")));
        }
        (_, SymbolKind::Variant) => {
            symbols.constructors[symbol.variants[key as usize]].name.clone()
        }
        (_, SymbolKind::Float | SymbolKind::Whole | SymbolKind::Open) => search.some_number(id),
    };
    Some(format!("{} = {value}", symbol.text))
}

/// The names of the variants that a symbol is tested for.
fn variants(symbols: &Symbols, id: SymbolId, separator: &str) -> String {
    let mut names = Vec::new();
    for &variant in &symbols[id].variants {
        names.push(symbols.constructors[variant].name.clone());
    }
    names.join(separator)
}

fn answer(invocation: &TreeInvocation, at: NodeAddress, way: usize) -> String {
    let Answer { doc, code } = &invocation.trees[at.tree].nodes[at.node].answers()[way];
    one_line(if doc.is_empty() { code } else { doc })
}

/// Whether the values that a search has found are sure to take a step from its parent.
fn is_taken(flow: &Flow, at: usize, way: Option<&[Boolean]>, search: &CaseSearch) -> bool {
    if let Some(goals) = way {
        return search.is_assumed(goals[at]);
    }
    let step = flow.steps[at];
    let is_first_stage =
        matches!(step.event, FlowEvent::Answer(_, _, AnswerStage::Pattern | AnswerStage::Guard));
    let goes_on = match flow.steps.get(at + 1) {
        Some(next) if is_first_stage && matches!(next.event, FlowEvent::Answer(..)) => {
            is_taken(flow, at + 1, way, search)
        }
        _ => true,
    };
    goes_on && search.is_assumed(step.condition)
}

/// A line for each node on the way, as a `TreePath` prints it. It ends where the way no longer matters.
fn path(
    invocation: &TreeInvocation,
    claim: &TreeClaim,
    flow: &Flow,
    way: Option<&[Boolean]>,
    search: &CaseSearch,
) -> Vec<String> {
    let (mut lines, mut current, mut line_counts) = (Vec::new(), 0, vec![0; flow.steps.len()]);
    // The last node's own words, and whether it is an action or has just had `None` from its sub-tree.
    let (mut head, mut has_acted, mut has_none) = (String::new(), false, false);
    for at in 1..flow.steps.len() {
        let step = flow.steps[at];
        if step.parent != current || !has_none && !is_taken(flow, at, way, search) {
            continue;
        }
        (current, has_none, line_counts[at]) = (at, false, lines.len());
        match step.event {
            FlowEvent::Reach(address, depth) => {
                let node = &invocation.trees[address.tree].nodes[address.node];
                let is_call = matches!(node.kind, NodeKind::SubTree { .. });
                has_acted = node.children().is_empty() && !is_call;
                let label =
                    if node.label.is_some() { node.label_text() + ": " } else { String::new() };
                let doc = node.doc.text();
                let words = one_line(&if has_acted || is_call || doc.is_empty() {
                    node.code()
                } else {
                    doc
                });
                head = format!(
                    "{}{}{label}{words}",
                    "  ".repeat(depth),
                    if has_acted { "=> " } else { "" }
                );
                lines.push(head.clone());
                if matches!(&claim.outcome, Some(ClaimedOutcome::Reaches(label)) if node.has_label(label))
                {
                    return lines;
                }
            }
            FlowEvent::Answer(address, child, stage) if stage != AnswerStage::Skipped => {
                lines.pop();
                lines.push(format!("{head} -> {}", answer(invocation, address, child)));
            }
            FlowEvent::GiveUp(start) => {
                lines.truncate(line_counts[start]);
                (current, head) = (flow.steps[start].parent, lines[lines.len() - 1].clone());
                (has_acted, has_none) = (false, true);
            }
            FlowEvent::Decide(_) if !has_acted => {
                lines.push("=> (returned early)".to_owned());
                return lines;
            }
            _ => {}
        }
    }
    if lines.last() == Some(&head) && !has_acted {
        lines.pop();
        lines.push(format!("{head} -> (any way on)"));
    }
    if lines.is_empty() {
        lines.push("(any way on)".to_owned());
    }
    lines
}

/// What keeps a claim from being decided, given a search that has found it might be broken.
pub fn obstacle(symbols: &Symbols, search: &CaseSearch) -> String {
    if search.steps_left == 0 {
        return "it has too many cases".to_owned();
    }
    let (tested, mut unknowns, mut types) = (search.tested(), Vec::new(), Vec::new());
    for &id in &tested {
        let text = &symbols[id].text;
        let (list, words) = if !symbols.is_free(id) {
            (&mut unknowns, symbols.origin(id))
        } else if !search.hangs_on_type(id) {
            continue;
        } else if symbols[id].kind == SymbolKind::Variant {
            (
                &mut types,
                format!(
                    "whether `{text}` can be anything but `{}`",
                    variants(symbols, id, "` or `")
                ),
            )
        } else {
            (&mut types, format!("the type of `{text}`, which a `let` with a type would show"))
        };
        if !list.contains(&words) {
            list.push(words);
        }
    }
    let mut causes = if unknowns.is_empty() { types } else { unknowns };
    if causes.is_empty() {
        for &operation in search.operations() {
            causes.push(symbols.origin(operation));
        }
    }
    if causes.is_empty() {
        return "it uses one roll, `Hold` or slice in two ways".to_owned();
    }
    // Those nearest the end of the path come last, and are the likeliest to matter.
    let shown = &causes[causes.len().saturating_sub(MOST_UNKNOWNS)..];
    format!("it depends on {}", shown.join(" and "))
}
