use std::sync::Arc;

use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3, Vec4};
use weft_format::{
    Alpha, AssetId, Collision, Image, Influence, Joint, Map, Material, Mesh, Model, ModelNode, Morph, Skin, TextureUse,
    Topology, Wrap, schema,
};

use super::{DerivedModel, derive_material, derive_model, png};
use crate::syntax::{Prim, Value, decode, parse};

fn node(name: &str, parent: Option<usize>, meshes: &[usize]) -> ModelNode {
    ModelNode { name: name.into(), parent, meshes: meshes.to_vec(), ..ModelNode::default() }
}

fn derive(model: &Model) -> DerivedModel {
    derive_model(&Arc::new(model.clone().into()), "textures")
}

fn triangle() -> Mesh {
    Mesh {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::new(0.0, 0.1, 0.0)],
        normals: vec![Vec3::Z; 3],
        indices: vec![0, 1, 2],
        ..Mesh::default()
    }
}

fn sample() -> Model {
    let plain = TextureUse { image: 1, wrap: [Wrap::Repeat, Wrap::Clamp], ..TextureUse::default() };
    let transform = Affine2::from_cols(Vec2::X * 2.0, Vec2::Y * 2.0, Vec2::new(0.5, 0.25));
    let material =
        Material { color: [1.0, 0.5, 0.25, 1.0], alpha: Alpha::Mask(0.5), double_sided: true, ..Material::default() };
    let material = material
        .with_texture(Map::Color, TextureUse { transform, ..plain })
        .with_texture(Map::Finish, plain)
        .with_texture(Map::Normal, plain);
    Model {
        nodes: vec![
            ModelNode { transform: DAffine3::from_translation(DVec3::new(1.0, 2.0, 3.0)), ..node("1 a", None, &[0]) },
            node("Materials", None, &[1, 2]),
            node("Mesh", Some(0), &[0]),
        ],
        meshes: vec![
            Mesh { uvs: vec![[0.0, 0.0], [1.0, 0.0], [0.0, 0.25]], material: Some(0), ..triangle() },
            Mesh { colors: vec![[1.0, 0.0, 0.0, 1.0]; 3], ..triangle() },
            Mesh::default(),
        ],
        materials: vec![material],
        images: vec![Image::from_bytes(2, 1, vec![1, 2, 3, 4, 5, 6, 7, 8]); 2],
        ..Model::default()
    }
}

fn root_of(model: &Model) -> Prim {
    parse(&derive(model).layer).unwrap().children.remove(0)
}

#[test]
fn the_sample_gives_the_expected_layer() {
    assert_eq!(derive(&sample()).layer, decode(include_bytes!("expected.usda")).unwrap());
}

#[test]
fn only_images_in_use_become_files() {
    let model = sample();
    let textures = derive(&model).textures;
    let [(name, bytes)] = textures.as_slice() else { panic!("{} textures", textures.len()) };
    assert_eq!(name, "1.png");
    assert_eq!(image::load_from_memory(bytes).unwrap().into_rgba8().into_raw(), model.images[1].rgba);
}

#[test]
fn an_empty_model_is_an_empty_prim() {
    let root = root_of(&Model::default());
    assert!(root.name == "Model" && root.children.is_empty());
}

#[test]
fn siblings_get_different_names() {
    let nodes = ["a", "a_1", "a", "a 1", ""].map(|name| node(name, None, &[])).into();
    let names: Vec<_> = root_of(&Model { nodes, ..Model::default() }).children.into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["a", "a_1", "a_2", "a_1_1", "Node"]);
}

#[test]
fn an_unlit_material_emits_its_colour() {
    let mut model = sample();
    model.materials[0].unlit = true;
    let layer = derive(&model).layer;
    assert!(layer.contains("inputs:emissiveColor.connect = </Model/Materials/Material0/Color.outputs:rgb>"));
    assert!(!layer.contains("inputs:normal"));
}

