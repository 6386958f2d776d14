//! What a soldier thinks: fuzzy systems rate each foe and its own fear, and trees pick the patient, the target,
//! the cover and the weapon.

use bevy_ecs::prelude::{Component, Entity};
use fuzzy_rules::{Hold, Latch, decision_tree, fuzzy_rules};

fuzzy_rules! {
    pub const MAX_HP: f32 = 100.0;
    /// How far a rifle shoots.
    const RANGE: f32 = 35.0;
    /// The ends of `Personality::space`.
    const LEAST_SPACE: f32 = 15.0;
    const MOST_SPACE: f32 = 30.0;

    terms Health in 0..=MAX_HP evenly { weak, strong }

    /// How a soldier feels about itself.
    pub system Nerve {
        input health in Health;
        input timid: degree;
        output fear: degree;
        rules { if health is weak then fear with 0.7 + 0.3 * timid; }
    }

    /// How a soldier rates one foe.
    pub system Rating {
        input space in LEAST_SPACE..=MOST_SPACE;
        input distance in 0..=60 {
            close: falling(space / 3, space),
            medium: triangle(space / 3, space, RANGE),
            far: rising(space, RANGE),
        }
        input health in Health;
        /// How many more foes stand beside it.
        input company: usize in 0..=6 { alone: falling(0, 2), some: triangle(0, 2, 6), horde: rising(4, 6) }

        output threat by blend { low: 0.2, fair: 0.5, high: 0.9 }
        output shotgun by blend { useless: 0, handy: 0.4, deadly: 1 }
        output grenade by blend { wasted: 0, good: 0.9 }

        table threat by distance, health {
                    weak  strong;
            close:  high  high;
            medium: high  fair;
            far:    fair  low;
        }
        rules {
            if distance is close then shotgun is deadly;
            if distance is medium then shotgun is handy;
            if distance is far then shotgun is useless;
            if company is alone or distance is far then grenade is wasted;
            if company is some and distance is not far then grenade is good;
            if company is horde then grenade is good;
        }
    }
}

/// What makes one soldier think unlike the next. To the systems these are inputs like any other.
#[derive(Component, Clone, Copy)]
pub struct Personality {
    /// From where a foe starts to feel close.
    pub space: f32,
    pub timid: f32,
}

impl Personality {
    pub fn random(rng: &mut fastrand::Rng) -> Self {
        Self { space: LEAST_SPACE + (MOST_SPACE - LEAST_SPACE) * rng.f32(), timid: rng.f32() }
    }
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub enum Action {
    Heal(Entity),
    Attack(Weapon, Entity),
    MoveTo([f32; 2]),
    Advance,
    #[default]
    Wait,
}

#[derive(Clone, Copy, Debug)]
pub enum Weapon {
    Knife,
    Shotgun,
    Rifle,
    Grenade,
}

#[derive(Component, Clone, Copy)]
pub struct Kit {
    pub bandages: u8,
    pub shells: u8,
    pub grenades: u8,
}

/// What a soldier knows in this frame.
#[derive(Component, Default)]
pub struct View {
    pub frame: u32,
    pub hp: f32,
    pub fear: f32,
    pub friends: Vec<Friend>,
    pub foes: Vec<Foe>,
    pub covers: Vec<Cover>,
}

pub struct Friend {
    pub id: Entity,
    pub hp: f32,
    pub distance: f32,
}

pub struct Foe {
    pub id: Entity,
    pub distance: f32,
    pub rated: RatingOutput,
}

pub struct Cover {
    pub place: [f32; 2],
    pub distance: f32,
}

/// All that the trees remember. Each soldier has its own generator, so replays repeat.
#[derive(Component)]
pub struct Mind {
    afraid: Latch,
    tactic: Hold,
    whim: Hold,
    target: Option<Entity>,
    rng: fastrand::Rng,
}

impl Mind {
    pub fn new(rng: fastrand::Rng) -> Self {
        Self { afraid: Latch::new(), tactic: Hold::new(), whim: Hold::new(), target: None, rng }
    }
}

decision_tree! {
    pub tree Soldier(view: &View, kit: &Kit, mind: &mut Mind) -> Action {
        tree Aid(view, kit) else tree Fight(view, kit, mind) else {
            /// Nobody in range: what now?
            random(mind.rng.f32()) hold(mind.whim, view.frame, 4) {
                3 => Action::Advance,
                1 if view.hp < MAX_HP => Action::Wait,
            }
        }
    }

    pub tree Aid(view: &View, kit: &Kit) -> Option<Action> {
        /// Any bandages left?
        if kit.bandages > 0 {
            /// Who needs one most?
            best {
                /// a hurt friend in reach
                MAX_HP - friend.hp for friend in &view.friends
                    if friend.hp < MAX_HP / 2.0 && friend.distance < 8.0 => Bandage: Some(Action::Heal(friend.id)),
            }
        }
    }

    pub tree Fight(view: &View, kit: &Kit, mind: &mut Mind) -> Option<Action> {
        let afraid = mind.afraid.update(view.fear > 0.47, view.fear < 0.25);
        // A `Hold` remembers the arm. The bonus keeps the target.
        let last = mind.target.take();
        let bonus = |id| if last == Some(id) { 0.1 } else { 0.0 };
        /// Shoot or hide?
        best sticky(mind.tactic, 0.15) {
            /// a foe in range
            foe.rated.threat + bonus(foe.id) for foe in &view.foes if foe.distance < RANGE => {
                mind.target = Some(foe.id);
                tree Arm(foe, kit)
            }
            /// cover
            1.2 - cover.distance / 30.0 for cover in &view.covers
                if afraid && cover.distance > 0.0 => Some(Action::MoveTo(cover.place)),
        }
    }

    pub tree Arm(foe: &Foe, kit: &Kit) -> Option<Action> {
        let with = |weapon| Some(Action::Attack(weapon, foe.id));
        /// Which weapon?
        best {
            /// knife
            2 if foe.distance < 1.5 => with(Weapon::Knife),
            /// grenade
            foe.rated.grenade if kit.grenades > 0 => Throw: with(Weapon::Grenade),
            /// shotgun
            foe.rated.shotgun if kit.shells > 0 => Blast: with(Weapon::Shotgun),
            /// rifle
            0.35 => with(Weapon::Rifle),
        }
    }

    // The game subtracts from the kit without looking, and these make that safe.
    ensure Soldier never reaches Bandage when kit.bandages == 0;
    ensure Soldier never reaches Throw when kit.grenades == 0;
    ensure Soldier never reaches Blast when kit.shells == 0;
}
