use fuzzy_rules::decision_tree;

use fuzzy_rules::Hold;

struct Npc {
    hp: u32,
    fear: f32,
    whim: Hold,
}

enum Action {
    Attack,
    Flee,
}

decision_tree! {
    tree Condition(npc: &Npc) -> Action { if npc.hp { Action::Attack } else { Action::Flee } }
    tree Leaf(npc: &Npc) -> Action { if npc.hp > 5 { Action::Attack } else { npc.hp + 1 } }
    tree Link(npc: &Npc) -> Action { if npc.hp > 5 { "attack" } else if npc.hp > 1 { Action::Attack } else { Action::Flee } }
    tree NoTail(npc: &Npc) -> Action { if npc.hp > 5 { Action::Attack; } else { Action::Flee } }
    tree Score(npc: &Npc) -> Action { best { npc.hp => Action::Attack, npc.fear => Action::Flee } }
    tree Roll(npc: &Npc) -> Action { random(npc.hp > 1) { 1 => Action::Attack, 2 => Action::Flee } }
    tree Place(npc: &mut Npc) -> u8 { best hold(npc.hp, 0, 5) { 1 => 0 } }
    tree Clock(npc: &mut Npc) -> u8 { best hold(npc.whim, npc.fear, 0.5) { 1 => 0 } }
    tree Misspelt(npc: &Npc) -> u32 { npc.hq }
    tree Signature(npc: &Ncp) {}
}

fn main() {}
