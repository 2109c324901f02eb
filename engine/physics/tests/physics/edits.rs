//! A change to a running scene changes what it names, and nothing else.

use glam::DVec3;
use serde_json::json;
use weft_physics::Motion;

use crate::support::{Lab, close, near};

#[test]
fn a_falling_crate_falls_on_through_edits_that_do_not_name_its_motion() {
    let fall = |edit: Option<serde_json::Value>| {
        let mut lab = Lab::empty();
        let cube = lab.cube([0.0, 50.0, 0.0], json!({ "velocity": [1, 0, 0] }));
        lab.run(30);
        edit.into_iter().for_each(|edit| lab.set(cube, edit));
        lab.run(30);
        (lab.at(cube), lab.velocity(cube))
    };
    let (position, velocity) = fall(None);
    for edit in [
        json!({ "RenderShape": { "color": [1, 0, 0] } }),
        json!({ "RenderShape": { "shape": "sphere" } }),
        json!({ "RigidBody": { "mass": 9, "friction": 1, "angularVelocity": [0, 20, 0] } }),
        json!({ "Collider": { "layer": 2 } }),
        json!({ "Transform": { "scale": [2, 2, 2] } }),
        json!({ "Transform": { "rotation": [0, 45, 0] } }),
    ] {
        let edited = fall(Some(edit));
        close(edited.0, position.into(), 1e-4);
        close(edited.1, velocity.into(), 1e-4);
    }
}

#[test]
fn an_edit_of_the_position_or_the_velocity_sets_just_that() {
    let mut lab = Lab::empty();
    let cube = lab.cube([0.0; 3], json!({ "gravityScale": 0, "velocity": [1, 0, 0] }));
    lab.run(30);
    lab.set(cube, json!({ "Transform": { "translation": [0, 7, 0] } }));
    assert_eq!(lab.height(0.0, 0.0), Some(7.5));
    lab.run(60);
    lab.set(cube, json!({ "RigidBody": { "velocity": [0, 0, 2] } }));
    lab.run(60);
    close(lab.at(cube), [1.0, 7.0, 2.0], 1e-3);
}

#[test]
fn a_body_changes_its_kind_where_it_is() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, 9.0, 0.0], json!({}));
    for kind in ["static", "kinematic"] {
        lab.run(20);
        let held = lab.at(cube);
        lab.set(cube, json!({ "RigidBody": { "kind": kind } }));
        lab.run(20);
        assert_eq!(lab.at(cube), held, "{kind}");
        lab.set(cube, json!({ "RigidBody": { "kind": "dynamic" } }));
    }
    lab.run(180);
    near(lab.at(cube).y, 0.5, 0.02);
    lab.set(cube, json!({ "RigidBody": null }));
    assert_eq!((lab.physics.motion(cube), lab.height(0.0, 0.0)), (None, Some(0.0)));
}

#[test]
fn a_sleeper_falls_when_its_shelf_goes() {
    for way in ["removed", "disabled", "moved", "shrunk", "made a sensor"] {
        let mut lab = Lab::floored();
        let shelf = lab.block([0.0, 3.0, 0.0], [4.0, 1.0, 4.0]);
        let cube = lab.cube([1.4, 4.0, 0.0], json!({}));
        lab.run(200);
        assert!(lab.physics.moved().is_empty());
        match way {
            "removed" => lab.remove(shelf),
            "disabled" => lab.enable(shelf, false),
            "moved" => lab.shift(shelf, [-9.0, 0.0, 0.0]),
            "shrunk" => lab.set(shelf, json!({ "Transform": { "scale": [0.1, 1, 1] } })),
            _ => lab.set(shelf, json!({ "Collider": { "sensor": true } })),
        }
        lab.run(120);
        assert!((lab.at(cube).y - 0.5).abs() < 0.02, "{way}: {}", lab.at(cube));
    }
}

#[test]
fn a_disabled_body_waits_with_its_descendants() {
    let mut lab = Lab::empty();
    let group = lab.add([0.0; 3], json!({}));
    let cube = lab.add_under(group, [0.0; 3], json!({ "RenderShape": {}, "RigidBody": {} }));
    lab.enable(group, false);
    lab.run(30);
    assert_eq!((lab.at(cube), lab.height(0.0, 0.0)), (DVec3::ZERO, None));
    lab.enable(group, true);
    lab.run(60);
    near(lab.at(cube).y, -9.81 / 2.0, 0.05);
}

#[test]
fn a_collider_joins_the_body_that_it_is_put_under_and_leaves_it_again() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, 5.0, 0.0], json!({}));
    let stilt = lab.add([0.0, -1.0, 0.0], json!({ "Collider": { "shape": "box" } }));
    lab.reparent(stilt, Some(cube));
    lab.run(180);
    near(lab.at(cube).y, 1.5, 0.02);
    assert_eq!(lab.physics.motion(stilt), None);
    lab.reparent(stilt, None);
    lab.run(120);
    near(lab.at(cube).y, 0.5, 0.02);
    assert_eq!(lab.physics.motion(stilt), Some(Motion::Static));
}
