//! `for` in `random`.

use std::cell::Cell;

use fuzzy_rules::watch::{Narrator, Observer};
use fuzzy_rules::{Hold, decision_tree};

decision_tree! {
    tree Pick(weights: &[f64], roll: f32) -> Option<usize> {
        random(roll) { *weight for (at, weight) in weights.iter().enumerate() => Some(at) }
    }
}

/// How often each of `count` outcomes comes, over evenly spaced rolls.
fn shares(count: usize, rolls: usize, pick: impl Fn(f32) -> usize) -> Vec<f64> {
    let mut shares = vec![0.0; count];
    for roll in 0..rolls {
        shares[pick((roll as f32 + 0.5) / rolls as f32)] += 1.0 / rolls as f64;
    }
    shares
}

/// No share may be further from its due than independent rolls would be by four standard deviations.
#[track_caller]
fn assert_shares(weights: &[f64], due: &[f64], rolls: usize) {
    let (total, found) = (
        due.iter().sum::<f64>(),
        shares(due.len(), rolls, |roll| Pick::decide(weights, roll).unwrap()),
    );
    for (at, (due, found)) in due.iter().map(|due| due / total).zip(found).enumerate() {
        let tolerance = 4.0 * (due * (1.0 - due) / rolls as f64).sqrt() + 1e-9;
        assert!((due - found).abs() <= tolerance, "item {at} has {found}, not {due}");
    }
}

#[test]
fn each_item_has_its_share() {
    let mut rng = fastrand::Rng::with_seed(1);
    let random = Vec::from_iter((0..30).map(|_| 0.1 + rng.f64()));
    // Doubling weights would use up a bit of the roll for each item, if the draw magnified it.
    let doubling = Vec::from_iter((0..60).map(|at| 2f64.powi(at)));
    let halving = Vec::from_iter((0..60).map(|at| 0.5f64.powi(at)));
    for weights in [&[1.0, 0.0, 3.0][..], &random, &doubling, &halving, &[1.0; 200]] {
        assert_shares(weights, weights, 4096);
    }
    let exact = shares(3, 600, |roll| Pick::decide(&[1.0; 3], roll).unwrap());
    assert!(exact.iter().all(|share| (share - 1.0 / 3.0).abs() < 1e-9), "{exact:?}");
}

#[test]
fn odd_weights_and_rolls_count_as_they_do_without_items() {
    assert_shares(&[f64::NAN, -1.0, 1.0, 0.0, 3.0], &[0.0, 0.0, 1.0, 0.0, 3.0], 400);
    assert_shares(&[9.0, f64::INFINITY, 9.0, f64::INFINITY], &[0.0, 1.0, 0.0, 1.0], 400);
    assert_shares(&[f64::MAX, f64::MAX / 2.0, f64::MAX, f64::MAX], &[2.0, 1.0, 2.0, 2.0], 4096);
    assert_shares(&[1e-310, 3e-310], &[1.0, 3.0], 400);
    let rolls = [f32::NAN, -1.0, 0.0, 1.0, 7.0];
    assert_eq!(
        rolls.map(|roll| Pick::decide(&[0.0, 1.0, 1.0, 1.0, 0.0], roll).unwrap()),
        [1, 1, 1, 3, 3]
    );
    assert_eq!((Pick::decide(&[0.0, 0.0], 0.9), Pick::decide(&[], 0.9)), (Some(0), None));
}

#[test]
fn items_share_with_other_arms_and_are_moved_once() {
    decision_tree! {
        tree Mixed(names: Vec<String>, weighed: &Cell<u32>, on: bool, roll: f32) -> String {
            random(roll) {
                2 => "rest".into(),
                { weighed.set(weighed.get() + 1); name.len() as f32 } for name in names if name != "no" => name,
                4 if on => "run".into(),
                else => unreachable!(),
            }
        }
    }
    let outcomes = ["rest", "a", "bcd", "run"];
    let found = shares(4, 1200, |roll| {
        let weighed = Cell::new(0);
        let name = Mixed::decide(["a", "no", "bcd"].map(String::from).into(), &weighed, true, roll);
        assert_eq!(weighed.get(), 2);
        outcomes.iter().position(|known| *known == name).unwrap()
    });
    assert!(
        found.iter().zip([0.2, 0.1, 0.3, 0.4]).all(|(found, due)| (found - due).abs() < 0.003),
        "{found:?}"
    );
}

#[test]
fn a_hold_keeps_the_arm_and_draws_among_its_items() {
    decision_tree! {
        tree Stroll(held: &mut Hold, now: u32, spots: &[u8], roll: f32) -> u8 {
            random(roll) hold(*held, now, 10) { 100 => 0, 1 for spot in spots => *spot }
        }
    }
    let mut held = Hold::new();
    assert_eq!(Stroll::decide(&mut held, 0, &[1, 2], 1.0), 2);
    let (spot, path) = Stroll::explain(&mut held, 5, &[1, 2], 0.4);
    assert!(spot == 1 && path.to_string().contains("(held)"), "{path}");
    assert_eq!(Stroll::decide(&mut held.clone(), 10, &[1, 2], 0.4), 0, "the time is up");
    assert_eq!(Stroll::decide(&mut held, 6, &[], 0.9), 0, "no item is left");
    assert_eq!(Stroll::decide(&mut held, 7, &[1, 2], 1.0), 0, "and that choice stands");
}

#[test]
fn an_observer_is_told_the_weights_and_the_item() {
    let mut story = String::new();
    Narrator::new(&mut story).watch::<Pick>().decide(&[1.0, 3.0], 0.5);
    let lines = Vec::from_iter(story.lines());
    assert!(
        lines[1] == "  roll: 0.500"
            && lines[3].ends_with("(item 1): 3.000")
            && lines[4].ends_with("(item 1)"),
        "{story}"
    );
}
