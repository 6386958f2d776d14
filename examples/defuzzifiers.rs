//! Every defuzzifier on the same three sets at the same degrees.
//!
//! `cargo run --example defuzzifiers`

use fuzzy_rules::fuzzy_rules;

const DEGREES: [f32; 3] = [0.2, 0.7, 0.5];

/// Declares the system with one method, and evaluates it.
macro_rules! speed_by {
    ($($method:tt)*) => {{
        fuzzy_rules! {
            system Gait {
                input sneaking: degree;
                input patrolling: degree;
                input chasing: degree;
                output speed in 0..=20 by $($method)* default 0 {
                    creep: falling(2, 6),
                    walk: trapezoid(2, 6, 8, 14),
                    run: rising(8, 14),
                }
                rules {
                    if sneaking then speed is creep;
                    if patrolling then speed is walk;
                    if chasing then speed is run;
                }
            }
        }
        Gait::from(DEGREES).eval().speed
    }};
}

macro_rules! print_rows {
    ($($point:ident),*) => {$(
        println!(
            "{:<16}{:>15.3}{:>12.3}{:>10.3}{:>17.3}",
            stringify!($point),
            speed_by!($point),
            speed_by!(highest($point)),
            speed_by!(blend($point)),
            speed_by!(weighted_sum($point)),
        );
    )*};
}

fuzzy_rules! {
    /// Plain values need no shapes at all.
    system PlainGait {
        input sneaking: degree;
        input patrolling: degree;
        input chasing: degree;
        output speed by blend default 0 { creep: 1, walk: 4, run: 20 }
        rules {
            if sneaking then speed is creep;
            if patrolling then speed is walk;
            if chasing then speed is run;
        }
    }
}

fn main() {
    let [creep, walk, run] = DEGREES;
    println!("Speed, with creep at {creep}, walk at {walk} and run at {run}\n");
    println!("P               the aggregate's  highest(P)  blend(P)  weighted_sum(P)");
    print_rows!(smallest_of_max, mean_of_max, largest_of_max, bisector, centroid);
    println!(
        "\nA blend of the plain values 1, 4 and 20: {:.3}",
        PlainGait::from(DEGREES).eval().speed
    );
}
