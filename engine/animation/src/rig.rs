//! A model's nodes, matched with the entities that stand for them.

use std::{collections::BTreeMap, mem, sync::Arc};

use glam::DAffine3;
use serde::{Deserialize, Serialize};
use weft_format::{EntityId, LoadedModel, NodePose, Posture, Property};
use weft_runtime::{LocalPose, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct Rig {
    entity: EntityId,
    /// `None` once it has been read back from a capsule.
    #[serde(skip)]
    model: Option<Arc<LoadedModel>>,
    /// One for each node. There are none if the entity draws the model whole.
    #[serde(skip)]
    nodes: Vec<Option<EntityId>>,
    /// As authored.
    #[serde(skip)]
    rest: Vec<NodePose>,
    /// The nodes that the last pose set. Scripts are free to move the others.
    driven: Vec<bool>,
    /// False if the entities may have changed since they were matched.
    #[serde(skip)]
    is_matched: bool,
}

impl Rig {
    pub(crate) fn new(world: &mut World, entity: EntityId, model: Arc<LoadedModel>) -> Self {
        let driven = vec![false; model.nodes.len()];
        let mut rig = Self { entity, model: None, nodes: Vec::new(), rest: Vec::new(), driven, is_matched: true };
        rig.match_nodes(world, &model);
        Self { model: Some(model), ..rig }
    }

    /// One that has been read back takes any model that fits it for its own.
    pub(crate) fn claims(&mut self, model: &Arc<LoadedModel>) -> bool {
        self.driven.len() == model.nodes.len() && Arc::ptr_eq(self.model.get_or_insert_with(|| model.clone()), model)
    }

    pub(crate) fn doubt(&mut self) {
        self.is_matched = false;
    }

    /// `blend` has clips, each with a time and with how far it replaces those before it.
    pub(crate) fn pose(&mut self, world: &mut World, blend: &[(usize, f64, f64)], morphs: &BTreeMap<Arc<str>, f32>) {
        let Some(model) = self.model.clone() else { return };
        if !mem::replace(&mut self.is_matched, true) {
            self.match_nodes(world, &model);
        }
        let were_driven = mem::replace(&mut self.driven, vec![false; self.rest.len()]);
        let (mut poses, mut posture) = (self.rest.clone(), Posture { morphs: morphs.clone(), ..Posture::default() });
        for (index, &(clip, time, weight)) in blend.iter().enumerate() {
            let clip = &model.clips[clip];
            if index == 0 {
                clip.apply(time as f32, &mut poses);
            } else {
                let mut next = self.rest.clone();
                clip.apply(time as f32, &mut next);
                poses.iter_mut().zip(&next).for_each(|(pose, next)| mix(pose, next, weight));
            }
            for channel in &clip.channels {
                match channel.property {
                    Property::Weights => drop(posture.weights.insert(channel.node, Vec::new())),
                    _ => self.driven[channel.node] = true,
                }
            }
        }
        posture.weights.iter_mut().for_each(|(&node, weights)| *weights = mem::take(&mut poses[node].weights));
        if self.nodes.is_empty() {
            posture.matrices = self.matrices(&model, &poses);
        }
        let moved = self.nodes.iter().enumerate().filter(|&(node, _)| self.driven[node] || were_driven[node]);
        world.pose_model(
            self.entity,
            moved.filter_map(|(node, it)| Some(((*it)?, local(&poses[node])))),
            Some(posture),
        );
    }

    pub(crate) fn release(self, world: &mut World) {
        let entities = self.nodes.into_iter().flatten();
        let authored = Vec::from_iter(entities.filter_map(|it| Some((it, world.components(it)?.transform().into()))));
        authored.iter().for_each(|&(entity, _)| world.set_bare(entity, false));
        world.pose_model(self.entity, authored, None);
    }

    fn match_nodes(&mut self, world: &mut World, model: &LoadedModel) {
        let named = Vec::from_iter(world.model_nodes(self.entity));
        self.nodes = vec![None; if named.is_empty() { 0 } else { model.nodes.len() }];
        self.rest = model.nodes.iter().map(NodePose::at_rest).collect();
        for (node, entity) in named.into_iter().filter_map(|(name, entity)| Some((model.node(&name)?, entity))) {
            let LocalPose { translation, rotation, scale } =
                world.components(entity).map(|it| it.transform().into()).unwrap_or_default();
            self.rest[node] =
                NodePose { translation, rotation, scale, weights: mem::take(&mut self.rest[node].weights) };
            self.nodes[node] = Some(entity);
            world.set_bare(entity, model.nodes[node].meshes.is_empty());
        }
    }

    /// From each node's space to the model's.
    fn matrices(&self, model: &LoadedModel, poses: &[NodePose]) -> Vec<DAffine3> {
        let mut matrices = Vec::<DAffine3>::with_capacity(poses.len());
        for ((node, pose), &is_driven) in model.nodes.iter().zip(poses).zip(&self.driven) {
            let own = if is_driven { pose.matrix() } else { node.transform };
            matrices.push(node.parent.map_or(own, |parent| matrices[parent] * own));
        }
        matrices
    }
}

fn local(&NodePose { translation, rotation, scale, .. }: &NodePose) -> LocalPose {
    LocalPose { translation, rotation, scale }
}

fn mix(pose: &mut NodePose, other: &NodePose, weight: f64) {
    pose.translation = pose.translation.lerp(other.translation, weight);
    pose.rotation = pose.rotation.lerp(other.rotation, weight);
    pose.scale = pose.scale.lerp(other.scale, weight);
    pose.weights.resize(pose.weights.len().max(other.weights.len()), 0.0);
    for (index, own) in pose.weights.iter_mut().enumerate() {
        *own += (other.weights.get(index).unwrap_or(&0.0) - *own) * weight as f32;
    }
}
