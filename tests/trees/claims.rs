//! Claims that are proved. With `deny(deprecated)`, one that is only undecided fails the build.
#![deny(deprecated)]

use std::cell::Cell;

use fuzzy_rules::{Hold, Latch, decision_tree};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Off,
    Vent,
    Heat(u8),
}

#[derive(Clone, Copy, Default)]
enum Mode {
    #[default]
    Eco,
    Boost {
        extra: u8,
    },
}

#[derive(Default)]
struct Sensors {
    door: Cell<bool>,
    celsius: f32,
    demand: u8,
    mode: Mode,
    zones: [f32; 2],
}

#[derive(Default)]
struct Npc {
    hp: i32,
    food: u32,
    hunger: f32,
    target: Option<u8>,
    panic: Latch,
    tactic: Hold,
}

impl Npc {
    fn rest(&mut self) -> i32 {
        self.hp += 10;
        self.hp
    }
}

#[test]
fn of_a_supervisor() {
    decision_tree! {
        pub const TRIP: f32 = 260.0;
        const WARN: f32 = TRIP - 2.0 * 10.0;

        tree Oven(s: &Sensors) -> Command {
            let door_open = s.door.get();
            if !(s.celsius < TRIP && s.zones[1] < TRIP) { Cut: Command::Off } else if door_open { Command::Vent } else { tree Heat(s) }
        }
        tree Heat(s: &Sensors) -> Command {
            match s.mode {
                Mode::Boost { extra: 1.. } if s.celsius < WARN => Command::Heat(9),
                _ => if s.demand > 0 { Burn: Command::Heat(s.demand) } else { Command::Off }
            }
        }

        ensure Oven is Command::Off when s.celsius >= TRIP || s.celsius.is_nan();
        ensure Oven is Command::Off when s.zones[1] > 300.0;
        ensure Oven is not Command::Heat(_) when door_open;
        ensure Oven is not Command::Heat(0);
        ensure Oven reaches Cut when s.celsius > 300.0;
        ensure Oven never reaches Burn when s.demand == 0;
        ensure Heat is Command::Off when s.demand == 0 && s.celsius >= 240.0;
        ensure Heat is Command::Off when s.demand == 0 && let Mode::Boost { extra: 0 } | Mode::Eco = s.mode;
    }
    assert_eq!(TRIP, 260.0);
    assert_eq!(Oven::decide(&Sensors { celsius: f32::NAN, ..Sensors::default() }), Command::Off);
    assert_eq!(
        Oven::decide(&Sensors { mode: Mode::Boost { extra: 1 }, ..Sensors::default() }),
        Command::Heat(9)
    );
}

#[test]
fn a_call_spoils_only_what_it_can_change() {
    decision_tree! {
        tree Brain(npc: &mut Npc) -> &'static str {
            if npc.panic.update(npc.hp < 10, npc.hp > 30) { "flee" } else {
                tree Heal(npc) else tree Eat(npc) else { "idle" }
            }
        }
        tree Heal(npc: &mut Npc) -> Option<&'static str> {
            npc.target = None;
            if npc.hp < 20 { npc.rest(); Some("heal") }
        }
        tree Eat(npc: &mut Npc) -> Option<&'static str> {
            if npc.food != 0 { npc.food -= 1; Meal: Some("eat") }
        }

        ensure Brain is "flee" when npc.hp < 10;
        ensure Brain is "flee" | "heal" when npc.hp < 20;
        ensure Brain is not "flee" when npc.hp > 30;
        // This holds only because the field is unsigned, which rustc confirms.
        ensure Brain never reaches Meal when npc.food < 1;
    }
    assert_eq!(Brain::decide(&mut Npc { hp: 40, food: 1, ..Npc::default() }), "eat");
}

#[test]
fn of_scores_and_stored_states() {
    decision_tree! {
        tree Needs(npc: &mut Npc, tired: f32, roll: f32) -> u8 {
            best sticky(npc.tactic, 0.25) {
                tired => 0,
                npc.hunger * 2.0 if npc.food > 0 => Eat: 1,
                0.125 => random(roll) { 1 => 2, npc.hunger => Whine: 3 }
            }
        }
        ensure Needs never reaches Eat when npc.food == 0;
        ensure Needs reaches Eat when npc.food > 0 && npc.hunger > 0.75 && tired <= 1.0;
        ensure Needs is not 3 when npc.hunger <= 0.0;
        ensure Needs never reaches Whine when tired > 0.5;

        tree Aim(threats: &[f32], ammo: u8) -> Option<f32> {
            best { *threat for threat in threats if ammo > 0 && *threat > 0.0 => Some(*threat) }
        }
        ensure Aim is None when ammo == 0 || threats.is_empty();
        ensure Aim is not Some(..=0.0);
    }
    assert_eq!(Needs::decide(&mut Npc { food: 1, hunger: 1.0, ..Npc::default() }, 1.0, 0.0), 1);
    assert_eq!(Aim::decide(&[1.0, 2.0], 1), Some(2.0));
}

#[test]
fn through_returns_assignments_and_shadowing() {
    decision_tree! {
        tree Early(npc: &Npc, mut limit: u8) -> Option<u8> {
            if npc.hp < 0 { return Some(0); }
            if npc.food == 0 { limit = 3; }
            let target = npc.target?;
            let npc = limit;
            if target > 5 { Some(npc) } else { Some(1) }
        }
        ensure Early is Some(0) when target > 5 && npc == 0;
        ensure Early is Some(1) when target <= 5;

        tree Plain(npc: &Npc, mut limit: u8) -> Option<u8> {
            if npc.food == 0 { limit = 3; }
            if npc.target? > 5 { Some(limit) } else { Some(1) }
        }
        ensure Plain is None when npc.target.is_none();
        ensure Plain is Some(1 | 3) | None when npc.food == 0;
    }
    let npc = Npc { target: Some(9), ..Npc::default() };
    assert_eq!((Early::decide(&npc, 7), Plain::decide(&npc, 7)), (Some(3), Some(3)));
}

#[test]
fn of_odd_signatures() {
    #[repr(C, packed)]
    struct Frame(u8, u32);
    decision_tree! {
        tree Packed(frame: &Frame) -> bool { frame.1 > 7 }
        ensure Packed is true when frame.1 > 9;

        tree Generic<'a, T: Copy, const N: usize>((on, _): (bool, T), all: &'a [T; N], any: impl Copy) -> Option<&'a T> {
            let _ = any;
            if on { all.first() }
        }
        ensure Generic is None when !on;

        #[cfg(test)]
        tree Twin(on: bool) -> u8 { if on { 1 } else { 0 } }
        #[cfg(not(test))]
        tree Twin(on: bool) -> u8 { if on { 2 } else { 0 } }
        ensure Twin is 0 when !on;
    }
    assert!(Packed::decide(&Frame(0, 8)) && Frame(0, 0).0 == 0);
    assert_eq!((Generic::decide((true, 0), &[5], ()), Twin::decide(true)), (Some(&5), 1));
}

#[test]
fn a_proved_claim_is_never_evaluated() {
    thread_local!(static ASKED: Cell<bool> = const { Cell::new(false) });
    fn ask() -> bool {
        ASKED.replace(true)
    }
    decision_tree! {
        tree Hurt(npc: &Npc) -> bool { if npc.hp < 20 { true } else { false } }
        ensure Hurt is true when ask() && npc.hp < 10;
    }
    assert!(Hurt::decide(&Npc::default()) && !ASKED.get());
}
