//! The striped box that is drawn in place of a model which has not arrived.

use glam::{Affine2, DAffine3};
use weft_format::{Image, Material, Mesh, Model, ModelNode, Primitive, TextureUse, Wrap};

const SIDE: u32 = 128;
const STRIPE_WIDTH: u32 = 16;
const STRIPES: [[u8; 4]; 2] = [[235, 80, 200, 255], [60, 50, 75, 255]];

pub(crate) fn model() -> Model {
    let texel = |index: u32| STRIPES[((index % SIDE + index / SIDE) / STRIPE_WIDTH) as usize % STRIPES.len()];
    let stripes = TextureUse { image: 0, wrap: [Wrap::Repeat; 2], nearest: false, transform: Affine2::IDENTITY };
    Model {
        nodes: vec![ModelNode { name: String::new(), parent: None, transform: DAffine3::IDENTITY, meshes: vec![0] }],
        meshes: vec![Mesh { material: Some(0), ..Primitive::Box.mesh().clone() }],
        materials: vec![Material { textures: [Some(stripes), None, None, None, None], ..Material::default() }],
        images: vec![Image { width: SIDE, height: SIDE, rgba: (0..SIDE * SIDE).flat_map(texel).collect() }],
        fixtures: Vec::new(),
    }
}
