//! 100,000 agents on `bevy_ecs`, headless:
//! `cargo run --release --manifest-path examples/bevy/Cargo.toml`.
//!
//! The timing goes to standard error. Standard output is the same on every run.

mod brain;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use fuzzy_rules::{Hold, Latch, TreePath};

use brain::{Action, Arsenal, ArsenalOutput, Brain, BrainNode, Mind};

const AGENTS: usize = 100_000;
const FRAMES: u32 = 120;
const SEED: u64 = 2024;

#[derive(Component)]
struct Health(f32);

/// Agents with this component keep the reason for their last action.
#[derive(Component, Default)]
struct Why(TreePath);

#[derive(Resource, Default)]
struct Frame(u32);

/// Acts out the last decision, which changes what the agent sees next.
fn act(mut agents: Query<(&Action, &mut Arsenal, &mut Health, &mut Mind)>) {
    agents.par_iter_mut().for_each(|(action, mut sees, mut health, mut mind)| {
        let luck = mind.rng.f32();
        let (step, healing, rockets) = match action {
            Action::Rocket => (-2.0, -2.0 * luck, -1.0),
            Action::Shotgun => (0.0, -3.0 * luck, 0.0),
            Action::Approach => (-5.0, -luck, 0.0),
            Action::Flee => (8.0, 0.7, 0.0),
            Action::Patrol => (-3.0 * luck, 0.0, 0.1),
            Action::Rest => (0.0, 0.5, 0.3),
        };
        sees.distance = (sees.distance + step).clamp(0.0, 500.0);
        sees.rockets = (sees.rockets + rockets).clamp(0.0, 20.0);
        health.0 = (health.0 + healing).clamp(0.0, 100.0);
    });
}

fn rate_weapons(mut agents: Query<(&Arsenal, &mut ArsenalOutput)>) {
    agents.par_iter_mut().for_each(|(sees, mut wants)| *wants = sees.eval());
}

type Deciding<'a> =
    (&'a mut Mind, &'a Health, &'a Arsenal, &'a ArsenalOutput, &'a mut Action, Option<&'a mut Why>);

fn decide(mut agents: Query<Deciding>, frame: Res<Frame>) {
    agents.par_iter_mut().for_each(|(mut mind, health, sees, wants, mut action, why)| match why {
        None => *action = Brain::decide(&mut mind, health.0, sees, wants, frame.0),
        Some(mut why) => {
            (*action, why.0) = Brain::explain(&mut mind, health.0, sees, wants, frame.0)
        }
    });
}

fn spawn(world: &mut World) {
    let mut rng = fastrand::Rng::with_seed(SEED);
    for number in 0..AGENTS {
        let sees = Arsenal { distance: 500.0 * rng.f32(), rockets: 20.0 * rng.f32() };
        let mind = Mind { afraid: Latch::default(), whim: Hold::default(), rng: rng.fork() };
        let mut agent =
            world.spawn((sees, ArsenalOutput::default(), Health(100.0), mind, Action::default()));
        if number % 1000 == 0 {
            agent.insert(Why::default());
        }
    }
}

fn report(world: &mut World) {
    let mut hasher = DefaultHasher::new();
    let mut agents = world.query::<(&Action, &ArsenalOutput, &Health, &Mind)>();
    for (action, wants, health, mind) in agents.iter(world) {
        let floats = [wants.launcher, wants.shotgun, health.0].map(f32::to_bits);
        (action, floats, mind.afraid, mind.whim).hash(&mut hasher);
    }
    println!("{AGENTS} agents after {FRAMES} frames: checksum {:016x}", hasher.finish());

    let mut watched = world.query::<(Entity, &Arsenal, &Why)>();
    let (agent, sees, why) = watched
        .iter(world)
        .find(|(_, _, why)| why.0.contains(BrainNode::Fight))
        .expect("with this seed, a watched agent is fighting");
    println!(
        "\nWhy agent {agent} acted:\n{}\n\nHow it rated its weapons:\n{}",
        why.0,
        sees.explain()
    );
}

fn main() {
    let threads = ComputeTaskPool::get_or_init(TaskPool::default).thread_num();
    let mut world = World::new();
    world.init_resource::<Frame>();
    spawn(&mut world);

    let mut schedule = Schedule::default();
    let tick = |mut frame: ResMut<Frame>| frame.0 += 1;
    schedule.add_systems((act, rate_weapons, decide, tick).chain());
    let start = Instant::now();
    for _ in 0..FRAMES {
        schedule.run(&mut world);
    }
    eprintln!("{:.2?} a frame on {threads} threads", start.elapsed() / FRAMES);
    report(&mut world);
}
