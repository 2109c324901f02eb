//! Bad numbers from a game, and flawed scenes.

use glam::{DQuat, DVec3};
use serde_json::json;
use weft_format::EntityId;
use weft_physics::{Drive, Movement};

use crate::support::{Lab, near};

#[test]
fn a_bad_number_is_refused_and_changes_nothing() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, 0.5, 0.0], json!({}));
    for (number, message) in
        [(f64::NAN, "must be finite"), (f64::NEG_INFINITY, "must be finite"), (-1e30, "must be from")]
    {
        let (bad, good, physics) = (DVec3::new(1.0, number, 1.0), DVec3::ONE, &mut lab.physics);
        let drives = [
            Drive::LinearVelocity([Some(1.0), Some(number), None]),
            Drive::AngularVelocity(bad),
            Drive::Impulse(bad),
            Drive::AngularImpulse(bad),
            Drive::CharacterVelocity(bad),
            Drive::CharacterMovement(Movement { ground_snap: Some(number), ..Movement::default() }),
        ];
        let driven = drives.map(|drive| physics.drive(&lab.world, cube, drive).unwrap_err());
        let asked = [
            physics.raycast(bad, good, 1.0, None).unwrap_err(),
            physics.raycast(good, good, number, None).unwrap_err(),
            physics.sweep_box(bad, good, DQuat::IDENTITY, good, None).unwrap_err(),
            physics.sweep_box(good, bad, DQuat::IDENTITY, good, None).unwrap_err(),
            physics.sweep_box(good, good, DQuat::IDENTITY, bad, None).unwrap_err(),
            physics.is_on_ground(cube, number).unwrap_err(),
        ];
        driven.into_iter().chain(asked).for_each(|error| assert!(error.to_string().contains(message), "{error}"));
    }
    assert!(lab.physics.raycast(DVec3::ONE, DVec3::NAN, 1.0, None).is_err());
    assert!(lab.physics.sweep_box(DVec3::ONE, DVec3::ONE, DQuat::NAN, DVec3::ONE, None).is_err());
    let error = lab.physics.raycast(DVec3::ONE, DVec3::ZERO, 1.0, None).unwrap_err();
    assert_eq!(error.to_string(), "a ray's direction must not be zero");
    assert_eq!([lab.velocity(cube), lab.spin(cube)], [DVec3::ZERO; 2]);
}

#[test]
fn what_cannot_be_driven_is_named() {
    let mut lab = Lab::empty();
    let scenery = lab.add([0.0; 3], json!({}));
    let [fixed, kinematic] = ["static", "kinematic"].map(|kind| lab.cube([0.0; 3], json!({ "kind": kind })));
    for (entity, start) in [(scenery, "/E1 has no body"), (fixed, "/E2 is static"), (kinematic, "/E3 is not dynamic")] {
        let error = lab.physics.drive(&lab.world, entity, Drive::Impulse(DVec3::X)).unwrap_err();
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn a_flaw_is_told_once_and_the_rest_goes_on() {
    let cases = [
        (json!({ "RenderShape": { "size": [0, 1, 0] } }), "its shape is a point or a line"),
        (json!({ "Transform": { "scale": [0, 0, 0] } }), "its shape is a point or a line"),
        (json!({ "Transform": { "scale": [1e9, 1, 1] } }), "its shape reaches more than 1000 km"),
        (json!({ "Transform": { "translation": [1e9, 0, 0] } }), "it is more than 1000 km from the origin"),
        (json!({ "Joint": { "kind": "hinge", "axis": [0, 0, 0] } }), "whose axis is zero"),
        (json!({ "Joint": { "kind": "hinge", "limited": true, "min": 5, "max": 1 } }), "whose min is above its max"),
        (json!({ "Joint": { "target": EntityId([9; 8]) } }), "whose target is not in the scene"),
        (json!({ "Joint": { "anchor": [1e9, 0, 0] } }), "whose anchor is more than 1000 km"),
        (json!({ "Joint": {}, "RigidBody": null }), "it has no RigidBody"),
    ];
    for (flaw, message) in cases {
        let mut lab = Lab::floored();
        let [flawed, sound] = [0.0, 3.0].map(|x| lab.cube([x, 2.0, 0.0], json!({})));
        lab.set(flawed, flaw);
        for _ in 0..90 {
            lab.shift(flawed, [0.0, 0.0, 0.001]);
            lab.run(1);
        }
        let warnings = lab.physics.take_warnings();
        assert!(matches!(&warnings[..], [only] if only.starts_with("/E2 ") && only.contains(message)), "{warnings:?}");
        near(lab.at(sound).y, 0.5, 0.02);
    }
}

#[test]
fn a_shape_that_grows_from_nothing_gets_its_collider() {
    let mut lab = Lab::empty();
    let pad = lab.add([0.0; 3], json!({ "Transform": { "scale": [0, 0, 0] }, "RenderShape": {}, "Collider": {} }));
    assert_eq!(lab.height(0.0, 0.0), None);
    lab.set(pad, json!({ "Transform": { "scale": [2, 0, 2] } }));
    assert_eq!(lab.height(0.0, 0.0), Some(0.0));
}

#[test]
fn a_body_that_flies_out_of_reach_stops_until_it_is_put_back() {
    let mut lab = Lab::floored();
    let cube = lab.cube([0.0, -999_990.0, 0.0], json!({ "velocity": [0, -300, 0] }));
    lab.run(10);
    assert_eq!((lab.physics.motion(cube), lab.physics.take_warnings().len()), (None, 1));
    lab.set(cube, json!({ "Transform": { "translation": [0, 2, 0] } }));
    lab.run(120);
    near(lab.at(cube).y, 0.5, 0.02);
}
