//! `best` and `random`.

use fuzzy_rules::decision_tree;

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

decision_tree! {
    tree Best([a, b, c]: [f32; 3]) -> usize { best { a => 0, b => 1, c => 2 } }
    tree Random(roll: f32, [a, b, c]: [f32; 3]) -> usize { random(roll) { a => 0, b => 1, c => 2 } }
}

#[test]
fn best_is_the_first_highest_number() {
    let values = [NAN, -INFINITY, -1.0, -0.0, 0.0, 2.0, INFINITY];
    for index in 0..values.len().pow(3) {
        let scores = [1, 7, 49].map(|step| values[index / step % 7]);
        let highest = scores.into_iter().fold(NAN, f32::max);
        let expected = scores.iter().position(|&score| score == highest).unwrap_or(0);
        assert_eq!(Best::decide(scores), expected, "{scores:?}");
    }
}

#[test]
fn a_literal_takes_the_type_of_the_other_scores() {
    decision_tree! {
        tree Single(x: f32) -> bool { best { 0.3 => false, x => true } }
        tree Double(x: f64) -> bool { best { 0.3 => false, x => true } }
        tree Either(x: f32, on: bool) -> bool { best { if on { 0.3 } else { 0.0 } => false, x => true } }
    }
    assert!(!Single::decide(0.3) && Single::decide(0.3f32.next_up()));
    assert!(!Double::decide(0.3) && Double::decide(0.3f64.next_up()));
    assert!(!Either::decide(0.3, true) && Either::decide(0.3, false));
}

#[test]
fn scores_mix_both_floats_and_integer_literals() {
    decision_tree! {
        tree Mixed(x: f32, y: f64) -> char {
            best { -2 => { 'n' } -1 => { 'm' } (x) => 'x', y => 'y' }
        }
        tree Literals() -> u8 { best { 16_777_216 => 0, 16_777_217u32 => 1, 0x10 => 2, 1f32 => 3 } }
    }
    assert_eq!(Mixed::decide(-5.0, -5.0), 'm');
    assert_eq!(Mixed::decide(1.0, 1.0), 'x');
    assert_eq!(Mixed::decide(1.0, 1.0 + 1e-12), 'y');
    // The `f32` makes this node compare in `f32`, where the first two are one number.
    assert_eq!(Literals::decide(), 0);
}

#[test]
fn the_roll_and_every_score_run_once_in_order() {
    decision_tree! {
        tree Order(next: &mut impl FnMut(char) -> f32) -> u8 {
            random(next('r')) {
                next('a') => best { next('x') => 0, next('y') => 1 }
                next('b') => 2,
            }
        }
    }
    let mut log = String::new();
    Order::decide(&mut |name| {
        log.push(name);
        0.25
    });
    assert_eq!(log, "rabxy");
}

#[test]
fn each_weight_owns_a_half_open_share_of_the_roll() {
    let rolls = [0.0, 0.25f32.next_down(), 0.25, 0.75f32.next_down(), 0.75, 1f32.next_down()];
    assert_eq!(rolls.map(|roll| Random::decide(roll, [1.0, 2.0, 1.0])), [0, 0, 1, 1, 2, 2]);
}

#[test]
fn the_roll_is_clamped_and_nan_is_zero() {
    let rolls = [-1.0, -INFINITY, NAN, 1.0, 7.0, INFINITY];
    assert_eq!(rolls.map(|roll| Random::decide(roll, [1.0; 3])), [0, 0, 0, 2, 2, 2]);
}

#[test]
fn a_zero_negative_or_nan_weight_is_never_taken() {
    for dead in [0.0, -3.0, NAN, -INFINITY] {
        for roll in [NAN, 0.0, 0.5, 1.0, INFINITY] {
            assert_eq!(Random::decide(roll, [dead, 1.0, dead]), 1);
            assert_ne!(Random::decide(roll, [1.0, dead, 1.0]), 1);
            assert_eq!(Random::decide(roll, [dead; 3]), 0, "with no weight, the first arm");
        }
    }
}

#[test]
fn huge_weights_keep_their_proportions() {
    let pick = |weights| [0.0, 0.4, 0.6, 1.0].map(|roll| Random::decide(roll, weights));
    assert_eq!(pick([f32::MAX; 3]), [0, 1, 1, 2]);
    assert_eq!(pick([1.0, INFINITY, 1.0]), [1; 4]);
    assert_eq!(pick([INFINITY, 1.0, INFINITY]), [0, 0, 2, 2]);
}

#[test]
fn random_follows_its_weights() {
    decision_tree! {
        tree Idle(rng: &mut fastrand::Rng) -> usize {
            random(rng.f64()) { 1 => 0, 0 => 1, 2.5 => 2, 6.5 => 3 }
        }
    }
    const DRAWS: f64 = 100_000.0;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut counts = [0.0; 4];
    (0..DRAWS as u32).for_each(|_| counts[Idle::decide(&mut rng)] += 1.0);
    for (count, share) in counts.into_iter().zip([0.1, 0.0, 0.25, 0.65]) {
        let deviation = f64::sqrt(DRAWS * share * (1.0 - share));
        assert!((count - DRAWS * share).abs() <= 4.0 * deviation, "{counts:?}");
    }
}
