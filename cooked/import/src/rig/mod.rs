//! What USD and FBX have in common in their skins, blend shapes and animation.

mod blend;
mod timeline;

use weft_format::Influence;

pub(crate) use self::{
    blend::{Offset, Slider, Target, morphs},
    timeline::{Dial, Timeline},
};
use crate::{error::Result, limits::Budget};

pub(crate) const TOO_MANY_JOINTS: &str = "some vertices follow more than four joints; each keeps its strongest four";

/// The index of the joint that follows a skin's own `count`, and carries the vertices that none of those does.
pub(crate) fn spare_joint(count: usize) -> Result<u16> {
    Budget::new(u16::MAX.into(), "joints in a skin").spend(count as u64)?;
    Ok(count as u16)
}

/// The four strongest of a vertex's joints, which are all below `spare`, with their weights scaled to add up to 1.
pub(crate) fn influence(weights: impl Iterator<Item = (usize, f64)>, spare: u16) -> Influence {
    let is_valid = |&(joint, weight): &(usize, f64)| joint < spare.into() && weight > 0.0 && weight < f32::MAX.into();
    let mut strongest = [(0, 0.0); 4];
    for (joint, weight) in weights.filter(is_valid) {
        if let Some(rank) = strongest.iter().position(|&(_, other)| weight > other) {
            strongest[rank..].rotate_right(1);
            strongest[rank] = (joint as u16, weight);
        }
    }
    let total: f64 = strongest.iter().map(|(_, weight)| weight).sum();
    if total == 0.0 {
        return Influence { joints: [spare, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] };
    }
    Influence {
        joints: strongest.map(|(joint, _)| joint),
        weights: strongest.map(|(_, weight)| (weight / total) as f32),
    }
}
