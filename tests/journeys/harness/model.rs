//! A small GLB with a texture that is easy to find in a picture.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::TEXTURE_COLORS;

/// Two triangles, in texture coordinates.
const CORNERS: [[f32; 2]; 6] = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]];
const FLOAT: u32 = 5126;

/// A square of 2 m that faces +Z, with one of [`TEXTURE_COLORS`] in each quarter.
pub(crate) fn textured_model() -> Vec<u8> {
    square(json!({ "mesh": 0 }))
}

/// The same, with its node scaled by -1 along X.
pub(crate) fn mirrored_model() -> Vec<u8> {
    square(json!({ "mesh": 0, "scale": [-1, 1, 1] }))
}

fn square(node: Value) -> Vec<u8> {
    let positions = CORNERS.into_iter().flat_map(|[u, v]| [2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0]);
    let positions: Vec<u8> = positions.flat_map(f32::to_le_bytes).collect();
    let coordinates: Vec<u8> = CORNERS.into_iter().flatten().flat_map(f32::to_le_bytes).collect();

    let (mut buffer, mut views) = (Vec::<u8>::new(), Vec::new());
    for part in [positions, coordinates, texture()] {
        views.push(json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": part.len() }));
        buffer.extend(part);
    }
    let description = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [node],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 2, "mimeType": "image/png" }],
        "accessors": [
            {
                "bufferView": 0, "componentType": FLOAT, "count": 6, "type": "VEC3",
                "min": [-1, -1, 0], "max": [1, 1, 0],
            },
            { "bufferView": 1, "componentType": FLOAT, "count": 6, "type": "VEC2" },
        ],
        "bufferViews": views,
        "buffers": [{ "byteLength": buffer.len() }],
    });

    let chunks = [chunk(*b"JSON", description.to_string().into_bytes(), b' '), chunk(*b"BIN\0", buffer, 0)].concat();
    let header = [*b"glTF", 2_u32.to_le_bytes(), (12 + chunks.len() as u32).to_le_bytes()];
    [header.concat(), chunks].concat()
}

fn texture() -> Vec<u8> {
    let image = RgbImage::from_fn(64, 64, |x, y| Rgb(TEXTURE_COLORS[(y / 32 * 2 + x / 32) as usize]));
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

fn chunk(kind: [u8; 4], mut contents: Vec<u8>, padding: u8) -> Vec<u8> {
    contents.resize(contents.len().next_multiple_of(4), padding);
    let header = [(contents.len() as u32).to_le_bytes(), kind];
    [header.concat(), contents].concat()
}
