//! Degrees that differ only by rounding are equal, and others are not.

use fuzzy_rules::fuzzy_rules;

use crate::assert_near;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pick {
    A,
    B,
    C,
    D,
}

/// In the middle of the range `b` and `c` are both ½, and the aggregate is symmetric.
macro_rules! crossovers {
    ($($test:ident: [$($range:tt)*] at $middle:literal $(, $option:ident = $value:expr)*;)*) => {$(
        #[test]
        fn $test() {
            fuzzy_rules! {
                #[options($($option = $value),*)]
                system Tie {
                    input x in $($range)* evenly { a, b, c, d }
                    output mean in 0..=90 by mean_of_max evenly { a, b, c, d }
                    output first in 0..=90 by smallest_of_max evenly { a, b, c, d }
                    output last in 0..=90 by largest_of_max evenly { a, b, c, d }
                    output smooth in 0..=90 by mean_of_max {
                        a: gaussian(0, 4), b: gaussian(30, 4), c: gaussian(60, 4), d: gaussian(90, 4),
                    }
                    output top by highest { a: 1, b: 2, c: 3, d: 4 }
                    output pick: Pick { A, B, C, D }
                    rules {
                        if x is a then mean is a, first is a, last is a, smooth is a, top is a, pick is A;
                        if x is b then mean is b, first is b, last is b, smooth is b, top is b, pick is B;
                        if x is c then mean is c, first is c, last is c, smooth is c, top is c, pick is C;
                        if x is d then mean is d, first is d, last is d, smooth is d, top is d, pick is D;
                    }
                    expect { x: $middle } => { mean: 45.0, top: 2, pick: B };
                }
            }
            let output = Tie { x: $middle }.eval();
            assert_near(output.mean, 45.0, 0.05);
            assert_near(output.smooth, 45.0, 0.05);
            assert_near(output.first + output.last, 90.0, 0.05);
            assert_eq!((output.top, output.pick), (2.0, Pick::B));

            let beside = Tie { x: $middle * 1.00001 };
            assert_eq!((beside.eval().top, beside.eval().pick), (3.0, Pick::C));
        }
    )*};
}

crossovers! {
    percent: [0..=100] at 50.0;
    tenths: [0..=0.7] at 0.35;
    signed: [-40..=120] at 40.0;
    offset: [1000..=1100] at 1050.0;
    double: [0..=100] at 50.0, float = f64;
    double_offset: [273..=283] at 278.0, float = f64;
    scaled: [0..=100] at 50.0, implication = product;
    summed: [0..=100] at 50.0, aggregation = sum;
    scaled_and_summed: [0..=100] at 50.0, implication = product, aggregation = sum;
    swept: [0..=100] at 50.0, implication = bounded_difference;
}

#[test]
fn sampled_maxima_tie() {
    fuzzy_rules! {
        #[options(sampling = points(91))]
        system Tie {
            input x in 0..=100 evenly { _a, b, c, _d }
            output y in 0..=90 by mean_of_max default 0 evenly { _a, b, c, _d }
            output edge in 0..=90 by smallest_of_max default 0 evenly { _a, b, c, _d }
            rules { if x is b then y is b, edge is b; if x is c then y is c, edge is c; }
        }
    }
    assert_eq!(Tie { x: 50.0 }.eval(), TieOutput { y: 45.0, edge: 15.0 });
}

#[test]
fn a_degree_on_its_threshold_is_not_above_it() {
    fuzzy_rules! {
        system Gate {
            input x in 0..=110 { high: rising(0, 110), low: falling(0, 110) }
            output on: bool above 0.5;
            output over: degree;
            output reached: degree;
            output early: degree;
            output late: degree;
            output band: Pick from reached { A, B: 0.5 }
            rules { if x is high then on; }
            #[options(activation = threshold(> 0.5))]
            rules { if x is high then over; if x is low then over; }
            #[options(activation = threshold(== 0.5))]
            rules { if x is not high then reached; }
            #[options(activation = highest(1))]
            rules { if x is not high then early; if x is high then late; }
        }
    }
    let on = Gate { x: 55.0 }.eval();
    assert_eq!((on.on, on.over, on.late, on.band), (false, 0.0, 0.0, Pick::B));
    assert_near(on.reached, 0.5, 1e-6);
    assert_near(on.early, 0.5, 1e-6);
    let past = Gate { x: 55.001 }.eval();
    assert!(past.on && past.over > 0.5 && past.late > 0.5 && past.reached == 0.0, "{past:?}");
}

#[test]
fn faint_degrees_stay_apart() {
    fuzzy_rules! {
        system Tails {
            input a: degree;
            input b: degree;
            output pick: Pick default C { A, B, C }
            output on: bool above 0;
            rules { if a then pick is A, on; if b then pick is B; }
        }
    }
    assert_eq!(Tails { a: 1e-30, b: 1.01e-30 }.eval(), TailsOutput { pick: Pick::B, on: true });
    assert_eq!(Tails { a: 0.0, b: 1e-45 }.eval(), TailsOutput { pick: Pick::B, on: false });
}

#[test]
fn only_the_inputs_that_an_output_reads_widen_its_ties() {
    fuzzy_rules! {
        system Plant {
            input level in 0..=1000 { high: rising(0, 1000) }
            input pascals in 101_000..=102_000 { high: rising(101_320, 101_330) }
            input count: u32 in 10_000_000..=10_004_000 { high: rising(10_000_000, 10_004_000) }
            output full: bool above 0.5;
            output many: bool above 0.5;
            output over: degree;
            output vent: degree;
            rules { if level is high then full; if count is high then many; }
            #[options(activation = threshold(> 0.5))]
            rules { if level is high then over; if pascals is high then vent; }
        }
    }
    let output = Plant { level: 500.4, pascals: 101_000.0, count: 10_002_001 }.eval();
    assert!(output.full && output.many && output.over > 0.5, "{output:?}");
}

#[test]
fn rounding_fires_no_rule_under_the_bounded_difference() {
    fuzzy_rules! {
        #[options(and = bounded_difference)]
        system Never {
            input x in 0..=0.7 evenly { low, high }
            output y by blend default none { one: 1 }
            rules { if x is low and x is high then y is one; }
        }
    }
    for step in 1..100 {
        assert_eq!(Never { x: 0.007 * step as f32 }.eval().y, None);
    }
}

#[test]
fn neighbours_add_up_to_one_under_the_nilpotent_norms() {
    fuzzy_rules! {
        #[options(and = nilpotent, or = nilpotent)]
        system Jump {
            input x in 0..=0.7 evenly { low, high }
            output both: degree;
            output either: degree;
            rules { if x is low and x is high then both; if x is low or x is high then either; }
        }
    }
    for step in 1..100 {
        assert_eq!(Jump { x: 0.007 * step as f32 }.eval(), JumpOutput { both: 0.0, either: 1.0 });
    }
}

#[test]
fn expectations_see_the_same_jump_of_a_nilpotent_implication() {
    fuzzy_rules! {
        system Level {
            input x in 0..=1 { up: rising(0, 1) }
            output y in 0..=10 by centroid default -1 { flat: points((0, 0.75), (10, 0.75)) }
            #[options(implication = nilpotent)]
            rules { if x is up then y is flat; }
            expect { x: 0.2500005 } => { y: -1 };
            expect { x: 0.26 } => { y: 5 };
        }
    }
    assert_eq!(Level { x: 0.250_000_5 }.eval().y, -1.0);
    assert!((Level { x: 0.26 }.eval().y - 5.0).abs() < 1e-4);
}
