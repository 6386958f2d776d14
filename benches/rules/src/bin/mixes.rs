//! Races one 5 by 5 table against fuzzylite, under every usual mix of terms, operators and
//! defuzzifier, and under a sample of the others. `mixes.rs` beside `build.rs` writes the systems.
// Some mixes leave an output without a value at some inputs, and are warned of that.
#![allow(deprecated)]

use std::hint::black_box;
use std::time::Instant;

use bench_rules::{ITEMS, keep_best, peers, random_rows};
use fuzzy_rules::FuzzySystem;

include!(concat!(env!("OUT_DIR"), "/mixes.rs"));

const PEER_ROWS: usize = 128;
/// The rows are timed in runs of this many, so that a pause of the machine spoils only one run.
const RUN: usize = 256;
const PASSES: usize = 3;
const ROUNDS: usize = 3;

/// A name, a file, and what measures it.
type Mix = (&'static str, &'static str, fn(&str) -> Times);

/// Nanoseconds an item.
struct Times {
    fuzzylite: f64,
    one_call: f64,
    batch: f64,
    /// The median distance between the two results, on a range that is 100 wide.
    difference: f32,
}

fn measure<S>(path: &str) -> Times
where
    S: FuzzySystem<Output: Into<[f32; 1]>> + From<[f32; 2]>,
{
    let rows = random_rows::<S, 2>(ITEMS);
    let inputs: Vec<S> = rows.iter().map(|&row| row.into()).collect();
    let peer = || peers::fuzzylite_on(path, &rows[..PEER_ROWS]).expect("fuzzylite refuses it");
    let distance = |(input, theirs): (&S, f32)| match input.eval().into() {
        [ours] if ours.is_nan() && theirs.is_nan() => 0.0,
        [ours] => (ours - theirs).abs(),
    };
    let mut distances: Vec<f32> = inputs.iter().zip(peer().1).map(distance).collect();
    distances.sort_by(f32::total_cmp);
    let mut times = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        keep_best(
            &mut times,
            &[peer().0, time_in_runs(&inputs, one_by_one), time_in_runs(&inputs, S::eval_batch)],
        );
    }
    let [fuzzylite, one_call, batch] = times;
    Times { fuzzylite, one_call, batch, difference: distances[PEER_ROWS / 2] }
}

/// Through a pointer that the optimiser cannot see into, so the call is not inlined.
fn one_by_one<S: FuzzySystem>(inputs: &[S], outputs: &mut [S::Output]) {
    let call = black_box(S::eval as fn(&S) -> S::Output);
    for (input, output) in inputs.iter().zip(outputs) {
        *output = call(input);
    }
}

/// Nanoseconds an item. Each pass goes through all the inputs, which are too many for the branch
/// predictor to learn, and each run of them keeps its best time.
fn time_in_runs<S: FuzzySystem>(inputs: &[S], call: fn(&[S], &mut [S::Output])) -> f64 {
    let mut outputs = [S::Output::default(); RUN];
    let mut best = vec![f64::INFINITY; inputs.len() / RUN];
    for _ in 0..PASSES {
        for (best, run) in best.iter_mut().zip(inputs.chunks_exact(RUN)) {
            let began = Instant::now();
            call(run, black_box(&mut outputs));
            *best = best.min(began.elapsed().as_secs_f64());
        }
    }
    best.iter().sum::<f64>() * 1e9 / (best.len() * RUN) as f64
}

/// Prints a table, and how it stands against `floor`.
fn race(mixes: &[Mix], floor: f64) {
    println!(
        "| Inputs, output, implication, aggregation, method | fuzzylite | One call | Batch | Median difference |"
    );
    println!("|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for (name, path, measure) in mixes {
        let Times { fuzzylite, one_call, batch, difference } = measure(path);
        let cells = [one_call, batch].map(|ns| format!("{ns:.0} ({:.1})", fuzzylite / ns));
        println!("| {name} | {fuzzylite:.0} | {} | {difference:.3}% |", cells.join(" | "));
        ratios.push(fuzzylite / one_call);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let worst = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    let under = ratios.iter().filter(|&&ratio| ratio < floor).count();
    println!(
        "\nOne call of these {} is {mean:.0} times fuzzylite in the geometric mean, and {worst:.1} \
         times at worst. {under} are under {floor} times.\n",
        ratios.len()
    );
}

fn main() {
    println!("ns an item (times faster than fuzzylite, which takes 100 samples).\n");
    for (mixes, floor) in [(USUAL, 10.0), (OTHERS, 2.0)] {
        if !mixes.is_empty() {
            race(mixes, floor);
        }
    }
}
