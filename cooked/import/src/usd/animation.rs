//! A `SkelAnimation`: keys for a skeleton's joints, and for the blend shapes of its meshes.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use weft_format::{Channel, ModelNode, Property};

use super::{Context, prim::Prim, transform::rotation};
use crate::error::Result;

/// Each time, with a value for every joint or blend shape. The first is at the start time.
type Keys<const N: usize> = Vec<(f64, Vec<[f64; N]>)>;

#[derive(Default)]
pub(super) struct Animation {
    /// The place of each path in the next three.
    joints: HashMap<String, usize>,
    translations: Keys<3>,
    rotations: Keys<4>,
    scales: Keys<3>,
    /// The place of each name in the weights.
    shapes: HashMap<String, usize>,
    weights: Keys<1>,
}

impl Animation {
    /// It is empty if the skeleton has none.
    pub(super) fn of(context: &Context, skeleton: &Prim) -> Result<Self> {
        let source = skeleton.inherited_target("skel:animationSource")?;
        let Some(prim) = source.filter(|prim| prim.schema() == "SkelAnimation") else { return Ok(Self::default()) };
        let (mut joints, mut shapes) = (prim.texts("joints")?, prim.texts("blendShapes")?);
        let translations = prim.track("translations")?.keys(context)?;
        let rotations = prim.track("rotations")?.keys(context)?;
        let scales = prim.track("scales")?.keys(context)?;
        let weights = prim.track("blendShapeWeights")?.keys(context)?;
        let poses_agree = covers(&translations, &joints) && covers(&rotations, &joints) && covers(&scales, &joints);
        for (agrees, names) in [(poses_agree, &mut joints), (covers(&weights, &shapes), &mut shapes)] {
            if !agrees && !names.is_empty() {
                context
                    .warn(format!("keys of the animation {} are left out, because its arrays disagree", prim.path()));
                names.clear();
            }
        }
        let places = |names: Vec<String>| names.into_iter().zip(0..).collect();
        Ok(Self { joints: places(joints), translations, rotations, scales, shapes: places(shapes), weights })
    }

    /// Of a joint at the start time, unless the animation leaves it alone.
    pub(super) fn transform(&self, joint: &str) -> Option<DAffine3> {
        let &place = self.joints.get(joint)?;
        Some(DAffine3::from_scale_rotation_translation(
            DVec3::from_array(self.scales.first()?.1[place]),
            rotation(self.rotations.first()?.1[place]),
            DVec3::from_array(self.translations.first()?.1[place]),
        ))
    }

    pub(super) fn channels(&self, context: &Context, joint: &str, node: (usize, &ModelNode)) -> Result<Vec<Channel>> {
        let Some(&place) = self.joints.get(joint) else { return Ok(Vec::new()) };
        context.memory.reserve::<[f32; 5]>(self.translations.len() + self.rotations.len() + self.scales.len())?;
        let vectors = |keys: &Keys<3>| -> Vec<_> {
            keys.iter().map(|(time, values)| (*time, values[place].map(|number| number as f32))).collect()
        };
        let rotations =
            self.rotations.iter().map(|(time, values)| (*time, rotation(values[place]).as_quat().to_array()));
        let channels = [
            context.timeline.channel(node, Property::Translation, &vectors(&self.translations))?,
            context.timeline.channel(node, Property::Rotation, &rotations.collect::<Vec<_>>())?,
            context.timeline.channel(node, Property::Scale, &vectors(&self.scales))?,
        ];
        Ok(channels.into_iter().flatten().collect())
    }

    /// The times and values of a blend shape's weight. The first is at the start time.
    pub(super) fn weights(&self, context: &Context, shape: &str) -> Result<Vec<(f64, f64)>> {
        let Some(&place) = self.shapes.get(shape) else { return Ok(Vec::new()) };
        context.memory.reserve::<(f64, f64)>(self.weights.len())?;
        Ok(self.weights.iter().map(|(time, values)| (*time, values[place][0])).collect())
    }
}

fn covers<const N: usize>(keys: &Keys<N>, names: &[String]) -> bool {
    keys.iter().all(|(_, values)| values.len() == names.len())
}
