//! Declares each benchmark system twice, imported and spelt out, and the mixes and the systems of a
//! folder once.

mod mixes;

use std::fmt::Write;
use std::path::{Path, PathBuf};

const SYSTEMS: [(&str, &str); 7] = [
    ("Rocket", "rocket"),
    ("RocketProduct", "rocket-product"),
    ("Tipper", "tipper"),
    ("Pd49", "pd49"),
    ("Grid625", "grid625"),
    ("Smooth", "smooth"),
    ("Sugeno25", "sugeno25"),
];

fn main() {
    let (mut imported, mut written) = (String::new(), String::new());
    for (name, file) in SYSTEMS {
        let path = format!("systems/{file}.fll");
        writeln!(imported, "pub system {name} from {path:?};").unwrap();
        writeln!(
            written,
            "pub system {name} {{ {} }}",
            rewritten(&std::fs::read_to_string(&path).unwrap())
        )
        .unwrap();
    }
    let code = format!(
        "/// From the files.\npub mod imported {{ fuzzy_rules::fuzzy_rules! {{ {imported} }} }}
        /// In the macro's own syntax.\npub mod written {{ fuzzy_rules::fuzzy_rules! {{ {written} }} }}"
    );
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(out.join("systems.rs"), code).unwrap();
    std::fs::write(out.join("mixes.rs"), mixes::racers(&out)).unwrap();
    let folder = std::env::var("FOLDER").unwrap_or("systems/harder".into());
    std::fs::write(out.join("folder.rs"), racers(&folder)).unwrap();
    println!("cargo::rerun-if-changed=systems");
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rerun-if-env-changed=FOLDER");
    println!("cargo::rerun-if-env-changed=MIXES");
}

/// A module for each .fll, .fis and .fcl file in `folder`, and `RACES`, which lists them.
fn racers(folder: &str) -> String {
    let entries = std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.unwrap().path().canonicalize().unwrap()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|end| end == "fll" || end == "fis" || end == "fcl")
    });
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no .fll, .fis or .fcl file");
    let (mut modules, mut list) = (String::new(), String::new());
    for (index, path) in paths.iter().enumerate() {
        if !imports(path) {
            writeln!(list, "({path:?}, |_| Err(\"we refuse it\")),").unwrap();
            continue;
        }
        let system = format!("fuzzy_rules::fuzzy_rules! {{ pub system S from {path:?}; }}");
        writeln!(modules, "mod m{index} {{ {system} }}").unwrap();
        writeln!(list, "({path:?}, measure::<m{index}::S, _>),").unwrap();
    }
    format!("{modules} const RACES: &[(&str, Race)] = &[{list}];")
}

fn imports(path: &Path) -> bool {
    let mut read = fuzzy_driver::read(format!("system S from {path:?};").parse().unwrap()).0;
    fuzzy_driver::check(&mut read[0]);
    !read[0].diagnostics.has_errors()
}

/// Knows just the keys that these files use.
fn rewritten(file: &str) -> String {
    let sugeno = file.contains("WeightedAverage");
    let norm = |key: &str| {
        if file.contains(&format!("{key}: AlgebraicProduct")) { "product" } else { "min" }
    };
    let (mut code, mut inputs, mut method) = (String::new(), Vec::new(), "");
    for (key, value) in file.lines().filter_map(|line| line.trim().split_once(": ")) {
        let words: Vec<&str> = value.split_whitespace().collect();
        let close = if code.is_empty() { "" } else { "}" };
        let line = match (key, words.as_slice()) {
            ("InputVariable", _) => {
                inputs.push(value);
                format!("{close} input {value}")
            }
            ("OutputVariable", _) => {
                method = if sugeno { "by blend" } else { "by centroid" };
                format!("{close} output {value}")
            }
            ("range", [low, high]) => format!("in {low}..={high} {method} {{"),
            ("term", [name, "Trapezoid", numbers @ ..]) => {
                format!("{name}: trapezoid({}),", numbers.join(", "))
            }
            ("term", [name, "Triangle", numbers @ ..]) => {
                format!("{name}: triangle({}),", numbers.join(", "))
            }
            ("term", [name, "Gaussian", mean, sigma]) => {
                format!("{name}: gaussian({mean}, {sigma}),")
            }
            ("term", [name, "Ramp", foot, top]) if foot < top => {
                format!("{name}: rising({foot}, {top}),")
            }
            ("term", [name, "Ramp", foot, top]) => format!("{name}: falling({top}, {foot}),"),
            ("term", [name, "Linear", a, b, c]) => {
                format!("{name}: {a} * {} + {b} * {} + {c},", inputs[0], inputs[1])
            }
            ("RuleBlock", _) => format!(
                "}} #[options(and = {}, implication = {})] rules {{",
                norm("conjunction"),
                norm("implication")
            ),
            ("rule", _) => format!("{value};"),
            _ => continue,
        };
        writeln!(code, "{line}").unwrap();
    }
    code + "}"
}
