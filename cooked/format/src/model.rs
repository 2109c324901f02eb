//! A cooked model: triangles, materials and images, ready to upload.

use glam::{DAffine3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, Components};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Parents come first.
    pub nodes: Vec<ModelNode>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub fixtures: Vec<Fixture>,
}

/// A light or camera that came with a model. Placing the model makes it a child entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fixture {
    pub name: String,
    /// Its `Transform` is relative to the model.
    pub components: Components,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelNode {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: DAffine3,
    pub meshes: Vec<usize>,
}

/// Triangles of one material, counter-clockwise from the front.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Empty, or one for each vertex.
    pub uvs: Vec<[f32; 2]>,
    /// Linear RGBA. Empty, or one for each vertex.
    pub colors: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
    pub material: Option<usize>,
}

/// glTF's metallic-roughness material. Colours are linear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    pub normal_scale: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// Colour, metallic-roughness, normal, emissive and occlusion.
    pub textures: [Option<TextureUse>; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alpha {
    Opaque,
    /// Cut out where alpha is below this.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureUse {
    pub image: usize,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
    /// From the mesh's UVs to the image's.
    pub transform: glam::Affine2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cooked model is damaged")]
pub struct BadModel;

impl Default for Material {
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            metallic: 0.0,
            roughness: 0.7,
            emissive: [0.0; 3],
            normal_scale: 1.0,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            textures: [None; 5],
        }
    }
}

impl Model {
    /// The most bytes that a cooked model may take.
    pub const MAX_BYTES: usize = 2 << 30;

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a model is plain data")
    }

    /// Every index in the result is in range, so that nothing which draws it has to check.
    pub fn decode(bytes: &[u8]) -> Result<Self, BadModel> {
        let model: Self = postcard::from_bytes(bytes).map_err(|_| BadModel)?;
        let node_is_whole = |(index, node): (usize, &ModelNode)| {
            node.parent.is_none_or(|parent| parent < index) && node.meshes.iter().all(|&it| it < model.meshes.len())
        };
        let mut textures = model.materials.iter().flat_map(|material| material.textures).flatten();
        let whole = model.nodes.iter().enumerate().all(node_is_whole)
            && model.meshes.iter().all(|mesh| mesh.is_whole(model.materials.len()))
            && textures.all(|texture| texture.image < model.images.len())
            && model.images.iter().all(Image::is_whole);
        if whole { Ok(model) } else { Err(BadModel) }
    }

    /// Each drawn mesh's index, with the matrix from its space to the model's.
    pub fn placements(&self) -> Vec<(usize, DAffine3)> {
        let mut matrices: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        let mut placements = Vec::new();
        for node in &self.nodes {
            let matrix = node.parent.map_or(node.transform, |parent| matrices[parent] * node.transform);
            matrices.push(matrix);
            placements.extend(node.meshes.iter().map(|&mesh| (mesh, matrix)));
        }
        placements
    }
}

impl Mesh {
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| self.positions[index as usize]))
    }

    /// The exact box of the vertices, once moved by `matrix`.
    pub fn bounds(&self, matrix: &DAffine3) -> Option<Bounds> {
        Bounds::around(self.positions.iter().map(|position| matrix.transform_point3(position.as_dvec3())))
    }

    fn is_whole(&self, materials: usize) -> bool {
        let vertices = self.positions.len();
        self.normals.len() == vertices
            && [self.uvs.len(), self.colors.len()].iter().all(|&count| count == 0 || count == vertices)
            && self.indices.len().is_multiple_of(3)
            && self.indices.iter().all(|&index| (index as usize) < vertices)
            && self.material.is_none_or(|material| material < materials)
    }
}

impl Image {
    fn is_whole(&self) -> bool {
        !self.rgba.is_empty() && self.rgba.len() as u128 == u128::from(self.width) * u128::from(self.height) * 4
    }
}
