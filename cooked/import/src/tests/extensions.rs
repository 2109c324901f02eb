use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use glam::{DVec3, Vec3};
use image::ImageFormat;
use meshopt::EncodeExpMode;
use serde_json::{Value as Json, json};
use weft_format::schema::{Camera, Light, LightKind, Projection};

use super::fixture::{BYTE, FLOAT, Fixture, SIGNED_SHORT, assert_refused, cook, measure, picture, single};
use crate::{error::Problem, limits::MAX_FIXTURES};

const SIGNED_BYTE: u32 = 5120;
const SHORT: u32 = 5123;
const WORD: u32 = 5125;
const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
const MESHOPT: &str = "EXT_meshopt_compression";

/// A red triangle in a sequential stream, whose attributes are stored as they are.
fn draco() -> Fixture {
    let mut stream = b"DRACO\x02\x02\x01\x00\x00\x00".to_vec();
    let connectivity = [1, 3, 1, 0, 1, 2];
    let (positions, colors) = ([0, 9, 3, 0, 0], [2, 2, 4, 1, 7]);
    stream.extend(connectivity.into_iter().chain([1_u8, 2]).chain(positions).chain(colors).chain([0, 0]));
    stream.extend(CORNERS.into_iter().flatten().flat_map(f32::to_le_bytes));
    stream.extend([255_u8, 0, 0, 255].repeat(3));

    let mut fixture = Fixture::triangle();
    let view = fixture.view(&stream);
    fixture.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    fixture.json["accessors"] = json!([
        { "type": "VEC3", "componentType": FLOAT, "count": 3 },
        { "type": "VEC4", "componentType": BYTE, "count": 3, "normalized": true },
        { "type": "SCALAR", "componentType": SHORT, "count": 3 },
    ]);
    let compression = json!({ "bufferView": view, "attributes": { "POSITION": 0, "COLOR_0": 7 } });
    *fixture.primitive() = json!({
        "attributes": { "POSITION": 0, "COLOR_0": 1 },
        "indices": 2,
        "extensions": { "KHR_draco_mesh_compression": compression },
    });
    fixture
}

/// Adds an accessor of three elements, in a view of a fallback buffer.
fn compressed(fixture: &mut Fixture, shape: &str, component: u32, stream: &[u8], mut compression: Json) -> Json {
    let accessor = fixture.accessor(shape, component, 3, stream);
    let stride = compression["byteStride"].as_u64().unwrap();
    let view = fixture.json["bufferViews"].as_array_mut().unwrap().last_mut().unwrap();
    for key in ["buffer", "byteOffset", "byteLength"] {
        compression[key] = view[key].clone();
    }
    compression["count"] = json!(3);
    *view = json!({ "buffer": 1, "byteLength": 3 * stride, "byteStride": stride });
    view["extensions"][MESHOPT] = compression;
    let first = fixture.json["buffers"][0].clone();
    fixture.json["buffers"] = json!([first, { "byteLength": 1000 }]);
    fixture.json["extensionsRequired"] = json!([MESHOPT]);
    accessor
}

fn filtered<T>(fixture: &mut Fixture, name: &str, component: u32, filter: &str, elements: &[T]) {
    let stream = meshopt::encode_vertex_buffer(elements).unwrap();
    let compression = json!({ "mode": "ATTRIBUTES", "byteStride": size_of::<T>(), "filter": filter });
    let accessor = compressed(fixture, "VEC3", component, &stream, compression);
    fixture.json["accessors"][accessor.as_u64().unwrap() as usize]["normalized"] = json!(component != FLOAT);
    fixture.primitive()["attributes"][name] = accessor;
}

fn meshopt_triangle() -> Fixture {
    let mut fixture = Fixture::triangle();
    let positions = meshopt::encode_filter_exp(&CORNERS, 15, EncodeExpMode::Separate);
    filtered(&mut fixture, "POSITION", FLOAT, "EXPONENTIAL", &positions);
    fixture
}

#[test]
fn draco_holds_triangles_and_normalised_attributes() {
    let model = draco().cooked().model;
    assert_eq!(measure(&model), (1, [0.0; 3], [2.0, 2.0, 0.0]));
    assert_eq!(model.meshes[0].colors, [[1.0, 0.0, 0.0, 1.0]; 3]);
}

#[test]
fn a_fault_in_draco_data_is_named() {
    let cases = [
        ("/bufferViews/1/byteLength", json!(40), "Draco data in buffer view 1 is damaged"),
        ("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/COLOR_0", json!(9), "lacks COLOR_0"),
        ("/accessors/2/count", json!(0), "more than its accessors declare"),
        ("/accessors/0/count", json!(u32::MAX), "too large"),
    ];
    for (pointer, value, cause) in cases {
        let mut fixture = draco();
        *fixture.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(fixture.glb(), cause);
    }
}

