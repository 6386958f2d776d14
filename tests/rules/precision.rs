//! Systems that `f32` alone gets wrong, with no `float` option. Each expected value is worked out by hand.

use fuzzy_rules::{FuzzySystem, fuzzy_rules};

use crate::assert_near;

/// `eval`, after checking that `explain` and a batch agree with it, at each place of a block.
#[track_caller]
fn in_every_call<S: FuzzySystem<Output: PartialEq + std::fmt::Debug>>(
    input: S,
    beside: S,
) -> S::Output {
    for place in [0, 7, 15, 18] {
        let mut inputs = [beside; 21];
        inputs[place] = input;
        let mut outputs = [S::Output::default(); 21];
        S::eval_batch(&inputs, &mut outputs);
        assert_eq!(outputs, inputs.map(|input| input.eval()));
    }
    input.eval()
}

#[test]
fn integer_inputs_keep_every_digit() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Era {
        Before,
        After,
    }
    fuzzy_rules! {
        system Deadline {
            input now: u32 in 1_700_000_000..=1_700_003_600 { late: rising(1_700_001_000, 1_700_001_060) }
            output urgency: degree;
            rules { if now is late then urgency; }
            expect { now: 1_700_001_015 } => { urgency: 0.25 };
        }
        system Bank {
            input coins: i64 in -100_000_000..=100_000_000 { rich: rectangle(50_000_000, 100_000_000) }
            output taxed: bool above 0.5;
            rules { if coins is rich then taxed; }
        }
        system Calendar {
            input now: u64 in 0..=4_000_000_000;
            output era: Era from now { Before, After: 1_700_000_001 }
        }
        system Moving {
            input due: u32 in 0..=4_000_000_000;
            input now: u32 in 0..=4_000_000_000 { late: rising(due, due + 60) }
            output urgency: degree;
            rules { if now is late then urgency; }
        }
        system Elapsed {
            input start: u32 in 1_700_000_000..=1_700_003_600;
            input running: bool;
            output seconds by weighted_sum { since: start - 1_700_000_000 }
            rules { if running then seconds is since; }
        }
    }
    let urgency = |late: u32| {
        in_every_call(Deadline { now: 1_700_001_000 + late }, Deadline { now: 0 }).urgency
    };
    assert_eq!([0, 15, 30].map(urgency), [0.0, 0.25, 0.5]);
    assert_eq!(Deadline { now: 1_700_001_015 }.explain().degrees.now.late, 0.25);
    assert_eq!([49_999_999, 50_000_000].map(|coins| Bank { coins }.eval().taxed), [false, true]);
    assert_eq!(
        [0, 1].map(|past| Calendar { now: 1_700_000_000 + past }.eval().era),
        [Era::Before, Era::After]
    );
    assert_eq!(Moving { due: 1_700_000_001, now: 1_700_000_016 }.eval().urgency, 0.25);
    assert_eq!(Elapsed { start: 1_700_000_007, running: true }.eval().seconds, 7.0);
}

#[test]
fn integer_outputs_keep_every_digit() {
    fuzzy_rules! {
        system Offer {
            input keen: degree;
            output cents: u32 by blend { list: 19_999_999, sale: 9_999_999 }
            rules { if keen then cents is list; if not keen then cents is sale; }
            expect { keen: 1 } => { cents: 19_999_999 };
        }
        system Ledger {
            input day in 0..=1 evenly { early, late }
            input hour in 0..=1 evenly { early, late }
            output cents: i64 by highest on_nan 30_000_001;
            table cents by day, hour { early late; early: 20_000_000 20_000_001; late: 20_000_002 20_000_003; }
        }
    }
    let cents = |keen| in_every_call(Offer { keen }, Offer { keen: 0.0 }).cents;
    assert_eq!([1.0, 0.5, 0.0].map(cents), [19_999_999, 14_999_999, 9_999_999]);
    let cents = |(day, hour)| Ledger { day, hour }.eval().cents;
    assert_eq!(
        [(0.0, 1.0), (1.0, 1.0), (f32::NAN, 0.0)].map(cents),
        [20_000_001, 20_000_003, 30_000_001]
    );
}

