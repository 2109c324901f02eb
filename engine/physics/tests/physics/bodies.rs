use glam::DVec3;
use serde_json::json;
use weft_physics::Drive;

use crate::support::{Lab, TICK, close, near};

#[test]
fn a_crate_falls_lands_and_then_costs_nothing() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, 10.0, 0.0], json!({}));
    lab.run(60);
    near(lab.at(cube).y, 10.0 - 9.81 / 2.0, 0.05);
    close(lab.velocity(cube), [0.0, -9.81, 0.0], 0.01);
    assert_eq!(lab.physics.moved(), [cube]);
    lab.run(300);
    near(lab.at(cube).y, 0.5, 0.001);
    // The solver stops one corner at a time, so a landing at 14 m/s skids a little.
    close(lab.at(cube), [0.0, 0.5, 0.0], 0.05);
    lab.world.take_changed();
    lab.run(1);
    assert!(lab.physics.moved().is_empty() && !lab.world.has_changed());
}

#[test]
fn static_and_kinematic_bodies_do_not_fall() {
    let mut lab = Lab::empty();
    let bodies = ["static", "kinematic"].map(|kind| lab.cube([0.1, 3.0, 0.0], json!({ "kind": kind })));
    lab.run(30);
    assert_eq!(bodies.map(|body| lab.at(body)), [DVec3::new(0.1, 3.0, 0.0); 2]);
}

#[test]
fn starting_velocities_last_unless_they_are_damped() {
    let mut lab = Lab::empty();
    let moving = |damping: f64, kind: &str| {
        json!({ "kind": kind, "gravityScale": 0, "velocity": [2, 0, 0], "angularVelocity": [0, 90, 0],
                "linearDamping": damping, "angularDamping": damping })
    };
    let free = lab.cube([0.0; 3], moving(0.0, "dynamic"));
    let damped = lab.cube([0.0, 5.0, 0.0], moving(1.0, "dynamic"));
    let kinematic = lab.cube([0.0, 10.0, 0.0], moving(0.0, "kinematic"));
    lab.run(60);
    for body in [free, kinematic] {
        near(lab.at(body).x, 2.0, 1e-3);
        close(lab.degrees(body), [0.0, 90.0, 0.0], 0.1);
        close(lab.spin(body), [0.0, 90.0, 0.0], 0.1);
    }
    near(lab.velocity(damped).x, 2.0 / std::f64::consts::E, 0.02);
    near(lab.spin(damped).y, 90.0 / std::f64::consts::E, 1.0);
}

#[test]
fn an_impulse_acts_once_and_by_the_mass() {
    let mut lab = Lab::empty();
    let cube = lab.cube([0.0; 3], json!({ "mass": 6, "gravityScale": 0, "angularDamping": 0 }));
    lab.drive(cube, Drive::Impulse(DVec3::X * 12.0));
    // A cube of 6 kg and 1 m has an inertia of 1 kg·m².
    lab.drive(cube, Drive::AngularImpulse(DVec3::Y));
    lab.run(10);
    close(lab.velocity(cube), [2.0, 0.0, 0.0], 1e-4);
    close(lab.spin(cube), [0.0, 1_f64.to_degrees(), 0.0], 0.01);

    lab.drive(cube, Drive::LinearVelocity([None, Some(3.0), None]));
    lab.drive(cube, Drive::AngularVelocity(DVec3::Z * 45.0));
    close(lab.velocity(cube), [2.0, 3.0, 0.0], 1e-4);
    close(lab.spin(cube), [0.0, 0.0, 45.0], 1e-3);
    lab.physics.halt(cube);
    assert_eq!([lab.velocity(cube), lab.spin(cube)], [DVec3::ZERO; 2]);
}

#[test]
fn an_impulse_wakes_a_sleeper() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, 0.5, 0.0], json!({}));
    lab.run(200);
    assert!(lab.physics.moved().is_empty());
    lab.drive(cube, Drive::Impulse(DVec3::Y * 5.0));
    lab.run(30);
    near(lab.at(cube).y, 0.5 + 2.5 - 9.81 / 8.0, 0.05);
}

#[test]
fn ice_slides_and_rubber_bounces_on_an_ordinary_floor() {
    let mut lab = Lab::floored();
    let sliding = |friction: f64| json!({ "friction": friction, "velocity": [3, 0, 0] });
    let (ice, wood) = (lab.cube([0.0, 0.5, 0.0], sliding(0.0)), lab.cube([0.0, 0.5, 3.0], sliding(0.5)));
    let ball = json!({ "RenderShape": { "shape": "sphere" }, "RigidBody": { "restitution": 0.8 } });
    let ball = lab.add([0.0, 2.5, -3.0], ball);
    lab.run(45);
    let highest = (0..60).map(|_| (lab.run(1), lab.at(ball).y).1).fold(0.0, f64::max);
    near(highest, 0.5 + 2.0 * 0.8 * 0.8, 0.15);
    near(lab.velocity(ice).x, 3.0, 0.01);
    near(lab.at(wood).x, 9.0 / (2.0 * 0.5 * 9.81), 0.1);
}

