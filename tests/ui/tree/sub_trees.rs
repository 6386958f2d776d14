use fuzzy_rules::decision_tree;

struct Helper;

decision_tree! {
    tree Combat(hp: u8) -> u8 { hp }

    tree Unknown() -> u8 { tree Combot(1) }
    tree NotATree() -> u8 { tree Helper(1) }
    tree Count() -> u8 { tree Combat() }
    tree Argument() -> u8 { tree Combat("full") }
    tree Output() -> bool { tree Combat(1) }
}

fn main() {
    Combat::explain(1).1.contains("Armed");
}
