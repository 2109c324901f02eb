//! A file's keys as the channels of a clip.

use weft_format::{Channel, Interpolation, ModelNode, Property};

use super::Slider;
use crate::{
    error::{Problem, Result},
    limits::Budget,
};

/// How far a number may be from its rest, as a share of the value's size, and still be the noise of 32 bits.
const NOISE: f32 = 1e-6;

/// The stretch of a file's own time that becomes a clip.
#[derive(Clone, Copy)]
pub(crate) struct Timeline {
    pub(crate) start: f64,
    /// If it is infinite, the clip ends with its last key.
    pub(crate) end: f64,
    pub(crate) units_per_second: f64,
}

/// A slider, with the times and values of its keys, in order.
pub(crate) struct Dial<'a> {
    pub(crate) slider: &'a Slider,
    pub(crate) keys: Vec<(f64, f64)>,
}

impl Timeline {
    /// Its ends and the times of `keys` between them, in order and each once.
    pub(crate) fn times(self, keys: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let later = keys.into_iter().chain([self.end]);
        let mut times: Vec<f64> =
            later.filter(|&time| self.start < time && time <= self.end && time.is_finite()).collect();
        times.push(self.start);
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// `None` if the node stays at rest. `keys` are at some [`Self::times`], and their values are equally long.
    pub(crate) fn channel<V: AsRef<[f32]>>(
        self,
        (index, node): (usize, &ModelNode),
        property: Property,
        keys: &[(f64, V)],
    ) -> Result<Option<Channel>> {
        let rest = rest(node, property);
        if keys.iter().all(|(_, value)| is_same(property, value.as_ref(), &rest)) {
            return Ok(None);
        }
        let (mut times, mut values) = (Vec::new(), Vec::new());
        for (position, (time, value)) in keys.iter().enumerate() {
            let neighbours = [position.wrapping_sub(1), position + 1].map(|position| keys.get(position));
            if !neighbours.iter().all(|key| key.is_some_and(|(_, other)| other.as_ref() == value.as_ref())) {
                times.push(((time - self.start) / self.units_per_second) as f32);
                values.extend_from_slice(value.as_ref());
            }
        }
        if !times.iter().chain(&values).all(|number| number.is_finite()) {
            return Err(Problem::NotFinite(format!("the animation of {:?}", node.name)));
        }
        Ok(Some(Channel { node: index, property, interpolation: Interpolation::Linear, times, values }))
    }

    /// The channel for the morphs of a node, whose sliders these are.
    pub(crate) fn weights(self, node: (usize, &ModelNode), dials: &[Dial], memory: &Budget) -> Result<Option<Channel>> {
        for dial in dials {
            memory.reserve::<f64>(dial.keys.len().saturating_mul(dial.slider.morphs()))?;
        }
        let times = self.times(dials.iter().flat_map(Dial::times));
        let width: usize = dials.iter().map(|dial| 1 + dial.slider.morphs()).sum();
        memory.reserve::<[f32; 2]>(times.len().saturating_mul(width))?;
        let weights = |time| dials.iter().flat_map(|dial| dial.weights(time)).collect();
        let keys: Vec<(f64, Vec<f32>)> = times.into_iter().map(|time| (time, weights(time))).collect();
        self.channel(node, Property::Weights, &keys)
    }
}

impl Dial<'_> {
    pub(crate) fn weights(&self, time: f64) -> Vec<f32> {
        self.slider.weights(self.value(time))
    }

    /// Those of its keys, and those at which it passes an in-between.
    fn times(&self) -> impl Iterator<Item = f64> {
        let passes = self.keys.iter().zip(self.keys.iter().skip(1)).flat_map(|(&(start, from), &(end, to))| {
            let shares = self.slider.bends().map(move |bend| (bend - from) / (to - from));
            shares.filter(|share| (0.0..1.0).contains(share)).map(move |share| start + (end - start) * share)
        });
        self.keys.iter().map(|&(time, _)| time).chain(passes)
    }

    fn value(&self, time: f64) -> f64 {
        let next = self.keys.partition_point(|&(key, _)| key <= time);
        match (self.keys[..next].last(), self.keys.get(next)) {
            (Some(&(start, from)), Some(&(end, to))) => from + (to - from) * (time - start) / (end - start),
            (Some(&(_, value)), None) | (None, Some(&(_, value))) => value,
            (None, None) => 0.0,
        }
    }
}

/// What a property is when a clip has no channel for it.
fn rest(node: &ModelNode, property: Property) -> Vec<f32> {
    let (scale, rotation, translation) = node.transform.to_scale_rotation_translation();
    match property {
        Property::Translation => translation.as_vec3().to_array().into(),
        Property::Rotation => rotation.as_quat().to_array().into(),
        Property::Scale => scale.as_vec3().to_array().into(),
        Property::Weights => node.weights.clone(),
    }
}

fn is_same(property: Property, value: &[f32], rest: &[f32]) -> bool {
    let tolerance = NOISE * rest.iter().fold(0.0, |size, number| number.abs().max(size));
    let is_near = |sign: f32| value.iter().zip(rest).all(|(number, rest)| (sign * number - rest).abs() <= tolerance);
    is_near(1.0) || (property == Property::Rotation && is_near(-1.0))
}
