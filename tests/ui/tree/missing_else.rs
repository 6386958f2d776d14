use fuzzy_rules::decision_tree;

enum Action {
    Attack,
}

decision_tree! {
    tree Combat(armed: bool) -> Action {
        if armed { Action::Attack }
    }

    tree NotWrapped(armed: bool) -> Option<Action> {
        if armed { Action::Attack }
    }
}

fn main() {}
