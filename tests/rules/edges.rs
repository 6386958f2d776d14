//! Numbers at which other libraries go wrong.

use fuzzy_rules::fuzzy_rules;

use crate::assert_near;

#[test]
fn the_degree_on_a_vertical_edge_is_the_higher_one() {
    fuzzy_rules! {
        #[options(allow(unused_term))]
        system Steps {
            input x in -5..=10 {
                block: rectangle(0, 4),
                first: triangle(-5, -5, 0),
                last: trapezoid(4, 8, 10, 10),
                spot: singleton(0.1),
                stairs: points((2, 0), (2, 0.5), (6, 0.5), (6, 0.25)),
            }
            output y: degree;
            rules { if x is block then y; }
        }
    }
    let at = |x: f32| Steps { x }.explain().degrees.x;
    assert_eq!(
        [0.0_f32.next_down(), 0.0, 4.0, 4.0_f32.next_up()].map(|x| at(x).block),
        [0.0, 1.0, 1.0, 0.0]
    );
    assert_eq!([0.0_f32.next_down(), 0.0, 4.0].map(|x| Steps { x }.eval().y), [0.0, 1.0, 1.0]);
    assert_eq!([f32::NEG_INFINITY, -6.0, -5.0].map(|x| at(x).first), [1.0; 3]);
    assert_eq!([10.0, 11.0, f32::INFINITY].map(|x| at(x).last), [1.0; 3]);
    assert_eq!([0.1, 0.1_f32.next_up()].map(|x| at(x).spot), [1.0, 0.0]);
    assert_eq!([1.9, 2.0, 6.0, 6.1].map(|x| at(x).stairs), [0.0, 0.5, 0.5, 0.25]);
}

#[test]
fn a_peak_is_exactly_one() {
    // For each of these widths, width × (1 ÷ width) is below 1 in f32.
    fuzzy_rules! {
        system Peaks {
            input x in 0..=100 { a: triangle(0, 41, 88), b: triangle(0, 47, 102), c: triangle(6, 61, 143) }
            output off_peak: degree;
            rules { if x is not a and x is not b and x is not c then off_peak; }
        }
    }
    assert!([41.0_f32, 47.0, 55.0].iter().all(|width| width * (1.0 / width) < 1.0));
    assert_eq!([41.0, 47.0, 61.0].map(|x| Peaks { x }.eval().off_peak), [0.0; 3]);
}

#[test]
fn maxima_on_a_negative_range() {
    fuzzy_rules! {
        system Below {
            input a: degree;
            output first in -20..=-10 by smallest_of_max default 0 { t: triangle(-18, -16, -12) }
            output mean in -20..=-10 by mean_of_max default 0 { t: triangle(-18, -16, -12) }
            output last in -20..=-10 by largest_of_max default 0 { t: triangle(-18, -16, -12) }
            rules { if a then first is t, mean is t, last is t; }
        }
    }
    let found: [f32; 3] = Below { a: 0.5 }.eval().into();
    found
        .into_iter()
        .zip([-17.0, -15.5, -14.0])
        .for_each(|(found, expected)| assert_near(found, expected, 1e-5));
    assert_eq!(<[f32; 3]>::from(Below { a: 1.0 }.eval()), [-16.0; 3]);
}

#[test]
fn a_term_far_narrower_than_the_range() {
    fuzzy_rules! {
        system Needle {
            input a: degree;
            output centre in 0..=100_000 by centroid default -1 { t: triangle(700, 700.25, 700.5) }
            output half in 0..=100_000 by bisector default -1 { t: triangle(700, 700.25, 700.5) }
            output mean in 0..=100_000 by mean_of_max default -1 { t: triangle(700, 700.25, 700.5) }
            output smooth in 0..=100_000 by centroid default -1 { t: gaussian(700.25, 0.1) }
            rules { if a then centre is t, half is t, mean is t, smooth is t; }
        }
    }
    for a in [1.0, 0.3, 1e-20] {
        <[f32; 4]>::from(Needle { a }.eval())
            .into_iter()
            .for_each(|found| assert_near(found, 700.25, 0.02));
    }
}

#[test]
fn denormal_strengths_keep_their_digits() {
    fuzzy_rules! {
        system Faint {
            input a: degree;
            output clipped in 0..=10 by centroid default -1 { t: triangle(1, 2, 9) }
            output scaled in 0..=10 by centroid default -1 { t: triangle(1, 2, 9) }
            output half in 0..=10 by bisector default -1 { t: triangle(1, 2, 9) }
            output blended by blend default -1 { t: 0.3, u: a + 0.7 }
            rules { if a then clipped is t, half is t, blended is t; }
            #[options(implication = product)]
            rules { if a or a then scaled is t, blended is u; }
        }
    }
    let found: [f32; 4] = Faint { a: f32::from_bits(1) }.eval().into();
    found
        .into_iter()
        .zip([5.0, 4.0, 5.0, 0.5])
        .for_each(|(found, expected)| assert_near(found, expected, 1e-5));
}

#[test]
fn overhanging_terms_count_only_inside_the_range() {
    fuzzy_rules! {
        system Overhang {
            input a: degree;
            output y in 0..=3 by centroid default -1 { t: triangle(-3, 0, 3) }
            output z in 0..=3 by highest(centroid) default -1 { t: triangle(-3, 0, 3) }
            rules { if a then y is t, z is t; }
        }
    }
    <[f32; 2]>::from(Overhang { a: 1.0 }.eval())
        .into_iter()
        .for_each(|found| assert_near(found, 1.0, 1e-6));
}
