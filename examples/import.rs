//! Compiles a MATLAB file into Rust. Edit `tipper.fis`, and the next build picks it up.

use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    /// The exact centroid.
    system Tipper from "examples/tipper.fis";

    /// The centroid of 101 samples, as MATLAB's `evalfis` gives it.
    #[options(sampling = source)]
    system MatlabTipper from "examples/tipper.fis";
}

fn main() {
    println!("service  food    exact  as MATLAB");
    for (service, food_quality) in [(2.0, 1.0), (4.0, 5.0), (7.0, 8.0)] {
        let exact = Tipper { service, food_quality }.eval().tip;
        let sampled = MatlabTipper { service, food_quality }.eval().tip;
        println!("{service:7} {food_quality:5} {exact:8.4} {sampled:10.4}");
    }
    println!("\n{}", Tipper { service: 7.0, food_quality: 8.0 }.explain());
}
