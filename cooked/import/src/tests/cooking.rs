use data_encoding::BASE64;
use glam::{Vec2, Vec3};
use image::ImageFormat;
use serde_json::json;
use weft_format::{Alpha, Image, Map, Model, Topology, Wrap};

use super::fixture::{BYTE, Fixture, SIGNED_SHORT, measure, picture};

#[test]
fn the_default_scene_is_placed_through_its_hierarchy() {
    let mut fixture = Fixture::triangle();
    fixture.json["nodes"] =
        json!([{ "mesh": 0 }, { "mesh": 0, "translation": [1, 0, 0] }, { "children": [1], "scale": [2, 2, 2] }]);
    fixture.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [2] }]);
    assert_eq!(measure(&fixture.cooked().model), (1, [0.0; 3], [1.0, 1.0, 0.0]));
    fixture.json["scene"] = json!(1);
    assert_eq!(measure(&fixture.cooked().model), (1, [2.0, 0.0, 0.0], [4.0, 2.0, 0.0]));
}

#[test]
fn a_deep_hierarchy_needs_no_stack() {
    let mut fixture = Fixture::triangle();
    let chain = (1..50_000).map(|child| json!({ "children": [child] }));
    fixture.json["nodes"] = chain.chain([json!({ "mesh": 0 })]).collect();
    assert_eq!(fixture.cooked().model.nodes.len(), 50_000);
}

#[test]
fn lists_strips_and_fans_face_forward_and_drop_undrawn_vertices() {
    for (mode, indices) in [(4, vec![1, 2, 3, 1, 3, 4]), (5, vec![1, 2, 4, 3]), (6, vec![1, 2, 3, 4])] {
        let mut fixture = Fixture::triangle();
        let positions = [[9.0; 3], [0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
        fixture.primitive()["attributes"]["POSITION"] = fixture.floats("VEC3", &positions);
        fixture.primitive()["mode"] = json!(mode);
        fixture.index(&indices);
        let model = fixture.cooked().model;
        assert_eq!(measure(&model), (2, [0.0; 3], [1.0, 1.0, 0.0]));
        assert_eq!(model.meshes[0].normals, [Vec3::Z; 6]);
    }
}

#[test]
fn accessors_may_be_interleaved_quantised_and_sparse() {
    let mut fixture = Fixture::triangle();
    let padded = [[i16::MIN, 0, 0, 7], [i16::MAX, 0, 0, 7], [0, 0, 0, 7]];
    let bytes: Vec<u8> = padded.into_iter().flatten().flat_map(i16::to_le_bytes).collect();
    fixture.primitive()["attributes"]["POSITION"] = fixture.accessor("VEC3", SIGNED_SHORT, 3, &bytes);
    fixture.json["bufferViews"][1]["byteStride"] = json!(8);
    fixture.json["accessors"][1]["normalized"] = json!(true);
    let (indices, values) = (fixture.view(&[2]), fixture.view(&[0, 0, 0xff, 0x7f, 0, 0]));
    fixture.json["accessors"][1]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": indices, "componentType": BYTE },
        "values": { "bufferView": values },
    });
    fixture.primitive()["attributes"]["COLOR_0"] = fixture.floats("VEC3", &[[0.5; 3]; 3]);
    let model = fixture.cooked().model;
    assert_eq!(model.meshes[0].positions, [Vec3::NEG_X, Vec3::X, Vec3::Y]);
    assert_eq!(model.meshes[0].colors, [[0.5, 0.5, 0.5, 1.0]; 3]);
}

#[test]
fn instances_share_a_mesh() {
    let mut fixture = Fixture::triangle();
    let translations = fixture.floats("VEC3", &[[0.0, 0.0, 1.0], [0.0, 0.0, 5.0]]);
    fixture.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = translations;
    let model = fixture.cooked().model;
    assert_eq!(model.meshes.len(), 1);
    assert_eq!(measure(&model), (2, [0.0, 0.0, 1.0], [1.0, 1.0, 5.0]));
}

#[test]
fn points_and_lines_become_lists() {
    let cases = [
        (0, Topology::Points, vec![0, 1, 2]),
        (1, Topology::Lines, vec![0, 1]),
        (2, Topology::Lines, vec![0, 1, 1, 2, 2, 0]),
        (3, Topology::Lines, vec![0, 1, 1, 2]),
    ];
    for (mode, topology, indices) in cases {
        let mut fixture = Fixture::triangle();
        fixture.primitive()["mode"] = json!(mode);
        let mesh = &fixture.cooked().model.meshes[0];
        assert_eq!((mesh.topology, &mesh.indices, mesh.normals.len()), (topology, &indices, 0));
    }
}

