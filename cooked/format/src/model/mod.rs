//! A cooked model: nodes, meshes, materials, images, skins and clips, ready to upload.

mod clip;
mod material;
mod mesh;

use std::{collections::HashMap, ops::Deref};

use glam::DAffine3;
use serde::{Deserialize, Serialize};

pub use self::{
    clip::{Channel, Clip, Interpolation, NodePose, Property},
    material::{Alpha, Map, Material, TextureUse, Wrap},
    mesh::{Deformation, Influence, Level, Mesh, Morph, Topology},
};
use crate::{Components, Image, schema::ColliderKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Parents come first.
    pub nodes: Vec<ModelNode>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub fixtures: Vec<Fixture>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    /// What to make of [`Model::collision`].
    pub collider: ColliderKind,
}

/// A light or camera that came with a model. Placing the model makes it a child entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fixture {
    pub name: String,
    /// Its `Transform` is relative to the model.
    pub components: Components,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelNode {
    /// Once cooked it is not empty, has no `/`, and gives a prim name that no other node of the model does.
    pub name: String,
    pub parent: Option<usize>,
    pub transform: DAffine3,
    pub meshes: Vec<usize>,
    /// With a skin, its joints place the meshes and the node's own transform does not.
    pub skin: Option<usize>,
    /// How far each of its meshes' morphs is applied at rest. One that is not listed is at zero.
    pub weights: Vec<f32>,
    pub collision: Collision,
}

/// Whether a node's meshes were made to collide with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Collision {
    #[default]
    Unmarked,
    /// Named `-col`.
    Also,
    /// Named `-colonly`: it is not drawn.
    Only,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// An [`Influence`] names these by position.
    pub joints: Vec<Joint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub node: usize,
    /// From a mesh's space to the node's, as it was when the mesh was bound.
    pub inverse_bind: DAffine3,
}

impl Model {
    /// The name that stands for the model's own origin, which all its top nodes hang from.
    pub const ORIGIN: &str = "/";

    /// From each node's space to the model's, at rest.
    pub fn matrices(&self) -> Vec<DAffine3> {
        let mut matrices: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            matrices.push(node.parent.map_or(node.transform, |parent| matrices[parent] * node.transform));
        }
        matrices
    }

    /// Each drawn mesh's index, with the matrix of its node. Skins and morphs are not applied.
    pub fn placements(&self) -> Vec<(usize, DAffine3)> {
        self.placements_of(|node| node.collision != Collision::Only)
    }

    /// The meshes to collide with: those of the marked nodes if there are any, and else all.
    pub fn collision(&self) -> Vec<(usize, DAffine3)> {
        let is_marked = |node: &ModelNode| node.collision != Collision::Unmarked;
        let has_marks = self.nodes.iter().any(is_marked);
        self.placements_of(|node| self.collider != ColliderKind::None && is_marked(node) == has_marks)
    }

    /// Whether every index is in range, so that nothing which draws it has to check.
    pub fn is_whole(&self) -> bool {
        let node_is_whole = |(index, node): (usize, &ModelNode)| {
            node.parent.is_none_or(|parent| parent < index)
                && node.meshes.iter().all(|&mesh| mesh < self.meshes.len())
                && node.skin.is_none_or(|skin| skin < self.skins.len())
        };
        let mut textures = self.materials.iter().flat_map(|material| material.textures).flatten();
        let mut joints = self.skins.iter().flat_map(|skin| &skin.joints);
        let mut channels = self.clips.iter().flat_map(|clip| &clip.channels);
        self.nodes.iter().enumerate().all(node_is_whole)
            && self.meshes.iter().all(|mesh| mesh.is_whole(self.materials.len()))
            && textures.all(|texture| texture.image < self.images.len())
            && self.images.iter().all(Image::is_whole)
            && joints.all(|joint| joint.node < self.nodes.len())
            && channels.all(|channel| channel.node < self.nodes.len() && channel.is_whole())
            && self.skins_cover_influences()
    }

    fn skins_cover_influences(&self) -> bool {
        let needed: Vec<usize> = self.meshes.iter().map(Mesh::joints_needed).collect();
        let mut skinned = self.nodes.iter().filter_map(|node| Some((node, &self.skins[node.skin?])));
        skinned.all(|(node, skin)| node.meshes.iter().all(|&mesh| needed[mesh] <= skin.joints.len()))
    }

    fn placements_of(&self, is_wanted: impl Fn(&ModelNode) -> bool) -> Vec<(usize, DAffine3)> {
        let nodes = self.nodes.iter().zip(self.matrices()).filter(|(node, _)| is_wanted(node));
        nodes.flat_map(|(node, matrix)| node.meshes.iter().map(move |&mesh| (mesh, matrix))).collect()
    }
}

/// A model, with the lookups that each of its users would otherwise repeat.
#[derive(Debug, Default, PartialEq)]
pub struct LoadedModel {
    model: Model,
    named: HashMap<String, usize>,
    pub(crate) rest: Vec<DAffine3>,
    has_collision_marks: bool,
}

impl LoadedModel {
    /// The index of the node with this name.
    pub fn node(&self, name: &str) -> Option<usize> {
        self.named.get(name).copied()
    }

    /// [`Model::matrices`], worked out once.
    pub fn rest(&self) -> &[DAffine3] {
        &self.rest
    }

    /// Whether a node's meshes are among those to collide with: it is marked, or no node is.
    pub fn collides(&self, node: &ModelNode) -> bool {
        (node.collision != Collision::Unmarked) == self.has_collision_marks
    }
}

impl From<Model> for LoadedModel {
    fn from(model: Model) -> Self {
        let named = model.nodes.iter().enumerate().map(|(index, node)| (node.name.clone(), index)).collect();
        let has_collision_marks = model.nodes.iter().any(|node| node.collision != Collision::Unmarked);
        Self { named, rest: model.matrices(), has_collision_marks, model }
    }
}

impl Deref for LoadedModel {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}
