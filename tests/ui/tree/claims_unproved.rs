#![deny(deprecated)]

use fuzzy_rules::decision_tree;

enum Mode {
    Off,
    Eco,
    Boost,
}

struct Npc {
    hp: i32,
    mode: Mode,
    body: Box<Body>,
}

struct Body {
    hp: i32,
}

impl Npc {
    fn heal(&mut self) {
        self.hp += 1;
    }
}

fuzzy_rules::fuzzy_rules! {
    system Fear { input hp: i32 in 0..=100 { low: falling(0, 100) } output fear: degree; rules { if hp is low then fear; } }
}

decision_tree! {
    tree Elsewhere(hp: i32) -> u8 { if hp > 0 { 1 } else { 0 } }
}

decision_tree! {
    tree Call(npc: &Npc) -> u8 { if npc.hp.pow(2) > 9 { 1 } else { 0 } }
    ensure Call is 1 when npc.hp > 3;

    tree Changed(npc: &mut Npc) -> u8 { npc.heal(); if npc.hp > 0 { 1 } else { 0 } }
    ensure Changed is 1 when npc.hp > 0;

    tree System(hp: i32) -> u8 { best { Fear { hp }.eval().fear => 1, 0.5 => 0 } }
    ensure System is 1 when hp < 10;

    tree Foreign(hp: i32) -> u8 { tree Elsewhere(hp) }
    ensure Foreign is 1 when hp > 0;

    tree Variants(npc: &Npc) -> u8 { match npc.mode { Mode::Off => 0, Mode::Eco => 1, _ => 2 } }
    ensure Variants is not 2;

    // These wait for rustc, which finds that the field is signed, and that a `Box` has a `Deref`.
    tree Signed(npc: &Npc) -> u8 { if npc.hp > 0 { 1 } else { 0 } }
    ensure Signed is 1 when npc.hp != 0;

    tree Boxed(npc: &Npc) -> u8 { if npc.body.hp > 0 { 1 } else { 0 } }
    ensure Boxed is 1 when npc.body.hp > 5;
    ensure Boxed is 0 when npc.body.hp > 5;

    // The claim's own option overrides the tree's.
    #[options(deny(unproved))]
    tree Strict(npc: &Npc) -> u8 { if npc.hp.pow(2) > 9 || npc.body.hp > 0 { 1 } else { 0 } }
    ensure Strict is 1 when npc.hp > 3;
    ensure Strict is 1 when npc.body.hp > 5;
    #[options(allow(unproved))]
    ensure Strict is 1 when npc.hp > 4;

    #[options(allow(unproved))]
    tree Lax(npc: &Npc) -> u8 { if npc.hp.pow(2) > 9 { 1 } else { 0 } }
    ensure Lax is 1 when npc.hp > 3;
    #[options(deny(unproved))]
    ensure Lax is 1 when npc.hp > 4;
}

fn main() {}
