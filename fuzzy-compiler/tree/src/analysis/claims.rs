//! The verdict on each claim.

use super::flow::{FlowEvent, StepWorth};
use super::follow::{Follower, Hypothesis};
use super::search::{CaseSearch, SearchAim};
use super::story;
use super::symbols::boolean::Boolean;
use super::symbols::premise::{Need, Premise, Premises};
use super::symbols::variant::LITERAL;
use super::symbols::{Purpose, SymbolKind, Symbols};
use crate::claim::{ClaimedOutcome, TreeClaim};
use crate::invocation::TreeInvocation;

/// The steps of each search for a claim. A tree of a thousand nodes takes some ten thousand.
const STEPS: usize = 400_000;

pub struct TreeVerdict {
    /// The claim's place in the invocation.
    pub claim: usize,
    pub ruling: Ruling,
    /// The ruling stands if these hold. Otherwise the claim is undecided.
    pub premises: Vec<Premise>,
}

pub enum Ruling {
    Proved,
    /// With the whole message. A claim whose `when` cannot hold is refused in the same way.
    Refuted(String),
    /// With what it depends on.
    Undecided(String),
}

/// A verdict for each claim that could be read, and whose tree could.
pub fn verdicts(invocation: &TreeInvocation) -> Vec<TreeVerdict> {
    let mut verdicts = Vec::new();
    for tree in 0..invocation.trees.len() {
        let mut follower = None;
        for number in 0..invocation.claims.len() {
            let claim = &invocation.claims[number];
            if let Some(outcome) = &claim.outcome
                && claim.tree == tree
                && invocation.trees[tree].is_sound()
            {
                if follower.is_none() {
                    follower = Some(Follower::run(invocation, tree, Purpose::Claims));
                }
                if let Some(follower) = &mut follower {
                    let (mut ruling, mut premises) = decide(invocation, follower, number, outcome);
                    // An error must wait for all its premises, and rustc's answers meet only at the `when`.
                    if matches!(ruling, Ruling::Refuted(_))
                        && let Some(late) =
                            premises.iter().find(|premise| !claim.precedes_when(premise.site))
                    {
                        (ruling, premises) = (
                            Ruling::Undecided(format!("it depends on whether {}", late.words)),
                            Vec::new(),
                        );
                    }
                    verdicts.push(TreeVerdict { claim: number, ruling, premises });
                }
            }
        }
    }
    verdicts
}

fn decide(
    invocation: &TreeInvocation,
    follower: &mut Follower,
    number: usize,
    outcome: &ClaimedOutcome,
) -> (Ruling, Vec<Premise>) {
    let (claim, when) = (&invocation.claims[number], follower.hypotheses[number]);
    let (goals, is_broken) = breach(invocation, follower, claim, outcome, when);
    let symbols = &follower.flow.symbols;
    let search = |aim: SearchAim, goal: Boolean| {
        let mut search = CaseSearch::new(symbols, aim, STEPS);
        let mut outcome = search.assume(when.holds, 0);
        search.fix_results(&follower.reads[..when.reads]);
        if outcome.is_ok() {
            outcome = search.assume(goal, 0);
        }
        let is_found = outcome.is_ok() && search.solve(1).is_ok();
        (search, is_found)
    };
    let proof = |search: &CaseSearch| premises_of_proof(symbols, claim.tree, search);

    if let (search, false) = search(SearchAim::Possible, Boolean::TRUE) {
        let message =
            "no input satisfies this `when`, so the claim says nothing; loosen the `when`";
        return (Ruling::Refuted(message.to_owned()), proof(&search));
    }
    let (possible, may_break) = search(SearchAim::Possible, is_broken);
    if !may_break {
        return (Ruling::Proved, proof(&possible));
    }
    if let (mut certain, true) = search(SearchAim::Certain, is_broken)
        && certain.steps_left > 0
    {
        let premises = premises_of_witness(symbols, claim.tree, &certain);
        return (
            Ruling::Refuted(story::refutation(
                invocation,
                claim,
                &follower.flow,
                &goals,
                &mut certain,
            )),
            premises,
        );
    }
    let cause = match search(SearchAim::Unsigned, is_broken) {
        (unsigned, false) => return (Ruling::Proved, proof(&unsigned)),
        (unsigned, true) => story::obstacle(symbols, &unsigned),
    };
    (Ruling::Undecided(cause), Vec::new())
}

