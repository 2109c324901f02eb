use std::{collections::HashSet, io::Cursor};

use glam::{DVec3, Vec3};
use image::{GrayImage, ImageFormat};
use serde_json::{Value as Json, json};
use weft_format::{
    Collision, Map, Mesh, Model, is_reserved, prim_name,
    schema::{ColliderKind, ImportSettings, Light},
};

use super::fixture::{Fixture, cook, measure, settings};
use crate::Sources;

/// How many squares lie along a side of a [`sheet`].
const SQUARES: usize = 32;

fn names(model: &Model) -> Vec<&str> {
    let nodes = model.nodes.iter().map(|node| node.name.as_str());
    nodes.chain(model.fixtures.iter().map(|fixture| fixture.name.as_str())).collect()
}

fn named(names: &[&str]) -> Model {
    let nodes = names.iter().map(|name| json!({ "name": name, "mesh": 0 }));
    Fixture::triangle().with_nodes(nodes.collect()).cooked().model
}

#[test]
fn a_name_in_the_file_comes_before_any_that_is_made_up() {
    assert_eq!(names(&named(&["Leg", "leg", "", "Leg 2", "a/b\n"])), ["Leg", "leg 3", "Mesh", "Leg 2", "a_b"]);
}

#[test]
fn a_namesake_is_told_by_its_parent_and_a_lamp_from_its_light() {
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    let mut fixture = Fixture::triangle().with_nodes(json!([
        { "name": "Van", "children": [1] },
        { "name": "Wheel", "mesh": 0 },
        { "name": "Bus", "children": [3] },
        { "name": "Wheel", "mesh": 0 },
        { "name": "Lamp", "mesh": 0, "extensions": light },
        { "name": "Torch", "extensions": light },
    ]));
    fixture.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{ "type": "point" }]);
    assert_eq!(names(&fixture.cooked().model), ["Van", "Wheel", "Bus", "Bus Wheel", "Lamp", "Lamp 2", "Torch"]);
}

#[test]
fn awkward_names_become_prim_names_of_their_own() {
    let (long, id) = ("é".repeat(150), "0123456789abcdef");
    let awkward = ["❤", "♻", "a.b", "a b", "/", " ", "weft", "weft_x", id, &format!("a {id}"), &format!("weft_{id}")];
    let model = named(&[&awkward[..], &awkward, &[&long, &format!("{long}s")]].concat());
    let mut seen = HashSet::new();
    for name in names(&model) {
        assert!((1..=200).contains(&name.len()) && !name.contains('/'), "{name}");
        assert!(!is_reserved(&prim_name(name)) && seen.insert(prim_name(name).to_lowercase()), "{name}");
    }
}

#[test]
fn collision_is_marked_at_the_end_of_a_name() {
    use Collision::{Also, Only, Unmarked};
    let model = named(&["A-col", "B-ColOnly", "C-COL.001", "D-column", "E-col.x", "F_col", "G-col1", "A-col"]);
    let marks: Vec<Collision> = model.nodes.iter().map(|node| node.collision).collect();
    assert_eq!(marks, [Also, Only, Also, Unmarked, Unmarked, Unmarked, Unmarked, Also]);
}

#[test]
fn a_mark_passes_to_instances_but_not_to_children() {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let nodes = json!([
        { "name": "Rocks-colonly", "mesh": 0, "extensions": instancing },
        { "name": "Group-col", "children": [2] },
        { "name": "Child", "mesh": 0 },
    ]);
    let model = Fixture::triangle()
        .with_nodes(nodes)
        .cooked_with(ImportSettings { collider: ColliderKind::Hull, ..settings() })
        .model;
    assert_eq!((model.collider, model.collision().len(), model.placements().len()), (ColliderKind::Hull, 3, 1));
}

#[test]
fn usd_spells_a_mark_with_an_underscore_on_the_prim_above_the_mesh() {
    let layer = "#usda 1.0\ndef Xform \"Wall_colonly_001\" {\n def Cube \"Shape\" {}\n}\ndef Cube \"Door\" {}\n";
    let model = cook(&Sources { files: vec![("Hut.usda".to_owned(), layer.into())] }).unwrap().model;
    let marked = model.nodes.iter().filter(|node| node.collision == Collision::Only).map(|node| node.name.as_str());
    assert_eq!(marked.collect::<Vec<_>>(), ["Shape"]);
}

