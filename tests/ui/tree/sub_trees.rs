use fuzzy_rules::decision_tree;

struct Helper;

decision_tree! {
    tree Combat(hp: u8) -> u8 { hp }

    tree Unknown() -> u8 { tree Combot(1) }
    tree NotATree() -> u8 { tree Helper(1) }
    tree Count() -> u8 { tree Combat() }
    tree Argument() -> u8 { tree Combat("full") }
    tree Output() -> bool { tree Combat(1) }

    tree Eat(hunger: f32) -> Option<u8> { if hunger > 0.7 { Some(1) } }
    tree NoElse(hunger: f32) -> u8 { best { hunger => tree Eat(hunger), 0.5 => 0 } }
    tree NoSome() -> Option<u8> { tree Combat(1) }
}

fn main() {
    Combat::explain(1).1.contains("Armed");
}
