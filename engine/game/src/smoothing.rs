//! Drawing between two ticks, so that motion is even on a display of any rate.
//!
//! What is shown is up to one tick behind the simulation, which never sees any of this.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use glam::DAffine3;
use weft_format::{Drawable, EntityId};
use weft_runtime::World;

#[derive(Default)]
pub(crate) struct Smoothing {
    /// What moved in the last tick.
    moving: BTreeMap<EntityId, Step>,
    /// What was last drawn short of its place, and so must be drawn again even if it has stopped.
    lagging: BTreeSet<EntityId>,
}

/// An entity's world matrix before and after a tick.
struct Step {
    from: DAffine3,
    to: DAffine3,
}

impl Smoothing {
    /// An entity that was at rest takes its first step at once: keeping its old place would cost every still one.
    /// An animated model moves as one, so that what a hand holds stays in it.
    pub(crate) fn follow(&mut self, world: &World, moved: Vec<EntityId>) {
        let before = mem::take(&mut self.moving);
        let roots = moved.into_iter().filter(|&root| !world.is_bare(root) && world.animated_around(root).is_none());
        for (entity, _) in roots.flat_map(|root| world.tree().walk_where(Some(root), |it| !world.is_animated(it))) {
            let to = world.matrix(Some(entity));
            self.moving.insert(entity, Step { from: before.get(&entity).map_or(to, |step| step.to), to });
        }
    }

    /// Shows everything where it is, until the next tick.
    pub(crate) fn settle(&mut self) {
        self.moving.clear();
    }

    pub(crate) fn has_changed(&self) -> bool {
        !self.lagging.is_empty() || self.moving.values().any(|step| step.from != step.to)
    }

    /// What takes the entity from its place to where it shows, `fraction` of the way through its step.
    pub(crate) fn lag(&self, world: &World, entity: EntityId, fraction: f64) -> Option<DAffine3> {
        let entity = world.animated_around(entity).unwrap_or(entity);
        // An edit may have moved it since the tick.
        let is_current = |step: &&Step| step.from != step.to && step.to == world.matrix(Some(entity));
        let Step { from, to } = self.moving.get(&entity).filter(is_current)?;
        let [start, end] = [from, to].map(|matrix| matrix.to_scale_rotation_translation().1.normalize());
        let turn = start.lerp(end, fraction) * end.inverse();
        let position = from.translation.lerp(to.translation, fraction);
        Some(DAffine3::from_rotation_translation(turn, position - turn * to.translation)).filter(DAffine3::is_finite)
    }

    pub(crate) fn take_changed(&mut self, world: &mut World, fraction: f64) -> Vec<(EntityId, Option<Drawable>)> {
        let mut changes = BTreeMap::from_iter(world.take_changed());
        for entity in mem::take(&mut self.lagging) {
            changes.entry(entity).or_insert_with(|| world.drawable(entity));
        }
        for &entity in self.moving.keys() {
            let Some(lag) = self.lag(world, entity, fraction) else { continue };
            let is_whole = world.is_animated(entity);
            for (part, _) in world.tree().walk_where(Some(entity), |_| is_whole).filter(|&(it, _)| !world.is_bare(it)) {
                let Some(drawable) = changes.entry(part).or_insert_with(|| world.drawable(part)) else { continue };
                drawable.world = lag * drawable.world;
                if let Some(pose) = &mut drawable.pose {
                    Arc::make_mut(pose).values_mut().for_each(|joint| *joint = lag * *joint);
                }
                self.lagging.insert(part);
            }
        }
        changes.into_iter().collect()
    }
}
