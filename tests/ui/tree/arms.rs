use fuzzy_rules::decision_tree;

decision_tree! {
    tree Empty() -> u8 { best {} }
    tree NoRoll() -> u8 { random() { 1 => 0 } }
    tree ShortHold(held: &mut fuzzy_rules::Hold) -> u8 { best hold(*held, 5) { 1 => 0 } }
    tree Temporary() -> u8 { best hold(Default::default(), 0, 5) { 1 => 0 } }
    tree NoArrow(x: f32) -> u8 { best { x, 0.5 } }
    tree NoComma(x: f32) -> u8 { best { x => 0 0.5 => 1 } }
    tree LabelFirst(x: f32) -> u8 { best { Flee: x => 0, 0.5 => 1 } }
}

fn main() {}
