//! Small models and images.

use serde_json::{Value as Json, json};
use weft_format::Image;

pub(super) const GREEN: [u8; 4] = [10, 200, 30, 255];

const FLOAT: u32 = 5126;
const MESHES: usize = 4;

/// All [`GREEN`].
pub(super) fn png(width: u32, height: u32) -> Vec<u8> {
    weft_usd::png(&Image::from_bytes(width, height, GREEN.repeat((width * height) as usize)))
}

/// A body with a wheel on it, and a flag beside them.
pub(super) fn cart_nodes() -> Vec<Json> {
    vec![
        json!({ "name": "Body", "mesh": 0, "translation": [0, 1, 0], "children": [1] }),
        json!({ "name": "Wheel", "mesh": 1, "translation": [2, 0, 0] }),
        json!({ "name": "Flag", "mesh": 2, "translation": [0, 0, 3] }),
    ]
}

/// Mesh `n` is one triangle that is `n + 1` metres wide. `texture` is the URI of an image for them all.
pub(super) fn glb(nodes: &[Json], texture: Option<&str>) -> Vec<u8> {
    let (mut numbers, mut meshes) = (vec![0.0_f32, 0.0, 1.0, 0.0, 0.0, 1.0], Vec::new());
    let mut accessors = vec![json!({ "bufferView": 0, "componentType": FLOAT, "count": 3, "type": "VEC2" })];
    let mut views = vec![json!({ "buffer": 0, "byteLength": 24 })];
    for width in 1..=MESHES {
        views.push(json!({ "buffer": 0, "byteOffset": 4 * numbers.len(), "byteLength": 36 }));
        numbers.extend([0.0, 0.0, 0.0, width as f32, 0.0, 0.0, 0.0, 1.0, 0.0]);
        accessors.push(json!({
            "bufferView": width, "componentType": FLOAT, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [width, 1, 0],
        }));
        meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": width, "TEXCOORD_0": 0 }, "material": 0 }] }));
    }
    let children: Vec<&Json> = nodes.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
    let roots: Vec<Json> = (0..nodes.len()).map(Json::from).filter(|index| !children.contains(&index)).collect();
    let buffer: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let mut description = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": roots }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [{}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": buffer.len() }],
    });
    if let Some(uri) = texture {
        description["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        description["textures"] = json!([{ "source": 0 }]);
        description["images"] = json!([{ "uri": uri }]);
    }

    let chunks = [chunk(*b"JSON", description.to_string().into_bytes()), chunk(*b"BIN\0", buffer)].concat();
    let header = [*b"glTF", 2_u32.to_le_bytes(), (12 + chunks.len() as u32).to_le_bytes()];
    [header.concat(), chunks].concat()
}

fn chunk(kind: [u8; 4], mut contents: Vec<u8>) -> Vec<u8> {
    contents.resize(contents.len().next_multiple_of(4), b' ');
    [[(contents.len() as u32).to_le_bytes(), kind].concat(), contents].concat()
}
