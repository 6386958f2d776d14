//! What `fuzzy_rules!` computes, through the public API.

mod blends;
mod crossings;
mod defaults;
mod defuzzifiers;
mod edges;
mod explain;
mod faint;
mod formulas;
mod interface;
mod jumps;
mod logic;
mod overlaps;
mod precision;
mod summits;
mod systems;
mod tails;
mod ties;
mod waves;

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        (found - expected).abs() <= tolerance,
        "found {found}, expected {expected} ± {tolerance}"
    );
}
