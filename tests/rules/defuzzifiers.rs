//! Every method on one set of terms, in both float types.

use fuzzy_rules::fuzzy_rules;

use crate::assert_near;

macro_rules! gaits {
    ($($test:ident: [$($method:tt)*] = $expected:literal,)*) => {$(
        #[test]
        fn $test() {
            gaits!(@system Single f32 $($method)*);
            gaits!(@system Double f64 $($method)*);
            // Half a unit of the last digit given, but an integer is exact.
            let decimals = stringify!($expected).split_once('.').map_or(5, |parts| parts.1.len());
            let tolerance = 0.5 * 0.1_f64.powi(decimals as i32);
            assert_near(Single { a: 0.2, b: 0.7, c: 0.5 }.eval().speed, f64::from($expected), tolerance);
            assert_near(Double { a: 0.2, b: 0.7, c: 0.5 }.eval().speed, f64::from($expected), tolerance);
        }
    )*};
    (@system $name:ident $float:ident $($method:tt)*) => {
        fuzzy_rules! {
            #[options(float = $float)]
            system $name {
                input a: degree;
                input b: degree;
                input c: degree;
                output speed in 0..=20 by $($method)* default 0 {
                    creep: falling(2, 6),
                    walk: trapezoid(2, 6, 8, 14),
                    run: rising(8, 14),
                }
                rules {
                    if a then speed is creep;
                    if b then speed is walk;
                    if c then speed is run;
                }
            }
        }
    };
}

gaits! {
    smallest_of_max: [smallest_of_max] = 4.80000,
    mean_of_max: [mean_of_max] = 7.30000,
    largest_of_max: [largest_of_max] = 9.80000,
    bisector: [bisector] = 9.99001,
    centroid: [centroid] = 10.524,
    highest_smallest: [highest(smallest_of_max)] = 6,
    highest_mean: [highest(mean_of_max)] = 7,
    highest_largest: [highest(largest_of_max)] = 8,
    highest_bisector: [highest(bisector)] = 7.50000,
    highest_centroid: [highest(centroid)] = 7.619,
    blend_smallest: [blend(smallest_of_max)] = 8,
    blend_mean: [blend(mean_of_max)] = 9.7143,
    blend_largest: [blend(largest_of_max)] = 11.4286,
    blend_bisector: [blend(bisector)] = 9.5714,
    blend_centroid: [blend(centroid)] = 9.5952,
    sum_smallest: [weighted_sum(smallest_of_max)] = 11.20000,
    sum_mean: [weighted_sum(mean_of_max)] = 13.60000,
    sum_largest: [weighted_sum(largest_of_max)] = 16,
    sum_bisector: [weighted_sum(bisector)] = 13.40000,
    sum_centroid: [weighted_sum(centroid)] = 13.4333,
}

#[test]
fn plain_values_and_expressions() {
    fuzzy_rules! {
        system Plain {
            input a: degree;
            input b: degree;
            input c: degree;
            output blended by blend default 0 { creep: 1, walk: 4, run: 20 }
            output chosen by highest default 0 { creep: 1, walk: 4, run: 20 }
            output summed by weighted_sum { creep: 1, walk: 10 * a + 2, run: sqrt(c) }
            rules {
                if a then blended is creep, chosen is creep, summed is creep;
                if b then blended is walk, chosen is walk, summed is walk;
                if c then blended is run, chosen is run, summed is run;
            }
        }
    }
    let output = Plain { a: 0.2, b: 0.7, c: 0.5 }.eval();
    assert_near(output.blended, 9.2857, 5e-5);
    assert_eq!(output.chosen, 4.0);
    assert_near(output.summed, 0.2 + 0.7 * 4.0 + 0.5 * 0.5_f64.sqrt(), 1e-6);
    assert_eq!(Plain { a: 0.5, b: 0.5, c: 0.5 }.eval().chosen, 1.0, "the first wins a tie");
    assert_eq!(Plain { a: 0.0, b: 0.0, c: 0.0 }.eval().summed, 0.0);
}

#[test]
fn ties_and_gaps() {
    fuzzy_rules! {
        system Apart {
            input a: degree;
            input b: degree;
            output half in 0..=100 by bisector default -1 { left: triangle(0, 10, 20), right: rectangle(70, 80) }
            output mean in 0..=100 by mean_of_max default -1 { left: triangle(0, 10, 20), right: triangle(50, 80, 90) }
            rules {
                if a then half is left, mean is left;
                if b then half is right, mean is right;
            }
        }
    }
    let both = Apart { a: 1.0, b: 1.0 }.eval();
    assert_near(both.half, 45.0, 1e-5); // Each part has area 10: the middle of 20..70.
    assert_near(both.mean, 45.0, 1e-5); // Two peaks: their mean.
    // The plateaus 5..15 and 65..85 weigh 1 to 2.
    assert_near(Apart { a: 0.5, b: 0.5 }.eval().mean, (10.0 + 2.0 * 75.0) / 3.0, 1e-4);
}

