//! A short skirmish: `cargo run --example npc`.
//!
//! A fuzzy system rates the guard's weapons, and a decision tree turns the ratings into actions.

use fuzzy_rules::{Hold, Latch, decision_tree, fuzzy_rules};

fuzzy_rules! {
    /// How much the guard wants each weapon, out of 100.
    system Weapons {
        input distance in 0..=50 {
            close: falling(2, 12),
            medium: triangle(2, 12, 30),
            far: rising(12, 30),
        }
        input arrows in 0..=10 { few: falling(0, 3), plenty: rising(0, 3) }

        output bow in 0..=100 by centroid evenly { poor, fair, great }
        output sword in 0..=100 by centroid evenly { poor, great }

        rules {
            if distance is close or arrows is few then bow is poor;
            if distance is medium and arrows is plenty then bow is great;
            if distance is far and arrows is plenty then bow is fair;
            if distance is very close then sword is great;
            if distance is not close then sword is poor;
        }
    }
}

#[derive(Debug)]
enum Action {
    Shoot,
    Strike,
    Brace,
    Retreat,
    Patrol,
    Whistle,
}

struct Guard {
    hp: i32,
    arrows: u8,
    afraid: Latch,
    whim: Hold,
}

struct Orc {
    hp: i32,
    distance: f32,
}

decision_tree! {
    tree Brain(guard: &mut Guard, orc: &Orc, turn: u32, roll: f32) -> Action {
        /// Is the orc in sight?
        if orc.distance < 30.0 {
            /// Has the guard lost heart?
            if guard.afraid.update(guard.hp < 40, guard.hp > 60) {
                Action::Retreat
            } else {
                tree Fight(guard, orc)
            }
        } else {
            /// What passes the time?
            random(roll) hold(guard.whim, turn, 2) { 2 => Action::Patrol, 1 => Action::Whistle }
        }
    }

    tree Fight(guard: &Guard, orc: &Orc) -> Action {
        let wants = rating(guard, orc).eval();
        /// Which weapon suits best?
        best {
            wants.bow => Action::Shoot,
            wants.sword => Action::Strike,
            /// neither
            45 => Action::Brace,
        }
    }
}

fn rating(guard: &Guard, orc: &Orc) -> Weapons {
    Weapons { distance: orc.distance, arrows: guard.arrows.into() }
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut guard = Guard { hp: 100, arrows: 4, afraid: Latch::default(), whim: Hold::default() };
    let mut orc = Orc { hp: 100, distance: 46.0 };

    println!("turn  distance  guard  arrows  orc  action");
    for turn in 1..=30 {
        let (action, path) = Brain::explain(&mut guard, &orc, turn, rng.f32());
        println!(
            "{turn:4}  {:8.0}  {:5}  {:6}  {:3}  {action:?}",
            orc.distance, guard.hp, guard.arrows, orc.hp
        );
        match action {
            Action::Shoot => (guard.arrows, orc.hp) = (guard.arrows - 1, orc.hp - 12),
            Action::Strike => orc.hp -= 16,
            Action::Retreat => (guard.hp, orc.distance) = (guard.hp + 15, orc.distance + 8.0),
            Action::Brace | Action::Patrol | Action::Whistle => {}
        }
        if orc.hp <= 0 {
            println!("\nThe orc falls. Why the last blow?\n\n{path}");
            println!("\nAnd why that weapon?\n\n{}", rating(&guard, &orc).explain());
            return;
        }
        orc.distance = (orc.distance - 5.0).max(1.0);
        if orc.distance <= 1.0 {
            guard.hp -= 24;
        }
    }
}