#[test]
fn scale_reaches_skins_clips_and_lights() {
    let mut fixture = Fixture::skinned();
    let output = fixture.floats("VEC3", &[[1.0, 0.0, 0.0]; 2]);
    fixture.animate("translation", "STEP", output);
    fixture.json["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    fixture.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{ "type": "point", "range": 3 }]);
    let (plain, model) =
        (fixture.cooked().model, fixture.cooked_with(ImportSettings { scale: 10.0, ..settings() }).model);
    assert_eq!(measure(&model), (1, [0.0, 0.0, 20.0], [10.0, 10.0, 20.0]));
    let pose = &model.clips[0].pose(&model, 0.0)[0];
    assert_eq!((pose.translation, pose.scale), (DVec3::X * 10.0, DVec3::splat(10.0)));
    assert_eq!(model.fixtures[0].components.transform().translation, DVec3::splat(90.0));
    let [before, after] = [plain, model].map(|model| model.fixtures[0].components.get::<Light>().unwrap());
    assert_eq!((after.range, (after.intensity / before.intensity).round()), (30.0, 100.0));
}

#[test]
fn a_large_texture_is_shrunk_as_light_or_as_numbers() {
    let mut png = Cursor::new(Vec::new());
    GrayImage::from_raw(2, 1, vec![0, 255]).unwrap().write_to(&mut png, ImageFormat::Png).unwrap();
    let mut fixture = Fixture::textured(Json::Null);
    let view = fixture.view(png.get_ref());
    fixture.json["images"] = json!([{ "bufferView": view }, { "bufferView": view }]);
    fixture.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    fixture.json["materials"][0]["occlusionTexture"] = json!({ "index": 1 });
    let cooked = fixture.cooked_with(ImportSettings { largest_texture: 1.0, ..settings() });
    let level = |map: Map| {
        let image = &cooked.model.images[cooked.model.materials[0].texture(map).unwrap().image];
        image.texel(0, 0, map.is_color()).x
    };
    assert!([Map::Color, Map::Occlusion].iter().all(|&map| (level(map) - 0.5).abs() < 0.05));
    assert!(cooked.warnings[0].contains("2x1 pixels is shrunk to 1x1"), "{:?}", cooked.warnings);
}

/// Two triangles that face +Z and share the edge at X = 0, with an upright image that is mirrored about it.
fn bumpy() -> Fixture {
    let mut fixture = Fixture::textured(json!({ "uri": "Gone.png" }));
    fixture.json["materials"][0] = json!({ "normalTexture": { "index": 0, "texCoord": 1 } });
    fixture.primitive()["attributes"] = json!({
        "POSITION": fixture.floats("VEC3", &[[0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]]),
        "NORMAL": fixture.floats("VEC3", &[[0.0, 0.0, 1.0]; 4]),
        "TEXCOORD_1": fixture.floats("VEC2", &[[0.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 1.0]]),
    });
    fixture.index(&[0, 2, 1, 0, 1, 3]);
    fixture
}

#[test]
fn generated_tangents_point_right_and_up_the_image_on_both_sides_of_a_mirror() {
    let mesh = &bumpy().cooked().model.meshes[0];
    let corners: Vec<[f32; 4]> = mesh.indices.iter().map(|&index| mesh.tangents[index as usize]).collect();
    assert_eq!(corners, [[[1.0, 0.0, 0.0, 1.0]; 3], [[-1.0, 0.0, 0.0, -1.0]; 3]].concat());
}

#[test]
fn a_mesh_keeps_its_own_tangents_and_gets_none_without_a_normal_map() {
    let mut fixture = bumpy();
    fixture.primitive()["attributes"]["TANGENT"] = fixture.floats("VEC4", &[[0.0, 2.0, 0.0, -1.0]; 4]);
    assert_eq!(fixture.cooked().model.meshes[0].tangents, [[0.0, 1.0, 0.0, -1.0]; 4]);
    let mut fixture = bumpy();
    fixture.json["materials"][0] = json!({});
    assert!(fixture.cooked().model.meshes[0].tangents.is_empty());
}

/// A square of `size` metres with no shared vertices. `height` and `red` take X and Y from 0 to 1.
fn sheet(size: f32, height: fn(f32, f32) -> f32, red: fn(f32, f32) -> f32) -> Mesh {
    let square = |index: usize| {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
        corners.map(|(x, y)| [index % SQUARES + x, index / SQUARES + y].map(|it| it as f32 / SQUARES as f32))
    };
    let corners: Vec<[f32; 2]> = (0..SQUARES * SQUARES).flat_map(square).collect();
    let positions: Vec<[f32; 3]> = corners.iter().map(|&[x, y]| [x, y, height(x, y)].map(|it| it * size)).collect();
    let mut fixture = Fixture::triangle();
    fixture.primitive()["attributes"] = json!({
        "POSITION": fixture.floats("VEC3", &positions),
        "NORMAL": fixture.floats("VEC3", &vec![[0.0, 0.0, 1.0]; corners.len()]),
        "COLOR_0": fixture.floats("VEC3", &corners.iter().map(|&[x, y]| [red(x, y), 0.0, 0.0]).collect::<Vec<_>>()),
    });
    fixture.cooked().model.meshes.swap_remove(0)
}

#[test]
fn levels_halve_keep_the_border_and_measure_their_error_in_metres() {
    let [small, large] =
        [1.0, 64.0].map(|size| sheet(size, |x, y| 0.1 * (6.0 * x).sin() * (6.0 * y).sin(), |_, _| 0.0));
    assert_eq!(small.triangles().len(), 2 * SQUARES * SQUARES);
    let triangles: Vec<usize> = small.levels.iter().map(|level| level.indices.len() / 3).collect();
    assert_eq!(triangles[..3], [1024, 512, 256]);
    assert!(small.levels.is_sorted_by(|finer, coarser| finer.error < coarser.error));
    assert!((1e-5..0.01).contains(&small.levels[0].error), "{}", small.levels[0].error);
    assert_eq!(large.levels[0].error, 64.0 * small.levels[0].error);

    let is_on_border = |position: &Vec3| position.x.fract() == 0.0 || position.y.fract() == 0.0;
    let coarsest = small.levels.last().unwrap().indices.iter().map(|&index| small.positions[index as usize]);
    let border: HashSet<_> = coarsest.filter(is_on_border).map(|it| it.to_array().map(f32::to_bits)).collect();
    assert_eq!(border.len(), 4 * SQUARES);
}

#[test]
fn losing_colour_counts_as_error() {
    let error = |red| sheet(1.0, |_, _| 0.0, red).levels.last().unwrap().error;
    let (plain, spotted) = (error(|_, _| 0.0), error(|x, y| 0.5 + 0.5 * (20.0 * x).sin() * (20.0 * y).sin()));
    assert!(spotted > 1e-3 && spotted > 10.0 * plain, "{plain} and {spotted}");
}
