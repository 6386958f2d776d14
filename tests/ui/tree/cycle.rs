use fuzzy_rules::decision_tree;

decision_tree! {
    tree Patrol(alert: bool) -> u8 { if alert { tree Chase(alert) } else { tree Patrol(true) } }
    tree Chase(alert: bool) -> u8 { tree Patrol(alert) }
    tree Bystander() -> u8 { tree Patrol(true) }
    tree Alone() -> u8 { tree Alone() }
}

fn main() {}
