//! Keyframes for a model's nodes.

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Model, ModelNode};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds, in order. There is at least one.
    pub times: Vec<f32>,
    /// Each key's numbers in turn. A cubic key has its in-tangent, its value and its out-tangent, as in glTF.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    Translation,
    /// A quaternion: x, y, z and w.
    Rotation,
    Scale,
    /// One number for each morph.
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// Where a node is relative to its parent, and how far its morphs are applied.
#[derive(Clone, Debug, PartialEq)]
pub struct NodePose {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    pub weights: Vec<f32>,
}

impl Clip {
    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    /// Each node of the clip's model at `time`. Before the first key and after the last, those keys hold.
    pub fn pose(&self, model: &Model, time: f32) -> Vec<NodePose> {
        let mut poses: Vec<NodePose> = model.nodes.iter().map(NodePose::at_rest).collect();
        self.apply(time, &mut poses);
        poses
    }

    /// Like [`Self::pose`], over a pose for each node. What the clip has no keys for stays.
    pub fn apply(&self, time: f32, poses: &mut [NodePose]) {
        for channel in &self.channels {
            let (pose, value) = (&mut poses[channel.node], channel.sample(time));
            match channel.property {
                Property::Translation => pose.translation = Vec3::from_slice(&value).as_dvec3(),
                Property::Rotation => pose.rotation = rotation(&value).as_dquat(),
                Property::Scale => pose.scale = Vec3::from_slice(&value).as_dvec3(),
                Property::Weights => pose.weights = value.into_vec(),
            }
        }
    }
}

impl Channel {
    pub fn sample(&self, time: f32) -> SmallVec<[f32; 4]> {
        let (width, parts) = (self.width(), self.parts());
        let part = |key: usize, part: usize| &self.values[(key * parts + part) * width..][..width];
        let value = |key| part(key, parts / 2);
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key).into();
        }

        let span = self.times[next] - self.times[key];
        let along = (time - self.times[key]) / span;
        let (from, to) = (value(key), value(next));
        match (self.interpolation, self.property) {
            (Interpolation::Cubic, _) => {
                let (rest, leaving, arriving) = (1.0 - along, part(key, 2), part(next, 0));
                let eased = along * along * (3.0 - 2.0 * along);
                let bend = |index: usize| span * along * rest * (rest * leaving[index] - along * arriving[index]);
                (0..width).map(|index| from[index] + (to[index] - from[index]) * eased + bend(index)).collect()
            }
            (_, Property::Rotation) => rotation(from).slerp(rotation(to), along).to_array().into(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * along).collect(),
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        !self.times.is_empty()
            && self.times.is_sorted()
            && self.values.len() == self.times.len() * self.parts() * self.width()
    }

    fn parts(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// How many numbers make one value.
    fn width(&self) -> usize {
        match self.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => self.values.len() / (self.times.len() * self.parts()),
        }
    }
}

impl NodePose {
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn at_rest(node: &ModelNode) -> Self {
        let (scale, rotation, translation) = node.transform.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { DQuat::IDENTITY };
        Self { translation, rotation, scale, weights: node.weights.clone() }
    }
}

fn rotation(numbers: &[f32]) -> Quat {
    glam::Vec4::from_slice(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
