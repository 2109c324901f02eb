use glam::Vec3;
use serde_json::json;
use weft_format::{Deformation, Influence};

use super::fixture::{BYTE, Fixture, assert_refused, measure};

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let model = Fixture::skinned().cooked().model;
    assert_eq!(model.meshes[0].positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(measure(&model), (1, [0.0, 0.0, 2.0], [1.0, 1.0, 2.0]));
}

#[test]
fn a_vertex_keeps_its_strongest_four_joints_and_they_add_up_to_one() {
    let mut fixture = Fixture::skinned();
    fixture.json["skins"] = json!([{ "joints": [1, 1, 1, 1, 1, 1] }]);
    let sets = [([0, 1, 2, 200], [1.0, 8.0, 2.0, 0.0]), ([3, 4, 5, 0], [0.5, 4.0, 2.0, -1.0])];
    for (set, (joints, weights)) in sets.into_iter().enumerate() {
        fixture.primitive()["attributes"][format!("JOINTS_{set}")] =
            fixture.accessor("VEC4", BYTE, 3, &joints.repeat(3));
        fixture.primitive()["attributes"][format!("WEIGHTS_{set}")] =
            fixture.floats("VEC4", &[weights, weights, [0.0; 4]]);
    }
    let cooked = fixture.cooked();
    let influences = &cooked.model.meshes[0].influences;
    assert_eq!(influences[0], Influence { joints: [1, 4, 2, 5], weights: [0.5, 0.25, 0.125, 0.125] });
    assert_eq!(influences[2], Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] });
    assert!(cooked.warnings[0].contains("more than four joints"), "{:?}", cooked.warnings);
}

#[test]
fn joints_that_mirror_turn_the_triangles_round() {
    let mut fixture = Fixture::skinned();
    fixture.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    assert_eq!(fixture.cooked().model.meshes[0].indices, [2, 1, 0]);
}

#[test]
fn morph_weights_come_from_the_node_or_else_the_mesh() {
    let mut fixture = Fixture::triangle();
    let offsets = fixture.floats("VEC3", &[[0.0, 0.0, 4.0]; 3]);
    fixture.primitive()["targets"] = json!([{ "POSITION": offsets }, {}]);
    fixture.json["meshes"][0]["weights"] = json!([0.5]);
    fixture.json["meshes"][0]["extras"] = json!({ "targetNames": ["Smile"] });
    fixture.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "mesh": 0, "weights": [1] }]);
    let model = fixture.cooked().model;
    assert_eq!(measure(&model), (2, [0.0, 0.0, 2.0], [1.0, 1.0, 4.0]));
    let names: Vec<&str> = model.meshes.iter().flat_map(|mesh| &mesh.morphs).map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["Smile", "Morph 2"]);
}

#[test]
fn flat_normals_follow_a_morph() {
    let mut fixture = Fixture::triangle();
    let offsets = fixture.floats("VEC3", &[[0.0; 3], [0.0; 3], [0.0, -1.0, -1.0]]);
    fixture.primitive()["targets"] = json!([{ "POSITION": offsets }]);
    let bent = fixture.cooked().model.meshes[0].deformed(&Deformation { weights: vec![1.0], joints: vec![] });
    assert_eq!(bent.normals, [Vec3::Y; 3]);
}

#[test]
fn a_fault_in_a_skin_or_a_morph_is_named() {
    let cases = [
        ("/nodes/0/skin", json!(7), "skin 7, which is out of range"),
        ("/skins/0/joints/0", json!(7), "node 7, which is out of range"),
        ("/skins/0/joints", json!([]), "joint 0, which is out of range"),
        ("/skins/0/joints", json!([1, 1]), "index 1 is out of range for accessor 3"),
        ("/accessors/2/count", json!(2), "index 2 is out of range for accessor 2"),
        ("/meshes/0/primitives/0/targets/0/POSITION", json!(7), "accessor 7, which is out of range"),
        ("/accessors/4/count", json!(2), "index 2 is out of range for accessor 4"),
        ("/meshes/0/weights/0", json!(1e300), "number out of range"),
    ];
    for (pointer, value, cause) in cases {
        let mut fixture = Fixture::skinned();
        fixture.primitive()["targets"] = json!([{ "POSITION": fixture.floats("VEC3", &[[1.0; 3]; 3]) }]);
        fixture.json["meshes"][0]["weights"] = json!([0]);
        *fixture.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(fixture.glb(), cause);
    }
}
