//! What a saved `Hold` means after the tree has changed.

use fuzzy_rules::{Hold, decision_tree};

#[derive(Debug, PartialEq)]
enum Action {
    Patrol,
    Eat(i8),
    Idle,
    Explode,
}

decision_tree! {
    tree Old(held: &mut Hold, now: u32, arm: u8, food: i8) -> Action {
        best hold(*held, now, 100) {
            f32::from(arm == 0) => Patrol: Action::Patrol,
            f32::from(arm == 1) => Action::Eat(food),
            f32::from(arm == 2) => Action::Eat(food),
            f32::from(arm == 3) => {
                let _ = food;
                random(0.0) { 1 => Action::Idle, 2 if food > 1 => Deep: if food == 2 { Action::Idle } else { Action::Eat(-1) } }
            }
        }
    }

    /// One arm is new, the others have moved, and layout, comments, scores and labelled code have changed.
    tree New(held: &mut Hold, now: u32, food: i8) -> Action {
        best hold(*held, now, 100) {
            9 => Action::Explode,
            0.1 => {
                let _ = food;
                /// What else?
                random(0.0) {
                    /// nothing
                    5 => { Action::Idle }
                    0.5 if food > 1 => Deep: if food == 2 { Action::Idle } else { Action::Eat(-1) },
                }
            }
            0.2 => {
                /// Lunch.
                Action :: Eat(food,)
            }
            0.3 => Patrol: { let action = Action::Patrol; std::convert::identity(action) }
        }
    }

    tree Sticky(held: &mut Hold, food: i8) -> Action {
        best sticky(*held, 1) { 0.6 => Action::Eat(food), 0.5 => Patrol: Action::Patrol }
    }
}

fn saved(arm: u8) -> u64 {
    let mut held = Hold::new();
    Old::decide(&mut held, 7, arm, 1);
    held.to_bits()
}

/// Players' saves hold these numbers. They are FNV-1a hashes, worked out by another program.
#[test]
fn keys_are_pinned() {
    let keys = [0x8867_F353, 0xF001_9574, 0xBA53_4DAD, 0xA841_2C1D];
    assert_eq!([0, 1, 2, 3].map(saved), keys.map(|key: u64| key << 32 | 7));
}

#[test]
fn a_key_keeps_its_meaning_and_an_unknown_one_means_a_new_choice() {
    let resumed = [0, 1, 2, 3].map(|arm| New::decide(&mut Hold::from_bits(saved(arm)), 8, 1));
    assert_eq!(resumed, [Action::Patrol, Action::Eat(1), Action::Explode, Action::Idle]);
    assert_eq!(Sticky::decide(&mut Hold::from_bits(saved(0)), 1), Action::Patrol);
    assert_eq!(Sticky::decide(&mut Hold::from_bits(saved(3)), 1), Action::Eat(1));
}

#[test]
fn equal_branches_are_still_different_arms() {
    let (_, path) = Old::explain(&mut Hold::from_bits(saved(2)), 8, 0, 1);
    assert!(path.to_string().contains("arm == 2) (held)"), "{path}");
}

/// Version 1 wrote these for the second arm: at time 7 under `hold`, and under `sticky`.
const HELD_IN_VERSION_1: u64 = 0x0000_0002_0000_0007;
const STUCK_IN_VERSION_1: u64 = 0x0000_0002_0000_0000;

#[test]
fn version_1_still_opens_as_a_position() {
    let mut held = Hold::from_bits(HELD_IN_VERSION_1);
    assert_eq!(Old::decide(&mut held, 106, 0, 1), Action::Eat(1));
    assert_eq!(Old::decide(&mut held, 107, 0, 1), Action::Patrol);
    assert_eq!(held.to_bits(), saved(0) + 100);

    let mut held = Hold::from_bits(STUCK_IN_VERSION_1);
    assert_eq!(Sticky::decide(&mut held, 1), Action::Patrol);
    assert_eq!(held.to_bits(), saved(0) - 7, "it is stored anew with its key");
}

#[cfg(feature = "serde")]
#[test]
fn both_versions_open_through_serde() {
    use serde_test::{Token, assert_de_tokens, assert_tokens};
    // Formats without unsigned numbers give those of version 1 as `i64`s.
    for token in [Token::U64(HELD_IN_VERSION_1), Token::I64(HELD_IN_VERSION_1 as i64)] {
        assert_de_tokens(&Hold::from_bits(HELD_IN_VERSION_1), &[token]);
    }
    assert_tokens(&Hold::from_bits(saved(0)), &[Token::U64(0x8867_F353_0000_0007)]);
}
