//! The default float against `float = f64`, on random systems that strain `f32`: large offsets, narrow
//! terms, tails far outside the ranges, and factors that cancel. `PRECISION_SYSTEMS` sets how many.

use fastrand::Rng;
use fuzzy_rules::load::{Format, Loaded};

macro_rules! stand_in {
    ($name:ident $(, $option:ident = $value:ident)?) => {
        fuzzy_rules::fuzzy_rules! {
            #[options($($option = $value,)? allow(unused_input))]
            system $name {
                input a in -1e12..=1e12;
                input b in -1e12..=1e12;
                input count: u32 in 0..=u32::MAX;
                input w: degree;
                output y by weighted_sum default none { one: 1 }
                rules { if w then y is one; }
            }
        }
    };
}
stand_in!(Chosen);
stand_in!(Double, float = f64);

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

#[derive(Clone, Copy)]
struct Span {
    low: f64,
    width: f64,
}

impl Span {
    fn random(random: &mut Rng) -> Self {
        let width = pick(random, &[1e-3, 1.0, 1.0, 100.0, 1e5]);
        let low = width * pick(random, &[0.0, 0.0, -0.5, 3.0, 300.0, 1e4]);
        // An input is clamped to a value of its field, so both float types get ends that they hold.
        let [low, high] = [low, low + width].map(|end| f64::from(end as f32));
        Self { low, width: high - low }
    }

    fn at(self, share: f64) -> f64 {
        self.low + share * self.width
    }

    fn range(self) -> String {
        format!("{:?}..={:?}", self.low, self.at(1.0))
    }

    fn terms(self, random: &mut Rng, is_smooth: bool) -> String {
        let term = |index: u8| {
            let middle = self.at((f64::from(index) + 0.1 + 0.8 * random.f64()) / 3.0);
            let size = self.width * pick(random, &[0.02, 0.1, 0.3, 0.5]);
            let (left, right) = (middle - size, middle + size);
            let shape = match random.u8(..4) + 4 * u8::from(is_smooth) {
                0 | 1 => format!("triangle({left:?}, {middle:?}, {right:?})"),
                2 => format!("rising({left:?}, {right:?})"),
                3 => format!("trapezoid({left:?}, {middle:?}, {right:?}, {:?})", right + size),
                4 | 5 => format!("gaussian({middle:?}, {size:?})"),
                6 => format!("sigmoid({middle:?}, {:?})", pick(random, &[-3.0, 3.0]) / size),
                _ => format!("bell({middle:?}, {size:?}, 3)"),
            };
            format!("t{index}: {shape},")
        };
        (0..3).map(term).collect()
    }
}

/// A system, the spans of its inputs, and that of its output.
fn system(random: &mut Rng) -> (String, [Span; 3], Span) {
    let count = Span { low: pick(random, &[0.0, 0.0, 1.7e9]), width: pick(random, &[200.0, 1e8]) };
    let (spans, output) =
        ([Span::random(random), Span::random(random), count], Span::random(random));
    let (names, is_smooth) = (["a", "b", "count"], random.bool());
    let mut text = format!(
        "#[options(and = {}, implication = {}, aggregation = {}, clamp = {})] system S {{ input w: degree;",
        pick(random, &["min", "product", "product", "einstein", "bounded_difference"]),
        pick(random, &["min", "product"]),
        pick(random, &["max", "sum"]),
        random.bool(),
    );
    for ((name, type_), span) in names.iter().zip(["", "", ": u32"]).zip(spans) {
        text += &format!(
            "input {name}{type_} in {} {{ {} }}",
            span.range(),
            span.terms(random, is_smooth)
        );
    }
    let method = pick(random, &["centroid", "centroid", "blend(centroid)", "blend", "blend"]);
    let terms = if method == "blend" {
        let factor = pick(random, &[0.0, 1.0, 1e4]) * output.width / spans[0].width;
        let value = |term: u8| {
            let (constant, root) = (output.at(random.f64()), spans[0].at(random.f64()));
            format!(
                "t{term}: {:?} + {factor:?} * min(max(a, {:?}), {:?}),",
                constant - factor * root,
                spans[0].low,
                spans[0].at(1.0)
            )
        };
        (0..3).map(value).collect()
    } else {
        let is_smooth = random.u8(..4) == 0;
        output.terms(random, is_smooth)
    };
    text +=
        &format!("output y in {} by {method} default none {{ {terms} }} rules {{", output.range());
    for rule in 0..random.u8(2..6) {
        let mut atom = |name: &str| {
            let hedge = pick(random, &["", "", "", "", "not", "very", "somewhat"]);
            format!("{name} is {hedge} t{}", random.u8(..3))
        };
        let (first, second) = (atom(names[usize::from(rule) % 3]), atom(names[0]));
        text += &format!(
            "if {first} and {second} {} then y is t{};",
            pick(random, &["", "", "and w"]),
            rule % 3
        );
    }
    (text + "} }", spans, output)
}

#[test]
fn the_default_float_gives_what_f64_does() {
    let systems = std::env::var("PRECISION_SYSTEMS").map_or(60, |count| count.parse().unwrap());
    let (mut compared, mut faults) = (0, Vec::new());
    for seed in 0..systems {
        let random = &mut Rng::with_seed(seed);
        let (text, spans, output) = system(random);
        let chosen = Loaded::<Chosen>::parse(&text, Format::Rules)
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        let double = Loaded::<Double>::parse(&text, Format::Rules).unwrap();
        for _ in 0..200 {
            let reach = pick(random, &[1.0, 1.0, 1.0, 5.0]);
            let [a, b, count] = spans.map(|span| span.at(0.5 + reach * (random.f64() - 0.5)));
            let (a, b, count, w) =
                (a as f32, b as f32, count as u32, pick(random, &[1.0, 0.3, 1e-20, 1e-42]));
            let found = chosen.eval(&Chosen { a, b, count, w }).y.map(f64::from);
            // Where the result jumps within the rounding of an input, either side will do.
            let moved = [0.0, -1.0, 1.0].into_iter().flat_map(|a| [0.0, -1.0, 1.0].map(|b| [a, b]));
            let exact: Vec<_> = moved
                .map(|sides| {
                    let nudge =
                        |at: usize, x: f32| f64::from(x) + sides[at] * 1e-7 * spans[at].width;
                    double.eval(&Double { a: nudge(0, a), b: nudge(1, b), count, w: w.into() }).y
                })
                .collect();
            let agrees = |exact: &Option<f64>| match (found, *exact) {
                (Some(found), Some(exact)) => {
                    let scale = output.at(1.0).max(exact) - output.low.min(exact);
                    (found - exact).abs() <= 5e-4 * scale + 1e-6 * exact.abs()
                }
                (found, exact) => found == exact,
            };
            compared += usize::from(found.is_some());
            if !exact.iter().any(agrees) {
                faults.push(format!(
                    "seed {seed} at {:?}: {found:?}, not {:?}\n{text}",
                    (a, b, count, w),
                    exact[0]
                ));
                break;
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(6)].join("\n")
    );
    assert!(compared as u64 > 50 * systems, "only {compared} results had a value");
}
