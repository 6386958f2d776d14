use fuzzy_rules::{Hold, decision_tree};

decision_tree! {
    tree OnlyElse() -> u8 { best { else => 0 } }
    tree EarlyElse(on: bool) -> u8 { best { else => 0, 1 if on => 1 } }
    tree GuardedElse(on: bool) -> u8 { best { 1 if on => 1, else if on => 0 } }
    tree NoScore(on: bool) -> u8 { best { if on => 1, 0.5 => 0 } }
    tree NoScoreFor(all: &[f32]) -> u8 { best { for x in all => 1, 0.5 => 0 } }
    tree GuardFirst(all: &[f32], on: bool) -> u8 { best { *x if on for x in all => 1, 0.5 => 0 } }
    tree RandomFor(all: &[u8]) -> u8 { random(0.5) { *x for x in all => 1, 0.5 => 0 } }
    tree RandomSticky(held: &mut Hold) -> u8 { random(0.5) sticky(*held, 0.1) { 1 => 0 } }
    tree ShortSticky(held: &mut Hold) -> u8 { best sticky(*held) { 1 => 0 } }
    tree Temporary() -> u8 { best sticky(Hold::new(), 0.1) { 1 => 0 } }
    tree Both(held: &mut Hold) -> u8 { best hold(*held, 0, 5) sticky(*held, 0.1) { 1 => 0 } }

    tree NoElse(on: bool) -> u8 { best { 1 if on => 1 } }
    tree Score(all: &[u8]) -> u8 { best { *x for x in all => 1, 0.5 => 0 } }
    tree Guard(hp: u8) -> u8 { best { 1 if hp => 1, 0.5 => 0 } }
    tree Items(hp: u8) -> u8 { best { 1 for _ in hp => 1, 0.5 => 0 } }
    tree Place(hp: &mut u8) -> u8 { best sticky(*hp, 0.1) { 1 => 0 } }
    tree Margin(held: &mut Hold, hp: u8) -> u8 { best sticky(*held, hp) { 1 => 0 } }
}

fn main() {}
