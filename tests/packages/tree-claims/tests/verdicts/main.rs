//! No verdict on a random tree may be wrong. `TREE_CLAIMS_SEED` picks other trees.
//!
//! Each compiled tree runs on all the values of its variables, with every stored state. A proved claim must
//! hold in every run. A refuted one must fail at the very values that its message names.

mod cases;
mod world;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};

use cases::{CASES, Case, Claim, Outcome, PATTERNS, Ruling, Visits};
use world::{Act, World};

/// The decision, unless there was a panic, and the labels on the way.
type Run = (Option<Option<Act>>, u8);

fn run(case: &Case, world: &mut World, nodes: &mut u128) -> Run {
    let mut visits = Visits::default();
    let decision = panic::catch_unwind(AssertUnwindSafe(|| (case.run)(world, &mut visits)));
    *nodes |= visits.nodes;
    (decision.ok(), visits.labels)
}

fn breaks(claim: &Claim, (decision, labels): Run) -> bool {
    match (&claim.outcome, decision) {
        (Outcome::Reaches(label), _) if claim.is_negated => labels >> label & 1 == 1,
        (_, None) => false,
        (Outcome::Reaches(label), Some(_)) => labels >> label & 1 == 0,
        (Outcome::Is(pattern), Some(decision)) => PATTERNS[*pattern](decision) == claim.is_negated,
    }
}

