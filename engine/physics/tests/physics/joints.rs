use glam::DVec3;
use serde_json::{Value as Json, json};
use weft_format::EntityId;
use weft_physics::Drive;

use crate::support::{Lab, close, near};

/// A damped cube at x = 2.
fn jointed(joint: Json) -> (Lab, EntityId) {
    let mut lab = Lab::empty();
    let body = json!({ "linearDamping": 3, "angularDamping": 3 });
    let cube = lab.add([2.0, 0.0, 0.0], json!({ "RenderShape": {}, "RigidBody": body, "Joint": joint }));
    (lab, cube)
}

#[test]
fn a_fixed_joint_holds_two_bodies_as_they_were_placed() {
    let mut lab = Lab::empty();
    let mover =
        lab.cube([0.0; 3], json!({ "kind": "kinematic", "velocity": [0, 1, 0], "angularVelocity": [0, 90, 0] }));
    let held = json!({ "Transform": { "rotation": [0, 30, 0] }, "RenderShape": {}, "RigidBody": {}, "Joint": { "target": mover } });
    let held = lab.add([2.0, 0.0, 0.0], held);
    lab.run(60);
    close(lab.at(held), [0.0, 1.0, -2.0], 0.03);
    close(lab.degrees(held), [0.0, 120.0, 0.0], 1.0);

    lab.remove(mover);
    lab.run(60);
    assert!(lab.at(held).y < -2.0 && lab.physics.take_warnings().is_empty());
}

#[test]
fn a_hinge_swings_about_its_axis_and_stops_at_its_limit() {
    let hinge =
        json!({ "kind": "hinge", "anchor": [-2, 0, 0], "axis": [0, 0, 1], "limited": true, "min": -30, "max": 10 });
    let (mut lab, cube) = jointed(hinge);
    lab.drive(cube, Drive::Impulse(DVec3::Z * 5.0));
    lab.run(180);
    close(lab.at(cube), [3_f64.sqrt(), -1.0, 0.0], 0.03);

    lab.set(cube, json!({ "Joint": { "min": -60 } }));
    lab.run(180);
    close(lab.degrees(cube), [0.0, 0.0, -60.0], 1.0);
    lab.set(cube, json!({ "Joint": { "limited": false } }));
    lab.run(400);
    close(lab.at(cube), [0.0, -2.0, 0.0], 0.1);
}

#[test]
fn a_motor_reaches_its_speed_if_it_has_the_force() {
    for kind in ["hinge", "ball"] {
        let (mut lab, cube) = jointed(json!({ "kind": kind, "motorSpeed": 45, "motorForce": 100 }));
        lab.run(120);
        close(lab.degrees(cube), [0.0, 90.0, 0.0], 1.5);
    }
    for (force, height) in [(20, 1.0), (5, -2.0)] {
        let slider =
            json!({ "kind": "slider", "motorSpeed": 0.5, "motorForce": force, "limited": true, "min": -2, "max": 3 });
        let (mut lab, cube) = jointed(slider);
        lab.run(120);
        close(lab.at(cube), [2.0, height, 0.0], 0.05);
    }
}

#[test]
fn a_slow_motor_does_not_fall_asleep() {
    let (mut lab, cube) = jointed(json!({ "kind": "hinge", "motorSpeed": 1, "motorForce": 100 }));
    lab.run(600);
    near(lab.degrees(cube).y, 10.0, 0.2);
}

#[test]
fn a_mirrored_motor_turns_the_other_way() {
    let mut lab = Lab::empty();
    let joint = json!({ "kind": "hinge", "motorSpeed": 45, "motorForce": 100 });
    let fan = json!({ "Transform": { "scale": [-1, 1, 1] }, "RenderShape": {}, "RigidBody": {}, "Joint": joint });
    let fan = lab.add([0.0; 3], fan);
    lab.run(60);
    near(lab.degrees(fan).y, -45.0, 1.0);
}

#[test]
fn a_slider_moves_along_its_axis_to_its_limit() {
    let (mut lab, cube) =
        jointed(json!({ "kind": "slider", "axis": [0.6, 0.8, 0], "limited": true, "min": -1, "max": 1 }));
    lab.drive(cube, Drive::AngularImpulse(DVec3::ONE));
    lab.run(180);
    close(lab.at(cube), [1.4, -0.8, 0.0], 0.02);
    close(lab.degrees(cube), [0.0; 3], 0.5);
}

#[test]
fn a_ball_joint_swings_every_way_within_its_limits() {
    let (mut lab, cube) = jointed(json!({ "kind": "ball", "anchor": [0, 2, 0] }));
    lab.drive(cube, Drive::Impulse(DVec3::new(5.0, 0.0, 5.0)));
    lab.run(20);
    let arm = lab.at(cube) - DVec3::new(2.0, 2.0, 0.0);
    assert!(arm.x > 0.5 && arm.z > 0.5, "{arm}");
    near(arm.length(), 2.0, 0.02);

    let (mut lab, cube) =
        jointed(json!({ "kind": "ball", "anchor": [-2, 0, 0], "limited": true, "min": -30, "max": 30 }));
    lab.run(180);
    close(lab.at(cube), [3_f64.sqrt(), -1.0, 0.0], 0.05);
}

#[test]
fn a_spring_stretches_by_the_weight_over_its_stiffness() {
    let (mut lab, cube) = jointed(json!({ "kind": "spring", "targetAnchor": [2, 1, 0], "length": 2, "stiffness": 20 }));
    lab.run(400);
    close(lab.at(cube), [2.0, 1.0 - 2.0 - 9.81 / 20.0, 0.0], 0.03);
}

#[test]
fn joined_bodies_collide_only_if_they_are_asked_to() {
    for (collide, height) in [(true, 1.0), (false, -3.0)] {
        let mut lab = Lab::empty();
        let base = lab.add([0.0; 3], json!({ "Collider": {} }));
        let joint =
            json!({ "kind": "slider", "target": base, "limited": true, "min": -5, "max": 0, "collide": collide });
        let cube = lab.add([0.0, 2.0, 0.0], json!({ "RenderShape": {}, "RigidBody": {}, "Joint": joint }));
        lab.run(180);
        near(lab.at(cube).y, height, 0.03);
    }
}

#[test]
fn a_joint_waits_for_its_target_to_be_enabled() {
    let mut lab = Lab::empty();
    let hook = lab.block([0.0, 3.0, 0.0], [1.0; 3]);
    lab.enable(hook, false);
    let cube = lab.add([0.0; 3], json!({ "RenderShape": {}, "RigidBody": {}, "Joint": { "target": hook } }));
    lab.run(30);
    let caught = lab.at(cube);
    lab.enable(hook, true);
    lab.run(60);
    assert!(caught.y < -1.0);
    close(lab.at(cube), caught.into(), 0.02);
}
