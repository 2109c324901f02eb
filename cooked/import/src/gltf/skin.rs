//! Skins, and the joints that carry each vertex.

use glam::DAffine3;
use weft_format::{Influence, Joint, Skin};

use super::{
    Input,
    accessor::Accessor,
    geometry::Geometry,
    hierarchy::{Hierarchy, from_columns},
};
use crate::{
    error::{Problem, Result, lookup},
    warnings::Warnings,
};

/// Its joints name the file's nodes, and not yet the model's.
pub(super) fn cook(input: &Input, index: usize) -> Result<Skin> {
    let json = lookup(&input.document.skins, "skin", index)?;
    input.memory.reserve::<Joint>(json.joints.len())?;
    let inverse_binds = json.inverse_bind_matrices.map(|index| Accessor::open(input, index, 16..=16)).transpose()?;
    let joint = |(position, &node): (u32, &usize)| -> Result<Joint> {
        lookup(&input.document.nodes, "node", node)?;
        let inverse_bind = match &inverse_binds {
            Some(accessor) => from_columns(accessor.get::<16>(position)?.map(f64::from)),
            None => DAffine3::IDENTITY,
        };
        Ok(Joint { node, inverse_bind })
    };
    Ok(Skin { joints: (0..).zip(&json.joints).map(joint).collect::<Result<_>>()? })
}

/// Whether every joint turns the mesh inside out, at rest.
pub(super) fn mirrors(skin: &Skin, hierarchy: &Hierarchy) -> bool {
    skin.joints.iter().all(|joint| (hierarchy.world(joint.node) * joint.inverse_bind).matrix3.determinant() < 0.0)
}

/// The four strongest joints of each of these vertices, or nothing if the primitive has no joints.
pub(super) fn influences(geometry: &Geometry, vertices: &[u32], warnings: &mut Warnings) -> Result<Vec<Influence>> {
    let (mut influences, mut drops_some) = (Vec::new(), false);
    for set in 0_u32.. {
        let open = |name: &str| geometry.attribute(&format!("{name}_{set}"), 4..=4);
        let (Some(joints), Some(weights)) = (open("JOINTS")?, open("WEIGHTS")?) else { break };
        // Each set takes as much time as the first.
        geometry.input.memory.reserve::<Influence>(vertices.len())?;
        influences.resize(vertices.len(), Influence::default());
        for (influence, &vertex) in influences.iter_mut().zip(vertices) {
            let pairs = joints.get::<4>(vertex)?.into_iter().zip(weights.get::<4>(vertex)?);
            for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                let index = joint as usize;
                let joint = u16::try_from(index).map_err(|_| Problem::OutOfRange { kind: "joint", index })?;
                drops_some |= influence.weights[3] > 0.0;
                keep_if_strong(influence, joint, weight);
            }
        }
    }
    if drops_some {
        warnings.add("some vertices follow more than four joints; each keeps its strongest four");
    }
    influences.iter_mut().for_each(normalize);
    Ok(influences)
}

/// Keeps the strongest first.
fn keep_if_strong(Influence { joints, weights }: &mut Influence, joint: u16, weight: f32) {
    if let Some(place) = weights.iter().position(|&held| held < weight) {
        joints[place..].rotate_right(1);
        weights[place..].rotate_right(1);
        (joints[place], weights[place]) = (joint, weight);
    }
}

/// A vertex with no weight at all follows the first joint, and does not fall to the origin.
fn normalize(Influence { weights, .. }: &mut Influence) {
    let total: f64 = weights.iter().copied().map(f64::from).sum();
    *weights =
        if total > 0.0 { weights.map(|weight| (f64::from(weight) / total) as f32) } else { [1.0, 0.0, 0.0, 0.0] };
}
