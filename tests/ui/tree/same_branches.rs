#![deny(deprecated)]

fuzzy_rules::decision_tree! {
    tree Leaves(armed: bool) -> u8 { if armed { 1 } else { 1 } }

    tree Nested(armed: bool, near: bool) -> u8 {
        if armed { if near { 1 } else { 2 } } else if near { 1 } else { 2 }
    }

    tree Arms(roll: f32) -> u8 { random(roll) { 1 => 0, 3 => { 0 } } }
}

fn main() {}
