use fuzzy_rules::{Hold, decision_tree};

pub struct Foe {
    pub id: u8,
    pub threat: f32,
}

pub struct Npc {
    pub ammo: u32,
    pub fear: f32,
    pub foes: Vec<Foe>,
    pub cover: Option<Foe>,
    pub tactic: Hold,
    pub whim: Hold,
}

pub enum Action {
    Shoot(u8),
    Reload,
    Idle,
}

decision_tree! {
    pub tree Heal(npc: &Npc, limit: u32) -> Option<Action> {
        if npc.ammo > limit { Some(Action::Reload) }
    }

    /// What a soldier does.
    pub tree Soldier(npc: &mut Npc, now: u32) -> Action {
        let spare = npc.ammo / 2;
        /// Is it empty?
        Empty: if npc.ammo == 0 {
            Action::Reload
        } else Calm: if spare > 9 {
            match npc.ammo % 3 {
                0 if now > 5 => Rest: Action::Idle,
                _ => random(npc.fear / 3.0) hold(npc.whim, now, 30) {
                    npc.fear + 1.0 => Action::Shoot(0),
                    1 => if now > 7 { Action::Shoot(1) } else tree Last(now),
                }
            }
        } else tree Heal(npc, spare + 1) else {
            npc.fear *= 0.5;
            best sticky(npc.tactic, 0.15) {
                /// shoot
                foe.threat * 2.0 for foe in npc.foes.iter() if foe.id > 0 => Action::Shoot(foe.id),
                spot.threat if let Some(spot) = &npc.cover => { Action::Shoot(spot.id) }
                else => Action::Shoot(9),
            }
        }
    }

    tree Last(now: u32) -> Action { best { 1 if now > 0 => Action::Shoot(2), 0.5 => Action::Shoot(3) } }

    const EMPTY: u32 = 0;

    ensure Soldier is Action::Reload when npc.ammo == EMPTY;
    ensure Soldier never reaches Rest when spare <= 9;
}

pub fn local(soldier: &mut Npc) -> bool {
    decision_tree! {
        tree Local(npc: &mut Npc) -> bool { Rich: if npc.ammo > 77 { npc.foes.pop().is_some() } else { false } }
    }
    Local::decide(soldier)
}

pub fn plain(npc: &mut Npc, now: u32) -> Action {
    if Soldier::explain(npc, now).1.contains(SoldierNode::Calm) {
        Action::Shoot(4)
    } else {
        Soldier::decide(npc, now)
    }
}
