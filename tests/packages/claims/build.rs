//! Writes seeded random systems, for the macro to compile and for the test to make claims about.

use std::fmt::Write;

use fastrand::Rng;

/// The kinds of system, which take turns. Most are named by the method of `y`.
const METHODS: [&str; 17] = [
    "blend",
    "centroid",
    "formulas",
    "product table",
    "integers",
    "centroid",
    "blend",
    "enum",
    "hill",
    "product table",
    "gaussians",
    "plain centroid",
    "bisector",
    "maximum",
    "highest",
    "weighted_sum",
    "inverse",
];

const ALLOWED: &str = "allow(unused_term, unused_input, dead_rule, conflicting_rules, duplicate_rule, \
                       term_outside_range, imprecise)";

fn main() {
    let seed = std::env::var("CLAIMS_SEED").map_or(0, |seed| seed.parse().unwrap());
    let count =
        std::env::var("CLAIMS_SYSTEMS").map_or(2 * METHODS.len(), |count| count.parse().unwrap());
    let mut writer = Writer { random: Rng::with_seed(seed), kind: "", first_range: (0.0, 1.0) };
    let (mut systems, mut list) = (String::new(), String::new());
    for index in 0..count {
        let (source, inputs) = writer.system(index);
        let fields = (0..inputs).map(|input| format!("x{input}: Field::of(x[{input}]),"));
        let fields: String = fields.collect();
        writeln!(systems, "fuzzy_rules::fuzzy_rules! {{ {source} }}").unwrap();
        let eval = format!("let o = S{index} {{ {fields} }}.eval(); [o.y.number(), o.z.number()]");
        writeln!(list, "({:?}, {source:?}, |x| {{ {eval} }}),", writer.kind).unwrap();
    }
    let path = std::path::Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("systems.rs");
    std::fs::write(
        path,
        format!("{systems} pub const SYSTEMS: &[(&str, &str, Eval)] = &[{list}];"),
    )
    .unwrap();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CLAIMS_SEED");
    println!("cargo::rerun-if-env-changed=CLAIMS_SYSTEMS");
}

struct Writer {
    random: Rng,
    /// Of the system that is being written, as is the range of `x0`.
    kind: &'static str,
    first_range: (f64, f64),
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn chance(&mut self, one_in: u8) -> bool {
        self.random.u8(..one_in) == 0
    }

    fn range(&mut self) -> (f64, f64) {
        match self.chance(2) {
            true => {
                self.pick(&[(0.0, 100.0), (-1.0, 1.0), (0.0, 1.0), (20.0, 60.0), (-500.0, 0.0)])
            }
            // Tiny, huge, and narrow but far from 0.
            false => self.pick(&[
                (0.0, 1e-6),
                (-1e-12, 1e-12),
                (0.0, 1e9),
                (-3e7, 3e7),
                (1e4, 1e4 + 10.0),
                (-1e6 - 1000.0, -1e6),
            ]),
        }
    }

