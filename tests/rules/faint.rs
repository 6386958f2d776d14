//! Where the gap proof accepts a system, even its faintest rule gives a value.

/// At the far corner the rule's strength is exp(-10.1²), about four times the least `f32` above 0.
macro_rules! faint {
    ($($test:ident: [$($option:tt)*] [$($term:tt)*] by [$($method:tt)*];)*) => {$(
        #[test]
        fn $test() {
            fuzzy_rules::fuzzy_rules! {
                #[options(and = product, $($option)*)]
                system Faint {
                    input a in 0..=10.1 { near: gaussian(0, 1) }
                    input b in 0..=10.1 { near: gaussian(0, 1) }
                    output y in 0..=10 by $($method)* { middle: $($term)* }
                    rules { if a is near and b is near then y is middle; }
                }
            }
            let y = Faint { a: 10.1, b: 10.1 }.eval().y;
            // Each term is symmetric about the middle of the range.
            assert!((y - 5.0).abs() < 0.005, "{y}");
        }
    )*};
}

faint! {
    clipped: [] [triangle(4, 5, 6)] by [centroid];
    scaled: [implication = product] [0.5 * triangle(4, 5, 6)] by [centroid];
    smooth: [] [gaussian(5, 1)] by [centroid];
    smooth_and_scaled: [implication = product] [gaussian(5, 1)] by [centroid];
    curved: [implication = einstein] [triangle(4, 5, 6)] by [centroid];
    summed: [aggregation = probabilistic_sum] [triangle(4, 5, 6)] by [centroid];
    halved: [] [triangle(4, 5, 6)] by [bisector];
    scaled_and_halved: [implication = product] [triangle(4, 5, 6)] by [bisector];
    smooth_and_halved: [] [gaussian(5, 1)] by [bisector];
    smooth_highest_part: [] [gaussian(5, 0.25)] by [mean_of_max];
    highest_part: [] [triangle(4, 5, 6)] by [mean_of_max];
    scaled_highest_part: [implication = product] [triangle(4, 5, 6)] by [mean_of_max];
    sampled: [sampling = points(101)] [triangle(4, 5, 6)] by [centroid];
    blended: [] [triangle(4, 5, 6)] by [blend(centroid)];
}
