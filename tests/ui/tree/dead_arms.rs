#![deny(deprecated)]

fuzzy_rules::decision_tree! {
    tree Lower(x: f32) -> u8 { best { x => 1, 0.5 => 2, 0.3 => 3 } }
    tree LowerFirst(x: f32) -> u8 { best { -1 => 1, x => 2, 0.0 => 3 } }
    tree Equal(x: f32) -> u8 { best { 1 => 1, x => 2, 1.0 => 3 } }
    tree Repeated(x: f32, y: f32) -> u8 { best { x * 2.0 => 1, y => 2, (x * 2.0) => 3 } }
    tree Zero(roll: f32, x: f32) -> u8 { random(roll) { x => 1, 0 => 2, -1.5 => 3 } }
    tree ZeroFirst(roll: f32) -> u8 { random(roll) { 0.0 => 1, 3 => 2 } }

    tree Guarded(on: bool) -> u8 { best { 0.3 if on => 1, 0.5 => 2 } }
    tree Settled(hp: u8) -> u8 { if hp > 50 { best { 1 if hp < 10 => 1, else => 2 } } else { 3 } }
    tree UnderGuard(hp: u8) -> u8 { best { 1 if hp > 50 => if hp < 10 { 1 } else { 2 }, else => 3 } }
    tree Else(x: f32) -> u8 { best { x => 1, else => 2 } }
    tree RandomElse(roll: f32, x: f32) -> u8 { random(roll) { x => 1, 2 => 2, else => 3 } }

    const CALM: f32 = 0.25;
    tree Bounded(x: f32) -> u8 { if x > 0.5 { best { x * 2.0 => 1, CALM => 2 } } else { 3 } }
    tree Margin(held: &mut fuzzy_rules::Hold) -> u8 { best sticky(*held, 0.1) { 1 => 1, 0.5 => 2 } }
}

fn main() {}