fn domain(variables: &[&'static str]) -> Vec<(&'static str, Vec<String>)> {
    variables
        .iter()
        .map(|&name| (name, world::values(name).iter().map(|text| text.to_string()).collect()))
        .collect()
}

/// The stored states, the roll and the depth of recursion, as far as the tree uses them.
fn states(case: &Case) -> Vec<(&'static str, Vec<String>)> {
    let uses = [
        ("npc.hold", "npc.hold"),
        ("npc.latch", "npc.latch"),
        ("roll", "random("),
        ("depth", "depth - 1"),
    ];
    let mut states =
        domain(&Vec::from_iter(uses.iter().filter(|it| case.source.contains(it.1)).map(|it| it.0)));
    // The keys of the arms are those that decisions leave behind.
    if let Some(("npc.hold", holds)) = states.first_mut() {
        World::default().each(&domain(case.theme.variables), &mut |world| {
            let mut world = World { roll: holds.len() as f32 % 2.0, ..world.clone() };
            run(case, &mut world, &mut 0);
            let bits = world.npc.hold.to_bits().to_string();
            if !holds.contains(&bits) {
                holds.push(bits);
            }
        });
    }
    states
}

/// All that a tree did on all inputs.
#[derive(Default)]
struct Survey {
    /// For each way in which it ran, a bit for each `when` that held in such a run.
    runs: BTreeMap<Run, u32>,
    nodes: u128,
    audits: usize,
    faults: Vec<String>,
}

fn survey(case: &Case, whens: &[u32]) -> Survey {
    let (mut survey, states, mut whens) = (Survey::default(), states(case), whens.iter());
    World::default().each(&domain(case.theme.variables), &mut |world| {
        let held = *whens.next().unwrap();
        world.each(&states, &mut |world| {
            let outcome = run(case, &mut world.clone(), &mut survey.nodes);
            *survey.runs.entry(outcome).or_default() |= held;
            if let (Some((claims, decide)), Some(decision), true) =
                (case.audited, outcome.0, cfg!(debug_assertions))
            {
                let is_broken = claims
                    .iter()
                    .map(|&at| &case.claims[at])
                    .any(|claim| held >> claim.when & 1 == 1 && breaks(claim, outcome));
                // A call of the tree by itself is audited too, with other inputs.
                let audited =
                    panic::catch_unwind(AssertUnwindSafe(|| decide(&mut world.clone()))).ok();
                survey.audits += usize::from(is_broken);
                if audited != (!is_broken).then_some(decision) && (is_broken || world.depth == 0) {
                    survey
                        .faults
                        .push(format!("with its claims it gives {audited:?} at {world:?}"));
                }
            }
        });
    });
    survey
}

/// Whether the claim fails at the values in its message. What that leaves open is tried.
fn fails_as_told(case: &Case, claim: &Claim, message: &str) -> bool {
    let listed =
        message.split_once("; change").unwrap().0.split_once(" at ").map_or("", |parts| parts.1);
    let mut values = Vec::from_iter(listed.split(", ").filter_map(|value| value.split_once(" = ")));
    values.sort_by_key(|(place, _)| (place.contains("[0]"), place.len()));
    // The value of a `let` is not given, but follows from some input.
    let has_let = listed.contains("that fits")
        || values.iter().any(|(place, text)| !World::default().set(place, text));
    let is_open = |name: &&str| {
        listed.contains(&format!("{name} is not"))
            || has_let && !listed.contains(&format!("{name} ="))
    };
    let mut open = domain(&Vec::from_iter(case.theme.variables.iter().copied().filter(is_open)));
    open.extend(domain(&["npc.hold"]).into_iter().filter(|_| listed.contains("npc.hold holds")));
    let mut is_broken = false;
    for rolls in [1, 16, 4096] {
        for roll in 0..=rolls {
            World { roll: roll as f32 / rolls as f32, ..World::default() }.each(
                &open,
                &mut |world| {
                    let mut world = world.clone();
                    values.iter().for_each(|(place, text)| _ = world.set(place, text));
                    is_broken |= (case.theme.when)(&world, claim.when)
                        && breaks(claim, run(case, &mut world, &mut 0));
                },
            );
            if is_broken || !case.source.contains("random(") {
                return is_broken;
            }
        }
    }
    false
}

/// How many claims were proved, refuted and undecided.
#[derive(Debug, Default)]
struct Tally([usize; 3]);

#[test]
fn no_verdict_is_wrong_and_most_without_a_call_are_decided() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let (mut with_calls, mut without, mut faults) =
        (Tally::default(), Tally::default(), Vec::new());
    let (mut withdrawn, mut dead, mut audits, mut causes) = (0, 0, 0, BTreeMap::<_, usize>::new());
    for group in CASES.chunk_by(|one, other| std::ptr::eq(one.theme, other.theme)) {
        let (theme, mut whens) = (group[0].theme, Vec::new());
        World::default().each(&domain(theme.variables), &mut |world| {
            whens.push(
                (0..theme.whens).map(|when| u32::from((theme.when)(world, when)) << when).sum(),
            );
        });
        let answers = (theme.answers)(&mut World::default());
        for case in group {
            let mut survey = survey(case, &whens);
            survey.faults.truncate(1);
            for claim in case.claims {
                let is_possible = whens.iter().any(|held| held >> claim.when & 1 == 1);
                let is_broken = survey
                    .runs
                    .iter()
                    .any(|(&run, held)| held >> claim.when & 1 == 1 && breaks(claim, run));
                let stands = claim.premises.iter().all(|&premise| answers[premise]);
                withdrawn += usize::from(!stands);
                let (kind, is_right) = match claim.ruling {
                    Ruling::Proved if stands => (0, !is_broken),
                    Ruling::Refuted(message) if stands && message.starts_with("no input") => {
                        (1, !is_possible)
                    }
                    // A `when` may suppose a result that its call never gives.
                    Ruling::Refuted(message) if stands => {
                        (1, fails_as_told(case, claim, message) || theme.has_calls && !is_possible)
                    }
                    _ => (2, true),
                };
                if theme.has_calls { &mut with_calls } else { &mut without }.0[kind] += 1;
                match claim.ruling {
                    Ruling::Refuted(message) if !is_right => {
                        survey.faults.push(format!("{}\n{message}", claim.text))
                    }
                    _ if !is_right => {
                        survey.faults.push(format!("{} is proved, and false", claim.text))
                    }
                    Ruling::Undecided(cause) if !theme.has_calls => {
                        *causes.entry(cause).or_default() += 1
                    }
                    _ => {}
                }
            }
            for node in case.dead.iter().filter(|_| theme.is_lawful) {
                dead += 1;
                if survey.nodes >> node & 1 == 1 {
                    survey.faults.push(format!("node {node} is called dead, and is reached"));
                }
            }
            audits += survey.audits;
            faults.extend(survey.faults.first().map(|fault| format!("{}\n{fault}\n", case.source)));
        }
    }
    panic::set_hook(report);
    println!("proved, refuted, undecided: {without:?} without calls, {with_calls:?} with");
    println!(
        "{withdrawn} withdrawn by rustc, {dead} dead branches, {audits} panics of debug builds\n{causes:#?}"
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let ([proved, refuted, undecided], others) = (without.0, with_calls.0);
    assert!(proved + refuted + undecided + others.iter().sum::<usize>() >= 5000);
    assert!(undecided * 20 <= proved + refuted + undecided);
    assert!(
        [proved, refuted, others[0], others[1], withdrawn].iter().all(|&count| count >= 100)
            && dead >= 20
    );
    assert!(audits > 0 || !cfg!(debug_assertions));
}
