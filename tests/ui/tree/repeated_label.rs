use fuzzy_rules::decision_tree;

decision_tree! {
    tree Combat(armed: bool, near: bool) -> u8 {
        if armed {
            Near: if near { 0 } else { 1 }
        } else {
            Near: if near { 2 } else { 3 }
        }
    }
}

fn main() {
    Combat::explain(true, true).1.contains(CombatNode::Near);
}
