//! Maxima on almost level tops, and bisectors in valleys.

use fuzzy_rules::fuzzy_rules;

use crate::assert_near;

/// The output at `x`, where `left` has the strength 1 − x and `right` has x.
macro_rules! two_terms {
    ($method:ident, $left:expr, $right:expr, $x:expr $(, $($option:tt)*)?) => {{
        fuzzy_rules! {
            #[options($($($option)*)?)]
            system Two {
                input x in 0..=1 evenly { low, high }
                output y in 0..=100 by $method { left: $left, right: $right }
                rules { if x is low then y is left; if x is high then y is right; }
            }
        }
        Two { x: $x }.eval().y
    }};
}

#[test]
fn a_lone_bell_is_highest_at_its_centre() {
    assert_near(
        two_terms!(smallest_of_max, bell(30, 15, 4), bell(70, 15, 4), 0.0, aggregation = sum),
        30.0,
        0.05,
    );
    assert_near(
        two_terms!(
            largest_of_max,
            bell(30, 15, 4),
            bell(70, 15, 4),
            1.0,
            aggregation = probabilistic_sum
        ),
        70.0,
        0.05,
    );
    assert_near(
        two_terms!(smallest_of_max, bell(30, 15, 4), bell(70, 15, 4), 0.3, implication = einstein),
        30.0,
        0.05,
    );
    assert_near(
        two_terms!(smallest_of_max, bell(30, 15, 4), bell(70, 15, 4), 0.0, sampling = points(101)),
        30.0,
        0.05,
    );
}

#[test]
fn a_faint_tail_tips_the_top_of_a_sum() {
    // The left term is cut off at 0.7, which it reaches at 30 ± 4 √(−2 ln 0.7). The other's tail is
    // 1e-12 there, and rises to the right.
    let found = two_terms!(mean_of_max, gaussian(30, 4), gaussian(70, 5), 0.3, aggregation = sum);
    assert_near(found, 33.3784, 0.05);
}

#[test]
fn a_stretch_whose_ends_tie_is_a_plateau() {
    fuzzy_rules! {
        #[options(implication = product, aggregation = sum)]
        system Tilted {
            input on: bool;
            input w: degree;
            output y in 0..=100 by mean_of_max default 0 { flat: trapezoid(10, 20, 45, 60), tilt: points((15, 0), (25, 0.2), (60, 1)) }
            rules { if on then y is flat; if w then y is tilt; }
        }
    }
    assert_near(Tilted { on: true, w: 2e-6 }.eval().y, 32.5, 1e-3);
    assert_near(Tilted { on: true, w: 1e-3 }.eval().y, 45.0, 1e-3);
}

#[test]
fn a_bisector_between_equal_hills_is_the_middle_of_the_valley() {
    macro_rules! alike_in_both_floats {
        ($left:expr, $right:expr $(, $($option:tt)*)?) => {
            assert_near(two_terms!(bisector, $left, $right, 0.5 $(, $($option)*)?), 45.0, 0.05);
            assert_near(two_terms!(bisector, $left, $right, 0.5, float = f64 $(, $($option)*)?), 45.0, 0.05);
        };
    }
    alike_in_both_floats!(gaussian(20, 4), gaussian(70, 4));
    alike_in_both_floats!(gaussian(20, 2), gaussian(70, 2), implication = product);
    alike_in_both_floats!(gaussian(20, 4), gaussian(70, 4), aggregation = hamacher);
    alike_in_both_floats!(cosine(20, 30), cosine(70, 30));
    alike_in_both_floats!(
        triangle(10, 20, 30),
        triangle(60, 70, 80),
        aggregation = probabilistic_sum
    );
}

#[test]
fn the_checks_know_the_valley_too() {
    fuzzy_rules! {
        system Steer {
            input x in 0..=1 evenly { low, high }
            output y in 0..=100 by bisector { left: gaussian(20, 4), right: gaussian(70, 4) }
            rules { if x is low then y is left; if x is high then y is right; }
            expect { x: 0.5 } => { y: 45.0 };
        }
        system Gap {
            input x in 0..=0.7 evenly { _a, b, c, _d }
            output y in 0..=100 by bisector default 0 { left: triangle(10, 20, 30), right: triangle(60, 70, 80) }
            rules { if x is b then y is left; if x is c then y is right; }
            expect { x: 0.35 } => { y: 45.0 };
        }
    }
    assert_near(Gap { x: 0.35 }.eval().y, 45.0, 1e-4);
    // At 0.6 the hills have the areas 6.0948 and 7.9812. So the right one gives 0.9432 of its own to the left, which its Gaussian's integral reaches here.
    assert_near(Steer { x: 0.6 }.eval().y, 64.7356, 0.05);
}
