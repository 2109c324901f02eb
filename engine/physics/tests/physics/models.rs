//! Colliders that are made from imported models. The mirrored ones are merge case 24.

use glam::{DAffine3, DVec3, Vec3};
use serde_json::{Value as Json, json};
use weft_format::{AssetId, Collision, Mesh, Model, ModelNode, Primitive, schema::ColliderKind};

use crate::support::{Lab, close, near};

const ASSET: AssetId = AssetId([7; 8]);

fn mesh(positions: &[[f32; 3]], indices: &[u32]) -> Mesh {
    let positions: Vec<Vec3> = positions.iter().copied().map(Vec3::from).collect();
    Mesh { normals: vec![Vec3::Y; positions.len()], positions, indices: indices.to_vec(), ..Mesh::default() }
}

/// Open, and facing up. It rises from 0 at x = 1 to 1 at x = 5, and lies between z = -2 and 2.
fn ramp() -> Mesh {
    mesh(&[[1.0, 0.0, -2.0], [1.0, 0.0, 2.0], [5.0, 1.0, 2.0], [5.0, 1.0, -2.0]], &[0, 1, 2, 0, 2, 3])
}

fn node(name: &str, mesh: usize, at: [f64; 3], collision: Collision) -> ModelNode {
    let transform = DAffine3::from_translation(at.into());
    ModelNode { name: name.to_owned(), transform, meshes: vec![mesh], collision, ..ModelNode::default() }
}

fn single(mesh: Mesh, collider: ColliderKind) -> Model {
    let nodes = vec![node("Only", 0, [0.0; 3], Collision::Unmarked)];
    Model { nodes, meshes: vec![mesh], collider, ..Model::default() }
}

/// Two cubes with a gap between them, and the right one higher.
fn pillars(collider: ColliderKind, right: Collision) -> Model {
    let nodes = vec![node("Left", 0, [-2.0, 0.0, 0.0], Collision::Unmarked), node("Right", 0, [2.0, 2.0, 0.0], right)];
    Model { nodes, meshes: vec![Primitive::Box.mesh().clone()], collider, ..Model::default() }
}

fn load(lab: &mut Lab, model: Model) {
    lab.loaded.insert(ASSET, model.into());
    lab.sync();
}

fn placed(node: &str, kind: &str) -> Json {
    json!({ "MeshAsset": { "asset": ASSET, "node": node }, "RigidBody": { "kind": kind } })
}

#[test]
fn a_model_collides_as_it_was_imported_unless_a_collider_says_otherwise() {
    let (mesh, hull) = ([Some(0.5), None, Some(2.5)], [Some(0.75), Some(1.75), Some(2.5)]);
    for (imported, shape, heights) in [
        (ColliderKind::Mesh, "auto", mesh),
        (ColliderKind::Hull, "auto", hull),
        (ColliderKind::Box, "auto", [Some(2.5); 3]),
        (ColliderKind::None, "auto", [None; 3]),
        (ColliderKind::None, "mesh", mesh),
        (ColliderKind::Mesh, "hull", hull),
    ] {
        let mut lab = Lab::empty();
        load(&mut lab, pillars(imported, Collision::Unmarked));
        lab.add([0.0; 3], json!({ "MeshAsset": { "asset": ASSET }, "Collider": { "shape": shape } }));
        assert_eq!([-2.0, 0.0, 2.0].map(|x| lab.height(x, 0.1)), heights, "{imported:?} as {shape}");
    }
}

#[test]
fn only_marked_nodes_collide_whether_or_not_they_are_entities() {
    let mut lab = Lab::empty();
    load(&mut lab, pillars(ColliderKind::Mesh, Collision::Only));
    lab.add([0.0; 3], placed("", "static"));
    let origin = lab.add([0.0, 0.0, 5.0], placed("/", "static"));
    let [_, right] = [("Left", [-2.0, 0.0, 0.0]), ("Right", [2.0, 2.0, 0.0])]
        .map(|(node, at)| lab.add_under(origin, at, json!({ "MeshAsset": { "asset": ASSET, "node": node } })));
    for z in [0.1, 5.1] {
        assert_eq!([lab.height(-2.0, z), lab.height(2.0, z)], [None, Some(2.5)]);
    }
    lab.set(right, json!({ "Transform": { "translation": [2, 4, 0] } }));
    assert_eq!(lab.height(2.0, 5.1), Some(4.5));
}

