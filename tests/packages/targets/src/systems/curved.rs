//! Systems that need powers, roots and sines, which platforms' own libraries round differently.

use fuzzy_rules::fuzzy_rules;

macro_rules! tipper {
    ($(#[$options:meta])* $name:ident by $method:ident) => {
        fuzzy_rules! {
            $(#[$options])*
            pub system $name {
                input service in 0..=10 {
                    poor: gaussian(0, 1.5),
                    good: gaussian(5, 1.5),
                    excellent: gaussian(10, 1.5),
                }
                input food in 0..=10 { rancid: falling(1, 3), delicious: rising(7, 9) }
                output tip in 0..=30 by $method {
                    cheap: gaussian(5, 3),
                    average: gaussian(15, 3),
                    generous: gaussian(25, 3),
                }

                rules {
                    if service is poor or food is rancid then tip is cheap;
                    if service is good then tip is average;
                    if service is excellent or food is delicious then tip is generous;
                }
            }
        }
    };
}

tipper!(Smooth by centroid);
tipper!(#[options(float = f64)] SmoothDouble by centroid);
tipper!(#[options(implication = product)] SmoothProduct by centroid);
tipper!(SmoothBisector by bisector);
tipper!(SmoothMaxima by mean_of_max);
tipper!(#[options(aggregation = probabilistic_sum)] SummedMaxima by mean_of_max);
tipper!(#[options(aggregation = hamacher)] SteepBisector by bisector);

fuzzy_rules! {
    #[options(and = product, aggregation = sum)]
    pub system Sugeno {
        input x in -2..=2 { left: sigmoid(0, -3), right: bell(1, 0.8, 2.3) }
        input y in 0..=4 { near: z_curve(0, 3), far: gaussian(4, 1.5) }
        output z by blend { wave: sin(3 * x) + y, root: sqrt(y) - x, plane: 0.3 * x - 0.7 * y + 1 }

        rules {
            if x is left and y is somewhat near then z is wave;
            if x is very right and y is near then z is root;
            if y is far then z is plane with 0.7;
        }
    }

    /// Unusual operators and shapes, which leave no closed form.
    #[options(and = hamacher, or = einstein, implication = einstein, aggregation = probabilistic_sum)]
    pub system Unusual {
        input x in 0..=1 { low: spike(0, 2), high: cosine(1, 1.5) }
        input y in 0..=1 { low: concave(0.5, 0), high: arc(0, 1) }
        output z in -1..=1 by bisector default previous(0) {
            down: bell(-0.5, 0.3, 2),
            up: semi_ellipse(-0.2, 1),
        }

        rules {
            if x is low and y is not high then z is down;
            if x is high or y is seldom low then z is up;
        }
    }
}
