use glam::{DQuat, DVec3};
use serde_json::json;

use crate::support::{Lab, close, near};

#[test]
fn a_ray_gives_the_nearest_solid_within_its_distance() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, 2.0, 0.0], json!({}));
    let arm = lab.add_under(cube, [0.0, -1.0, 0.0], json!({ "Collider": {} }));
    lab.add([0.0, 4.0, 0.0], json!({ "Collider": { "sensor": true } }));
    let cast = |direction: f64, distance, ignore| {
        lab.physics.raycast(DVec3::Y * 6.0, DVec3::Y * direction, distance, ignore).unwrap()
    };
    for direction in [-1.0, -1e-200, -1e200] {
        let hit = cast(direction, 100.0, None).unwrap();
        assert_eq!((hit.entity, hit.position, hit.normal, hit.distance), (cube, DVec3::Y * 2.5, DVec3::Y, 3.5));
    }
    assert_eq!([cast(-1.0, 3.4, None), cast(1.0, 100.0, None)], [None; 2]);
    assert_eq!([cube, arm].map(|ignored| cast(-1.0, 100.0, Some(ignored)).unwrap().distance), [6.0; 2]);
}

#[test]
fn queries_follow_a_body_that_moves_or_goes() {
    let mut lab = Lab::empty();
    let cube = lab.cube([0.0; 3], json!({ "gravityScale": 0, "velocity": [60, 0, 0] }));
    lab.run(5);
    assert_eq!([lab.height(4.0, 0.0), lab.height(5.0, 0.0)], [None, Some(0.5)]);
    lab.remove(cube);
    lab.block([9.0, 0.0, 0.0], [1.0; 3]);
    assert_eq!([lab.height(5.0, 0.0), lab.height(9.0, 0.0)], [None, Some(0.5)]);
}

#[test]
fn a_swept_box_meets_a_wall_with_its_turned_corner() {
    let mut lab = Lab::floored();
    let wall = lab.block([5.5, 2.0, 0.0], [1.0, 4.0, 9.0]);
    let sweep = |center: [f64; 3], degrees: f64, x: f64, ignore| {
        let rotation = DQuat::from_rotation_y(degrees.to_radians());
        lab.physics.sweep_box(center.into(), DVec3::splat(0.5), rotation, DVec3::X * x, ignore).unwrap()
    };
    let hit = sweep([0.0, 2.0, 0.0], 45.0, 10.0, None).unwrap();
    assert_eq!(hit.entity, wall);
    near(hit.distance, 5.0 - 0.5_f64.sqrt(), 1e-3);
    close(hit.normal, [-1.0, 0.0, 0.0], 1e-3);
    close(hit.position.with_y(0.0), [5.0, 0.0, 0.0], 1e-2);
    assert_eq!([sweep([0.0, 2.0, 0.0], 0.0, 4.4, None), sweep([0.0, 2.0, 0.0], 0.0, 10.0, Some(wall))], [None; 2]);
    assert_eq!(sweep([0.0, 0.499, 0.0], 0.0, 10.0, None).unwrap().entity, wall, "not the floor that it stands on");
    assert_eq!([3.0, 5.0].map(|x| sweep([x, 2.0, 0.0], 0.0, 0.0, None).map(|hit| hit.distance)), [None, Some(0.0)]);
}

#[test]
fn the_ground_probe_reaches_as_far_as_it_is_told_and_takes_no_wall_for_ground() {
    let mut lab = Lab::floored();
    lab.block([1.0, 2.0, 0.0], [1.0, 4.0, 20.0]);
    let [standing, hovering, high] = [0.5, 0.56, 2.0].map(|y| lab.cube([0.0, y, y * 4.0 - 2.0], json!({})));
    lab.shift(hovering, [0.0, 0.0, 2.0]);
    let scenery = lab.add([0.0; 3], json!({}));
    assert_eq!([standing, hovering, high, scenery].map(|body| lab.is_on_ground(body)), [true, true, false, false]);
    assert_eq!(
        [(hovering, 0.04), (high, 1.6)].map(|(it, probe)| lab.physics.is_on_ground(it, probe)),
        [Ok(false), Ok(true)]
    );
}