#[test]
fn a_dynamic_model_rests_on_a_mesh_as_its_hull() {
    let mut lab = Lab::empty();
    let dense = Primitive::Capsule { cap: 32 }.mesh();
    let mut model = single(dense.clone(), ColliderKind::Mesh);
    model.nodes.extend(["Two", "Three"].map(|name| node(name, 0, [0.0; 3], Collision::Unmarked)));
    load(&mut lab, model);
    let floor = mesh(&[[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, -9.0]], &[0, 1, 2, 0, 2, 3]);
    lab.loaded.insert(AssetId([8; 8]), single(floor, ColliderKind::Mesh).into());
    lab.add([0.0; 3], json!({ "MeshAsset": { "asset": AssetId([8; 8]) }, "Collider": {} }));
    let body = lab.add([0.0, 2.0, 0.0], placed("", "dynamic"));
    lab.set(body, json!({ "RigidBody": { "lockRotation": true } }));
    lab.run(120);
    close(lab.at(body), [0.0, 0.5, 0.0], 0.03);
    assert_eq!(lab.ray(lab.at(body).into(), DVec3::X).unwrap().distance, 0.0, "a hull has an inside");
}

#[test]
fn a_flat_model_makes_a_thin_hull() {
    let mut lab = Lab::floored();
    load(&mut lab, single(ramp(), ColliderKind::Hull));
    let sheet = lab.add([0.0, 1.0, 0.0], placed("", "dynamic"));
    assert_eq!([lab.height(2.0, 0.0), lab.height(4.0, 0.0)], [Some(1.25), Some(1.75)]);
    lab.run(240);
    near(lab.world.matrix(Some(sheet)).transform_point3(DVec3::new(5.0, 1.0, 0.0)).y, 0.0, 0.03);
    assert!(lab.physics.take_warnings().is_empty());
}

#[test]
fn a_model_that_arrives_late_or_is_imported_again_gets_its_collider() {
    let mut lab = Lab::empty();
    lab.add([0.0; 3], placed("", "static"));
    assert_eq!(lab.height(2.0, 0.1), None);
    load(&mut lab, single(ramp(), ColliderKind::Mesh));
    assert_eq!(lab.height(2.0, 0.1), Some(0.25));
    load(&mut lab, pillars(ColliderKind::Mesh, Collision::Unmarked));
    assert_eq!(lab.height(2.0, 0.1), Some(2.5));
}

#[test]
fn a_mirrored_model_collides_where_it_is_drawn() {
    let mirror = json!({ "Transform": { "scale": [-1, 1, 1] } });
    for kind in [ColliderKind::Mesh, ColliderKind::Hull] {
        for way in ["in its file", "in the scene", "by its parent", "by a patch"] {
            let (mut lab, mut model) = (Lab::empty(), single(ramp(), kind));
            if way == "in its file" {
                model.nodes[0].transform = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
            }
            load(&mut lab, model);
            let parent = lab.add([0.0; 3], if way == "by its parent" { mirror.clone() } else { json!({}) });
            let mut components = placed("", "static");
            if way == "in the scene" {
                components["Transform"] = mirror["Transform"].clone();
            }
            let ramp = lab.add_under(parent, [0.0; 3], components);
            if way == "by a patch" {
                lab.run(5);
                assert_eq!(lab.height(4.0, 0.5), Some(0.75));
                lab.set(ramp, mirror.clone());
            }

            assert_eq!([-4.0, -2.0, 4.0].map(|x| lab.height(x, 0.5)), [Some(0.75), Some(0.25), None], "{kind:?} {way}");
            let uphill = DVec3::new(1.0, 4.0, 0.0).normalize();
            close(lab.ray([-3.0, 5.0, 0.5], DVec3::NEG_Y).unwrap().normal, uphill.into(), 0.01);
            let cube = lab.cube([-3.0, 1.2, 0.0], json!({ "friction": 2 }));
            lab.run(120);
            near((lab.at(cube) - DVec3::NEG_X).dot(uphill), 0.5, 0.02);
        }
    }
}

#[test]
fn a_mirrored_body_keeps_its_mirror_and_its_off_centre_collider_as_it_falls() {
    let mut lab = Lab::floored();
    let collider = json!({ "shape": "box", "center": [2, 1, 0] });
    let body = lab.add([0.0, 3.0, 0.0], json!({ "Collider": collider, "RigidBody": {} }));
    lab.run(20);
    lab.set(body, json!({ "Transform": { "scale": [-1, 1, 1] } }));
    lab.run(120);
    close(lab.at(body), [0.0, -0.5, 0.0], 0.02);
    assert_eq!([lab.height(-2.0, 0.0), lab.height(2.0, 0.0)], [Some(1.0), Some(0.0)]);
    assert_eq!(lab.world.pose(body).unwrap().scale, DVec3::new(-1.0, 1.0, 1.0));
}
