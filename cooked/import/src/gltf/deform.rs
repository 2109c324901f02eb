//! Bakes morph targets and skins into vertices.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use weft_format::Mesh;

use super::{
    Input,
    accessor::Accessor,
    geometry::Geometry,
    hierarchy::{Hierarchy, from_columns},
};
use crate::error::{Result, lookup};

/// The shape that a node gives its mesh when nothing animates it.
pub(super) struct Pose<'a> {
    pub(super) weights: &'a [f32],
    /// For each joint, from the mesh's space to the model's.
    pub(super) joints: Option<Vec<DAffine3>>,
}

impl Pose<'_> {
    /// `vertices` says which of the primitive's vertices the mesh holds.
    pub(super) fn apply(&self, geometry: &Geometry, vertices: &[u32], mesh: &mut Mesh) -> Result<()> {
        let (input, primitive) = (geometry.input, geometry.primitive);
        for (target, &weight) in primitive.targets.iter().zip(self.weights).filter(|(_, weight)| **weight != 0.0) {
            for (name, values) in [("POSITION", &mut mesh.positions), ("NORMAL", &mut mesh.normals)] {
                let Some(&index) = target.get(name) else { continue };
                let offsets = Accessor::open_for_selection(input, index, 3..=3)?;
                for (value, offset) in values.iter_mut().zip(offsets.select::<3, Vec3>(vertices)?) {
                    *value += offset * weight;
                }
            }
        }
        if let Some(joints) = &self.joints {
            skin(mesh, &blends(geometry, vertices, joints)?);
        }
        Ok(())
    }
}

pub(super) fn joint_matrices(input: &Input, hierarchy: &Hierarchy, skin: usize) -> Result<Vec<DAffine3>> {
    let skin = lookup(&input.document.skins, "skin", skin)?;
    input.memory.reserve::<DAffine3>(skin.joints.len())?;
    let inverse_binds = skin.inverse_bind_matrices.map(|index| Accessor::open(input, index, 16..=16)).transpose()?;
    let matrix = |(position, &node): (u32, &usize)| -> Result<DAffine3> {
        let inverse_bind = match &inverse_binds {
            Some(accessor) => from_columns(accessor.get::<16>(position)?.map(f64::from)),
            None => DAffine3::IDENTITY,
        };
        Ok(hierarchy.world(node)? * inverse_bind)
    };
    (0..).zip(&skin.joints).map(matrix).collect()
}

/// The weighted sum of the joints that move one vertex.
#[derive(Clone, Copy)]
struct Blend {
    linear: DMat3,
    translation: DVec3,
    weight: f64,
}

fn blends(geometry: &Geometry, vertices: &[u32], matrices: &[DAffine3]) -> Result<Vec<Blend>> {
    geometry.input.memory.reserve::<Blend>(vertices.len())?;
    let mut blends = vec![Blend { linear: DMat3::ZERO, translation: DVec3::ZERO, weight: 0.0 }; vertices.len()];
    for set in 0_u32.. {
        let open = |name: &str| geometry.attribute(&format!("{name}_{set}"), 4..=4);
        let (Some(joints), Some(weights)) = (open("JOINTS")?, open("WEIGHTS")?) else { break };
        let joints = joints.select::<4, [f32; 4]>(vertices)?;
        let weights = weights.select::<4, [f32; 4]>(vertices)?;
        for ((blend, joints), weights) in blends.iter_mut().zip(joints).zip(weights) {
            for (joint, weight) in joints.into_iter().zip(weights.map(f64::from)).filter(|&(_, weight)| weight > 0.0) {
                let matrix = lookup(matrices, "joint", joint as usize)?;
                blend.linear += matrix.matrix3 * weight;
                blend.translation += matrix.translation * weight;
                blend.weight += weight;
            }
        }
    }
    Ok(blends)
}

fn skin(mesh: &mut Mesh, blends: &[Blend]) {
    for (vertex, blend) in blends.iter().enumerate().filter(|(_, blend)| blend.weight > 0.0) {
        let position = &mut mesh.positions[vertex];
        *position = ((blend.linear * position.as_dvec3() + blend.translation) / blend.weight).as_vec3();
        if let Some(normal) = mesh.normals.get_mut(vertex) {
            *normal = (blend.linear.inverse_or_zero().transpose() * normal.as_dvec3()).normalize_or_zero().as_vec3();
        }
    }
    // A mirror that is baked in is one that the renderer cannot see and make up for.
    if blends.iter().all(|blend| blend.linear.determinant() < 0.0) {
        mesh.indices.reverse();
    }
}
