//! The same trees as a person would write them, with no care for NaN or negative weights.

use crate::{Action, Npc};

#[inline]
pub fn combat(npc: &Npc) -> Action {
    if npc.has_weapon {
        if npc.distance < 2.0 { Action::Attack } else { Action::Hold }
    } else if npc.strength > 5 {
        Action::Attack
    } else {
        Action::Flee
    }
}

#[inline]
pub fn soldier(npc: &Npc) -> Action {
    if npc.hp < 20 {
        if npc.sees_enemy { Action::Flee } else { Action::Heal }
    } else if npc.sees_enemy {
        combat(npc)
    } else if npc.ammo == 0 {
        Action::Reload
    } else {
        Action::Patrol
    }
}

#[derive(Default)]
pub struct Mood {
    afraid: bool,
    whim: Option<(Action, u32)>,
}

#[inline]
pub fn moody(npc: &Npc, mood: &mut Mood, now: u32) -> Action {
    mood.afraid = npc.hp < 20 || mood.afraid && npc.hp <= 30;
    if mood.afraid {
        return Action::Heal;
    }
    if npc.sees_enemy {
        return if npc.fear >= npc.anger && npc.fear >= 0.5 {
            Action::Flee
        } else if npc.anger >= 0.5 {
            Action::Attack
        } else {
            Action::Hold
        };
    }
    if let Some((action, chosen_at)) = mood.whim
        && now.wrapping_sub(chosen_at) < 4
    {
        return action;
    }
    let target = npc.roll * (2.0 + npc.fear + 1.0);
    let action = if target < 2.0 {
        Action::Patrol
    } else if target < 2.0 + npc.fear {
        Action::Reload
    } else {
        Action::Hold
    };
    mood.whim = Some((action, now));
    action
}
