//! Telling whether the entities that have some components have changed, at no cost while they have not.

use std::{collections::BTreeMap, mem};

use weft_format::{
    EntityId,
    schema::{Component, ComponentId},
};

use crate::World;

#[derive(Default)]
pub(crate) struct Versions {
    pub(crate) loads: u64,
    changes: BTreeMap<ComponentId, u64>,
}

/// How far its owner has kept up with one world.
#[derive(Default)]
pub struct Watch(Option<[u64; 2]>);

impl Versions {
    pub(crate) fn after_load(&self) -> Self {
        Self { loads: self.loads + 1, changes: BTreeMap::new() }
    }

    pub(crate) fn note(&mut self, component: ComponentId) {
        *self.changes.entry(component).or_default() += 1;
    }

    pub(crate) fn of(&self, components: &[ComponentId]) -> [u64; 2] {
        [self.loads, components.iter().filter_map(|component| self.changes.get(component)).sum()]
    }
}

impl Watch {
    /// Whether, since the last call, one of these was added, removed or set, or an entity that has one was enabled,
    /// disabled or moved in the tree. Always give it the same list.
    pub fn has_news(&mut self, world: &World, components: &[ComponentId]) -> bool {
        let version = Some(world.versions.of(components));
        mem::replace(&mut self.0, version) != version
    }
}

impl World {
    /// The enabled entities that have a component, with its values, in the order of their ids.
    pub fn enabled_with<C: Component>(&self) -> impl Iterator<Item = (EntityId, C)> {
        let enabled = self.with_component(C::ID).filter(|&entity| self.is_enabled(entity));
        enabled.filter_map(|entity| Some((entity, self.get(entity)?)))
    }

    pub(crate) fn note_versions_under(&mut self, root: EntityId) {
        let below = self.tree().walk(Some(root)).filter_map(|(entity, _)| self.components(entity));
        let present: Vec<ComponentId> = below.flat_map(|it| Vec::from_iter(it.present())).collect();
        present.into_iter().for_each(|component| self.versions.note(component));
    }
}
