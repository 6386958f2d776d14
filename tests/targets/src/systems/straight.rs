//! Systems whose terms are made of straight lines.

use fuzzy_rules::fuzzy_rules;

macro_rules! rocket {
    ($(#[$options:meta])* $name:ident by $($method:tt)*) => {
        fuzzy_rules! {
            $(#[$options])*
            pub system $name {
                input distance in 0..=1000 {
                    close: falling(25, 150),
                    medium: triangle(25, 150, 300),
                    far: rising(150, 300),
                }
                input ammo in 0..=100 {
                    low: falling(0, 10),
                    okay: triangle(0, 10, 30),
                    loads: rising(10, 30),
                }
                output desire in 0..=100 by $($method)* {
                    poor: falling(25, 50),
                    fair: triangle(25, 50, 75),
                    great: rising(50, 75),
                }

                rules {
                    if distance is close then desire is poor;
                    if distance is medium and ammo is low then desire is fair;
                    if distance is medium and (ammo is okay or ammo is loads) then desire is great;
                    if distance is far and (ammo is low or ammo is okay) then desire is poor;
                    if distance is far and ammo is loads then desire is fair;
                }
            }
        }
    };
}

rocket!(Rocket by centroid);
rocket!(#[options(and = product, implication = product)] Product by centroid);
rocket!(#[options(float = f64)] Double by centroid);
rocket!(#[options(sampling = points(101))] Sampled by centroid);
rocket!(Bisector by bisector);
rocket!(#[options(implication = product)] Swept by bisector);
rocket!(Maxima by mean_of_max);
rocket!(Blend by blend(centroid));

fuzzy_rules! {
    /// Four inputs of five terms, and a rule for each of the 625 cells.
    pub system Grid from "src/systems/grid625.fll";
}
