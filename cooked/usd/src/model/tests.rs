use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3};
use weft_format::{Alpha, Image, Material, Mesh, Model, ModelNode, TextureUse, Wrap};

use super::derive_model;
use crate::syntax::{Prim, Value, decode, parse};

fn node(name: &str, parent: Option<usize>, meshes: &[usize]) -> ModelNode {
    ModelNode { name: name.into(), parent, transform: DAffine3::IDENTITY, meshes: meshes.to_vec() }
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
    let plain =
        TextureUse { image: 1, wrap: [Wrap::Repeat, Wrap::Clamp], nearest: false, transform: Affine2::IDENTITY };
    let transform = Affine2::from_cols(Vec2::X * 2.0, Vec2::Y * 2.0, Vec2::new(0.5, 0.25));
    let material = Material {
        color: [1.0, 0.5, 0.25, 1.0],
        alpha: Alpha::Mask(0.5),
        double_sided: true,
        textures: [Some(TextureUse { transform, ..plain }), Some(plain), Some(plain), None, None],
        ..Material::default()
    };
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
        images: vec![Image { width: 2, height: 1, rgba: vec![1, 2, 3, 4, 5, 6, 7, 8] }; 2],
        ..Model::default()
    }
}

fn root_of(model: &Model) -> Prim {
    parse(&derive_model(model, "textures").layer).unwrap().children.remove(0)
}

#[test]
fn the_sample_gives_the_expected_layer() {
    assert_eq!(derive_model(&sample(), "textures").layer, decode(include_bytes!("expected.usda")).unwrap());
}

#[test]
fn only_images_in_use_become_files() {
    let model = sample();
    let textures = derive_model(&model, "textures").textures;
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
    let layer = derive_model(&model, "textures").layer;
    assert!(layer.contains("inputs:emissiveColor.connect = </Model/Materials/Material0/Color.outputs:rgb>"));
    assert!(!layer.contains("inputs:normal"));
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
