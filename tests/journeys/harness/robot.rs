//! A model of several nodes, in two files.

use serde_json::json;

use super::Project;

const FLOAT: u32 = 5126;
const BYTE: u32 = 5121;

/// `Robot.gltf`, and the `Robot.bin` that it refers to. Each node has one triangle: a base, with an arm on it and a
/// cape that the arm carries as its joint, and a hull that is only for collisions.
pub(crate) fn robot_files() -> [(&'static str, Vec<u8>); 2] {
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let positions = floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    let buffer = [positions, floats(&[1.0, 0.0, 0.0, 0.0]).repeat(3), vec![0; 12]].concat();
    let views =
        [(0, 36), (36, 48), (84, 12)].map(|(at, size)| json!({ "buffer": 0, "byteOffset": at, "byteLength": size }));
    let description = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 2, 3] }],
        "nodes": [
            { "name": "Base", "mesh": 0, "translation": [0, 1, 0], "children": [1] },
            { "name": "Left arm", "mesh": 0, "translation": [2, 0, 0], "rotation": [0, 0.6, 0, 0.8] },
            { "name": "Cape", "mesh": 1, "skin": 0, "translation": [0, 0, 9] },
            { "name": "Hull-colonly", "mesh": 0, "translation": [50, 0, 0] },
        ],
        "skins": [{ "joints": [1] }],
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0 } }] },
            { "primitives": [{ "attributes": { "POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2 } }] },
        ],
        "accessors": [
            { "bufferView": 0, "componentType": FLOAT, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0] },
            { "bufferView": 1, "componentType": FLOAT, "count": 3, "type": "VEC4" },
            { "bufferView": 2, "componentType": BYTE, "count": 3, "type": "VEC4" },
        ],
        "bufferViews": views,
        "buffers": [{ "uri": "Robot.bin", "byteLength": buffer.len() }],
    });
    [("Robot.gltf", description.to_string().into_bytes()), ("Robot.bin", buffer)]
}

impl Project {
    /// Imports `Assets/Robot/Robot.gltf`, and places it at `/World/Robot`.
    #[track_caller]
    pub(crate) fn import_robot(&self) {
        let [model, _] = robot_files().map(|(name, bytes)| self.file_beside(name, &bytes));
        self.json(&["import", &model, "--at", "/World/Robot"]);
    }
}
