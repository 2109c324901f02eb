use glam::{DQuat, DVec3};
use serde_json::{Value as Json, json};
use weft_format::EntityId;
use weft_physics::{Drive, Motion, Movement};

use crate::support::{Lab, TICK, close, near};

const FIGURES: [&str; 3] = ["capsule", "box", "cylinder"];
/// Of its middle above its ground.
const STANDING: f64 = 0.91;

fn character(lab: &mut Lab, shape: &str, fields: Json) -> EntityId {
    let drawn = json!({ "shape": shape, "size": [0.6, 1.8, 0.6] });
    let character = lab.add([0.0, 0.9, 0.0], json!({ "RenderShape": drawn, "Character": fields }));
    lab.run(2);
    character
}

fn walk(lab: &mut Lab, character: EntityId, velocity: [f64; 3], ticks: usize) {
    lab.drive(character, Drive::CharacterVelocity(velocity.into()));
    lab.run(ticks);
}

/// It rises along x from the floor at x = 1.
fn ramp(lab: &mut Lab, degrees: f64) {
    let collider = json!({ "shape": "box", "size": [20, 1, 10], "center": [10, -0.5, 0] });
    lab.add([1.0, 0.0, 0.0], json!({ "Transform": { "rotation": [0, 0, degrees] }, "Collider": collider }));
}

#[test]
fn it_falls_lands_jumps_and_then_stands_still() {
    let mut lab = Lab::floored();
    let player = character(&mut lab, "capsule", json!({}));
    lab.shift(player, [0.0, 3.0, 0.0]);
    lab.run(20);
    assert!(!lab.is_on_ground(player));
    lab.run(60);
    assert!(lab.is_on_ground(player));
    close(lab.at(player), [0.0, STANDING, 0.0], 0.005);

    walk(&mut lab, player, [0.0, 5.0, 0.0], 1);
    assert!(!lab.is_on_ground(player));
    walk(&mut lab, player, [2.0, 0.0, 0.0], 30);
    close(lab.at(player), [1.0, STANDING + 25.0 / (2.0 * 9.81), 0.0], 0.06);
    walk(&mut lab, player, [0.0; 3], 60);
    assert!(lab.is_on_ground(player) && lab.physics.moved().is_empty());
}

#[test]
fn it_never_stumbles_on_a_level_floor_of_any_size() {
    let mut random = fastrand::Rng::with_seed(6);
    let floors =
        [("box", 30.0), ("box", 200.0), ("box", 2000.0), ("box", 20_000.0), ("cylinder", 29.0), ("cylinder", 2000.0)];
    for (shape, (floor, size)) in FIGURES.into_iter().flat_map(|shape| floors.map(|floor| (shape, floor))) {
        let mut lab = Lab::empty();
        lab.add(
            [0.0, -0.5, 0.0],
            json!({ "RenderShape": { "shape": floor, "size": [size, 1, size] }, "Collider": {} }),
        );
        let player = character(&mut lab, shape, json!({}));
        for _ in 0..20 {
            let turn = DQuat::from_rotation_y(random.f64() * 6.3);
            let (start, velocity) = (lab.at(player), turn * DVec3::X * (0.2 + 5.0 * random.f64()));
            lab.world.set_world_pose(player, start, turn);
            for _ in 0..15 {
                walk(&mut lab, player, velocity.into(), 1);
                assert!(lab.is_on_ground(player), "a {shape} on {size} m");
                assert!((lab.at(player).y - STANDING).abs() < 0.003, "a {shape} on {size} m: {}", lab.at(player));
            }
            close(lab.at(player), (start + velocity / 4.0).into(), 0.004);
        }
    }
}

#[test]
fn it_slides_along_a_wall_and_stops_in_a_corner() {
    for shape in FIGURES {
        let mut lab = Lab::floored();
        lab.block([2.0, 1.0, 0.0], [1.0, 2.0, 40.0]);
        lab.block([0.0, 1.0, 6.0], [40.0, 2.0, 1.0]);
        let player = character(&mut lab, shape, json!({}));
        walk(&mut lab, player, [3.0, 0.0, 3.0], 60);
        close(lab.at(player), [1.2, STANDING, 3.0], 0.03);
        close(lab.velocity(player), [0.0, 0.0, 3.0], 0.1);
        lab.run(120);
        close(lab.at(player), [1.2, STANDING, 5.2], 0.02);
        assert!(lab.is_on_ground(player), "{shape}");
    }
}

