//! Animations as clips.

use std::{collections::BTreeSet, ops::Range};

use glam::{DVec3, DVec4};
use weft_format::{Channel, Clip, Interpolation, Property};

use super::{
    Input,
    accessor::Accessor,
    json::{Animation, AnimationSampler, Curve, Node},
};
use crate::error::{Problem, Result, lookup};

/// What became of one of the file's nodes.
#[derive(Clone)]
pub(super) struct Placement {
    pub(super) node: usize,
    /// The nodes that draw its mesh: itself, or its instances.
    pub(super) drawing: Range<usize>,
    pub(super) morphs: usize,
}

/// `placements` has an item for each of the file's nodes. A channel of one that is not in the model is left out.
pub(super) fn cook(input: &Input, placements: &[Option<Placement>]) -> Result<Vec<Clip>> {
    let clip = |(index, json): (usize, &Animation)| {
        input.next_step()?;
        let name = json.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Clip {}", index + 1));
        let channels = channels(input, json, placements).map_err(|problem| match problem {
            Problem::Malformed(cause) => Problem::Malformed(format!("in the animation {name:?}, {cause}")),
            problem => problem,
        })?;
        Ok(Clip { name, channels })
    };
    input.document.animations.iter().enumerate().map(clip).collect()
}

fn channels(input: &Input, json: &Animation, placements: &[Option<Placement>]) -> Result<Vec<Channel>> {
    let (mut channels, mut moved) = (Vec::new(), BTreeSet::new());
    for channel in &json.channels {
        input.progress.check()?;
        // An extension's target has no node or another path, and the extension has its warning.
        let (Some(target), Some(property)) = (channel.target.node, property(&channel.target.path)) else { continue };
        let sampler = lookup(&json.samplers, "animation sampler", channel.sampler)?;
        let Some(placement) = lookup(placements, "node", target)? else { continue };
        if property != Property::Weights {
            moved.insert((target, placement.node));
            channels.push(keys(input, sampler, placement.node, property, 1)?);
        } else if placement.morphs > 0 {
            for node in placement.drawing.clone() {
                channels.push(keys(input, sampler, node, property, placement.morphs)?);
            }
        }
    }
    // They go first, so that the file's own channels win.
    let held = moved.into_iter().filter_map(|(target, node)| held(&input.document.nodes[target], node));
    Ok(held.flatten().chain(channels).collect())
}

fn property(path: &str) -> Option<Property> {
    match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        "weights" => Some(Property::Weights),
        _ => None,
    }
}

/// `elements` of the output make one value.
fn keys(input: &Input, json: &AnimationSampler, node: usize, property: Property, elements: usize) -> Result<Channel> {
    input.memory.reserve::<Channel>(1)?;
    let (interpolation, parts) = match json.interpolation {
        Curve::Step => (Interpolation::Step, 1),
        Curve::Linear => (Interpolation::Linear, 1),
        Curve::CubicSpline => (Interpolation::Cubic, 3),
    };
    let times = Accessor::open(input, json.input, 1..=1)?.numbers::<1>()?;
    if times.is_empty() || !times.is_sorted() {
        return Err(Problem::Malformed(format!("the times in accessor {} are missing or out of order", json.input)));
    }
    let open = |width: usize| {
        let output = Accessor::open_for_selection(input, json.output, width..=width)?;
        let (found, needed) = (output.count() as usize, (times.len() * parts).saturating_mul(elements));
        let mismatch = || format!("accessor {} has {found} values, and its keys need {needed}", json.output);
        if found == needed { Ok(output) } else { Err(Problem::Malformed(mismatch())) }
    };
    let values = match property {
        Property::Translation | Property::Scale => open(3)?.numbers::<3>()?,
        Property::Rotation => open(4)?.numbers::<4>()?,
        Property::Weights => open(1)?.numbers::<1>()?,
    };
    Ok(Channel { node, property, interpolation, times, values })
}

/// A model keeps a node's matrix, which no longer says how a mirror or a zero was split between rotation and scale.
/// Where a clip changes one of the two, the other has to be the file's own.
fn held(json: &Node, node: usize) -> Option<[Channel; 2]> {
    let scale = json.scale.filter(|scale| scale.cmple(DVec3::ZERO).any() && json.matrix.is_none())?;
    let rotation = json.rotation.and_then(DVec4::try_normalize).unwrap_or(DVec4::W);
    let constant = |property, values: &[f32]| Channel {
        node,
        property,
        interpolation: Interpolation::Step,
        times: vec![0.0],
        values: values.to_vec(),
    };
    Some([
        constant(Property::Rotation, &rotation.as_vec4().to_array()),
        constant(Property::Scale, &scale.as_vec3().to_array()),
    ])
}
