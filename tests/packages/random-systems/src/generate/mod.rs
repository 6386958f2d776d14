//! Which kinds of random system a seed draws.

mod random;
mod rules;
mod system;
mod terms;

use fastrand::Rng;

use crate::spec::*;
use random::Random;
use rules::Rules;
use terms::Terms;

const POINTS: [&str; 5] =
    ["centroid", "bisector", "smallest_of_max", "mean_of_max", "largest_of_max"];

const COMBINES: [&str; 3] = ["highest", "blend", "weighted_sum"];

/// `DIFFERENTIAL_SEED` picks another set of systems.
pub fn seed() -> u64 {
    std::env::var("DIFFERENTIAL_SEED").map_or(0, |seed| seed.parse().unwrap())
}

pub fn systems(seed: u64) -> Vec<Spec> {
    let mut random = Random(Rng::with_seed(seed));
    let mut systems = Vec::new();
    let families = [Terms::Partition, Terms::Loose, Terms::Jagged, Terms::Smooth];
    for terms in families {
        for (implication, aggregation) in
            [("min", "max"), ("product", "max"), ("min", "sum"), ("product", "sum")]
        {
            for round in 0..2 {
                let mut outputs = [POINTS[0], POINTS[1 + 2 * round], POINTS[2 + 2 * round]];
                // On a summed plateau the maximum turns on tails far below a float's last digit.
                if terms == Terms::Smooth && aggregation == "sum" && implication == "min" {
                    outputs = [POINTS[0], POINTS[1], POINTS[0]];
                }
                let outputs = outputs
                    .map(|point| random.output(terms, Method::Aggregate { point }, aggregation));
                systems.push(random.system(Rules::Few, implication, outputs.into()));
            }
        }
    }
    let unusual =
        ["probabilistic_sum", "bounded_sum", "einstein", "hamacher", "drastic", "nilpotent", "max"];
    let implications =
        ["min", "product", "bounded_difference", "einstein", "hamacher", "nilpotent"];
    for round in 0..14 {
        let outputs = [0, 1].map(|point| {
            // The drastic sum of smooth terms turns on where their tails underflow.
            let kinds = if unusual[round % 7] == "drastic" { 3 } else { 4 };
            let method = Method::Aggregate { point: POINTS[point] };
            random.output(families[(round + point) % kinds], method, unusual[round % 7])
        });
        systems.push(random.system(Rules::Few, implications[round % 6], outputs.into()));
    }
    for round in 0..6 {
        let aggregation = ["max", "sum", "probabilistic_sum"][round % 3];
        let point = POINTS[round % 5];
        let methods = COMBINES.map(|combine| Method::Points { combine, point });
        let methods = methods.into_iter().chain([Method::SampledCentroid { midpoints: 50 }]);
        let outputs = methods.map(|method| random.output(families[round % 4], method, aggregation));
        let outputs = outputs.collect();
        systems.push(random.system(Rules::Few, "min", outputs));
    }
    for round in 0..9 {
        let aggregation = ["max", "sum", "probabilistic_sum"][round % 3];
        let combine = COMBINES[round / 3];
        // The formulas wait for the inputs.
        let mut methods = [
            Method::Enum,
            Method::Formulas { combine, formulas: Vec::new() },
            Method::Inverses { combine },
        ];
        methods.rotate_left(round % 2);
        let threshold = random.pick(&[0.0, 0.3, 0.5]);
        let methods = methods.into_iter().chain([Method::Bool { threshold }, Method::Degree]);
        let outputs = methods.map(|method| random.output(Terms::Monotonic, method, aggregation));
        let outputs = outputs.collect();
        systems.push(random.system(
            if round == 4 { Rules::Hundreds } else { Rules::Few },
            "min",
            outputs,
        ));
    }
    for (round, rules) in
        [[Rules::Grid; 6].as_slice(), &[Rules::Hundreds; 4], &[Rules::Thousands; 2]]
            .concat()
            .into_iter()
            .enumerate()
    {
        let summed = rules != Rules::Grid && round % 2 == 1;
        let (implication, aggregation) = if summed { ("product", "sum") } else { ("min", "max") };
        let method = match round {
            4 => Method::Formulas { combine: "blend", formulas: Vec::new() },
            5 => Method::Enum,
            _ => Method::Aggregate { point: "centroid" },
        };
        let output = random.output(families[round % 2], method, aggregation);
        systems.push(random.system(rules, implication, vec![output]));
    }
    for round in 0..12 {
        let rules = [Rules::Grid, Rules::Hundreds].get(round).copied().unwrap_or(Rules::Few);
        let methods = [
            Method::Aggregate { point: "centroid" },
            Method::Formulas { combine: COMBINES[round % 3], formulas: Vec::new() },
            Method::Enum,
            Method::Bool { threshold: 0.3 },
        ];
        let methods = methods.into_iter().take(if rules == Rules::Few { 4 } else { 1 });
        let outputs =
            methods.map(|method| random.output(families[round % 2], method, "max")).collect();
        let mut spec = random.system(rules, "min", outputs);
        random.fit(&mut spec, rules, round);
        systems.push(spec);
    }
    for (round, terms) in families.into_iter().enumerate().take(3) {
        let points = [POINTS[0], POINTS[2 + round % 2 * 2], POINTS[3]];
        let outputs = points
            .map(|point| random.output(terms, Method::Aggregate { point }, "probabilistic_sum"));
        systems.push(random.system(Rules::Few, "product", outputs.into()));
    }
    // Rules of a table that cannot fire together share their slots.
    for (implication, aggregation) in [("min", "sum"), ("product", "probabilistic_sum")] {
        let method = Method::Aggregate { point: "centroid" };
        let output = random.output(Terms::Partition, method, aggregation);
        systems.push(random.system(Rules::Grid, implication, vec![output]));
    }
    for combine in ["blend", "weighted_sum"] {
        let method = Method::Formulas { combine, formulas: Vec::new() };
        let output = random.output(Terms::Partition, method, "sum");
        systems.push(random.system(Rules::Grid, "min", vec![output]));
    }
    // With many terms and rules, an aggregate has more panels than the runtime holds at once.
    for (terms, count, implication, aggregation, point) in [
        (Terms::Jagged, 15, "min", "sum", "bisector"),
        (Terms::Loose, 12, "min", "probabilistic_sum", "bisector"),
        (Terms::Smooth, 9, "product", "sum", "mean_of_max"),
        (Terms::Partition, 15, "min", "sum", "largest_of_max"),
    ] {
        let mut output = random.output(terms, Method::Aggregate { point }, aggregation);
        output.shapes = random.output_terms(terms, count, output.range);
        systems.push(random.system(Rules::Grid, implication, vec![output]));
    }
    // Linear terms have most of their parts in common, so they can become rows of coefficients.
    for output in systems.iter_mut().step_by(4).flat_map(|spec| &mut spec.outputs) {
        if let Method::Formulas { formulas, .. } = &mut output.method {
            formulas
                .iter_mut()
                .flat_map(|each| &mut each.parts)
                .for_each(|part| part.function = "");
        }
    }
    systems
}
