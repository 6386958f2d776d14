//! Races each .fll, .fis and .fcl file of a folder against fuzzylite. `FOLDER` names it at build time.
// Other people's files have their warnings.
#![allow(deprecated)]

use std::path::Path;

use bench_rules::{ITEMS, best_of, peers, random_rows, time_batches, time_calls};
use fuzzy_rules::__private::system::batch;
use fuzzy_rules::{FuzzySystem, FuzzyTrace, VariableValue};

include!(concat!(env!("OUT_DIR"), "/folder.rs"));

const PEER_ROWS: usize = 128;

type Race = fn(&str) -> Result<Times, &'static str>;

/// Nanoseconds an item.
struct Times {
    fuzzylite: f64,
    /// One call, then batch.
    ours: [f64; 2],
    /// The median distance between the two first outputs, as a share of the range.
    difference: f64,
}

fn measure<S: FuzzySystem + From<[f32; N]>, const N: usize>(
    path: &str,
) -> Result<Times, &'static str> {
    let rows = random_rows::<S, N>(ITEMS);
    let inputs: Vec<S> = rows.iter().map(|&row| row.into()).collect();
    let peer = || peers::fuzzylite_on(path, &rows[..PEER_ROWS]);
    let (first_time, theirs) = peer().ok_or("fuzzylite refuses it")?;
    let range = S::DESCRIPTION.outputs[0].range.clone().unwrap_or(0.0..=1.0);
    let distance = |(input, theirs): (&S, f32)| match input.explain().output_value(0) {
        Some(VariableValue::Number(ours)) if !(ours.is_nan() && theirs.is_nan()) => {
            (ours - f64::from(theirs)).abs() / (range.end() - range.start())
        }
        _ => 0.0,
    };
    let mut distances: Vec<f64> = inputs.iter().zip(theirs).map(distance).collect();
    distances.sort_by(f64::total_cmp);
    let [fuzzylite, one, batch] = best_of(|| {
        [
            peer().map_or(first_time, |found| found.0),
            time_calls(&inputs, S::eval),
            time_batches(&inputs, ITEMS, S::eval_batch),
        ]
    });
    Ok(Times { fuzzylite, ours: [one, batch], difference: distances[PEER_ROWS / 2] })
}

fn main() {
    println!("ns an item (times faster than fuzzylite). Batches use {:?}.\n", batch::detected());
    println!(
        "| System | fuzzylite | One call | Batch | Median difference |\n|---|--:|--:|--:|--:|"
    );
    let mut ratios = [Vec::new(), Vec::new()];
    for (path, race) in RACES {
        let name = Path::new(path).file_name().unwrap().display();
        let found = race(path).inspect_err(|why| eprintln!("{name} is left out: {why}"));
        let Ok(Times { fuzzylite, ours, difference }) = found else { continue };
        let cells = ours.map(|ns| format!("{ns:.1} ({:.0})", fuzzylite / ns)).join(" | ");
        println!("| {name} | {fuzzylite:.0} | {cells} | {:.3}% |", 100.0 * difference);
        ratios.iter_mut().zip(ours).for_each(|(all, ns)| all.push(fuzzylite / ns));
    }
    let mean =
        |all: &Vec<f64>| (all.iter().map(|each| each.ln()).sum::<f64>() / all.len() as f64).exp();
    let worst = |all: &Vec<f64>| all.iter().copied().fold(f64::INFINITY, f64::min);
    let ratios = ratios.each_ref();
    for (name, [one, batch]) in [("Geometric mean", ratios.map(mean)), ("Worst", ratios.map(worst))]
    {
        println!("| {name} | | ({one:.0}) | ({batch:.0}) | |");
    }
}
