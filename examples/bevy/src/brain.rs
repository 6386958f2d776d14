//! What an agent thinks: a fuzzy system rates its weapons, and a tree acts on the ratings.

use bevy_ecs::component::Component;
use fuzzy_rules::{Hold, Latch, decision_tree, fuzzy_rules};

fuzzy_rules! {
    /// How much an agent wants each weapon. The derive makes both structs components.
    #[derive(Component)]
    pub system Arsenal {
        input distance in 0..=500 {
            close: falling(25, 150),
            medium: triangle(25, 150, 300),
            far: rising(150, 300),
        }
        input rockets in 0..=20 { few: falling(0, 10), plenty: rising(0, 10) }

        output launcher in 0..=100 by centroid evenly { poor, fair, great }
        output shotgun by blend { useless: 0, handy: 40, deadly: 95 }

        table launcher by distance, rockets {
                    few  plenty;
            close:  poor poor;
            medium: poor great;
            far:    poor fair;
        }
        rules {
            if distance is close then shotgun is deadly;
            if distance is medium then shotgun is handy;
            if distance is far then shotgun is useless;
        }
    }
}

#[derive(Component, Clone, Copy, Debug, Default, Hash)]
pub enum Action {
    Rocket,
    Shotgun,
    Approach,
    Flee,
    Patrol,
    #[default]
    Rest,
}

/// All that the tree remembers. Each agent has its own generator, so the order in which threads
/// reach the agents does not matter.
#[derive(Component)]
pub struct Mind {
    pub afraid: Latch,
    pub whim: Hold,
    pub rng: fastrand::Rng,
}

decision_tree! {
    pub tree Brain(mind: &mut Mind, hp: f32, sees: &Arsenal, wants: &ArsenalOutput, frame: u32) -> Action {
        /// Is it afraid?
        if mind.afraid.update(hp < 25.0, hp > 60.0) {
            Action::Flee
        } else {
            /// Is an enemy in sight?
            if sees.distance < 350.0 {
                /// Which weapon suits best?
                Fight: best {
                    wants.launcher => Action::Rocket,
                    wants.shotgun => Action::Shotgun,
                    /// neither
                    45 => Action::Approach,
                }
            } else {
                /// What does it feel like doing?
                random(mind.rng.f32()) hold(mind.whim, frame, 30) {
                    3 => Action::Patrol,
                    (100.0 - hp) / 10.0 + 1.0 => Action::Rest,
                }
            }
        }
    }
}