#[test]
fn tsukamoto_inverts_each_rule() {
    fuzzy_rules! {
        system Inverse {
            input a: degree;
            input b: degree;
            output y in 0..=10 by blend(inverse) default 0 { up: rising(2, 6), down: falling(0, 10) }
            rules {
                if a then y is up;
                if b then y is up;
                if b then y is down with 0.5;
            }
        }
    }
    let expected = (0.25 * 3.0 + 0.5 * 4.0 + 0.25 * 7.5) / (0.25 + 0.5 + 0.25);
    assert_near(Inverse { a: 0.25, b: 0.5 }.eval().y, expected, 1e-5);
}

#[test]
fn the_maxima_of_a_flat_topped_bell_are_its_centre() {
    fuzzy_rules::fuzzy_rules! {
        system Flat {
            input x: degree;
            output first in 0..=10 by smallest_of_max default 0 { all: bell(4, 2, 2) }
            output last in 0..=10 by largest_of_max default 0 { all: bell(4, 2, 2) }
            rules { if x then first is all, last is all; }
        }
    }
    // The bell is 1 / (1 + ((y - 4) / 2)⁴), which is a half at 2 and 6.
    for (x, expected) in [(1.0, [4.0, 4.0]), (0.5, [2.0, 6.0])] {
        let FlatOutput { first, last } = Flat { x }.eval();
        assert!((first - expected[0]).abs() < 0.005, "{first}");
        assert!((last - expected[1]).abs() < 0.005, "{last}");
    }
}

#[test]
fn opposite_slopes_sum_to_a_plateau() {
    macro_rules! check {
        ($method:ident, $expected:expr) => {{
            fuzzy_rules! {
                #[options(aggregation = sum)]
                system Sum {
                    input a: degree;
                    input b: degree;
                    output y in 140..=150 by $method default 0 { low: falling(141, 148), high: rising(141, 148) }
                    rules { if a then y is low; if b then y is high; }
                }
            }
            for step in 0..400 {
                let (a, b) = (0.51 + step as f32 / 1e3, 0.97 - step as f32 / 1e3);
                // The sum is 1 where neither term is clipped, and lower elsewhere.
                let ends = [148.0 - 7.0 * f64::from(a), 141.0 + 7.0 * f64::from(b)];
                assert_near(Sum { a, b }.eval().y, $expected(ends), 1e-4);
            }
        }};
    }
    check!(smallest_of_max, |[from, _]: [f64; 2]| from);
    check!(mean_of_max, |[from, to]: [f64; 2]| from.midpoint(to));
    check!(largest_of_max, |[_, to]: [f64; 2]| to);
}

#[test]
fn a_summed_plateau_can_start_where_two_terms_are_clipped() {
    fuzzy_rules! {
        #[options(aggregation = sum)]
        system Sum {
            input a: degree;
            input full: bool;
            output y in 20..=30 by mean_of_max { low: falling(27, 28.25), high: triangle(27, 28.25, 29) }
            rules { if a then y is low; if not a then y is high; if full then y is high; }
        }
    }
    for step in 1..64 {
        // Past the place where `low` falls below `a`, it cancels the slope of the whole `high`.
        let a = step as f32 / 64.0;
        let from = 28.25 - 1.25 * f64::from(a);
        assert_near(Sum { a, full: true }.eval().y, from.midpoint(28.25), 1e-4);
    }
}

#[test]
fn the_peak_of_a_sum_of_broad_hills() {
    fuzzy_rules! {
        #[options(aggregation = sum, implication = product)]
        system Hills {
            input a: degree;
            input b: degree;
            output y in 0..=100 by mean_of_max default 0 { left: gaussian(40, 30), right: gaussian(60, 30) }
            rules { if a then y is left; if b then y is right; }
        }
    }
    for peak in [42.3, 47.1, 50.0, 53.9, 58.2] {
        // The slopes cancel at the peak when the strengths are in this ratio.
        let slope = |mean: f64| (peak - mean).abs() * (-(peak - mean).powi(2) / 1800.0).exp();
        let [a, b] = [slope(60.0), slope(40.0)].map(|slope| slope as f32 / 20.0);
        assert_near(Hills { a, b }.eval().y, peak, 0.05);
    }
}
