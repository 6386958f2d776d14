#![deny(deprecated)]

use fuzzy_rules::{Hold, decision_tree};

struct Mind {
    plan: Hold,
    whim: Hold,
}

decision_tree! {
    tree Nested(mind: &mut Mind, urge: f32) -> u8 {
        best sticky(mind.plan, 0.2) { urge => 0, 0.5 => random(urge) hold(mind.plan, 0, 9) { 1 => 1, 1 => 2 } }
    }

    tree Caller(mind: &mut Mind, urge: f32) -> u8 {
        best sticky(mind.plan, 0.2) { urge => tree Idle(&mut mind.whim, urge), 0.5 => tree Work(&mut mind.plan, urge) }
    }
    tree Idle(held: &mut Hold, roll: f32) -> u8 { random(roll) hold(*held, 0, 9) { 1 => 1, 1 => 2 } }
    tree Work(held: &mut Hold, roll: f32) -> u8 { random(roll) hold(*held, 0, 9) { 1 => 3, 1 => 4 } }

    #[options(allow(shared_hold))]
    tree Allowed(held: &mut Hold, urge: f32) -> u8 {
        if urge > 1.0 { tree Idle(held, urge) } else { best sticky(*held, 0.2) { urge => 0, 0.5 => 1 } }
    }
}

fn main() {}