/// For each step, when a decision takes it and breaks the claim; and when any does.
fn breach(
    invocation: &TreeInvocation,
    follower: &mut Follower,
    claim: &TreeClaim,
    outcome: &ClaimedOutcome,
    when: Hypothesis,
) -> (Vec<Boolean>, Boolean) {
    // What leads to the label, and what leads to a decision that breaks the claim.
    let (mut to_label, mut to_end) = (Vec::new(), Vec::new());
    let holders = if let ClaimedOutcome::Reaches(label) = outcome {
        invocation.trees_that_may_reach(label)
    } else {
        Vec::new()
    };
    for at in 0..follower.flow.steps.len() {
        let (mut label_worth, mut end_worth) = (StepWorth::Leads, StepWorth::Leads);
        match (follower.flow.steps[at].event, outcome) {
            _ if at < when.step => {}
            (FlowEvent::Decide(decision), ClaimedOutcome::Is(pattern)) => {
                end_worth = StepWorth::Ends(
                    follower.decision_matches(pattern, decision).signed(claim.is_negated),
                );
            }
            (FlowEvent::Decide(_), ClaimedOutcome::Reaches(_)) => {
                end_worth = StepWorth::Ends(Boolean::TRUE)
            }
            (FlowEvent::Reach(node, _), ClaimedOutcome::Reaches(label))
                if invocation.trees[node.tree].nodes[node.node].has_label(label) =>
            {
                (label_worth, end_worth) =
                    (StepWorth::Ends(Boolean::TRUE), StepWorth::Ends(Boolean::FALSE));
            }
            (FlowEvent::ReachUnseen(None), ClaimedOutcome::Reaches(_)) => {
                label_worth = StepWorth::Ends(Boolean::TRUE)
            }
            (FlowEvent::ReachUnseen(Some(tree)), ClaimedOutcome::Reaches(_)) if holders[tree] => {
                label_worth = StepWorth::Ends(Boolean::TRUE);
            }
            _ => {}
        }
        to_label.push(label_worth);
        to_end.push(end_worth);
    }
    let flow = &mut follower.flow;
    let is_label = matches!(outcome, ClaimedOutcome::Reaches(_));
    let goals = flow.goals(0, if is_label && claim.is_negated { &to_label } else { &to_end });
    let mut is_broken = goals[0];
    // A way round the label may still have met it in a sub-tree that gave `None`, or in one not followed.
    if is_label && !claim.is_negated {
        let is_reached = flow.goals(0, &to_label)[0];
        is_broken = flow.symbols.booleans.both(!is_reached, is_broken);
    }
    (goals, is_broken)
}

/// What the conflicts of a search that has found nothing take for granted.
fn premises_of_proof(symbols: &Symbols, tree: usize, search: &CaseSearch) -> Vec<Premise> {
    let (mut premises, mut is_seen) =
        (Premises::new(symbols, tree), vec![false; 2 * symbols.count()]);
    for &blamed in &search.blamed {
        let (symbol, is_by_range) = (blamed / 2, blamed % 2 == 1);
        if !std::mem::replace(&mut is_seen[blamed], true) {
            premises.of_tests(symbol);
            if is_by_range && search.takes_for_unsigned(symbol) {
                premises.add(symbol, Need::Unsigned);
            }
        }
    }
    premises.list
}

/// What it takes for the values that a search has found to exist, and to pass its tests.
fn premises_of_witness(symbols: &Symbols, tree: usize, search: &CaseSearch) -> Vec<Premise> {
    let mut premises = Premises::new(symbols, tree);
    for &operation in search.operations() {
        premises.of_tests(operation);
    }
    for &symbol in &search.tested() {
        premises.of_tests(symbol);
        if symbols[symbol].kind == SymbolKind::Variant
            && search.some_key(symbol) < 0
            && symbols.constructors[symbols[symbol].variants[0]].family != LITERAL
        {
            premises.add(symbol, Need::OtherVariants);
        }
    }
    premises.list
}
