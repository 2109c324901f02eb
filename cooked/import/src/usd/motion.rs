//! A time-sampled transform as keys of translation, rotation and scale.
//!
//! USD blends each step of a transform, where a clip blends the three parts of their product. The two part ways in a
//! turn of more than half a circle or about a pivot, so keys are added until they agree.

use glam::{DQuat, DVec3};
use weft_format::{Channel, ModelNode, Property};

use super::{Context, transform::Stack};
use crate::error::Result;

/// Keys this close together, in seconds, are left as they are.
const SHORTEST_SPAN: f64 = 1.0 / 20.0;
/// The most pieces, roughly, that the span between two samples is cut into.
const PIECES: f64 = 1024.0;
/// Where a span is tested and cut. At a simple fraction, whole turns could hide.
const GOLDEN_SECTION: f64 = 0.381_966;
/// As a share of the change between two keys, and for a rotation as half its angle in radians.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy)]
struct Key {
    time: f64,
    scale: DVec3,
    /// Not finite if the scale is zero.
    rotation: DQuat,
    translation: DVec3,
}

pub(super) fn channels(context: &Context, stack: &Stack, node: (usize, &ModelNode)) -> Result<Vec<Channel>> {
    if stack.times().next().is_none() {
        return Ok(Vec::new());
    }
    let timeline = context.timeline;
    let mut keys: Vec<Key> = Vec::new();
    for time in timeline.times(stack.times()) {
        let key = Key::sample(context, stack, time)?;
        if let Some(&last) = keys.last() {
            let shortest = (SHORTEST_SPAN * timeline.units_per_second).max((time - last.time) / PIECES);
            refine(context, stack, [last, key], shortest, &mut keys)?;
        }
        keys.push(key);
    }
    let mut rotation = keys.iter().map(|key| key.rotation).find(|it| it.is_finite()).unwrap_or_default();
    let (mut translations, mut rotations, mut scales) = (Vec::new(), Vec::new(), Vec::new());
    for key in keys {
        rotation = if key.rotation.is_finite() { key.rotation.normalize() } else { rotation };
        translations.push((key.time, key.translation.as_vec3().to_array()));
        rotations.push((key.time, rotation.as_quat().to_array()));
        scales.push((key.time, key.scale.as_vec3().to_array()));
    }
    let channels = [
        timeline.channel(node, Property::Translation, &translations)?,
        timeline.channel(node, Property::Rotation, &rotations)?,
        timeline.channel(node, Property::Scale, &scales)?,
    ];
    Ok(channels.into_iter().flatten().collect())
}

/// Adds the keys that are needed between two.
fn refine(context: &Context, stack: &Stack, [from, to]: [Key; 2], shortest: f64, keys: &mut Vec<Key>) -> Result<()> {
    let time = from.time + (to.time - from.time) * GOLDEN_SECTION;
    if to.time - from.time > shortest && from.time < time && time < to.time {
        let key = Key::sample(context, stack, time)?;
        if !key.is_blend_of(from, to) {
            refine(context, stack, [from, key], shortest, keys)?;
            keys.push(key);
            refine(context, stack, [key, to], shortest, keys)?;
        }
    }
    Ok(())
}

impl Key {
    fn sample(context: &Context, stack: &Stack, time: f64) -> Result<Self> {
        context.progress.check()?;
        context.memory.reserve::<u8>(stack.cost())?;
        let (scale, rotation, translation) = stack.at(context, time)?.to_scale_rotation_translation();
        Ok(Self { time, scale, rotation, translation })
    }

    fn is_blend_of(self, from: Self, to: Self) -> bool {
        let is_near = |value: DVec3, from: DVec3, to: DVec3| {
            let noise = f64::from(f32::EPSILON) * value.length();
            value.distance(from.lerp(to, GOLDEN_SECTION)) <= TOLERANCE * from.distance(to) + 4.0 * noise
        };
        let agreement = from.rotation.slerp(to.rotation, GOLDEN_SECTION).dot(self.rotation).abs();
        // What has no size has no rotation to be wrong in.
        (agreement >= TOLERANCE.cos() || !self.rotation.is_finite())
            && is_near(self.translation, from.translation, to.translation)
            && is_near(self.scale, from.scale, to.scale)
    }
}