#[test]
fn skins_and_morphs_are_at_rest_and_what_is_not_drawn_is_left_out() {
    let lift = Morph { positions: vec![Vec3::Y; 3], ..Morph::default() };
    let influences = vec![Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }; 3];
    let away = |x| DAffine3::from_translation(DVec3::X * x);
    let model = Model {
        nodes: vec![
            ModelNode { transform: away(5.0), ..node("Bone", None, &[]) },
            ModelNode { transform: away(7.0), skin: Some(0), ..node("Body", None, &[0]) },
            ModelNode { weights: vec![2.0], ..node("Face", None, &[1]) },
            ModelNode { weights: vec![2.0], ..node("Twin", None, &[1]) },
            ModelNode { collision: Collision::Only, ..node("Hull", None, &[1]) },
            node("Wire", None, &[2, 1]),
        ],
        meshes: vec![
            Mesh { influences, ..triangle() },
            Mesh { morphs: vec![lift], ..triangle() },
            Mesh { topology: Topology::Lines, indices: vec![0, 1], ..triangle() },
        ],
        skins: vec![Skin { joints: vec![Joint { node: 0, inverse_bind: DAffine3::IDENTITY }] }],
        ..Model::default()
    };
    let [root, each, meshes] = &parse(&derive(&model).layer).unwrap().children[..] else { panic!() };
    let property =
        |prim: &Prim, name| prim.properties.iter().find(|it| it.name == name).unwrap().value.clone().unwrap();
    let corners = meshes.children.iter().map(|mesh| property(mesh, "points").items()[0].as_numbers().unwrap());
    assert_eq!(corners.collect::<Vec<_>>(), [[5.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0; 3]]);
    assert_eq!(root.children.last().unwrap().name, "Body_Skinned");

    let variants = &each.variant_sets[0].variants;
    assert_eq!(variants.iter().map(|it| &it.name).collect::<Vec<_>>(), ["Body", "Face", "Twin", "Wire"]);
    let Value::Tuple(rows) = property(&variants[0].children[1], "xformOp:transform") else { panic!() };
    assert_eq!(rows[3].as_numbers(), Some([-7.0, 0.0, 0.0, 1.0]));
}

#[test]
fn second_uvs_clearcoat_and_ior_are_carried() {
    let mut model = sample();
    model.meshes[0].second_uvs = vec![[0.5, 0.25]; 3];
    let coated = Material { clearcoat: 0.5, clearcoat_roughness: 0.25, ior: 2.0, ..Material::default() };
    model.materials[0] = coated.with_texture(Map::Clearcoat, TextureUse { second_uvs: true, ..TextureUse::default() });
    let layer = derive(&model).layer;
    for line in [
        "primvars:st1 = [(0.5, 0.75), ",
        "inputs:st.connect = </Model/Materials/Material0/st1.outputs:result>",
        "inputs:clearcoat.connect = </Model/Materials/Material0/Clearcoat.outputs:r>",
        "inputs:clearcoatRoughness = 0.25",
        "inputs:ior = 2",
    ] {
        assert!(layer.contains(line), "{line} is not in {layer}");
    }
}

#[test]
fn a_material_asset_shows_the_images_that_can_be_had() {
    let [bark, lost] = [1, 2].map(|byte| AssetId([byte; _]));
    let material =
        schema::Material { color_map: Some(bark), normal_map: Some(lost), tiles_across: 3.0, ..Default::default() };
    let layer = derive_material(&material, |image| (image == bark).then(|| "../Bark.png".to_owned()));
    assert_eq!(parse(&layer).unwrap().children[0].schema, "Material");
    assert!(layer.contains("inputs:file = @../Bark.png@") && layer.contains("inputs:scale = (3, 1)"), "{layer}");
    assert!(!layer.contains("inputs:normal"), "{layer}");
}

#[test]
fn linear_light_becomes_srgb() {
    let file = png(&Image::from_light(1, 1, [Vec4::new(0.0, 0.5, 9.0, 0.5)]));
    assert_eq!(image::load_from_memory(&file).unwrap().into_rgba8().into_raw(), [0, 188, 255, 128]);
}

#[test]
fn extreme_numbers_still_parse() {
    let mut model = sample();
    model.meshes[0].positions[0] = Vec3::new(f32::NAN, f32::NEG_INFINITY, f32::MAX);
    assert_eq!(root_of(&model).name, "Model");
}

#[test]
fn the_end_of_a_long_chain_stays_in_its_place() {
    let transform = DAffine3::from_translation(DVec3::X);
    let nodes = (0..1000_usize).map(|index| ModelNode { transform, ..node("Link", index.checked_sub(1), &[]) });
    let root = root_of(&Model { nodes: nodes.collect(), ..Model::default() });
    let links = std::iter::successors(root.children.last(), |prim| prim.children.last());
    let offsets = links.map(|prim| match &prim.properties[0].value {
        Some(Value::Tuple(rows)) => rows[3].as_numbers::<4>().unwrap()[0],
        other => panic!("{other:?} is not a matrix"),
    });
    assert_eq!(offsets.sum::<f64>(), 1000.0);
}