#[test]
fn a_narrow_edge_far_from_zero_stays_in_its_place() {
    fuzzy_rules! {
        system Seal {
            input pascals in 101_000..=102_000 { high: rising(101_320.3, 101_320.9) }
            input gap in 0.1..=0.7 { snug: rectangle(0.1, 0.3), wide: rising(0.3, 0.7) }
            output leak: degree;
            output snug: degree;
            output wide: degree;
            rules { if pascals is high then leak; if gap is snug then snug; if gap is wide then wide; }
        }
    }
    assert_near(Seal { pascals: 101_320.5, gap: 0.2 }.eval().leak, 1.0 / 3.0, 1e-6);
    // The caller's 0.3 and 0.7 are the corners that the terms name, though neither is an `f32`.
    let at = |gap| Seal { pascals: 0.0, gap }.eval();
    assert_eq!((at(0.3).snug, at(0.3).wide, at(0.7).wide), (1.0, 0.0, 1.0));
}

#[test]
fn the_corners_of_a_formula_meet_the_callers_floats_in_f64_too() {
    fuzzy_rules! {
        system Root {
            input now: u32 in 1_700_000_000..=1_700_003_600 { late: rising(1_700_001_000, 1_700_001_060) }
            input x in 0.7..=4;
            output root by weighted_sum { own: sqrt(x - 0.7) }
            output pole by weighted_sum default -1 { own: 1 / (x - 3.7) }
            rules { if now is late then root is own, pole is own; }
        }
    }
    let at = |x| Root { now: u32::MAX, x }.eval();
    assert_eq!((at(0.7).root, at(3.7).pole), (0.0, -1.0));
}

#[test]
fn products_of_gaussians_do_not_underflow() {
    fuzzy_rules! {
        terms Level in 0..=100 { low: gaussian(0, 7), high: gaussian(100, 7) }

        #[options(and = product, aggregation = sum)]
        system Match {
            input a in Level;
            input b in Level;
            input c in Level;
            input d in Level;
            output y by blend { off: 0, on: 100 }
            rules {
                if a is low and (b is low or b is high) and (c is low or c is high) and (d is low or d is high) then y is off;
                if a is high and (b is low or b is high) and (c is low or c is high) and (d is low or d is high) then y is on;
            }
        }
    }
    // b, c and d cancel, so y = 100 ÷ (1 + exp(−(100 a − 5000) ÷ 49)).
    let (faint, strong) =
        (Match { a: 50.2, b: 50.0, c: 50.0, d: 50.0 }, Match { a: 50.2, b: 0.0, c: 0.0, d: 0.0 });
    assert_near(in_every_call(faint, strong).y, 60.0647, 1e-3);
    assert_near(strong.eval().y, 60.0647, 1e-3);
    assert!(faint.explain().rules.iter().all(|&strength| strength > 0.0));
}

#[test]
fn a_default_does_not_hide_rules_that_only_underflow() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Side {
        Neither,
        Low,
        High,
    }
    fuzzy_rules! {
        #[options(clamp = false)]
        system Far {
            input x in 0..=10 { low: gaussian(4, 0.75), high: gaussian(6, 0.75) }
            output y by blend default previous(50) { off: 10, on: 90 }
            output z in 0..=10 by centroid default none { a: triangle(0, 2, 4), b: triangle(6, 8, 10) }
            output side: Side default Neither { Neither, Low, High }
            output near: bool above 0;
            rules {
                if x is low then y is off, z is a, side is Low;
                if x is high then y is on, z is b, side is High, near;
            }
        }
    }
    let far = in_every_call(Far { x: 20.0 }, Far { x: 5.0 });
    assert_eq!((far.y, far.z, far.side, far.near), (90.0, Some(8.0), Side::High, true));
    // Past 38 sigmas a Gaussian is 0 in `f64` too, and the previous value counts, in a batch as well.
    let mut outputs = [far; 16];
    Far::eval_batch(&[Far { x: 1000.0 }; 16], &mut outputs);
    assert_eq!(outputs, [FarOutput { y: 90.0, z: None, side: Side::Neither, near: false }; 16]);
}

#[test]
fn the_complement_of_a_curve_keeps_its_digits() {
    fuzzy_rules! {
        system Rest {
            input x in 0..=10 { up: sigmoid(1, 4), on: sigmoid(1.25, 4) }
            output y by blend { a: 0, b: 100 }
            rules { if x is not up then y is a; if x is not on then y is b; }
        }
    }
    // Far out the complements are exp(−4 (x − centre)), so they stand as 1 to e.
    assert_near(in_every_call(Rest { x: 6.0 }, Rest { x: 0.0 }).y, 73.1059, 1e-2);
}

