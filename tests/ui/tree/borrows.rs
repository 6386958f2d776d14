use fuzzy_rules::decision_tree;

struct Npc {
    whim: fuzzy_rules::Hold,
}

decision_tree! {
    tree Shared(npc: &Npc) -> u8 { best hold(npc.whim, 0, 5) { 1 => 0 } }
    tree Partial(armed: bool) -> u8 { match armed { true => 1 } }
}

fn main() {}