#[test]
fn a_material_gets_the_two_uv_sets_that_it_lies_on() {
    let mut fixture = Fixture::textured(json!({ "uri": "Gone.png" }));
    for set in 0..4_u8 {
        fixture.primitive()["attributes"][format!("TEXCOORD_{set}")] = fixture.floats("VEC2", &[[set.into(); 2]; 3]);
    }
    let overridden = json!({ "index": 0, "texCoord": 0, "extensions": { "KHR_texture_transform": { "texCoord": 1 } } });
    fixture.json["materials"][0]["emissiveTexture"] = overridden;
    let set_of = |model: &Model, map: Map| {
        let mesh = &model.meshes[0];
        model.materials[0].texture(map).map(|it| if it.second_uvs { mesh.second_uvs[0][0] } else { mesh.uvs[0][0] })
    };
    let model = fixture.cooked().model;
    assert_eq!([Map::Color, Map::Emissive].map(|map| set_of(&model, map)), [Some(0.0), Some(1.0)]);

    fixture.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(3);
    fixture.json["materials"][0]["occlusionTexture"] = json!({ "index": 0, "texCoord": 2 });
    let cooked = fixture.cooked();
    let sets = [Map::Color, Map::Emissive, Map::Occlusion].map(|map| set_of(&cooked.model, map));
    assert_eq!(sets, [Some(3.0), Some(1.0), None]);
    assert!(cooked.warnings.iter().any(|warning| warning.contains("more than two UV sets")));
}

#[test]
fn clearcoat_transmission_and_ior_are_kept() {
    let mut fixture = Fixture::textured(json!({ "uri": "Gone.png" }));
    let marked = |mark: u8| json!({ "index": 0, "scale": 2, "extensions": { "KHR_texture_transform": { "offset": [mark, 0] } } });
    fixture.json["extensionsRequired"] =
        json!(["KHR_materials_clearcoat", "KHR_materials_transmission", "KHR_materials_ior"]);
    fixture.json["materials"][0]["occlusionTexture"] = json!({ "index": 0, "strength": 0.125 });
    fixture.json["materials"][0]["extensions"] = json!({
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.5,
            "clearcoatRoughnessFactor": 0.25,
            "clearcoatTexture": marked(1),
            "clearcoatRoughnessTexture": marked(2),
            "clearcoatNormalTexture": marked(3),
        },
        "KHR_materials_transmission": { "transmissionFactor": 0.75, "transmissionTexture": marked(4) },
        "KHR_materials_ior": { "ior": 1.25 },
    });
    let material = &fixture.cooked().model.materials[0];
    assert_eq!((material.clearcoat, material.clearcoat_roughness, material.clearcoat_normal_scale), (0.5, 0.25, 2.0));
    assert_eq!((material.transmission, material.ior, material.occlusion_strength), (0.75, 1.25, 0.125));
    let maps = [Map::Clearcoat, Map::ClearcoatRoughness, Map::ClearcoatNormal, Map::Transmission];
    assert_eq!(maps.map(|map| material.texture(map).unwrap().transform.translation.x), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn materials_keep_their_factors_samplers_and_transforms() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let uri = format!("data:application/octet-stream;base64,{}", BASE64.encode(&picture(format)));
        let mut fixture = Fixture::textured(json!({ "uri": uri }));
        fixture.json["textures"][0]["sampler"] = json!(0);
        fixture.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071 }]);
        let transform = json!({ "offset": [1, 0], "rotation": std::f64::consts::FRAC_PI_2, "scale": [2, 2] });
        fixture.json["materials"] = json!([{
            "normalTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
            "emissiveFactor": [1, 0.5, 0],
            "alphaMode": "MASK",
            "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
        }]);
        let model = fixture.cooked().model;
        let material = &model.materials[0];
        assert_eq!((material.emissive, material.alpha, material.unlit), ([4.0, 2.0, 0.0], Alpha::Mask(0.5), true));
        let texture = material.texture(Map::Normal).unwrap();
        assert_eq!((texture.wrap, texture.nearest), ([Wrap::Clamp, Wrap::Repeat], true));
        assert!(texture.transform.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(1.0, -2.0), 1e-5));
        assert_eq!(model.images[texture.image].width, 2);
    }
}

#[test]
fn a_texture_that_cannot_be_had_is_a_checker() {
    for (image, cause) in [(json!({ "uri": "Bark.png" }), "Bark.png"), (json!({ "bufferView": 0 }), "neither PNG")] {
        let cooked = Fixture::textured(image).cooked();
        assert_eq!(cooked.model.images, [Image::checker().clone()]);
        assert!(cooked.warnings[0].contains(cause), "{:?}", cooked.warnings);
    }
}

#[test]
fn what_is_not_used_is_named() {
    let mut fixture = Fixture::triangle();
    fixture.json["extensionsUsed"] = json!(["KHR_materials_sheen", "KHR_materials_unlit"]);
    let warnings = fixture.cooked().warnings;
    assert_eq!(warnings, ["the extension KHR_materials_sheen is not supported, so the model is imported without it"]);
}