#[test]
fn meshopt_indices_come_in_both_modes_and_sizes() {
    let triangles = meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap();
    let sequence = meshopt::encode_index_sequence(&[0, 1, 2], 3).unwrap();
    for (mode, stream) in [("TRIANGLES", triangles), ("INDICES", sequence)] {
        for (component, stride) in [(SHORT, 2), (WORD, 4)] {
            let mut fixture = meshopt_triangle();
            let compression = json!({ "mode": mode, "byteStride": stride });
            fixture.primitive()["indices"] = compressed(&mut fixture, "SCALAR", component, &stream, compression);
            assert_eq!(measure(&fixture.cooked().model), (1, [0.0; 3], [2.0, 2.0, 0.0]));
        }
    }
}

#[test]
fn meshopt_filters_are_undone() {
    let (normals, colors) = ([[0.6_f32, 0.0, -0.8, 0.0]; 3], [[1.0_f32, 0.5, 0.0, 1.0]; 3]);
    let (mut narrow, mut wide, mut turned) = (meshopt_triangle(), meshopt_triangle(), meshopt_triangle());
    filtered(&mut narrow, "NORMAL", SIGNED_BYTE, "OCTAHEDRAL", &meshopt::encode_filter_oct::<i8>(&normals, 8));
    filtered(&mut narrow, "COLOR_0", BYTE, "COLOR", &meshopt::encode_filter_color::<u8>(&colors, 8));
    filtered(&mut wide, "NORMAL", SIGNED_SHORT, "OCTAHEDRAL", &meshopt::encode_filter_oct::<i16>(&normals, 12));
    filtered(&mut wide, "COLOR_0", SHORT, "COLOR", &meshopt::encode_filter_color::<u16>(&colors, 12));
    // A quaternion and its negation are the same turn, and the filter keeps the one whose largest part is positive.
    let quaternions = meshopt::encode_filter_quat(&[[0.6, 0.0, 0.8, 0.0]; 3], 12);
    filtered(&mut turned, "NORMAL", SIGNED_SHORT, "QUATERNION", &quaternions);

    assert!(turned.cooked().model.meshes[0].normals[0].abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 0.02));
    for fixture in [narrow, wide] {
        let model = fixture.cooked().model;
        let [red, green, blue, _] = model.meshes[0].colors[0];
        assert!(model.meshes[0].normals[0].abs_diff_eq(Vec3::new(0.6, 0.0, -0.8), 0.02));
        assert!(Vec3::new(red, green, blue).abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 0.02));
    }
}

#[test]
fn meshopt_has_two_names() {
    let mut fixture = meshopt_triangle();
    fixture.json = serde_json::from_str(&fixture.json.to_string().replace("EXT_meshopt", "KHR_meshopt")).unwrap();
    assert_eq!(measure(&fixture.cooked().model), (1, [0.0; 3], [2.0, 2.0, 0.0]));
}

#[test]
fn a_fault_in_meshopt_data_is_named() {
    let cases = [
        (json!({ "byteStride": 0 }), "stride does not suit"),
        (json!({ "byteStride": 260 }), "stride does not suit"),
        (json!({ "mode": "INDICES" }), "stride does not suit"),
        (json!({ "filter": "QUATERNION" }), "filter does not suit"),
        (json!({ "mode": "TRIANGLES", "filter": "NONE", "byteStride": 2, "count": 4 }), "whole triangles"),
        (json!({ "count": usize::MAX }), "more elements than it can hold"),
        (json!({ "byteLength": 5 }), "length does not match"),
        (json!({ "byteOffset": 0 }), "header"),
        (json!({ "byteLength": usize::MAX }), "past the end"),
        (json!({ "buffer": 1 }), "buffer 1 is missing"),
    ];
    for (changes, cause) in cases {
        let mut fixture = meshopt_triangle();
        for (key, value) in changes.as_object().unwrap() {
            fixture.json["bufferViews"][1]["extensions"][MESHOPT][key.as_str()] = value.clone();
        }
        assert_refused(fixture.glb(), cause);
    }
}

#[test]
fn damaged_streams_never_panic() {
    for whole in [draco(), meshopt_triangle()] {
        for seed in 0..1000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut fixture = Fixture { json: whole.json.clone(), binary: whole.binary.clone() };
            for _ in 0..random.usize(1..4) {
                fixture.binary[random.usize(..whole.binary.len())] = random.u8(..);
            }
            if let Err(error) = cook(&single(fixture.glb())) {
                assert!(!error.to_string().ends_with(&Problem::Panicked.to_string()), "seed {seed}");
            }
        }
    }
}

fn lit(lights: Json, nodes: usize) -> Fixture {
    let mut fixture = Fixture::triangle();
    let count = lights.as_array().unwrap().len();
    let node = |index: usize| json!({ "extensions": { "KHR_lights_punctual": { "light": index % count } } });
    fixture.json["extensions"]["KHR_lights_punctual"]["lights"] = lights;
    fixture.json["nodes"] = (0..nodes).map(node).collect();
    fixture.json["scenes"] = json!([]);
    fixture
}

