//! Prints what each defuzzifier costs on one small system.

use bench_rules::{ITEMS, best_of, random_rows, time_batches, time_calls};
use fuzzy_rules::{FuzzySystem, fuzzy_rules};

fn row<S: FuzzySystem + From<[f32; 2]>>(label: &str) {
    let inputs: Vec<S> = random_rows::<S, 2>(ITEMS).into_iter().map(S::from).collect();
    let [one, batch] =
        best_of(|| [time_calls(&inputs, S::eval), time_batches(&inputs, ITEMS, S::eval_batch)]);
    println!("| {label} | {one:.1} | {batch:.1} |");
}

macro_rules! rows {
    ($terms:tt $($label:literal: [$($method:tt)*] $(($($option:tt)*))?,)*) => {$({
        fuzzy_rules! {
            #[options($($($option)*)?)]
            system Gait {
                input threat in 0..=1 evenly { low, some, high }
                input stamina in 0..=1 evenly { spent, fresh }
                output speed in 0..=20 by $($method)* $terms
                table speed by threat, stamina {
                          spent fresh;
                    low:  creep creep;
                    some: creep walk;
                    high: walk  run;
                }
            }
        }
        row::<Gait>($label);
    })*};
}

fn main() {
    println!("| Method | One call, ns | Batch, ns |\n|---|--:|--:|");
    rows! {
        { creep: falling(2, 6), walk: trapezoid(2, 6, 8, 14), run: rising(8, 14) }
        "`highest(P)`": [highest(centroid)],
        "`weighted_sum(P)`": [weighted_sum(centroid)],
        "`blend(P)`": [blend(centroid)],
        "`centroid`": [centroid],
        "`centroid`, product implication": [centroid] (implication = product),
        "`centroid`, sum aggregation": [centroid] (aggregation = sum),
        "`centroid`, probabilistic sum": [centroid] (aggregation = probabilistic_sum),
        "`centroid`, `midpoints(100)`": [centroid] (sampling = midpoints(100)),
        "`smallest_of_max`, `largest_of_max`": [smallest_of_max],
        "`mean_of_max`": [mean_of_max],
        "`bisector`": [bisector],
        "`bisector`, product implication": [bisector] (implication = product),
    }
    rows! {
        { creep: gaussian(2, 2), walk: gaussian(8, 2), run: gaussian(16, 3) }
        "Gaussians: `centroid`": [centroid],
        "Gaussians: `centroid`, product implication": [centroid] (implication = product),
        "Gaussians: `mean_of_max`": [mean_of_max],
        "Gaussians: `bisector`": [bisector],
    }
}