#[test]
fn a_locked_body_does_not_tip_over_an_edge() {
    let mut lab = Lab::empty();
    lab.block([0.0, -0.5, 0.0], [1.0, 1.0, 10.0]);
    let locked = lab.cube([0.8, 0.5, -2.0], json!({ "lockRotation": true }));
    let free = lab.cube([0.8, 0.5, 2.0], json!({}));
    lab.run(120);
    close(lab.at(locked), [0.8, 0.5, -2.0], 0.02);
    assert!(lab.at(free).y < -1.0);
}

#[test]
fn a_continuous_bullet_stops_at_a_thin_moving_wall() {
    let mut lab = Lab::empty();
    lab.add([10.3, 0.0, 0.0], json!({ "RenderShape": { "size": [0.05, 9, 9] }, "RigidBody": { "kind": "kinematic" } }));
    let body = json!({ "continuous": true, "gravityScale": 0, "velocity": [200, 0, 0] });
    let bullet =
        lab.add([0.0; 3], json!({ "RenderShape": { "shape": "sphere", "size": [0.1, 0.1, 0.1] }, "RigidBody": body }));
    lab.run(20);
    near(lab.at(bullet).x, 10.2, 0.1);
}

#[test]
fn a_kinematic_body_that_is_moved_by_its_pose_carries_a_crate() {
    let mut lab = Lab::empty();
    let platform = json!({ "RenderShape": { "size": [6, 1, 6] }, "RigidBody": { "kind": "kinematic", "friction": 1 } });
    let platform = lab.add([0.0, -0.5, 0.0], platform);
    let cube = lab.cube([0.0, 0.5, 0.0], json!({}));
    lab.run(200);
    for _ in 0..120 {
        lab.shift(platform, [TICK, 0.0, 0.0]);
        lab.run(1);
    }
    close(lab.velocity(platform), [1.0, 0.0, 0.0], 1e-3);
    close(lab.at(cube), [2.0, 0.5, 0.0], 0.15);

    lab.shift(platform, [0.0, 50.0, 0.0]);
    lab.run(2);
    assert!(lab.velocity(cube).y < 0.0, "a leap flings nothing");
}

#[test]
fn children_follow_a_dynamic_parent_under_a_turned_and_scaled_one() {
    let mut lab = Lab::floored();
    let group = lab.add([1.0, 4.0, 0.0], json!({ "Transform": { "rotation": [0, 90, 0], "scale": [2, 2, 2] } }));
    let cube = lab.add_under(group, [0.0; 3], json!({ "RenderShape": {}, "RigidBody": {} }));
    let hat = lab.add_under(cube, [0.0, -1.0, 0.0], json!({ "RenderShape": {} }));
    lab.run(180);
    close(lab.at(cube), [1.0, 1.0, 0.0], 0.02);
    close(lab.at(hat), [1.0, -1.0, 0.0], 0.02);
    assert_eq!(lab.world.pose(hat).unwrap().translation, DVec3::NEG_Y);
}

#[test]
fn a_dynamic_body_below_another_moves_on_its_own() {
    let mut lab = Lab::floored();
    let flying = json!({ "gravityScale": 0, "velocity": [1, 0, 0], "angularVelocity": [0, 30, 0] });
    let parent = lab.cube([0.0, 5.0, 0.0], flying);
    let child = lab.add_under(parent, [0.0, -3.0, 0.0], json!({ "RenderShape": {}, "RigidBody": {} }));
    let grandchild = lab.add_under(child, [0.0, 0.0, 3.0], json!({ "RenderShape": {}, "RigidBody": {} }));
    lab.run(300);
    assert_eq!(lab.physics.moved(), [parent], "the others sleep");
    close(lab.at(parent), [5.0, 5.0, 0.0], 1e-3);
    close(lab.at(child), [0.0, 0.5, 0.0], 0.02);
    close(lab.at(grandchild), [0.0, 0.5, 3.0], 0.02);
}

#[test]
fn a_long_step_is_several_ticks_and_an_empty_one_is_none() {
    let fall = |steps: usize, seconds: f64| {
        let mut lab = Lab::floored();
        let cube = lab.cube([0.0, 2.0, 0.0], json!({ "velocity": [1, 0, 0] }));
        (0..steps).for_each(|_| lab.step(seconds));
        lab.at(cube)
    };
    assert_eq!(fall(10, 4.0 * TICK), fall(40, TICK));
    for seconds in [0.0, -1.0, f64::NAN] {
        assert_eq!(fall(5, seconds), DVec3::Y * 2.0);
    }
}
