use image::ImageFormat;
use serde_json::{Value as Json, json};

use super::fixture::{BYTE, Fixture, assert_refused, cook, picture, single};
use crate::{error::Problem, limits::MAX_PLACEMENTS};

#[test]
fn a_fault_in_the_json_is_named() {
    let cases: [(&str, Json, &str); 11] = [
        ("/nodes", json!([{ "children": [1] }, { "children": [0] }]), "cycle"),
        ("/nodes", json!([{ "children": [1, 2] }, { "children": [2] }, {}]), "node 2 is in the hierarchy more"),
        ("/nodes", json!([{ "scale": [1e300, 1, 1] }]), "infinite"),
        ("/nodes/0/mesh", json!(7), "mesh 7, which is out of range"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessor 7, which is out of range"),
        ("/accessors/0/count", json!(u32::MAX), "more than its data holds"),
        ("/accessors/0", json!({ "type": "VEC3", "componentType": BYTE, "count": u32::MAX }), "more than its data"),
        ("/bufferViews/0/byteOffset", json!(usize::MAX), "past the end"),
        ("/buffers/0/byteLength", json!(usize::MAX), "buffer 0 is truncated"),
        ("/buffers/0", json!({ "uri": "Gone.bin", "byteLength": 36 }), "\"Gone.bin\" is missing"),
        ("/asset/version", json!("1.0"), "glTF 2.0"),
    ];
    for (pointer, value, cause) in cases {
        let mut fixture = Fixture::triangle();
        *fixture.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(fixture.glb(), cause);
    }
}

#[test]
fn a_fault_in_the_data_is_named() {
    let mut fixture = Fixture::triangle();
    fixture.binary[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(fixture.glb(), "NaN");

    let mut fixture = Fixture::triangle();
    fixture.index(&[0, 1, 3]);
    assert_refused(fixture.glb(), "index 3 is out of range");
}

#[test]
fn a_truncated_file_is_named() {
    let mut whole = Fixture::triangle().glb();
    for length in 4..whole.len() {
        assert_refused(whole[..length].to_vec(), "truncated");
    }
    whole[8..12].fill(0);
    assert_refused(whole, "truncated");
}

#[test]
fn what_is_not_supported_is_named() {
    assert_refused(b"v 0 0 0\n".to_vec(), ".gltf or .glb");
    let mut fixture = Fixture::triangle();
    fixture.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    assert_refused(fixture.glb(), "KHR_texture_basisu");
}

#[test]
fn a_small_file_cannot_place_meshes_without_end() {
    let mut fixture = Fixture::triangle();
    let translations = fixture.floats("VEC3", &[[0.0; 3]; 1000]);
    fixture.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = translations;
    fixture.json["meshes"][0]["primitives"] = Json::Array(vec![fixture.primitive().clone(); 1000]);
    assert_refused(fixture.glb(), &format!("the limit is {MAX_PLACEMENTS}"));
}

#[test]
fn damaged_bytes_never_panic() {
    let mut fixture = Fixture::skinned();
    fixture.json["images"] = json!([{ "bufferView": fixture.view(&picture(ImageFormat::Png)) }]);
    fixture.json["textures"] = json!([{ "source": 0 }]);
    fixture.json["materials"] = json!([{ "normalTexture": { "index": 0 } }]);
    fixture.primitive()["material"] = json!(0);
    fixture.primitive()["attributes"]["TEXCOORD_0"] = fixture.floats("VEC2", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    fixture.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    let weights = fixture.floats("SCALAR", &[[0.0], [1.0]]);
    fixture.animate("weights", "LINEAR", weights);
    fixture.index(&[0, 1, 2]);
    let whole = fixture.glb();
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..4) {
            let byte = &mut bytes[random.usize(..whole.len())];
            // A digit for a digit keeps the JSON valid, so that the damage gets past the parser.
            *byte = if byte.is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
        }
        if let Err(error) = cook(&single(bytes)) {
            let message = error.to_string();
            assert!(!message.ends_with(&Problem::Panicked.to_string()), "seed {seed}");
            assert!(!message.contains("do not fit together"), "seed {seed}");
        }
    }
}
