//! Races rule tables against the same tables written by hand, and against the C library liba.

mod by_hand;
mod peer;
mod systems;

use std::hint::black_box;

use bench_rules::{ITEMS, best_of, keep_best, random_rows, time, time_batches};
use fuzzy_rules::FuzzySystem;
use liba::fuzzy::{CAP, CAP_ALGEBRA};
use peer::Liba;
use systems::{EvenMin, EvenProduct, Pid, UnevenBlend, UnevenCentroid};

type Call = fn(f32, f32) -> f32;

const NAMES: [&str; 5] = [
    "Blend, even terms, min",
    "Blend, even terms, product",
    "The first with three outputs",
    "Blend, uneven terms, product",
    "Centroid, uneven terms",
];
const PASSES: usize = 4;

/// Nanoseconds a call, and the results.
fn run(rows: &[[f32; 2]], mut call: impl FnMut(f32, f32) -> f32) -> (f64, Vec<f32>) {
    let mut results = vec![0.0; rows.len()];
    let taken = time(rows.len(), || {
        for (row, result) in rows.iter().zip(&mut results) {
            *result = call(row[0], row[1]);
        }
        black_box(&mut results);
    });
    (taken, results)
}

/// Nanoseconds an item: one call, a batch, by hand, and in liba if it has the method.
fn measure<S: FuzzySystem + From<[f32; 2]>>(
    ours: Call,
    twin: Call,
    mut liba: Option<Liba>,
) -> [f64; 4] {
    let rows = random_rows::<S, 2>(ITEMS);
    let inputs: Vec<S> = rows.iter().map(|&row| row.into()).collect();
    let expected = run(&rows, twin).1;
    let checked = |(taken, results): (f64, Vec<f32>)| {
        for (found, expected) in results.iter().zip(&expected) {
            assert!((found - expected).abs() < 1e-4, "{found}, but by hand {expected}");
        }
        taken
    };
    best_of(|| {
        [
            checked(run(&rows, black_box(ours))),
            time_batches(&inputs, ITEMS, S::eval_batch),
            run(&rows, black_box(twin)).0,
            liba.as_mut()
                .map_or(f64::INFINITY, |liba| checked(run(&rows, |e, r| liba.gains(e, r)))),
        ]
    })
}

fn measure_all() -> [[f64; 4]; 5] {
    let (even, uneven) = (by_hand::EVEN_PEAKS, by_hand::UNEVEN_PEAKS);
    let one = |peaks, and| Some(Liba::new(peaks, and, vec![by_hand::VALUES.to_vec()]));
    let gains = (0..3).map(|gain| by_hand::GAINS.map(|cell| cell[gain]).to_vec()).collect();
    let pid: Call = |e, r| {
        let gains = Pid { e, r }.eval();
        gains.p + 2.0 * gains.i + 4.0 * gains.d
    };
    [
        measure::<EvenMin>(|e, r| EvenMin { e, r }.eval().d, by_hand::even_min, one(even, CAP)),
        measure::<EvenProduct>(
            |e, r| EvenProduct { e, r }.eval().d,
            by_hand::even_product,
            one(even, CAP_ALGEBRA),
        ),
        measure::<Pid>(pid, by_hand::pid, Some(Liba::new(even, CAP, gains))),
        measure::<UnevenBlend>(
            |x, z| UnevenBlend { x, z }.eval().y,
            by_hand::uneven_blend,
            one(uneven, CAP_ALGEBRA),
        ),
        measure::<UnevenCentroid>(
            |x, z| UnevenCentroid { x, z }.eval().y,
            by_hand::uneven_centroid,
            None,
        ),
    ]
}

fn main() {
    let mut all = measure_all();
    for _ in 1..PASSES {
        keep_best(all.as_flattened_mut(), measure_all().as_flattened());
    }
    println!("Tables of 7 by 7 rules: ns an item (our one call as a share of that time).\n");
    println!("| Table | One call | Batch | By hand | liba |\n|---|--:|--:|--:|--:|");
    for (name, [one, batch, by_hand, liba]) in NAMES.into_iter().zip(all) {
        let [by_hand, liba] = [by_hand, liba].map(|ns| {
            if ns.is_finite() { format!("{ns:.1} ({:.2})", one / ns) } else { String::new() }
        });
        println!("| {name} | {one:.1} | {batch:.1} | {by_hand} | {liba} |");
    }
}
