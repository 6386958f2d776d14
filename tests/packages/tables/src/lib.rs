//! Random tables of rules, each with its source and its meaning. `TABLES_SEED` picks another set.
//!
//! Every corner of a term is a multiple of ⅛, so that `f32` holds it exactly.

use fastrand::Rng;

const COUNT: usize = 20;

pub struct Table {
    pub is_double: bool,
    pub axes: Vec<Axis>,
    pub outputs: usize,
    and: &'static str,
    /// `sum` or `max`.
    aggregation: &'static str,
    /// `blend` or `weighted_sum`.
    method: &'static str,
    /// For each term of the outputs, the coefficients of x0 × x0, of x0, of the last input, and of 1.
    values: Vec<[f64; 4]>,
    rules: Vec<Rule>,
}

/// An input, whose range is `0..=end`.
pub struct Axis {
    pub end: f64,
    is_clamped: bool,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy)]
pub struct Term {
    /// Those of a trapezoid.
    pub corners: [f64; 4],
    height: f64,
    /// Whether its left side bends halfway, so that it is no trapezoid.
    has_knee: bool,
}

struct Rule {
    /// An input and a term for each part.
    parts: Vec<(usize, usize)>,
    is_or: bool,
    weight: f64,
    /// A term for each output.
    conclusions: Vec<usize>,
}

pub const DEFAULT: f64 = -99.0;

