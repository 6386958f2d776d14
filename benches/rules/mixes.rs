//! Writes one 5 by 5 table as a .fll file for each mix of terms, operators and defuzzifier.

use std::fmt::Write;
use std::path::Path;

/// The name of each part of a mix, and fuzzylite's word for it.
const WORDS: [(&str, &str); 20] = [
    ("min", "Minimum"),
    ("product", "AlgebraicProduct"),
    ("bounded_difference", "BoundedDifference"),
    ("drastic_product", "DrasticProduct"),
    ("einstein_product", "EinsteinProduct"),
    ("hamacher_product", "HamacherProduct"),
    ("nilpotent_min", "NilpotentMinimum"),
    ("max", "Maximum"),
    ("sum", "UnboundedSum"),
    ("probabilistic_sum", "AlgebraicSum"),
    ("bounded_sum", "BoundedSum"),
    ("drastic_sum", "DrasticSum"),
    ("einstein_sum", "EinsteinSum"),
    ("hamacher_sum", "HamacherSum"),
    ("nilpotent_max", "NilpotentMaximum"),
    ("centroid", "Centroid"),
    ("bisector", "Bisector"),
    ("mean_of_max", "MeanOfMaximum"),
    ("smallest_of_max", "SmallestOfMaximum"),
    ("largest_of_max", "LargestOfMaximum"),
];

/// Mixes beyond the usual ones. Each is the terms of the inputs, those of the output, the implication,
/// the aggregation and the defuzzifier.
const OTHERS: [&str; 36] = [
    "triangle triangle einstein_product einstein_sum centroid",
    "gaussian gaussian einstein_product einstein_sum bisector",
    "gaussian gaussian einstein_product max mean_of_max",
    "gaussian triangle einstein_product sum largest_of_max",
    "triangle triangle hamacher_product hamacher_sum centroid",
    "gaussian gaussian hamacher_product hamacher_sum centroid",
    "triangle gaussian hamacher_product max bisector",
    "triangle triangle hamacher_product hamacher_sum mean_of_max",
    "triangle gaussian min hamacher_sum centroid",
    "gaussian gaussian product hamacher_sum smallest_of_max",
    "triangle triangle bounded_difference bounded_sum centroid",
    "gaussian gaussian bounded_difference max bisector",
    "triangle triangle min bounded_sum mean_of_max",
    "gaussian gaussian min bounded_sum bisector",
    "gaussian gaussian product bounded_sum mean_of_max",
    "triangle triangle min drastic_sum centroid",
    "triangle gaussian min drastic_sum centroid",
    "gaussian triangle product drastic_sum mean_of_max",
    "triangle triangle drastic_product max centroid",
    "triangle triangle nilpotent_min nilpotent_max centroid",
    "gaussian gaussian min nilpotent_max bisector",
    "triangle gaussian nilpotent_min max mean_of_max",
    "gaussian gaussian product nilpotent_max largest_of_max",
    "triangle triangle min sum smallest_of_max",
    "gaussian gaussian min sum largest_of_max",
    "gaussian gaussian min max smallest_of_max",
    "bell bell min max bisector",
    "bell bell min probabilistic_sum centroid",
    "bell bell product sum mean_of_max",
    "bell bell min einstein_sum largest_of_max",
    "triangle sigmoids min sum bisector",
    "triangle sigmoids product probabilistic_sum mean_of_max",
    "gaussian pi min sum mean_of_max",
    "triangle cosine product hamacher_sum bisector",
    "uneven uneven min probabilistic_sum bisector",
    "gaussian uneven min sum mean_of_max",
];

/// A module for each mix, and the lists `USUAL` and `OTHERS`. The files go into `folder`.
pub fn racers(folder: &Path) -> String {
    let mut usual = vec![String::new()];
    for choices in [
        &["triangle", "gaussian"][..],
        &["triangle", "gaussian"],
        &["min", "product"],
        &["max", "sum", "probabilistic_sum"],
        &["centroid", "bisector", "mean_of_max"],
    ] {
        let extended = |start: &String| {
            choices.iter().map(|choice| format!("{start} {choice}")).collect::<Vec<_>>()
        };
        usual = usual.iter().flat_map(extended).collect();
    }
    let wanted = std::env::var("MIXES").unwrap_or_default();
    let mut code = String::new();
    for (list, mixes) in [("USUAL", usual), ("OTHERS", OTHERS.map(String::from).into())] {
        let mut races = String::new();
        for mix in mixes.iter().map(|mix| mix.trim()).filter(|mix| mix.contains(&wanted)) {
            let module = mix.replace(' ', "_");
            let path = folder.join(format!("{module}.fll"));
            std::fs::write(&path, file(mix)).unwrap();
            let system = format!("fuzzy_rules::fuzzy_rules! {{ pub system S from {path:?}; }}");
            writeln!(code, "mod {module} {{ {system} }}").unwrap();
            writeln!(races, "({mix:?}, {path:?}, measure::<{module}::S>),").unwrap();
        }
        writeln!(code, "const {list}: &[Mix] = &[{races}];").unwrap();
    }
    code
}

fn file(mix: &str) -> String {
    let [inputs, output, implication, aggregation, point] =
        mix.split(' ').collect::<Vec<_>>().try_into().unwrap();
    let word = |name: &str| WORDS.iter().find(|word| word.0 == name).expect(name).1;
    let (inputs, output) = (terms(inputs), terms(output));
    let (implication, aggregation, point) = (word(implication), word(aggregation), word(point));
    let mut text = format!(
        "Engine: mix
InputVariable: a\n  range: 0 100\n{inputs}InputVariable: b\n  range: 0 100\n{inputs}\
OutputVariable: y\n  range: 0 100\n  aggregation: {aggregation}\n  defuzzifier: {point} 100
  default: nan\n{output}\
RuleBlock: rules\n  conjunction: Minimum\n  disjunction: Maximum\n  implication: {implication}
  activation: General\n"
    );
    for (a, b) in (0..25_usize).map(|cell| (cell / 5, cell % 5)) {
        let y = (a + b).clamp(2, 6) - 2;
        writeln!(text, "  rule: if a is t{a} and b is t{b} then y is t{y}").unwrap();
    }
    text
}

/// Five terms over 0..=100, of which neighbours cross at about a half.
fn terms(kind: &str) -> String {
    const UNEVEN: [f64; 7] = [-10.0, 0.0, 31.0, 47.0, 68.0, 100.0, 110.0];
    let term = |term: usize| {
        let at = |offset: f64| 25.0 * term as f64 + offset;
        let shape = match kind {
            "triangle" => format!("Triangle {} {} {}", at(-25.0), at(0.0), at(25.0)),
            "gaussian" => format!("Gaussian {} 10.6", at(0.0)),
            "bell" => format!("Bell {} 12.5 2.5", at(0.0)),
            "sigmoids" => format!("SigmoidProduct {} 0.4 -0.4 {}", at(-12.5), at(12.5)),
            "pi" => format!("PiShape {} {} {} {}", at(-22.0), at(-3.0), at(3.0), at(22.0)),
            "cosine" => format!("Cosine {} 50", at(0.0)),
            "uneven" => {
                let [from, top, to] = [0, 1, 2].map(|corner| UNEVEN[term + corner]);
                format!("Trapezoid {from} {} {} {to}", top - 2.0, top + 3.0)
            }
            _ => panic!("no such terms: {kind}"),
        };
        format!("  term: t{term} {shape}\n")
    };
    (0..5).map(term).collect()
}
