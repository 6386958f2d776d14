//! The same trees in bonsai-bt.
//!
//! They use its memoryless nodes and actions that stay `Running`, so each tick starts at the root.
//! That measured faster than `Behavior::If` with a `reset_bt` after each tick.

use bonsai_bt::{BT, Behavior, Event, RUNNING, Status, UpdateArgs};

use crate::{Action, Frame, Npc, inlined, with_state};

#[derive(Clone, Copy)]
pub enum Leaf {
    Armed,
    InReach,
    Strong,
    Hurt,
    SeesEnemy,
    OutOfAmmo,
    Do(Action),
}

fn ask(question: Leaf, yes: Behavior<Leaf>, no: Behavior<Leaf>) -> Behavior<Leaf> {
    let guarded = Behavior::Sequence(vec![Behavior::Action(question), yes]).memory(false);
    Behavior::Select(vec![guarded, no]).memory(false)
}

fn act(action: Action) -> Behavior<Leaf> {
    Behavior::Action(Leaf::Do(action))
}

pub fn combat() -> Behavior<Leaf> {
    ask(
        Leaf::Armed,
        ask(Leaf::InReach, act(Action::Attack), act(Action::Hold)),
        ask(Leaf::Strong, act(Action::Attack), act(Action::Flee)),
    )
}

pub fn soldier() -> Behavior<Leaf> {
    let idle = ask(Leaf::OutOfAmmo, act(Action::Reload), act(Action::Patrol));
    ask(
        Leaf::Hurt,
        ask(Leaf::SeesEnemy, act(Action::Flee), act(Action::Heal)),
        ask(Leaf::SeesEnemy, combat(), idle),
    )
}

/// As bonsai-bt is meant to be used: its trees hold state, so each agent owns one.
pub fn each(behavior: Behavior<Leaf>) -> Frame {
    with_state(|| BT::new(behavior.clone(), ()), |npc, tree, _| tick(npc, tree))
}

/// Its best case, possible only because these trees keep nothing between ticks.
pub fn shared(behavior: Behavior<Leaf>) -> Frame {
    let mut tree = BT::new(behavior, ());
    inlined(move |npc| tick(npc, &mut tree))
}

fn tick(npc: &Npc, tree: &mut BT<Leaf, ()>) -> Action {
    let mut decided = Action::default();
    tree.tick(&Event::from(UpdateArgs { dt: 1.0 }), &mut |arguments, ()| {
        let holds = match *arguments.action {
            Leaf::Armed => npc.has_weapon,
            Leaf::InReach => npc.distance < 2.0,
            Leaf::Strong => npc.strength > 5,
            Leaf::Hurt => npc.hp < 20,
            Leaf::SeesEnemy => npc.sees_enemy,
            Leaf::OutOfAmmo => npc.ammo == 0,
            Leaf::Do(action) => {
                decided = action;
                return RUNNING;
            }
        };
        (if holds { Status::Success } else { Status::Failure }, arguments.dt)
    });
    decided
}
