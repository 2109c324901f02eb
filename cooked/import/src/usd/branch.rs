//! A tree of nodes while it is being built, and what of it is worth keeping.

use glam::{DAffine3, DMat3, Quat, Vec3};
use weft_format::{Channel, Clip, Fixture, Joint, Model, ModelNode, Property, Skin};

use super::{Context, fixture, prim::Prim};
use crate::{
    error::{Problem, Result},
    limits::MAX_FIXTURES,
};

const CLIP_NAME: &str = "Animation";

/// Why a node is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It means something even when it is empty, as a joint or a marker does.
    Kept,
    /// It goes unless it draws or has something below it.
    Holder,
    /// No prim stands behind it, so its children take over its transform if they can.
    Helper,
}

/// The whole scene, or a point instancer's prototype, which is walked once and then copied.
#[derive(Default)]
pub(super) struct Branch {
    nodes: Vec<ModelNode>,
    roles: Vec<Role>,
    skins: Vec<Skin>,
    channels: Vec<Channel>,
    /// Lights and cameras, with their nodes.
    fixtures: Vec<(usize, Prim)>,
}

impl Branch {
    pub(super) const ROOT: usize = 0;

    pub(super) fn new(transform: DAffine3) -> Self {
        let root = ModelNode { name: "Stage".to_owned(), transform, ..ModelNode::default() };
        Self { nodes: vec![root], roles: vec![Role::Helper], ..Self::default() }
    }

    pub(super) fn add(&mut self, name: &str, parent: usize, transform: DAffine3, role: Role) -> usize {
        self.nodes.push(ModelNode { name: name.to_owned(), parent: Some(parent), transform, ..ModelNode::default() });
        self.roles.push(role);
        self.nodes.len() - 1
    }

    pub(super) fn node(&self, index: usize) -> (usize, &ModelNode) {
        (index, &self.nodes[index])
    }

    pub(super) fn keep(&mut self, node: usize) {
        self.roles[node] = Role::Kept;
    }

    pub(super) fn draw(&mut self, node: usize, meshes: Vec<usize>, skin: Option<Skin>, weights: Vec<f32>) {
        // The meshes of one skeleton mostly follow each other, and are bound alike.
        let skin = skin.map(|skin| {
            if self.skins.last() != Some(&skin) {
                self.skins.push(skin);
            }
            self.skins.len() - 1
        });
        let node = &mut self.nodes[node];
        (node.meshes, node.skin, node.weights) = (meshes, skin, weights);
    }

    pub(super) fn animate(&mut self, channels: impl IntoIterator<Item = Channel>) {
        self.channels.extend(channels);
    }

    pub(super) fn add_fixture(&mut self, node: usize, prim: &Prim) {
        self.fixtures.push((node, prim.clone()));
    }

    /// Spends what it takes to graft it so many times.
    pub(super) fn pay_for(&self, context: &Context, copies: usize) -> Result<()> {
        let placements: usize = self.nodes.iter().map(|node| 1 + node.meshes.len()).sum();
        context.placements.spend(placements.saturating_mul(copies) as u64)?;
        context.memory.reserve::<u8>(self.rig_bytes().saturating_mul(copies))
    }

    /// Copies `other`, whose root becomes `root`.
    pub(super) fn graft(&mut self, other: &Self, root: ModelNode) {
        let (offset, skins) = (self.nodes.len(), self.skins.len());
        self.nodes.push(root);
        self.nodes.extend(other.nodes.iter().skip(1).map(|node| ModelNode {
            parent: node.parent.map(|parent| parent + offset),
            skin: node.skin.map(|skin| skin + skins),
            ..node.clone()
        }));
        self.roles.extend(&other.roles);
        let moved = |joint: &Joint| Joint { node: joint.node + offset, ..*joint };
        self.skins.extend(other.skins.iter().map(|skin| Skin { joints: skin.joints.iter().map(moved).collect() }));
        self.channels.extend(other.channels.iter().map(|it| Channel { node: it.node + offset, ..it.clone() }));
        self.fixtures.extend(other.fixtures.iter().map(|(node, prim)| (node + offset, prim.clone())));
    }