#[test]
fn subnormal_degrees_cut_a_curve_where_they_should() {
    fuzzy_rules! {
        system Cut {
            input w: degree;
            output u in 0..=1 by centroid default none { hi: gaussian(0.7, 0.05) }
            rules { if w then u is hi; }
        }
    }
    // The Gaussian is above exp(−100) all over the range, so the cut shape is level.
    assert_near(in_every_call(Cut { w: 3.7e-44 }, Cut { w: 1.0 }).u.unwrap(), 0.5, 5e-4);
}

#[test]
fn the_faintest_rules_cut_a_curve_where_they_should() {
    fuzzy_rules! {
        system Far {
            input x in 0..=40 { near: gaussian(0, 1) }
            output middle in 0..=100 by centroid default 0 { low: gaussian(10, 2) }
            output half in 0..=100 by bisector default 0 { low: gaussian(10, 2) }
            rules { if x is near then middle is low, half is low; }
        }
    }
    // The cut is level from 0 to x sigmas past the mean, and its tail adds 1 ÷ x sigmas more.
    for x in [15.0, 25.0, 35.0] {
        let FarOutput { middle, half } = Far { x: x as f32 }.eval();
        assert_near(middle, 5.0 + x + 1.0 / x, 0.02);
        assert_near(half, 5.0 + x + 1.0 / x, 0.02);
    }
}

#[test]
fn narrow_terms_in_a_wide_range_keep_their_digits() {
    macro_rules! price {
        ($name:ident, $method:ident, $cheap:expr, $fair:expr $(, $($option:tt)*)?) => {{
            fuzzy_rules! {
                #[options($($($option)*)?)]
                system $name {
                    input rarity in 0..=2 evenly { common, rare, unique }
                    output price in 0..=1_000_000 by $method { cheap: $cheap, fair: $fair, dear: rising(10, 1_000_000) }
                    rules {
                        if rarity is common then price is cheap;
                        if rarity is rare then price is fair;
                        if rarity is unique then price is dear;
                    }
                }
            }
            $name { rarity: 0.5 }.eval().price
        }};
    }
    // Mirrored terms at equal strength.
    assert_near(price!(A, centroid, triangle(0, 1, 2), triangle(1, 2, 3)), 1.5, 1e-5);
    assert_near(price!(B, bisector, triangle(0, 1, 2), triangle(1, 2, 3)), 1.5, 1e-5);
    assert_near(price!(C, centroid, gaussian(4, 0.5), gaussian(5, 0.5)), 4.5, 2e-3);
    assert_near(
        price!(D, centroid, gaussian(4, 0.5), gaussian(5, 0.5), implication = product),
        4.5,
        2e-3,
    );
    assert_near(price!(E, bisector, gaussian(4, 0.5), gaussian(5, 0.5)), 4.5, 2e-3);
    assert_near(price!(F, mean_of_max, gaussian(4, 0.5), gaussian(5, 0.5)), 4.5, 2e-3);
}

#[test]
fn the_inverse_of_a_sigmoid_follows_strengths_next_to_one() {
    fuzzy_rules! {
        system Slide {
            input x in 0..=10 { high: sigmoid(5, 4) }
            output y in 0..=100 by blend(inverse) { up: sigmoid(60, 0.5) }
            rules { if x is high then y is up; }
        }
    }
    for x in [1.0, 5.0, 8.5, 9.5] {
        assert_near(Slide { x }.eval().y, 60.0 + 8.0 * (f64::from(x) - 5.0), 1e-3);
    }
}

#[test]
fn factors_that_cancel_keep_the_result() {
    fuzzy_rules! {
        #[options(aggregation = sum)]
        system Trained {
            input x in 0..=1 evenly { low, high }
            output y in 0..=1 by blend { a: 100_000.3 * x, b: 100_000.3 * x - 99_999.3 }
            rules { if x is low then y is a; if x is high then y is b; }
        }
        #[options(clamp = false)]
        system Logistic {
            input x in -5..=5;
            input on: bool;
            output y by weighted_sum default 0.5 { curve: exp(x) / (1 + exp(x)) }
            rules { if on then y is curve; }
        }
    }
    // 100,000.3 x − 99,999.3 x
    for x in [0.1, 0.37, 0.9] {
        assert_near(Trained { x }.eval().y, x.into(), 1e-6);
    }
    assert_eq!(Logistic { x: 200.0, on: true }.eval().y, 1.0);
}
