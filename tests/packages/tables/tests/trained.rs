//! A Sugeno system with a Gaussian for each input and rule takes one power for each rule. It must match
//! the product of the Gaussians, also far out, where that underflows.

use fuzzy_rules::FuzzySystem;

const MEANS: [[f64; 3]; 3] = [[10.0, 70.0, 40.0], [55.0, 20.0, 90.0], [85.0, 45.0, 5.0]];
const SIGMAS: [f64; 3] = [12.0, 20.0, 16.0];
const DEFAULT: f64 = -7.0;

macro_rules! trained {
    ($($name:ident($($option:tt)*),)*) => {$(
        fuzzy_rules::fuzzy_rules! {
            #[options(and = product, aggregation = sum, $($option)*)]
            system $name {
                input a in 0..=100 { p: gaussian(10, 12), q: gaussian(55, 20), r: gaussian(85, 16) }
                input b in 0..=100 { p: gaussian(70, 12), q: gaussian(20, 20), r: gaussian(45, 16) }
                input c in 0..=100 { p: gaussian(40, 12), q: gaussian(90, 20), r: gaussian(5, 16) }
                output y by blend default -7 { p: 0.5 * a + 20, q: b - 0.25 * c, r: 0.125 * a + c - 3 }
                rules {
                    if a is p and b is p and c is p then y is p;
                    if a is q and b is q and c is q then y is q;
                    if a is r and b is r and c is r then y is r with 0.5;
                }
            }
        }
    )*};
}

trained! {
    Clamped(clamp = true),
    Unclamped(clamp = false),
    Doubles(clamp = false, float = f64),
}

/// The blend, and the natural logarithm of the strongest rule.
fn exact([a, b, c]: [f64; 3]) -> (f64, f64) {
    let logarithms = [0, 1, 2].map(|rule| {
        let squares: f64 =
            [a, b, c].iter().zip(MEANS[rule]).map(|(x, mean)| (x - mean).powi(2)).sum();
        -squares / (2.0 * SIGMAS[rule].powi(2)) + if rule == 2 { 0.5_f64.ln() } else { 0.0 }
    });
    let strongest = logarithms.into_iter().fold(f64::MIN, f64::max);
    let [p, q, r] = logarithms.map(|own| (own - strongest).exp());
    let total = p * (0.5 * a + 20.0) + q * (b - 0.25 * c) + r * (0.125 * a + c - 3.0);
    (total / (p + q + r), strongest)
}

/// Inputs from the middle of the ranges to where even `f64` has no strength left.
fn rows() -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |reach: f32| [(); 3].map(|()| 50.0 + reach * (2.0 * random.f32() - 1.0));
    (0..3000).map(|at| row([50.0, 250.0, 700.0][at % 3])).collect()
}

macro_rules! matches_the_product {
    ($($test:ident: $system:ident, $float:ident, $seen:expr, $tolerance:expr;)*) => {$(
        #[test]
        fn $test() {
            let rows = rows();
            let inputs: Vec<$system> = rows.iter().map(|row| row.map($float::from).into()).collect();
            let mut batched = vec![<$system as FuzzySystem>::Output::default(); inputs.len()];
            $system::eval_batch(&inputs, &mut batched);
            for (at, input) in inputs.iter().enumerate() {
                let (found, seen) = (input.eval().y, rows[at].map(f64::from).map($seen));
                assert_eq!(found.to_bits(), batched[at].y.to_bits(), "{input:?}");
                let (found, (exact, strongest)) = (f64::from(found), exact(seen));
                let size = seen.iter().fold(100.0, |size, x| x.abs().max(size));
                // Between these two, the strengths are denormal even in `f64`.
                if strongest > -680.0 {
                    assert!((found - exact).abs() <= $tolerance * size, "{found}, not {exact}: {input:?}");
                } else if strongest < -750.0 {
                    assert_eq!(found, DEFAULT, "{input:?}");
                }
            }
            #[cfg(feature = "load")]
            {
                use fuzzy_rules::load::{Format, Loaded, export};
                let text = export::<$system>(Format::Rules).unwrap();
                let loaded = Loaded::<$system>::parse(&text, Format::Rules).unwrap();
                let mut loaded_batch = vec![Default::default(); inputs.len()];
                loaded.eval_batch(&inputs, &mut loaded_batch);
                assert_eq!(loaded_batch, batched);
                assert_eq!(inputs.iter().map(|input| loaded.eval(input)).collect::<Vec<_>>(), batched);
            }
        }
    )*};
}

matches_the_product! {
    in_range: Clamped, f32, |x| x.clamp(0.0, 100.0), 2e-6;
    far_out: Unclamped, f32, |x| x, 2e-5;
    far_out_in_f64: Doubles, f64, |x| x, 1e-12;
}