    /// With nodes, skins, a clip and fixtures alone. `unit` is the stage's, in metres.
    pub(super) fn into_model(mut self, context: &Context, unit: f64) -> Result<Model> {
        let fixtures = self.fixtures(context, unit)?;
        let mut is_kept = self.needed();
        self.dissolve_helpers(&mut is_kept);

        // One that goes hands its place to the nearest ancestor that stays.
        let mut places: Vec<Option<usize>> = Vec::with_capacity(self.nodes.len());
        let mut nodes = Vec::new();
        for (node, &is_kept) in self.nodes.into_iter().zip(&is_kept) {
            let parent = node.parent.and_then(|parent| places[parent]);
            places.push(if is_kept { Some(nodes.len()) } else { parent });
            nodes.extend(is_kept.then_some(ModelNode { parent, ..node }));
        }
        self.channels.retain(|channel| is_kept[channel.node]);
        let joints = self.skins.iter_mut().flat_map(|skin| &mut skin.joints).map(|joint| &mut joint.node);
        for node in joints.chain(self.channels.iter_mut().map(|channel| &mut channel.node)) {
            *node = places[*node].unwrap_or_default();
        }
        let clip = Some(Clip { name: CLIP_NAME.to_owned(), channels: self.channels });
        let clips = clip.into_iter().filter(|clip| !clip.channels.is_empty()).collect();
        Ok(Model { nodes, skins: self.skins, clips, fixtures, ..Model::default() })
    }

    fn rig_bytes(&self) -> usize {
        let skins = self.skins.iter().map(|skin| size_of_val(skin.joints.as_slice()));
        let channels = self.channels.iter().flat_map(|channel| [&channel.times, &channel.values]);
        let numbers = channels.chain(self.nodes.iter().map(|node| &node.weights));
        skins.chain(numbers.map(|numbers| size_of_val(numbers.as_slice()))).sum()
    }

    /// Whether each node draws, means something, or has one below it that does.
    fn needed(&self) -> Vec<bool> {
        let nodes = self.nodes.iter().zip(&self.roles);
        let mut needed: Vec<bool> = nodes.map(|(node, &role)| role == Role::Kept || !node.meshes.is_empty()).collect();
        for joint in self.skins.iter().flat_map(|skin| &skin.joints) {
            needed[joint.node] = true;
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                needed[parent] |= needed[index];
            }
        }
        needed
    }

    /// A helper stays only if it would shear a child, or one of a child's keys.
    fn dissolve_helpers(&mut self, is_kept: &mut [bool]) {
        let mut dissolves: Vec<bool> = self.roles.iter().map(|&role| role == Role::Helper).collect();
        let moved = self.nodes.iter().filter(|node| node.transform != DAffine3::IDENTITY);
        let animated = self.channels.iter().map(|channel| &self.nodes[channel.node]);
        for parent in moved.chain(animated).filter_map(|node| node.parent) {
            dissolves[parent] = dissolves[parent] && keeps_shape(self.nodes[parent].transform.matrix3);
        }
        let inherited = |nodes: &[ModelNode], index: usize| {
            nodes[index].parent.filter(|&parent| dissolves[parent]).map(|parent| nodes[parent].transform)
        };
        for channel in &mut self.channels {
            if let Some(matrix) = inherited(&self.nodes, channel.node) {
                carry(channel, &matrix);
            }
        }
        for (index, is_kept) in is_kept.iter_mut().enumerate() {
            if let Some(matrix) = inherited(&self.nodes, index) {
                self.nodes[index].transform = matrix * self.nodes[index].transform;
            }
            *is_kept &= !dissolves[index];
        }
    }

    fn fixtures(&self, context: &Context, unit: f64) -> Result<Vec<Fixture>> {
        if self.fixtures.len() > MAX_FIXTURES {
            context.warn(format!("only the first {MAX_FIXTURES} lights and cameras are imported"));
        }
        let matrices = self.matrices()?;
        let kept = self.fixtures.iter().take(MAX_FIXTURES);
        kept.map(|(node, prim)| fixture::cook(context, prim, &matrices[*node], unit)).collect()
    }

    /// From each node's space to the model's.
    fn matrices(&self) -> Result<Vec<DAffine3>> {
        let mut matrices: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let matrix = node.parent.map_or(node.transform, |parent| matrices[parent] * node.transform);
            // It is drawn in 32 bits.
            if !matrix.as_affine3a().is_finite() {
                return Err(Problem::NotFinite(format!("the transform of {}", node.name)));
            }
            matrices.push(matrix);
        }
        Ok(matrices)
    }
}

/// Whether it only turns, and scales every way alike.
fn keeps_shape(matrix: DMat3) -> bool {
    let turn = matrix / matrix.x_axis.length();
    turn.determinant() > 0.0 && (turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-9)
}

/// Moves a channel's keys by a matrix that keeps shape.
fn carry(channel: &mut Channel, matrix: &DAffine3) {
    let (scale, rotation, _) = matrix.to_scale_rotation_translation();
    match channel.property {
        Property::Translation => {
            for value in channel.values.as_chunks_mut::<3>().0 {
                *value = matrix.transform_point3(Vec3::from_array(*value).as_dvec3()).as_vec3().to_array();
            }
        }
        Property::Rotation => {
            for value in channel.values.as_chunks_mut::<4>().0 {
                *value = (rotation.as_quat() * Quat::from_array(*value)).to_array();
            }
        }
        Property::Scale => channel.values.iter_mut().for_each(|value| *value *= scale.x as f32),
        Property::Weights => {}
    }
}
