#![deny(deprecated)]

struct Npc {
    armed: bool,
    hp: i32,
    range: f32,
    target: Option<u8>,
}

fuzzy_rules::decision_tree! {
    tree SameFlag(npc: &Npc) -> u8 {
        if npc.armed { if npc.armed { 0 } else { 1 } } else { 2 }
    }

    tree Narrower(npc: &Npc) -> u8 {
        if npc.hp > 50 {
            let spare = npc.range * 2.0;
            if spare > 1.0 { if npc.hp < 10 { 0 } else { 1 } } else { 2 }
        } else { 3 }
    }

    tree WrongOrder(npc: &Npc) -> u8 {
        if npc.range < 10.0 { 0 } else if npc.range < 2.0 { 1 } else { 2 }
    }

    tree TwoCauses(npc: &Npc) -> u8 {
        if npc.armed || npc.hp >= 5 { if npc.armed { 0 } else if 0 > npc.hp { 1 } else { 2 } } else { 3 }
    }

    tree Never(npc: &Npc) -> u8 {
        if npc.hp > 5 && npc.hp < 3 { 0 } else { 1 }
    }

    tree Pattern(npc: &Npc) -> u8 {
        if let Some(id) = npc.target { id } else if let Some(id) = npc.target { id + 1 } else { 0 }
    }

    tree Arms(npc: &Npc) -> u8 {
        if !npc.armed {
            match npc.hp {
                0 if npc.armed => 0,
                1..=10 => if npc.hp > 50 { 1 } else { 2 },
                _ => 3,
            }
        } else { 4 }
    }
}

fn main() {}