    /// The type of a number with a range so wide, unless it is the float.
    fn field(&mut self, width: f64) -> &'static str {
        if width > 10.0 && self.chance(3) { ": i32" } else { "" }
    }

    /// Three terms in order, of a family that covers the range if `covers`, and a fourth, odd one.
    /// The degree input `mover` shifts the middle one and the odd one.
    fn terms(&mut self, (low, high): (f64, f64), covers: bool, mover: Option<&str>) -> String {
        let at = |share: f64| low + (high - low) * share;
        let (width, peak) = (high - low, self.pick(&[0.5, 0.5, 0.3, 0.65]));
        let moved =
            |x: f64| mover.map_or(x.to_string(), |by| format!("{x} + {} * {by}", width / 25.0));
        let (a, b, c) = (at(self.pick(&[0.0, 0.1])), moved(at(peak)), at(self.pick(&[1.0, 0.85])));
        let family = match self.kind {
            "product table" if covers => self.pick(&[0, 0, 0, 4]),
            "gaussians" if covers => 3,
            "plain centroid" => 0,
            _ => self.random.u8(..if covers { 6 } else { 8 }),
        };
        let ordered = match family {
            0..3 => format!("falling({a}, {b}), t1: triangle({a}, {b}, {c}), t2: rising({b}, {c})"),
            3 => {
                let sigma = width * self.pick(&[0.08, 0.2]);
                format!(
                    "gaussian({a}, {sigma}), t1: gaussian({b}, {sigma}), t2: bell({c}, {sigma}, 2)"
                )
            }
            4 => format!(
                "z_curve({a}, {b}), t1: pi_curve({a}, {b}, {b}, {c}), t2: s_curve({b}, {c})"
            ),
            5 => {
                let edge = at(0.8);
                format!(
                    "rectangle({low}, {b}), t1: trapezoid({a}, {b}, {edge}, {edge}), t2: rising({b}, {c})"
                )
            }
            _ => {
                let [d, e] = [at(peak - 0.1), at(peak + 0.1)];
                format!(
                    "falling({a}, {d}), t1: triangle({d}, {b}, {e}), t2: trapezoid({e}, {e}, {c}, {high})"
                )
            }
        };
        let (place, thin) =
            (at(0.05 + 0.9 * self.random.f64()), width * self.pick(&[1e-2, 1e-4, 1e-5]));
        // It stays several floats wide, or it would be an error.
        let thin = thin.max(1e-6 * low.abs().max(high.abs()));
        let [before, place, after] = [place - thin, place, place + thin].map(moved);
        let odd = match self.random.u8(..5) {
            0 => format!("rectangle({place}, {after})"),
            1 => format!("gaussian({place}, {})", 10.0 * thin),
            2 => format!("points(({low}, 0.5), ({place}, 0), ({place}, 0.8), ({high}, 0.2))"),
            _ => format!("triangle({before}, {place}, {after})"),
        };
        format!("{{ t0: {ordered}, t3: {odd} }}")
    }

    /// A declaration, and the condition that asks for each of its terms.
    fn input(
        &mut self,
        index: usize,
        covers: bool,
        is_free: bool,
        mover: Option<&str>,
    ) -> (String, Vec<String>) {
        let name = format!("x{index}");
        let terms = |count: usize| (0..count).map(|term| format!("{name} is t{term}")).collect();
        match self.random.u8(..if index == 0 { 1 } else { 9 }) {
            6 | 7 => {
                let kind = self.pick(&["bool", "degree"]);
                (format!("input {name}: {kind};"), vec![format!("not {name}"), name])
            }
            8 => (format!("input {name}: Choice {{ t0, t1, t2 }}"), terms(3)),
            _ => {
                let (low, high) = self.range();
                let (field, shapes) =
                    (self.field(high - low), self.terms((low, high), covers, mover));
                if index == 0 {
                    self.first_range = (low, high);
                }
                let options = if is_free { "#[options(clamp = false)]" } else { "" };
                (format!("{options} input {name}{field} in {low}..={high} {shapes}"), terms(4))
            }
        }
    }

    fn output(&mut self, method: &str, has_default: bool) -> String {
        let (low, high) = self.range();
        let at = |share: f64| low + (high - low) * share;
        let fallback = match method {
            _ if self.chance(3) => "none".to_owned(),
            "enum" => "t1".to_owned(),
            _ => at(self.pick(&[0.0, 0.5, 1.2])).to_string(),
        };
        let default = if has_default { format!("default {fallback}") } else { String::new() };
        let (a, b, c) =
            (at(self.pick(&[0.0, 0.2])), at(self.random.f64()), at(self.pick(&[1.0, 0.7])));
        let (method, terms) = match method {
            "enum" => return format!("output y: Choice {default} {{ t0, t1, t2 }}"),
            "formulas" => {
                let slope = (high - low) * 1e-3;
                let (from, to) = self.first_range;
                let share = format!("((x0 - {from}) / {})", to - from);
                let bend = self.pick(&[
                    "100 * U",
                    "abs(100 * U - 50)",
                    "100 * sin(3 * U)",
                    "100 / (U * U + 1e-8)",
                    "exp(25 * U)",
                    "100 * (U + 1e4 - 1e4)",
                    "1e8 * U - floor(100 * U)",
                ]);
                let bend = format!("({})", bend.replace('U', &share));
                (
                    "blend",
                    format!(
                        "{{ t0: {a}, t1: {b} + {slope} * {bend}, t2: {c} - 100 * {slope} * {share}, t3: {high} }}"
                    ),
                )
            }
            "hill" => {
                let (from, to) = self.first_range;
                let share = format!("((x0 - {from}) / {})", to - from);
                let hill = |height: f64| {
                    format!("{low} + {} * {share} * (1 - {share})", 4.0 * (height - low))
                };
                (
                    "blend",
                    format!(
                        "{{ t0: {}, t1: {}, t2: {}, t3: {low} }}",
                        hill(c),
                        hill(high),
                        hill(c)
                    ),
                )
            }
            "inverse" => {
                let (up, down) = (format!("rising({a}, {high})"), format!("falling({low}, {c})"));
                (
                    "blend(inverse)",
                    format!("{{ t0: {down}, t1: s_curve({a}, {c}), t2: {up}, t3: {down} }}"),
                )
            }
            "blend" | "highest" | "weighted_sum" => {
                let mut values = [a, b, c, low];
                // One value dwarfs the others, at one end of a table or in its middle.
                if self.chance(2) {
                    let (term, sign) =
                        self.pick(&[(0, -1.0), (0, -1.0), (2, 1.0), (1, 1.0), (3, -1.0)]);
                    values[term] = sign * (high - low) * self.pick(&[1e4, 1e7, 1e13]);
                }
                let [a, b, c, d] = values;
                (method, format!("{{ t0: {a:e}, t1: {b:e}, t2: {c:e}, t3: {d:e} }}"))
            }
            "maximum" => (
                self.pick(&["smallest_of_max", "mean_of_max", "largest_of_max"]),
                self.terms((low, high), false, None),
            ),
            _ => (method, self.terms((low, high), false, None)),
        };
        format!(
            "output y{} in {low}..={high} by {method} {default} {terms}",
            self.field(high - low)
        )
    }

    /// Its source, and how many inputs it has. `y` takes each method in turn, and `z` reads it.
    fn system(&mut self, index: usize) -> (String, usize) {
        self.kind = METHODS[index % METHODS.len()];
        if self.kind == "integers" {
            return (self.integer_table(index), 2);
        }
        let multiplies = matches!(self.kind, "product table" | "gaussians");
        let method = if multiplies { "blend" } else { self.kind.trim_start_matches("plain ") };
        let is_tidy = multiplies || matches!(self.kind, "hill" | "plain centroid");
        let (is_table, is_plain) = (is_tidy || self.chance(2), is_tidy || !self.chance(4));
        let (inputs, is_free) =
            (self.pick(&[1, 2, 2, 2, 3]), self.kind == "gaussians" || self.chance(3));
        let inputs = if self.kind == "product table" { 3 } else { inputs };
        let mover = self.chance(if multiplies { 8 } else { 4 }).then(|| format!("x{inputs}"));
        let input =
            |input| self.input(input, is_table, is_free, mover.as_deref().filter(|_| input == 0));
        let (mut declared, terms): (Vec<_>, Vec<_>) = (0..inputs).map(input).unzip();
        declared.extend(mover.iter().map(|name| format!("input {name}: degree;")));
        let operators = match self.random.u8(..if is_plain { 5 } else { 10 }) {
            _ if multiplies => "and = product, aggregation = sum",
            0..3 => "and = min",
            3 | 4 => {
                "and = product, or = probabilistic_sum, aggregation = sum, implication = product"
            }
            5 => "implication = product",
            6 => "and = product, aggregation = sum",
            7 => "and = product, aggregation = probabilistic_sum",
            8 => "or = bounded_sum, aggregation = bounded_sum",
            _ => "and = einstein, implication = hamacher, aggregation = einstein",
        };
        let activation = match is_plain || self.chance(2) {
            true => "all",
            false => self.pick(&["proportional", "threshold(> 0.3)", "highest(2)"]),
        };
        let has_default = is_free || !is_table || !is_plain || self.chance(3);
        let output = self.output(method, has_default);
        let outcomes = if method == "enum" { 3 } else { 4 };
        let mut rules = if is_table { self.table(&terms) } else { String::new() };
        let further = match (multiplies, is_table) {
            (true, _) => 0,
            (_, true) => self.random.usize(..2),
            _ => self.random.usize(3..8),
        };
        for _ in 0..further {
            let (term, weight) = (
                self.random.usize(..outcomes),
                self.pick(&["1", mover.as_deref().unwrap_or("1"), "0.5", "0.01"]),
            );
            write!(rules, "if {} then y is t{term} with {weight}; ", self.condition(&terms))
                .unwrap();
        }
        let reader = match self.random.u8(..4) {
            0 | 1 if method != "enum" => {
                format!(
                    "output z: Choice from y {} {{ t0, t1, t2 }}",
                    if has_default { "default none" } else { "" }
                )
            }
            kind => {
                let [z, own] =
                    [["degree", "bool above 0.5"][usize::from(kind % 2)], &self.condition(&terms)];
                format!(
                    "output z: {z}; rules {{ if y is t2 or (y is not t0 and ({own})) then z; }}"
                )
            }
        };
        let float = self.pick(&["float = f32,", "float = f32,", "", "", "float = f64,"]);
        let float = if self.kind == "gaussians" { "" } else { float };
        let source = format!(
            "#[options({float} {operators}, {ALLOWED})] system S{index} {{ {} {output} \
             #[options(activation = {activation})] rules {{ {rules} }} {reader} }}",
            declared.join(" "),
        );
        (source, declared.len())
    }

    /// A table under `float = none` whose rows mostly rise, with level stretches. In every other
    /// one the inputs are few enough to try them all.
    fn integer_table(&mut self, index: usize) -> String {
        let is_small = (index / METHODS.len()).is_multiple_of(2);
        let (ends, and) = if is_small { ([20, 10], "min") } else { ([1000, 700], "product") };
        let (step, mut rules) = (self.pick(&[3, 100, 333]), String::new());
        let mut levels = [0; 3];
        for row in 0..3 {
            for (column, level) in levels.iter_mut().enumerate() {
                *level += self.random.usize(..2);
                let term = if self.chance(24) { 0 } else { *level + column };
                write!(rules, "if x0 is t{row} and x1 is t{column} then y is t{term}; ").unwrap();
            }
        }
        let input =
            |at: usize| format!("input x{at}: i32 in -{0}..={0} evenly {{ t0, t1, t2 }}", ends[at]);
        let values: String =
            (0..6).map(|term| format!("t{term}: {}, ", (term - 2) * step)).collect();
        format!(
            "#[options(float = none, and = {and}, aggregation = sum, {ALLOWED})] system S{index} {{ {} {} \
             output y: i32 in {}..={} by blend {{ {values} }} rules {{ {rules} }} \
             output z: Choice from y {{ t0, t1, t2 }} }}",
            input(0),
            input(1),
            -2 * step,
            3 * step,
        )
    }

    /// A rule for each combination of ordered terms, most often rising with them all.
    fn table(&mut self, terms: &[Vec<String>]) -> String {
        let mut cells = vec![(Vec::new(), 0.0)];
        for own in terms.iter().map(|own| &own[..own.len().min(3)]) {
            let step = 2.0 / (own.len() - 1) as f64 / terms.len() as f64;
            for (parts, level) in std::mem::take(&mut cells) {
                for (index, term) in own.iter().enumerate() {
                    cells.push((
                        [&parts[..], &[term.as_str()]].concat(),
                        level + step * index as f64,
                    ));
                }
            }
        }
        let is_orderly = !self.chance(3);
        let rule = |(parts, level): (Vec<&str>, f64)| {
            let term = if is_orderly { level.round() as usize } else { self.random.usize(..3) };
            format!("if {} then y is t{term}; ", parts.join(" and "))
        };
        cells.into_iter().map(rule).collect()
    }

    fn condition(&mut self, terms: &[Vec<String>]) -> String {
        let (joint, parts) = (self.pick(&[" and ", " and ", " or "]), self.random.usize(1..4));
        let part = |_| {
            let own = &terms[self.random.usize(..terms.len())];
            let hedge = self.pick(&["", "", "", "", "not ", "very ", "somewhat ", "extremely "]);
            own[self.random.usize(..own.len())].replace(" is ", &format!(" is {hedge}"))
        };
        (0..parts).map(part).collect::<Vec<_>>().join(joint)
    }
}