pub fn random_tables() -> Vec<Table> {
    let seed = std::env::var("TABLES_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    (0..COUNT).map(|index| Table::random(&mut random, index)).collect()
}

impl Axis {
    fn random(random: &mut Rng, count: usize, may_overlap: bool) -> Self {
        let mut peaks = vec![0.0];
        for _ in 1..count {
            peaks.push(peaks[peaks.len() - 1] + f64::from(random.u8(2..6)));
        }
        let (is_dragged, is_odd) = (random.bool(), random.u8(..4) == 0);
        let term = |place: usize| {
            let mut eighths = |low: i8, high: i8| match is_dragged {
                true => f64::from(random.i8(low..=high)) / 8.0,
                false => 0.0,
            };
            let (left, right) = (peaks[place] - eighths(0, 3), peaks[place] + eighths(0, 3));
            let beyond = if may_overlap { 6 } else { 0 };
            let before = place.checked_sub(1).map_or(-2.0, |at| peaks[at]) - eighths(-10, beyond);
            let after = peaks.get(place + 1).map_or(right + 2.0, |&at| at) + eighths(-10, beyond);
            let mut term =
                Term { corners: [before, left, right, after], height: 1.0, has_knee: false };
            match random.u8(..12) {
                0 | 1 if is_odd || place == 0 => term.corners[0] = left,
                2 | 3 if is_odd || place == count - 1 => term.corners[3] = right,
                4 | 5 if is_odd => term.height = 0.625,
                6 | 7 if is_odd => term.has_knee = true,
                _ => {}
            }
            term
        };
        let terms = (0..count).map(term).collect();
        Self { end: peaks[count - 1], is_clamped: random.bool(), terms }
    }

    fn seen(&self, x: f64) -> f64 {
        if self.is_clamped { x.clamp(0.0, self.end) } else { x }
    }
}

impl Term {
    fn source(&self) -> String {
        let (Self { corners: [a, b, c, d], height, .. }, mut points) = (*self, Vec::new());
        if height == 1.0 && !self.has_knee {
            return format!("trapezoid({a}, {b}, {c}, {d})");
        }
        points.push((a, 0.0));
        points.extend(self.has_knee.then_some((a.midpoint(b), 0.75)));
        points.push((b, height));
        points.extend((c > b).then_some((c, height)));
        points.push((d, 0.0));
        format!("points({})", joined(&points, ", ", |_, (x, y)| format!("({x}, {y})")))
    }

    fn degree(&self, x: f64) -> f64 {
        let [a, b, c, d] = self.corners;
        let rise = (x - a) / (b - a);
        self.height
            * match x {
                _ if b <= x && x <= c => 1.0,
                _ if x <= a || d <= x => 0.0,
                _ if x > c => (d - x) / (d - c),
                _ if self.has_knee => (1.5 * rise).min(0.5 + 0.5 * rise),
                _ => rise,
            }
    }
}

fn joined<T>(items: &[T], between: &str, text: impl Fn(usize, &T) -> String) -> String {
    let texts: Vec<String> = items.iter().enumerate().map(|(at, item)| text(at, item)).collect();
    texts.join(between)
}

impl Table {
    fn random(random: &mut Rng, index: usize) -> Self {
        let aggregation = if index % 3 == 2 { "max" } else { "sum" };
        // Under max, a table in which every cell has its own term merges nothing.
        let is_distinct = index == 2 || index == 5;
        let sizes = [[3, 9], [4, 7], [3, 5], [2, 3]][[1, 1, 1, 0, 2, 2, 3][index % 7]];
        let axes: Vec<Axis> = (0..[2, 2, 2, 1, 3, 3, 4][index % 7])
            .map(|_| {
                let count = random.usize(sizes[0]..=sizes[1]);
                Axis::random(random, count, aggregation == "max" && !is_distinct)
            })
            .collect();
        let (outputs, parts) = ([1, 3, 1, 2, 1, 5][index % 6], [1, 1, 3, 1, 4][index % 5]);
        let mut value = |_| {
            let mut coefficient = |place: usize| match random.i8(-8..=8) {
                drawn if place + parts >= 4 && drawn % 3 != 0 => f64::from(drawn) / 4.0,
                _ => 0.0,
            };
            [0, 1, 2, 3].map(&mut coefficient)
        };
        // So many formulas become rows of coefficients.
        let count = if index == 14 {
            500
        } else if is_distinct {
            125
        } else {
            3 + index % 7
        };
        let values: Vec<[f64; 4]> = (0..count).map(&mut value).collect();
        let (has_holes, has_weights, is_shuffled) =
            (random.u8(..3) == 0, random.u8(..3) == 0, random.bool());
        let (cells, beside) = (
            axes.iter().map(|axis| axis.terms.len()).product(),
            if index == 14 {
                1
            } else if is_distinct {
                0
            } else {
                random.usize(..6).saturating_sub(3)
            },
        );
        let mut rules = Vec::new();
        for cell in 0..cells + beside {
            let mut rest = if cell < cells { cell } else { random.usize(..cells) };
            let part = |(input, axis): (usize, &Axis)| {
                let term = rest % axis.terms.len();
                rest /= axis.terms.len();
                (input, term)
            };
            let parts = axes.iter().enumerate().map(part).collect();
            let weight = if has_weights { f64::from(random.u8(1..=4)) / 4.0 } else { 1.0 };
            let term =
                |output| if is_distinct { (cell + output) % count } else { random.usize(..count) };
            let conclusions = (0..outputs).map(term).collect();
            if !(has_holes && cell > 0 && random.u8(..5) == 0) {
                rules.push(Rule { parts, is_or: cell == cells, weight, conclusions });
            }
        }
        if is_shuffled {
            random.shuffle(&mut rules);
        }
        let and = ["min", "product", "min", "product", "einstein"][random.usize(..5)];
        let method = if random.u8(..6) == 0 { "weighted_sum" } else { "blend" };
        Self { is_double: index % 9 == 8, axes, outputs, and, aggregation, method, values, rules }
    }

    pub fn source(&self) -> String {
        let Self { and, aggregation, method, .. } = self;
        let inputs = joined(&self.axes, "\n", |input, Axis { end, is_clamped, terms }| {
            let terms = joined(terms, ", ", |place, term| format!("t{place}: {}", term.source()));
            format!("#[options(clamp = {is_clamped})] input x{input} in 0..={end} {{ {terms} }}")
        });
        let factors = [" * x0 * x0", " * x0", &format!(" * x{}", self.axes.len() - 1), ""];
        let values = joined(&self.values, ", ", |place, coefficients| {
            let used: Vec<usize> =
                (0..4).filter(|&at| at == 3 || coefficients[at] != 0.0).collect();
            let sum = joined(&used, " + ", |_, &at| format!("{}{}", coefficients[at], factors[at]));
            format!("t{place}: {}", sum.replace("+ -", "- "))
        });
        let outputs = joined(&vec![(); self.outputs], "\n", |output, ()| {
            format!("output y{output} by {method} default {DEFAULT} {{ {values} }}")
        });
        let rules = joined(&self.rules, "\n", |_, Rule { parts, is_or, weight, conclusions }| {
            let word = if *is_or { " or " } else { " and " };
            let condition = joined(parts, word, |_, (input, term)| format!("x{input} is t{term}"));
            let then = joined(conclusions, ", ", |output, term| format!("y{output} is t{term}"));
            let weight = if *weight == 1.0 { String::new() } else { format!(" with {weight}") };
            format!("if {condition} then {then}{weight};")
        });
        let float = if self.is_double { "f64" } else { "f32" };
        format!(
            "#[options(float = {float}, and = {and}, aggregation = {aggregation})]
            pub system Table {{ {inputs}\n{outputs}\nrules {{ {rules} }} }}"
        )
    }

    /// An output by the definition, and the size of the numbers that it is made from.
    pub fn exact(&self, output: usize, row: &[f64]) -> (f64, f64) {
        let row: Vec<f64> = self.axes.iter().zip(row).map(|(axis, &x)| axis.seen(x)).collect();
        let mut weights = vec![0.0; self.values.len()];
        for rule in &self.rules {
            let degrees =
                rule.parts.iter().map(|&(at, term)| self.axes[at].terms[term].degree(row[at]));
            let join = |a: f64, b: f64| match self.and {
                _ if rule.is_or => a.max(b),
                "min" => a.min(b),
                "product" => a * b,
                _ => a * b / (2.0 - (a + b - a * b)),
            };
            let (strength, slot) = (
                degrees.reduce(join).unwrap() * rule.weight,
                &mut weights[rule.conclusions[output]],
            );
            *slot = if self.aggregation == "sum" { *slot + strength } else { strength.max(*slot) };
        }
        let factors = [row[0] * row[0], row[0], row[row.len() - 1], 1.0];
        let (mut weight, mut total, mut size) = (0.0, 0.0, 0.0);
        for (&own, coefficients) in weights.iter().zip(&self.values).filter(|pair| *pair.0 > 0.0) {
            weight += own;
            for at in (0..4).filter(|&at| coefficients[at] != 0.0) {
                total += own * coefficients[at] * factors[at];
                size += own * (coefficients[at] * factors[at]).abs();
            }
        }
        match self.method {
            _ if weight == 0.0 || row.iter().any(|x| x.is_nan()) || !total.is_finite() => {
                (DEFAULT, 0.0)
            }
            "blend" => (total / weight, size / weight),
            _ => (total, size),
        }
    }
}
