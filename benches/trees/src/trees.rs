//! The trees, in the macro.

use fuzzy_rules::{Hold, Latch, decision_tree};

use crate::{Action, Npc};

decision_tree! {
    pub tree Combat(npc: &Npc) -> Action {
        if npc.has_weapon {
            if npc.distance < 2.0 { Action::Attack } else { Action::Hold }
        } else {
            if npc.strength > 5 { Action::Attack } else { Action::Flee }
        }
    }

    pub tree Soldier(npc: &Npc) -> Action {
        if npc.hp < 20 {
            if npc.sees_enemy { Action::Flee } else { Action::Heal }
        } else if npc.sees_enemy {
            tree Combat(npc)
        } else if npc.ammo == 0 {
            Action::Reload
        } else {
            Action::Patrol
        }
    }

    pub tree Moody(npc: &Npc, (afraid, whim): &mut (Latch, Hold), now: u32) -> Action {
        if afraid.update(npc.hp < 20, npc.hp > 30) {
            Action::Heal
        } else if npc.sees_enemy {
            best { npc.fear => Action::Flee, npc.anger => Action::Attack, 0.5 => Action::Hold }
        } else {
            random(npc.roll) hold(*whim, now, 4) {
                2 => Action::Patrol,
                npc.fear => Action::Reload,
                1 => Action::Hold,
            }
        }
    }
}
