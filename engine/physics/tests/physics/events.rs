use glam::DVec3;
use serde_json::json;
use weft_format::EntityId;
use weft_physics::{Contact, ContactKind::*, Drive};

use crate::support::{Lab, near};

fn between(kind: weft_physics::ContactKind, one: EntityId, other: EntityId) -> Contact {
    Contact { kind, entities: [one.min(other), one.max(other)] }
}

#[test]
fn a_compound_body_lands_once_and_leaves_once() {
    let mut lab = Lab::empty();
    let floor = lab.block([0.0, -0.5, 0.0], [20.0, 1.0, 20.0]);
    let body = lab.add([0.0, 0.8, 0.0], json!({ "RigidBody": {} }));
    let feet = [-1.0, 1.0].map(|x| lab.add_under(body, [x, 0.0, 0.0], json!({ "Collider": {} })));
    lab.run(200);
    assert_eq!(lab.events(), [between(CollisionEnter, floor, body)]);

    lab.set(body, json!({ "RigidBody": { "friction": 0.9 } }));
    lab.remove(feet[0]);
    lab.run(20);
    assert_eq!(lab.events(), []);

    lab.drive(body, Drive::Impulse(DVec3::Y * 9.0));
    lab.run(20);
    assert_eq!(lab.events(), [between(CollisionExit, floor, body)]);
}

#[test]
fn a_sensor_notices_what_passes_and_stops_nothing() {
    let mut lab = Lab::empty();
    let wall = lab.block([5.0, 0.0, 0.0], [1.0; 3]);
    let sensor = lab.add_under(wall, [-5.0, 0.0, 0.0], json!({ "Collider": { "sensor": true } }));
    let cube = lab.cube([0.0, 3.0, 0.0], json!({}));
    lab.run(60);
    assert_eq!(lab.events(), [TriggerEnter, TriggerExit].map(|kind| Contact { kind, entities: [sensor, cube] }));
    near(lab.velocity(cube).y, -9.81, 0.01);
}

#[test]
fn a_sensor_notices_what_scripts_move_but_not_the_floor_that_it_lies_in() {
    let mut lab = Lab::floored();
    let sensor = lab.add([0.0; 3], json!({ "Collider": { "sensor": true, "size": [1, 9, 1] } }));
    let ghost = lab.cube([-2.0, 3.0, 0.0], json!({ "kind": "kinematic", "velocity": [2, 0, 0] }));
    lab.run(60);
    assert_eq!(lab.events(), [Contact { kind: TriggerEnter, entities: [sensor, ghost] }]);
    lab.remove(ghost);
    lab.run(1);
    assert_eq!(lab.events(), [Contact { kind: TriggerExit, entities: [sensor, ghost] }]);
}

#[test]
fn a_character_sets_off_sensors_and_bumps_into_walls() {
    let mut lab = Lab::floored();
    let shape = json!({ "shape": "capsule", "size": [0.6, 1.8, 0.6] });
    let player = lab.add([0.0, 0.9, 0.0], json!({ "RenderShape": shape, "Character": {} }));
    let coin = lab.add([2.0, 1.0, 0.0], json!({ "Collider": { "sensor": true } }));
    let wall = lab.block([5.0, 1.0, 0.0], [1.0, 2.0, 4.0]);
    lab.run(10);
    lab.events();
    lab.drive(player, Drive::CharacterVelocity(DVec3::X * 4.0));
    lab.run(120);
    let [enter, exit] = [TriggerEnter, TriggerExit].map(|kind| Contact { kind, entities: [coin, player] });
    assert_eq!(lab.events(), [enter, exit, between(CollisionEnter, wall, player)]);
}
