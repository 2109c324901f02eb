//! A tick of a game with many bodies awake, beside Rapier alone on the same scene.
//!
//! Crates tumble into piles on a floor that creeps along, so that none falls asleep.

use std::time::Instant;

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use serde_json::json;
use weft_format::{EntityId, Loaded, input::Input};
use weft_runtime::World;
use weft_simulation::Simulation;

use crate::{
    entities::add,
    report::{Report, Samples},
};

const BODIES: usize = 2000;
const SIDE: usize = 20;
const WARM_UP: usize = 60;
const TICKS: usize = 300;
const FLOOR: Vec3 = Vec3::new(200.0, 1.0, 200.0);
const FLOOR_VELOCITY: Vec3 = Vec3::new(0.5, 0.0, 0.0);

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(6);
    let crates: Vec<Vec3> = (0..BODIES)
        .map(|index| {
            let cell = [index % SIDE, index / (SIDE * SIDE) + 1, index / SIDE % SIDE].map(|it| it as f32);
            Vec3::from(cell) * 1.6 + Vec3::new(random.f32(), 0.0, random.f32()) * 0.5
        })
        .collect();
    let (mut bare, mut game, input) = (bare(&crates), game(&crates)?, Input::default());

    // In turns, so that whatever else the machine does slows both.
    let (mut bare_times, mut game_times) = (Vec::new(), Vec::new());
    for _ in 0..WARM_UP + TICKS {
        let started = Instant::now();
        bare.step();
        bare_times.push(started.elapsed());
        let started = Instant::now();
        game.tick(&input);
        game_times.push(started.elapsed());
        ensure!(bare.islands.num_active_bodies().min(game.take_moved().len()) >= BODIES, "a body fell asleep");
    }
    let bare = Samples::of(bare_times.split_off(WARM_UP)).show(&format!("bare Rapier, {BODIES} active bodies"));
    let game = Samples::of(game_times.split_off(WARM_UP)).show(&format!("a tick, {BODIES} active bodies"));
    report.at_most("a tick over bare Rapier", game / bare, 1.2);
    Ok(())
}

fn bare(crates: &[Vec3]) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let floor = ColliderBuilder::cuboid(FLOOR.x / 2.0, FLOOR.y / 2.0, FLOOR.z / 2.0);
    world.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(FLOOR_VELOCITY), floor);
    for &position in crates {
        let body = RigidBodyBuilder::dynamic().translation(position).angular_damping(0.05);
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    world
}

fn game(crates: &[Vec3]) -> Result<Simulation> {
    let floor = json!({
        "RenderShape": { "size": FLOOR },
        "RigidBody": { "kind": "kinematic", "velocity": FLOOR_VELOCITY },
    });
    let at = |position: DVec3| json!({ "Transform": { "translation": position }, "RenderShape": {}, "RigidBody": {} });
    let mut world = World::default();
    for (number, json) in (2_u64..).zip([floor].into_iter().chain(crates.iter().map(|it| at(it.as_dvec3())))) {
        add(&mut world, EntityId(number.to_be_bytes()), None, &json)?;
    }
    Ok(Simulation::new(world, Loaded::default()))
}
