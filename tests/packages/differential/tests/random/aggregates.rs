//! Many more aggregates than could be compiled, loaded and held against the oracle.

use fuzzy_rules::load::{Format, Loaded};

use crate::judge::{Case, Tally};
use random_systems::generate;
use random_systems::spec::*;

const RULES: usize = 6;
/// What is said of a conclusion that has no area.
const EMPTY: [&str; 3] = ["leaves nothing", "is 0 everywhere", "has no area"];

fuzzy_rules::fuzzy_rules! {
    system S {
        input x0: degree;
        input x1: degree;
        input x2: degree;
        input x3: degree;
        input x4: degree;
        input x5: degree;
        // With no range, it holds a text to nothing.
        output y0 by weighted_sum { any: 1 }
        rules { if x0 or x1 or x2 or x3 or x4 or x5 then y0 is any; }
    }
}

/// A system in which each input is the strength of one rule for `output`.
fn around(output: &Output, implication: &'static str, random: &mut fastrand::Rng) -> Spec {
    let itself = Shape { name: "rising", numbers: vec![0.0, 1.0], height: 1.0 };
    let (kind, range, terms) = (InputKind::Degree, [0.0, 1.0], vec![itself]);
    let input = Input { kind, range, clamp: true, terms, has_other_type: false, motion: None };
    // A term and its complement add up to 1, which is a jump of some sums and level in others.
    let can_negate = !matches!(output.aggregation, "nilpotent" | "drastic")
        && matches!(output.method, Method::Aggregate { point: "centroid" | "bisector" });
    let rule = |input| Rule {
        condition: Condition::Input { input, hedge: "", term: 0 },
        output: 0,
        term: random.usize(..output.terms()),
        negated: can_negate && random.u8(..12) == 0,
        weight: 1.0,
        mover: None,
    };
    let (activation, rules) = (Activation::All, (0..RULES).map(rule).collect());
    let block = Block { and: "min", or: "max", implication, activation, rules, is_table: false };
    let outputs = vec![Output { is_integer: false, on_nan: None, ..output.clone() }];
    Spec { double: false, shares: false, inputs: vec![input; RULES], outputs, blocks: vec![block] }
}

/// An output's terms under other operators and another method.
fn remixed(output: &Output, random: &mut fastrand::Rng) -> (Output, &'static str) {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let point = pick(&["centroid", "bisector", "smallest_of_max", "mean_of_max", "largest_of_max"]);
    let (aggregation, implication) = if point.ends_with("max") {
        // The other operators make peaks and plateaus that are exactly 1 high, which the oracle's
        // rounding cannot always tell from their sides.
        (pick(&["max", "sum", "probabilistic_sum"]), pick(&["min", "product"]))
    } else {
        // The drastic sum of smooth terms turns on where their tails underflow.
        let last = if output.shapes.iter().all(Shape::is_straight) { "drastic" } else { "max" };
        (
            pick(&[
                "sum",
                "probabilistic_sum",
                "bounded_sum",
                "einstein",
                "hamacher",
                "nilpotent",
                last,
            ]),
            pick(&["min", "product", "bounded_difference", "einstein", "hamacher", "nilpotent"]),
        )
    };
    (Output { aggregation, method: Method::Aggregate { point }, ..output.clone() }, implication)
}

/// `AGGREGATE_ROUNDS` takes the outputs of so many sets of systems. Every other set is remixed.
#[test]
fn loaded_aggregates_agree_with_the_oracle() {
    let rounds = std::env::var("AGGREGATE_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap());
    let (mut random, mut tally) = (fastrand::Rng::with_seed(generate::seed()), Tally::default());
    let set = |round| {
        generate::systems(1000 * generate::seed() + round).into_iter().map(move |own| (round, own))
    };
    for (system, (round, whole)) in (0..rounds).flat_map(set).enumerate() {
        let is_aggregate = |output: &&Output| matches!(output.method, Method::Aggregate { .. });
        for output in whole.outputs.iter().filter(is_aggregate) {
            let (output, implication) = match round % 2 {
                0 => (output.clone(), whole.blocks[0].implication),
                _ => remixed(output, &mut random),
            };
            let spec = &around(&output, implication, &mut random);
            let (text, faults) = (spec.source("S"), tally.faults.len());
            let loaded = match Loaded::<S>::parse(&text, Format::Rules) {
                Err(error) if EMPTY.iter().any(|words| error.message().contains(words)) => continue,
                loaded => loaded.unwrap(),
            };
            for scale in [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1e-3] {
                let degree =
                    |_| scale * [0.0, 0.0, 1.0, 0.5, random.f32(), random.f32()][random.usize(..6)];
                let row: [f32; RULES] = std::array::from_fn(degree);
                let inputs = &row.map(f64::from);
                let case = Case { system, spec, inputs, strengths: inputs };
                tally.output(case, 0, [loaded.eval(&row.into()).y0.into(), case.oracle(0)]);
            }
            if tally.faults.len() > faults {
                println!("S{system} is {text}");
            }
        }
    }
    tally.assert_clean("the loaded aggregates");
}
