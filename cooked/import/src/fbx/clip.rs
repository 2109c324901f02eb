//! An animation stack as a clip. ufbx bakes its layers, curves, pivots and Euler angles into linear keys.

use std::collections::HashMap;

use ufbx::{BakeOpts, BakedAnim, BakedNode, BakedVec3};
use weft_format::{Channel, Clip, ModelNode, Property};

use super::{deform, load, math::vector};
use crate::{
    error::Result,
    limits::Budget,
    rig::{Dial, Timeline},
};

/// The model's nodes, and what they are in the file.
pub(super) struct Cast<'a> {
    pub(super) nodes: &'a [ModelNode],
    /// From the file's ids to the model's indices.
    pub(super) places: &'a HashMap<u32, usize>,
    /// The nodes that draw, with their meshes.
    pub(super) drawn: &'a [(usize, &'a ufbx::Mesh)],
}

/// `None` if it moves nothing that the model has.
pub(super) fn cook(scene: &ufbx::Scene, stack: &ufbx::AnimStack, cast: &Cast, memory: &Budget) -> Result<Option<Clip>> {
    let options =
        BakeOpts { temp_allocator: load::allocator(), result_allocator: load::allocator(), ..BakeOpts::default() };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| load::explain(&error))?;
    memory.reserve::<u8>(baked.metadata.result_memory_used + baked.metadata.temp_memory_used)?;
    let has_range = stack.time_end > stack.time_begin;
    let (start, end) =
        if has_range { (stack.time_begin, stack.time_end) } else { (baked.key_time_min, baked.key_time_max) };
    let timeline = Timeline { start, end, units_per_second: 1.0 };

    let mut channels = Vec::new();
    for keys in &baked.nodes {
        if let Some(&index) = cast.places.get(&keys.typed_id) {
            channels.extend(motion(timeline, (index, &cast.nodes[index]), keys)?.into_iter().flatten());
        }
    }
    channels.extend(weights(timeline, &baked, cast, memory)?);
    Ok((!channels.is_empty()).then(|| Clip { name: stack.element.name.to_string(), channels }))
}

fn motion(timeline: Timeline, node: (usize, &ModelNode), baked: &BakedNode) -> Result<[Option<Channel>; 3]> {
    let vectors = |keys: &[BakedVec3]| {
        let value = |time| vector(ufbx::evaluate_baked_vec3(keys, time)).as_vec3().to_array();
        sample(timeline, keys.iter().map(|key| key.time), value)
    };
    let rotations = sample(timeline, baked.rotation_keys.iter().map(|key| key.time), |time| {
        let ufbx::Quat { x, y, z, w } = ufbx::evaluate_baked_quat(&baked.rotation_keys, time);
        [x, y, z, w].map(|number| number as f32)
    });
    Ok([
        timeline.channel(node, Property::Translation, &vectors(&baked.translation_keys))?,
        timeline.channel(node, Property::Rotation, &rotations)?,
        timeline.channel(node, Property::Scale, &vectors(&baked.scale_keys))?,
    ])
}

/// ufbx reads out of bounds when it evaluates no keys, so none give none.
fn sample<V>(timeline: Timeline, keys: impl ExactSizeIterator<Item = f64>, value: impl Fn(f64) -> V) -> Vec<(f64, V)> {
    let times = if keys.len() == 0 { Vec::new() } else { timeline.times(keys) };
    times.into_iter().map(|time| (time, value(time))).collect()
}

fn weights(timeline: Timeline, baked: &BakedAnim, cast: &Cast, memory: &Budget) -> Result<Vec<Channel>> {
    let percentages: HashMap<u32, &[BakedVec3]> = (baked.elements.iter())
        .filter_map(|element| {
            let property = element.props.iter().find(|property| property.name == "DeformPercent")?;
            Some((element.element_id, &*property.keys))
        })
        .collect();
    let mut channels = Vec::new();
    for &(index, mesh) in cast.drawn.iter().filter(|_| !percentages.is_empty()) {
        let sliders: Vec<_> = deform::channels(mesh).map(deform::slider).collect();
        let mut dials = Vec::new();
        for (channel, slider) in deform::channels(mesh).zip(&sliders) {
            let keys: Vec<_> = match percentages.get(&channel.element.element_id) {
                Some(keys) => keys.iter().map(|key| (key.time, key.value.x / 100.0)).collect(),
                None => vec![(timeline.start, channel.weight)],
            };
            memory.reserve::<(f64, f64)>(keys.len())?;
            dials.push(Dial { slider, keys });
        }
        channels.extend(timeline.weights((index, &cast.nodes[index]), &dials, memory)?);
    }
    Ok(channels)
}
