//! Random scenes under random edits.

use fastrand::Rng;
use glam::DVec3;
use serde_json::{Value as Json, json};
use weft_format::EntityId;
use weft_physics::{Drive, Physics};

use crate::support::Lab;

fn vector(random: &mut Rng, reach: f64) -> [f64; 3] {
    [(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach)
}

fn pick<const N: usize, T>(random: &mut Rng, options: [T; N]) -> T {
    random.choice(options).unwrap()
}

fn components(random: &mut Rng, entities: &[EntityId]) -> Json {
    let shape = pick(random, ["box", "sphere", "capsule", "cylinder"]);
    let scale = [(); 3].map(|()| pick(random, [1.0, 1.0, 1.0, 1.0, 0.5, 1.5, -1.0, 0.0]));
    let kind = pick(random, ["dynamic", "dynamic", "static", "kinematic"]);
    let joint = pick(random, ["fixed", "hinge", "slider", "ball", "spring"]);
    let absent = pick(random, ["RigidBody", "Collider", "Joint", "Character", "RenderShape"]);
    match random.u8(..8) {
        0 => json!({ "Transform": { "scale": scale, "rotation": vector(random, 180.0) } }),
        1 => json!({ "Collider": { "shape": pick(random, [shape, "auto"]), "sensor": random.u8(..4) == 0 } }),
        2 => json!({ "Joint": { "kind": joint, "target": random.choice(entities), "limited": random.bool() } }),
        3 => json!({ "Character": {} }),
        4 => json!({ absent: null }),
        5 => json!({ "RenderShape": { "shape": shape } }),
        _ => json!({ "RenderShape": {}, "RigidBody": { "kind": kind, "velocity": vector(random, 3.0) } }),
    }
}

fn edit(lab: &mut Lab, random: &mut Rng) {
    let entities: Vec<EntityId> = lab.world.tree().walk(None).skip(1).map(|(entity, _)| entity).collect();
    let (components, other) = (components(random, &entities), random.choice(&entities).copied());
    match (random.u8(..12), random.choice(&entities).copied()) {
        (0..3, _) | (_, None) => {
            let at = DVec3::from(vector(random, 3.0)) + DVec3::Y * 3.0;
            lab.add_under(other.filter(|_| random.u8(..4) == 0), at.into(), components);
        }
        (3, Some(entity)) => lab.remove(entity),
        (4, Some(entity)) => lab.enable(entity, random.u8(..3) > 0),
        (5, Some(entity)) => {
            let parent = other.filter(|&other| lab.world.tree().lineage(other).all(|above| above != entity));
            lab.reparent(entity, parent);
        }
        (6, Some(entity)) => lab.shift(entity, vector(random, 2.0)),
        (7, Some(entity)) => _ = lab.physics.drive(&lab.world, entity, Drive::Impulse(vector(random, 5.0).into())),
        (_, Some(entity)) => lab.set(entity, components),
    }
}

fn play(seed: u64, mut check: impl FnMut(&mut Lab)) -> blake3::Hash {
    let (mut lab, mut random, mut hasher) = (Lab::floored(), Rng::with_seed(seed), blake3::Hasher::new());
    for _ in 0..300 {
        edit(&mut lab, &mut random);
        lab.run(1);
        check(&mut lab);
        lab.physics.hash_into(&mut hasher);
        let poses = Vec::from_iter(lab.world.tree().walk(None).map(|(entity, _)| lab.world.pose(entity)));
        hasher.update(format!("{poses:?} {:?} {:?}", lab.physics.moved(), lab.physics.events()).as_bytes());
    }
    hasher.finalize()
}

#[test]
fn the_same_game_gives_the_same_bits_whatever_is_asked_of_it() {
    let ask = |lab: &mut Lab| _ = (lab.height(0.0, 0.0), lab.physics.take_warnings());
    for seed in 0..4 {
        assert_eq!(play(seed, |_| {}), play(seed, ask), "seed {seed}");
    }
}

#[test]
fn the_hash_tells_apart_velocities_that_no_pose_shows_yet() {
    let hash = |speed: f64| {
        let (mut lab, mut hasher) = (Lab::empty(), blake3::Hasher::new());
        lab.cube([0.0; 3], json!({ "velocity": [speed, 0, 0] }));
        lab.physics.hash_into(&mut hasher);
        hasher.finalize()
    };
    assert_ne!(hash(1.0), hash(1.001));
}

#[test]
fn edits_leave_the_bodies_that_a_fresh_start_would_make() {
    for seed in 10..18 {
        play(seed, |lab| {
            lab.sync();
            let fresh = Physics::new(&lab.world, &lab.loaded);
            for (entity, _) in lab.world.tree().walk(None) {
                assert_eq!(lab.physics.motion(entity), fresh.motion(entity), "seed {seed}");
                assert!(lab.world.matrix(Some(entity)).is_finite(), "seed {seed}");
            }
        });
    }
}