#[test]
fn lights_are_converted_and_clamped() {
    let white = 683.0 * PI;
    let lights = json!([
        { "type": "spot", "name": "Lamp", "color": [1, 0.1, 0], "intensity": 3.0 * white, "range": 7 },
        { "type": "directional", "intensity": 2.0 * white },
        { "type": "point", "intensity": 1e300 },
    ]);
    let cooked = lit(lights, 3).cooked();
    assert!(cooked.warnings.is_empty(), "{:?}", cooked.warnings);
    let lights: Vec<Light> = cooked.model.fixtures.iter().map(|it| it.components.get::<Light>().unwrap()).collect();
    let (lamp, sun, blinding) = (lights[0], lights[1], lights[2]);
    assert_eq!(cooked.model.fixtures[0].name, "Lamp");
    assert_eq!((lamp.kind, lamp.color, lamp.intensity), (LightKind::Spot, DVec3::new(1.0, 0.1, 0.0), 3.0));
    assert_eq!((lamp.range, lamp.angle), (7.0, 45.0));
    assert_eq!((sun.kind, sun.intensity), (LightKind::Directional, 2.0));
    assert_eq!((blinding.kind, blinding.intensity), (LightKind::Point, 1e6));
}

#[test]
fn lights_are_visible_and_not_blinding_in_either_kind_of_units() {
    let cases = [
        // As viewers show it: π lux is white.
        ("directional", 3.0, 3.0 / PI),
        // Blender's first lamp, of 1000 W, in its standard mode and then in its unitless one.
        ("point", 1000.0 * 683.0 / (4.0 * PI), 1000.0 / (4.0 * PI * PI)),
        ("point", 1000.0 / (4.0 * PI), 1000.0 / (4.0 * PI * PI)),
        // A sun of strength 1 in the standard mode.
        ("directional", 683.0, 1.0 / PI),
        // Too strong for a viewer and too weak for the standard mode: it puts 1.5 times white on the model.
        ("point", 1000.0, 1.5 * 25.0),
        ("directional", 100_000.0, 4.0),
    ];
    for (kind, given, expected) in cases {
        let mut fixture = lit(json!([{ "type": kind, "intensity": given }]), 2);
        fixture.json["nodes"][0]["translation"] = json!([0.5, 0.5, 5]);
        fixture.json["nodes"][1] = json!({ "mesh": 0 });
        let intensity = fixture.cooked().model.fixtures[0].components.get::<Light>().unwrap().intensity;
        assert!((intensity / expected - 1.0).abs() < 1e-4, "{given} became {intensity}");
    }
}

#[test]
fn fixtures_past_the_limit_are_left_out() {
    let cooked = lit(json!([{ "type": "point" }]), MAX_FIXTURES + 1).cooked();
    assert_eq!(cooked.model.fixtures.len(), MAX_FIXTURES);
    assert!(cooked.warnings[0].contains("only the first"), "{:?}", cooked.warnings);
}

#[test]
fn cameras_of_both_kinds_are_placed() {
    let mut fixture = Fixture::triangle();
    fixture.json["cameras"] = json!([
        { "type": "perspective", "perspective": { "yfov": FRAC_PI_2, "znear": 0.5, "zfar": 50 } },
        { "type": "orthographic", "orthographic": { "xmag": 4, "ymag": 3, "znear": 1, "zfar": 9 } },
    ]);
    fixture.json["nodes"] = json!([
        { "mesh": 0, "children": [1, 2], "scale": [2, 2, 2] },
        { "name": "Eye", "camera": 0, "translation": [0, 1, 0], "rotation": [FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2] },
        { "camera": 1 },
    ]);
    let cooked = fixture.cooked();
    let flat = cooked.model.fixtures[1].components.get::<Camera>().unwrap();
    assert_eq!((flat.projection, flat.height, flat.far), (Projection::Orthographic, 6.0, 9.0));
    let eye = &cooked.model.fixtures[0];
    let (camera, transform) = (eye.components.get::<Camera>().unwrap(), eye.components.transform());
    assert_eq!((eye.name.as_str(), camera.fov, camera.near, camera.far), ("Eye", 90.0, 0.5, 50.0));
    assert!(!camera.active);
    assert_eq!((transform.translation, transform.scale), (DVec3::new(0.0, 2.0, 0.0), DVec3::ONE));
    assert!(transform.matrix().transform_vector3(DVec3::NEG_Z).abs_diff_eq(DVec3::Y, 1e-6));
}

#[test]
fn a_texture_may_have_only_a_webp_image() {
    let mut fixture = Fixture::textured(json!({ "bufferView": 1 }));
    fixture.view(&picture(ImageFormat::WebP));
    fixture.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    fixture.json["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    assert_eq!(fixture.cooked().model.images[0].rgba, [255, 0, 0, 255, 255, 0, 0, 255]);
}
