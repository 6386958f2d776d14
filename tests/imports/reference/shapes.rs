use super::agree;

/// Hands every shape that has an area to another macro.
macro_rules! with_shapes {
    ($declare:ident! { $($before:tt)* } $($more:tt)*) => {
        $declare! {
            $($before)*
            triangle: { triangle(1, 4, 8) }
            trapezoid: { trapezoid(1, 3, 5, 9) }
            rising: { rising(2, 7) }
            falling: { falling(2, 7) }
            rectangle: { rectangle(2, 6) }
            points: { points((1, 0.2), (3, 1), (5, 0.4), (8, 0)) }
            gaussian: { gaussian(4, 1.5) }
            bell: { bell(4, 2, 2.5) }
            sigmoid: { sigmoid(5, -1.5) }
            s_curve: { s_curve(2, 7) }
            z_curve: { z_curve(2, 7) }
            pi_curve: { pi_curve(1, 3, 4, 8) }
            cosine: { cosine(4, 6) }
            spike: { spike(4, 9) }
            concave: { concave(4, 7) }
            arc: { arc(8, 2) }
            semi_ellipse: { semi_ellipse(1, 7) }
            gaussian_product: { gaussian_product(3, 1, 5, 1.5) }
            sigmoid_difference: { sigmoid_difference(2, 4, 3, 6) }
            sigmoid_product: { sigmoid_product(2, 4, -3, 6) }
            scaled: { 0.7 * gaussian(4, 1.5) }
            $($more)*
        }
    };
}

macro_rules! as_inputs {
    ($($name:ident: { $($shape:tt)* })*) => {
        fuzzy_rules::fuzzy_rules! {
            system Written {
                input u in 0..=10 { $($name: $($shape)*,)* }
                $(output $name: degree;)*
                rules { $(if u is $name then $name;)* }
            }
        }
    };
}

macro_rules! as_outputs {
    ($method:ident; $($name:ident: { $($shape:tt)* })*) => {
        fuzzy_rules::fuzzy_rules! {
            system Written {
                input a: degree;
                input b: degree;
                $(output $name in 0..=10 by $method default 0 { p: $($shape)*, q: triangle(5, 8, 10) })*
                rules {
                    if a then $($name is p),*;
                    if b then $($name is q),*;
                }
            }
        }
    };
}

#[test]
fn inputs() {
    with_shapes!(as_inputs! {} singleton: { singleton(5) });
    agree!("tests/imports/reference/input_shapes.fll", Written);
}

#[test]
fn inputs_with_odd_parameters() {
    agree!("tests/imports/reference/odd_shapes.fll");
}

macro_rules! methods {
    ($($method:ident: $path:tt,)*) => {$(
        #[test]
        fn $method() {
            with_shapes!(as_outputs! { $method; });
            agree!($path, Written);
        }
    )*};
}

methods! {
    centroid: "tests/imports/reference/output_centroid.fll",
    bisector: "tests/imports/reference/output_bisector.fll",
    smallest_of_max: "tests/imports/reference/output_smallestofmaximum.fll",
    mean_of_max: "tests/imports/reference/output_meanofmaximum.fll",
    largest_of_max: "tests/imports/reference/output_largestofmaximum.fll",
}
