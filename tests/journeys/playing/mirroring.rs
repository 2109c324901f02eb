//! Case 24 for colliders: what is scaled by -1 collides where it is drawn.

use serde_json::{Value, json};

use super::{CRATE, HERO, add_crate, behavior, is_at, tick, yard};
use crate::harness::{
    Project,
    ops::{move_to, set},
};

const SHELF: &str = "/World/Shelf";
const OTHER_CRATE: &str = "/World/OtherCrate";
/// Two triangles that face up, 2 m high and wholly to the right of their origin.
const CORNERS: [[f32; 3]; 6] =
    [[1.0, 2.0, -1.0], [1.0, 2.0, 1.0], [3.0, 2.0, 1.0], [1.0, 2.0, -1.0], [3.0, 2.0, 1.0], [3.0, 2.0, -1.0]];

/// A crate hangs over each side. The shelf is a model, whose one node has this scale.
fn shelf_between_crates(scale: [f64; 3]) -> Project {
    let project = yard();
    let positions: Vec<u8> = CORNERS.into_iter().flatten().flat_map(f32::to_le_bytes).collect();
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "scale": scale }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [1, 2, -1], "max": [3, 2, 1] },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": positions.len() }],
        "buffers": [{ "uri": "Shelf.bin", "byteLength": positions.len() }],
    });
    project.file_beside("Shelf.bin", &positions);
    project.json(&["import", &project.file_beside("Shelf.gltf", model.to_string().as_bytes()), "--at", SHELF]);
    let probe = "local hit = world:raycast({ -2, 9, 0.9 }, { 0, -1, 0 }, 20)
        world:state_set('top', hit.position.y) world:state_set('up', hit.normal.y)";
    project.apply(&[
        set(SHELF, "RigidBody", json!({ "kind": "static" })),
        move_to(CRATE, [-2.0, 3.0, 0.0]),
        add_crate(OTHER_CRATE, [2.0, 3.0, 0.0]),
        behavior("Probe", HERO, probe),
    ]);
    project
}

fn shelf_is_on_the_left() -> [Value; 5] {
    let state = |key, value| json!({ "action": "assert", "stateKey": key, "stateEquals": value, "tolerance": 0.001 });
    [tick(120), is_at(CRATE, [-2.0, 2.5, 0.0]), is_at(OTHER_CRATE, [2.0, 0.5, 0.0]), state("top", 2), state("up", 1)]
}

#[test]
fn case_24_a_node_mirrored_in_a_model_collides_on_its_new_side() {
    shelf_between_crates([-1.0, 1.0, 1.0]).passes(&shelf_is_on_the_left());
}

#[test]
fn case_24_an_entity_mirrored_in_its_layer_collides_on_its_new_side() {
    let project = shelf_between_crates([1.0; 3]);
    project.apply(&[set(SHELF, "Transform", json!({ "scale": [1, 1, 1.25] }))]);
    project.passes(&[tick(120), is_at(CRATE, [-2.0, 0.5, 0.0]), is_at(OTHER_CRATE, [2.0, 2.5, 0.0])]);
    project.edit("Scenes/Main.usda", |layer| layer.replace("(1, 1, 1.25)", "(-1, 1, 1.25)"));
    project.passes(&shelf_is_on_the_left());
}

#[test]
fn case_24_a_live_patch_mirrors_a_collider_in_a_running_game() {
    let project = shelf_between_crates([1.0; 3]);
    let _serving = project.serve();
    let player = project.start_paused_player();
    project.wait_for_player(&player);
    let heights_after_a_fall = || {
        project.step(&player, 240);
        [CRATE, OTHER_CRATE].map(|path| (project.running_position(&player, path)[1] * 10.0).round() / 10.0)
    };
    assert_eq!(heights_after_a_fall(), [0.5, 2.5]);

    // The crate that lay on the shelf is not touched, and must notice that the shelf has gone.
    project.apply(&[set(SHELF, "Transform", json!({ "scale": [-1, 1, 1] })), move_to(CRATE, [-2.0, 3.5, 0.0])]);
    assert_eq!(heights_after_a_fall(), [2.5, 0.5]);
}
