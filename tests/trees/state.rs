//! `Hold` and `Latch`.

use fuzzy_rules::{Hold, Latch, decision_tree};

#[derive(Default)]
struct Npc {
    whim: Hold,
    next_roll: f32,
    rolls: u32,
}

impl Npc {
    fn roll(&mut self) -> f32 {
        self.rolls += 1;
        self.next_roll
    }
}

decision_tree! {
    tree Idle(npc: &mut Npc, now: u32) -> u8 {
        random(npc.roll()) hold(npc.whim, now, 120) { 1 => 0, 1 => 1, 2 => 2 }
    }
    tree Sticky(held: &mut Hold, now: u32, duration: u32, a: f32) -> char {
        best hold(*held, now, duration) { a => 'a', 0.5 => 'b' }
    }
}

#[test]
fn a_choice_stands_for_its_duration_without_rolling() {
    for start in [0, 1000, u32::MAX - 50, u32::MAX] {
        let mut npc = Npc { next_roll: 0.3, ..Npc::default() };
        assert_eq!(Idle::decide(&mut npc, start), 1);
        npc.next_roll = 0.9;
        for later in [0, 60, 119] {
            assert_eq!(Idle::explain(&mut npc, start.wrapping_add(later)).0, 1);
        }
        assert_eq!(npc.rolls, 1);
        assert_eq!(Idle::explain(&mut npc, start.wrapping_add(120)).0, 2);
        npc.next_roll = 0.0;
        assert_eq!(Idle::decide(&mut npc, start.wrapping_add(239)), 2);
        assert_eq!(npc.rolls, 2);
    }
}

#[test]
fn best_holds_too() {
    let mut held = Hold::default();
    assert_eq!(Sticky::decide(&mut held, 10, 5, 0.9), 'a');
    assert_eq!(Sticky::decide(&mut held, 14, 5, 0.1), 'a');
    assert_eq!(Sticky::decide(&mut held, 15, 5, 0.1), 'b');
    assert_eq!(Sticky::decide(&mut held, 14, 5, 0.9), 'a', "the clock went back");
    assert_eq!(Sticky::decide(&mut held, 14, 0, 0.1), 'b', "no duration");
}

#[test]
fn a_stored_arm_that_is_gone_means_a_new_choice() {
    for bits in [3 << 32, u64::MAX << 32] {
        let mut held = Hold::from_bits(bits);
        assert_eq!(Sticky::decide(&mut held, 0, 100, 0.9), 'a');
        assert_eq!(held.to_bits(), 0xF052_7532 << 32);
    }
}

#[test]
fn the_choice_is_stored_before_its_branch_runs() {
    decision_tree! {
        tree Once(held: &mut Hold) { best hold(*held, 0, 9) { 1 => *held = Hold::default() } }
    }
    let mut held = Hold::default();
    Once::decide(&mut held);
    assert_eq!(held, Hold::default());
}

#[test]
fn a_path_says_which_choices_were_held() {
    decision_tree! {
        tree Day(holds: &mut [Hold; 2], now: u32) -> u8 {
            /// Plan
            best hold(holds[0], now, 10) { 1 => if now < 99 { tree Hour(&mut holds[1], now) } else { 9 } }
        }

        tree Hour(hold: &mut Hold, now: u32) -> u8 {
            /// Task
            random(0.0) hold(*hold, now, 4) { 1 => 1, 2 => 2 }
        }
    }
    let mut holds = [Hold::new(); 2];
    let paths = [0, 3, 8, 10].map(|now| Day::explain(&mut holds, now).1);
    let held = |path: fuzzy_rules::TreePath| {
        Vec::from_iter(path.steps().filter(|step| step.held).map(|step| step.node.info().doc))
    };
    assert_eq!(paths.map(held), [vec![], vec!["Plan", "Task"], vec!["Plan"], vec!["Task"]]);
    let text = paths[2].to_string();
    assert!(
        text.starts_with("Plan -> 1 (held)\n") && text.contains("Task -> weight 1\n"),
        "{text}"
    );
}

#[test]
fn new_state_is_the_default() {
    assert_eq!((Hold::new(), Latch::new()), Default::default());
}

#[test]
fn a_latch_changes_only_at_its_two_thresholds() {
    decision_tree! {
        tree Flees(afraid: &mut Latch, hp: u8) -> bool {
            if afraid.update(hp < 20, hp > 30) { true } else { false }
        }
    }
    let mut afraid = Latch::default();
    let fled = [25, 19, 25, 30, 31, 20].map(|hp| Flees::decide(&mut afraid, hp));
    assert_eq!(fled, [false, true, true, true, false, false]);
    assert!(afraid.update(true, true) && afraid.update(true, true) && afraid.is_on());
}

/// Players' saves hold these numbers. Never change them.
#[test]
fn stored_bits_are_pinned() {
    let mut npc = Npc { next_roll: 0.9, ..Npc::default() };
    assert_eq!(npc.whim.to_bits(), 0);
    Idle::decide(&mut npc, 0xDEAD_BEEF);
    assert_eq!(npc.whim.to_bits(), 0x9DF2_B2AF_DEAD_BEEF);
    npc.whim = Hold::from_bits(0x0000_0002_0000_0064);
    assert_eq!((Idle::decide(&mut npc, 219), Idle::decide(&mut npc, 220)), (1, 2));

    let mut latch = Latch::default();
    assert_eq!(latch.to_bits(), 0);
    latch.update(true, false);
    assert_eq!(latch.to_bits(), 1);
    assert_eq!([0, 1, 255].map(|bits| Latch::from_bits(bits).is_on()), [false, true, true]);
}

#[cfg(feature = "serde")]
#[test]
fn serde_formats_are_pinned() {
    use serde_test::{Token, assert_tokens};
    assert_tokens(&Hold::from_bits(0x3_0000_0064), &[Token::U64(0x3_0000_0064)]);
    assert_tokens(&Hold::default(), &[Token::U64(0)]);
    assert_tokens(&Latch::from_bits(1), &[Token::Bool(true)]);
    assert_tokens(&Latch::default(), &[Token::Bool(false)]);
}