#[test]
fn it_takes_a_step_up_to_its_height_at_any_speed() {
    for (shape, speed) in FIGURES.into_iter().flat_map(|shape| [1.0, 8.0].map(|speed| (shape, speed))) {
        for (height, limit, climbs) in [(0.1, 0.35, true), (0.34, 0.35, true), (0.4, 0.35, false), (0.55, 0.6, true)] {
            let mut lab = Lab::floored();
            lab.block([6.0, height / 2.0, 0.0], [10.0, height, 10.0]);
            let player = character(&mut lab, shape, json!({ "stepHeight": limit }));
            walk(&mut lab, player, [speed, 0.0, 0.0], (240.0 / speed) as usize);
            let expected = if climbs { [4.0, STANDING + height, 0.0] } else { [0.7, STANDING, 0.0] };
            let found = lab.at(player);
            assert!(found.abs_diff_eq(expected.into(), 0.1), "a {shape} at {speed} m/s and {height} m ends at {found}");
        }
    }
}

#[test]
fn it_goes_up_and_down_stairs_without_leaving_them() {
    for shape in FIGURES {
        let mut lab = Lab::floored();
        for stair in (0..8).map(f64::from) {
            lab.block([6.0 + stair * 0.25, 0.09 + stair * 0.18, 0.0], [10.0, 0.18, 4.0]);
        }
        let player = character(&mut lab, shape, json!({}));
        for (speed, end) in [(2.0, [4.0, STANDING + 1.44, 0.0]), (-2.0, [0.0, STANDING, 0.0])] {
            for _ in 0..120 {
                walk(&mut lab, player, [speed, 0.0, 0.0], 1);
                assert!(lab.is_on_ground(player), "a {shape} at {}", lab.at(player));
            }
            close(lab.at(player), end, 0.1);
        }
    }
}

#[test]
fn it_walks_up_a_ramp_or_stairs_that_are_one_shape() {
    for shape in ["ramp", "stairs"] {
        let mut lab = Lab::floored();
        lab.add([0.0, 1.0, -3.0], json!({ "RenderShape": { "shape": shape, "size": [2, 2, 4] }, "Collider": {} }));
        lab.block([0.0, 1.0, -10.0], [2.0, 2.0, 10.0]);
        let player = character(&mut lab, "capsule", json!({}));
        walk(&mut lab, player, [0.0, 0.0, -3.0], 140);
        close(lab.at(player), [0.0, STANDING + 2.0, -7.0], 0.15);
    }
}

#[test]
fn the_scenes_gravity_pulls_it_and_bodies_and_can_change_as_they_fall() {
    let mut lab = Lab::empty();
    let scene = lab.add([0.0; 3], json!({ "Gravity": { "acceleration": [2, -1, 0] } }));
    let (player, cube) =
        (lab.add([0.0; 3], json!({ "Character": {}, "RenderShape": {} })), lab.cube([9.0, 0.0, 0.0], json!({})));
    lab.run(60);
    close(lab.velocity(player), [0.0, -1.0, 0.0], 0.05);
    close(lab.velocity(cube), [2.0, -1.0, 0.0], 0.1);
    lab.set(scene, json!({ "Gravity": null }));
    lab.run(60);
    near(lab.velocity(player).y, -10.81, 0.1);
}

#[test]
fn it_climbs_stands_on_and_descends_a_slope_within_its_limit() {
    for (shape, degrees) in FIGURES.into_iter().flat_map(|shape| [20.0, 45.0].map(|degrees| (shape, degrees))) {
        let mut lab = Lab::floored();
        ramp(&mut lab, degrees);
        let player = character(&mut lab, shape, json!({}));
        walk(&mut lab, player, [3.0, 0.0, 0.0], 100);
        let top = lab.at(player);
        near(top.x, 5.0, 0.05);
        near(top.y, STANDING + 4.0 * degrees.to_radians().tan(), 0.35);
        walk(&mut lab, player, [0.0; 3], 60);
        close(lab.at(player), top.into(), 0.005);
        for _ in 0..100 {
            walk(&mut lab, player, [-3.0, 0.0, 0.0], 1);
            assert!(lab.is_on_ground(player), "a {shape} on {degrees}°");
        }
        close(lab.at(player), [0.0, STANDING, 0.0], 0.05);
    }
}

#[test]
fn a_steeper_slope_stops_it_and_sheds_it() {
    for shape in FIGURES {
        let mut lab = Lab::floored();
        ramp(&mut lab, 55.0);
        let player = character(&mut lab, shape, json!({}));
        walk(&mut lab, player, [3.0, 0.0, 0.0], 120);
        close(lab.at(player), [0.8, STANDING, 0.0], 0.12);
        assert!(lab.is_on_ground(player), "{shape}");

        lab.shift(player, [2.0, 4.0, 0.0]);
        walk(&mut lab, player, [0.0; 3], 150);
        close(lab.at(player), [0.8, STANDING, 0.0], 0.15);

        lab.drive(player, Drive::CharacterMovement(Movement { max_slope_degrees: Some(60.0), ..Movement::default() }));
        walk(&mut lab, player, [2.0, 0.0, 0.0], 60);
        assert!(lab.at(player).y > 3.0, "{shape}");
    }
}

