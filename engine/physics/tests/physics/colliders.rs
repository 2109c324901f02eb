use glam::DVec3;
use serde_json::json;
use weft_physics::{Drive, Motion};

use crate::support::{Lab, close, near};

#[test]
fn each_shape_comes_to_rest_at_the_height_that_it_is_drawn() {
    let mut lab = Lab::floored();
    let cases = [
        ("box", [1.0, 0.4, 2.0], [1.0, 3.0, 1.0], 0.6),
        ("sphere", [1.0, 1.0, 1.0], [3.0, 3.0, 3.0], 1.5),
        ("sphere", [2.0, 0.6, 2.0], [1.0, 1.0, 1.0], 0.3),
        ("capsule", [0.6, 1.8, 0.6], [1.0, 1.0, 1.0], 0.9),
        ("capsule", [1.0, 2.0, 1.0], [1.0, 0.7, 1.0], 0.7),
        ("cylinder", [1.0, 0.5, 1.0], [1.0, -1.0, 1.0], 0.25),
        ("cylinder", [1.0, 0.5, 2.0], [1.0, 1.0, 1.0], 0.25),
    ];
    let bodies = (0..).zip(cases).map(|(index, (shape, size, scale, height))| {
        let components = json!({ "Transform": { "scale": scale }, "RenderShape": { "shape": shape, "size": size },
                                 "RigidBody": { "lockRotation": true } });
        (lab.add([f64::from(index) * 5.0, 2.0, 0.0], components), height)
    });
    let bodies: Vec<_> = bodies.collect();
    lab.run(120);
    bodies.into_iter().for_each(|(body, height)| near(lab.at(body).y, height, 0.02));
}

#[test]
fn round_shapes_are_round() {
    for (shape, size, scale, x, height) in [
        ("sphere", [2.0, 2.0, 2.0], 1.0, 0.6, 0.8),
        ("sphere", [2.0, 2.0, 2.0], 2.0, 1.2, 0.8),
        ("capsule", [2.0, 4.0, 2.0], 1.0, 0.6, 1.8),
        ("cylinder", [2.0, 4.0, 2.0], 1.0, 0.6, 2.0),
    ] {
        let mut lab = Lab::empty();
        let collider = json!({ "shape": shape, "size": size });
        lab.add([0.0; 3], json!({ "Transform": { "scale": [scale, 1, 1] }, "Collider": collider }));
        near(lab.height(x, 0.0).unwrap(), height, 0.011);
        assert_eq!(lab.height(0.8 * scale, 0.8), None, "{shape}");
    }
}

#[test]
fn a_plane_holds_a_fast_fall_at_its_surface() {
    let mut lab = Lab::empty();
    let plane = json!({ "RenderShape": { "shape": "plane", "size": [20, 1, 20] }, "RigidBody": { "kind": "static" } });
    lab.add([0.0, 1.0, 0.0], plane);
    let cube = lab.cube([0.0, 30.0, 0.0], json!({ "velocity": [0, -100, 0] }));
    lab.run(120);
    near(lab.at(cube).y, 1.5, 0.02);
    assert_eq!([lab.height(9.0, 9.0), lab.height(11.0, 0.0)], [Some(1.0), None]);
}

#[test]
fn a_collider_replaces_what_is_drawn_and_is_static_on_its_own() {
    let mut lab = Lab::empty();
    let collider = json!({ "shape": "box", "size": [1, 4, 1], "center": [3, 0, 0] });
    let post = lab.add([0.0; 3], json!({ "RenderShape": {}, "Collider": collider }));
    lab.add([0.0, 0.0, 3.0], json!({ "RenderShape": {}, "RigidBody": {}, "Collider": { "shape": "none" } }));
    lab.add([0.0, 0.0, 6.0], json!({ "RenderShape": {} }));
    lab.add([0.0, 0.0, 9.0], json!({ "Collider": { "size": [1, 6, 1] } }));
    assert_eq!([0.0, 3.0, 6.0, 9.0].map(|z| lab.height(0.0, z)), [None, None, None, Some(3.0)]);
    assert_eq!(lab.height(3.0, 0.0), Some(2.0));
    assert_eq!(lab.physics.motion(post), Some(Motion::Static));
}

#[test]
fn colliders_on_children_make_one_body_of_the_given_mass() {
    let mut lab = Lab::floored();
    let table =
        lab.add([0.0, 3.0, 0.0], json!({ "RenderShape": { "size": [3, 0.2, 1] }, "RigidBody": { "mass": 10 } }));
    let leg = json!({ "Collider": { "shape": "box", "size": [0.2, 1, 1] } });
    let legs = [-1.0, 1.0].map(|x| lab.add_under(table, [x, -0.5, 0.0], leg.clone()));
    lab.run(150);
    close(lab.at(table), [0.0, 1.0, 0.0], 0.02);
    assert_eq!(lab.ray([-5.0, 0.3, 0.0], DVec3::X).unwrap().entity, table);
    lab.drive(table, Drive::Impulse(DVec3::Y * 10.0));
    near(lab.velocity(table).y, 1.0, 0.01);

    legs.into_iter().for_each(|leg| lab.remove(leg));
    lab.run(120);
    close(lab.at(table), [0.0, 0.1, 0.0], 0.02);
}

#[test]
fn a_body_that_draws_nothing_collides_as_its_descendants() {
    let mut lab = Lab::empty();
    let group = lab.add([0.0; 3], json!({ "RigidBody": { "kind": "static" } }));
    let folder = lab.add_under(group, [2.0, 0.0, 0.0], json!({}));
    let piece = lab.add_under(folder, [0.0, 1.0, 0.0], json!({ "RenderShape": {} }));
    assert_eq!([lab.height(0.0, 0.0), lab.height(2.0, 0.0)], [None, Some(1.5)]);
    lab.shift(piece, [0.0, 1.0, 0.0]);
    lab.sync();
    assert_eq!(lab.height(2.0, 0.0), Some(2.5));
    lab.set(group, json!({ "RenderShape": {} }));
    assert_eq!([lab.height(0.0, 0.0), lab.height(2.0, 0.0)], [Some(0.5), None]);
}

#[test]
fn a_sheared_box_collides_as_it_is_drawn() {
    let mut lab = Lab::empty();
    let squash = lab.add([0.0; 3], json!({ "Transform": { "scale": [4, 1, 1] } }));
    lab.add_under(
        squash,
        [0.0; 3],
        json!({ "Transform": { "rotation": [0, 0, 45] }, "RenderShape": {}, "Collider": {} }),
    );
    assert_eq!([0.4, 2.0, 3.0].map(|x| lab.height(x, 0.0)), [Some(0.61), Some(0.21), None]);
}

#[test]
fn two_colliders_meet_only_if_each_has_the_others_layer() {
    let mut lab = Lab::empty();
    lab.add([0.0, -0.5, 0.0], json!({ "Collider": { "size": [50, 1, 50], "layer": 3, "mask": 0b011 } }));
    let cases = [(1, 0b100), (2, 0xffff), (3, 0xffff), (1, 0b011)];
    let cubes = (0..).zip(cases).map(|(index, (layer, mask))| {
        let components = json!({ "RenderShape": {}, "RigidBody": {}, "Collider": { "layer": layer, "mask": mask } });
        lab.add([f64::from(index) * 3.0, 1.0, 0.0], components)
    });
    let cubes: Vec<_> = cubes.collect();
    lab.run(60);
    assert_eq!(Vec::from_iter(cubes.into_iter().map(|cube| lab.at(cube).y > 0.0)), [true, true, false, false]);
}
