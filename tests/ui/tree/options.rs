use fuzzy_rules::decision_tree;

decision_tree! {
    #[options(float = f64, alow(dead_branch))]
    tree Unknown() {}

    #[options(allow(dead_brunch))]
    #[options(allow(same_branches))]
    tree Repeated() {}

    #[options(allow)]
    tree NoList() {}

    #[options = "allow"]
    #[options(allow dead_branch)]
    tree Malformed() {}

    tree OnANode(armed: bool) -> u8 {
        #[options(allow(dead_branch))]
        if armed { 1 } else { 0 }
    }
}

fn main() {}