#[test]
fn it_is_drawn_down_a_drop_only_within_its_snap() {
    for (extra, stays) in [(0.0, false), (0.4, true)] {
        let mut lab = Lab::empty();
        lab.block([0.0, -0.5, 0.0], [2.0, 1.0, 2.0]);
        lab.block([0.0, -1.0, 0.0], [20.0, 1.0, 20.0]);
        let player = character(&mut lab, "box", json!({}));
        lab.drive(player, Drive::CharacterMovement(Movement { step_down_extra: Some(extra), ..Movement::default() }));
        let grounded = (0..60).all(|_| (walk(&mut lab, player, [3.0, 0.0, 0.0], 1), lab.is_on_ground(player)).1);
        assert_eq!(grounded, stays);
    }
}

#[test]
fn a_ceiling_ends_a_jump() {
    let mut lab = Lab::floored();
    lab.block([0.0, 2.5, 0.0], [9.0, 1.0, 9.0]);
    let player = character(&mut lab, "capsule", json!({}));
    walk(&mut lab, player, [0.0, 8.0, 0.0], 4);
    assert!(lab.at(player).y < 1.1 && lab.velocity(player).y <= 0.0);
}

#[test]
fn it_rides_a_platform_however_that_is_moved() {
    for velocity in [[2.0, 0.0, -1.0], [0.0, 3.0, 0.0], [1.0, -20.0, 0.0]].map(DVec3::from) {
        for (kind, by_pose) in [("kinematic", false), ("kinematic", true), ("static", true)] {
            let mut lab = Lab::empty();
            let platform = json!({ "RenderShape": { "size": [4, 1, 4] }, "RigidBody": { "kind": kind } });
            let platform = lab.add([0.0, -0.5, 0.0], platform);
            let player = character(&mut lab, "capsule", json!({}));
            lab.drive(player, Drive::CharacterVelocity(DVec3::X));
            if !by_pose {
                lab.drive(platform, Drive::LinearVelocity(velocity.to_array().map(Some)));
            }
            for _ in 0..60 {
                if by_pose {
                    lab.shift(platform, (velocity * TICK).into());
                }
                lab.run(1);
                assert!(lab.is_on_ground(player), "{kind} at {velocity}");
            }
            close(lab.at(player) - velocity, [1.0, STANDING, 0.0], 0.01);
        }
    }
}

#[test]
fn it_goes_round_on_a_turntable() {
    let mut lab = Lab::empty();
    let table = json!({ "RenderShape": { "size": [9, 1, 9] }, "RigidBody": { "kind": "kinematic" } });
    let table = lab.add([-2.0, -0.5, 0.0], table);
    let player = character(&mut lab, "capsule", json!({}));
    lab.drive(table, Drive::AngularVelocity(DVec3::Y * 90.0));
    lab.run(60);
    close(lab.at(player), [-2.0, STANDING, -2.0], 0.01);
}

#[test]
fn a_moving_wall_pushes_it_and_it_pushes_a_crate() {
    let mut lab = Lab::floored();
    let player = character(&mut lab, "capsule", json!({}));
    lab.cube([0.0, 1.0, -1.0], json!({ "kind": "kinematic", "velocity": [0, 0, 2] }));
    lab.run(60);
    close(lab.at(player), [0.0, STANDING, 1.8], 0.03);

    let mut lab = Lab::floored();
    let player = character(&mut lab, "capsule", json!({}));
    let cube = lab.cube([1.5, 0.5, 0.0], json!({ "mass": 5, "lockRotation": true }));
    walk(&mut lab, player, [2.0, 0.0, 0.0], 120);
    assert!(lab.at(cube).x > 4.0 && lab.at(player).x < lab.at(cube).x, "{}", lab.at(cube));
}

#[test]
fn steering_makes_a_character_of_a_dynamic_body() {
    let mut lab = Lab::floored();
    lab.block([6.0, 0.15, 0.0], [10.0, 0.3, 10.0]);
    let cube = lab.cube([0.0, 1.0, 0.0], json!({}));
    lab.run(60);
    walk(&mut lab, cube, [2.0, 0.0, 0.0], 120);
    assert_eq!(lab.physics.motion(cube), Some(Motion::Character));
    close(lab.at(cube), [4.0, 0.81, 0.0], 0.05);
}

#[test]
fn a_character_of_several_parts_walks_as_a_capsule_around_them() {
    let mut lab = Lab::floored();
    let player = lab.add([0.0, 1.0, 0.0], json!({ "Character": {} }));
    for (y, size) in [(0.5, [0.5, 1.0, 0.5]), (1.2, [2.0, 0.4, 0.5])] {
        lab.add_under(player, [0.0, y, 0.0], json!({ "RenderShape": { "size": size } }));
    }
    lab.block([3.5, 2.0, 0.0], [1.0, 4.0, 9.0]);
    walk(&mut lab, player, [3.0, 0.0, 0.0], 120);
    close(lab.at(player), [2.75, 0.01, 0.0], 0.02);
}
