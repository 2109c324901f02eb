//! A mesh's skin and blend shapes.

use glam::{DAffine3, DMat3, DVec3};
use ufbx::{BlendChannel, SkinDeformer};
use weft_format::{Influence, Joint, Skin};

use super::math::{affine, vector};
use crate::{
    error::{Problem, Result},
    limits::Budget,
    rig::{self, Offset, Slider, Target},
};

/// What bends a mesh's points, once its geometric transform has moved them.
pub(super) struct Deformers {
    /// Empty, or one for each point.
    pub(super) influences: Vec<Influence>,
    pub(super) targets: Vec<Target>,
}

impl Deformers {
    pub(super) fn read(mesh: &ufbx::Mesh, geometry: DMat3, memory: &Budget) -> Result<Self> {
        let mut influences = Vec::new();
        if let Some(skin) = deformer(mesh) {
            memory.reserve::<Influence>(mesh.num_vertices)?;
            let spare = rig::spare_joint(skin.clusters.len())?;
            influences.extend((0..mesh.num_vertices).map(|point| influence(skin, point, spare)));
        }
        let mut targets = Vec::new();
        for channel in channels(mesh) {
            for keyframe in &channel.keyframes {
                let shape = &keyframe.shape;
                memory.reserve::<Offset>(2 + shape.offset_vertices.len())?;
                // The channel has the name that the artist sees, unless it must be shared among in-betweens.
                let name = if channel.keyframes.len() == 1 { &channel.element.name } else { &shape.element.name };
                targets.push(Target { name: name.to_string(), offsets: offsets(shape, geometry) });
            }
        }
        Ok(Self { influences, targets })
    }
}

/// The skin of a mesh that the node `own` draws. That node is the spare joint, which is there only if `needed` joints
/// include it. `place` gives the index of one of the file's nodes.
pub(super) fn skin(
    mesh: &ufbx::Mesh,
    own: usize,
    needed: usize,
    place: impl Fn(&ufbx::Node) -> Option<usize>,
) -> Result<Option<Skin>> {
    let Some(deformer) = deformer(mesh) else { return Ok(None) };
    let spare = Joint { node: own, inverse_bind: DAffine3::IDENTITY };
    let joint = |cluster: &ufbx::SkinCluster| {
        Some(Joint { node: place(cluster.bone_node.as_deref()?)?, inverse_bind: affine(&cluster.mesh_node_to_bone) })
    };
    let mut joints: Vec<Joint> = deformer.clusters.iter().map(|cluster| joint(cluster).unwrap_or(spare)).collect();
    joints.resize(needed.max(joints.len()), spare);
    if !joints.iter().all(|joint| joint.inverse_bind.as_affine3a().is_finite()) {
        return Err(Problem::NotFinite(format!("the skin {:?}", deformer.element.name)));
    }
    Ok(Some(Skin { joints }))
}

/// In the order of the mesh's morphs.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

pub(super) fn slider(channel: &BlendChannel) -> Slider {
    Slider::new(channel.keyframes.iter().map(|keyframe| keyframe.target_weight))
}

fn deformer(mesh: &ufbx::Mesh) -> Option<&SkinDeformer> {
    mesh.skin_deformers.iter().find(|skin| !skin.clusters.is_empty()).map(|skin| &**skin)
}

fn influence(skin: &SkinDeformer, point: usize, spare: u16) -> Influence {
    let weights = skin
        .vertices
        .get(point)
        .and_then(|vertex| skin.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize));
    rig::influence(weights.unwrap_or_default().iter().map(|it| (it.cluster_index as usize, it.weight)), spare)
}

fn offsets(shape: &ufbx::BlendShape, geometry: DMat3) -> Vec<Offset> {
    // A normal's offset must turn with it, and stay in proportion to a normal of unit length.
    let normal_matrix = Some(geometry.inverse().transpose() * geometry.determinant().abs().cbrt());
    let normal_matrix = normal_matrix.filter(DMat3::is_finite).unwrap_or(DMat3::ZERO);
    let offset = |(index, &point): (usize, &u32)| {
        let weight = shape.offset_weights.get(index).copied().unwrap_or(1.0);
        let at = |list: &[ufbx::Vec3]| list.get(index).copied().map_or(DVec3::ZERO, vector) * weight;
        Offset {
            point: point as usize,
            position: (geometry * at(&shape.position_offsets)).as_vec3(),
            normal: (normal_matrix * at(&shape.normal_offsets)).as_vec3(),
        }
    };
    shape.offset_vertices.iter().enumerate().map(offset).collect()
}
