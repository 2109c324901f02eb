//! What is selected.

use std::collections::BTreeSet;

use weft_format::{EntityId, Tree};

#[derive(Default)]
pub(super) struct Selection {
    entities: BTreeSet<EntityId>,
    active: Option<EntityId>,
    version: u64,
}

impl Selection {
    /// The entity that was selected last. The inspector and the gizmo show it.
    pub(super) fn active(&self) -> Option<EntityId> {
        self.active
    }

    /// It differs after any change.
    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn len(&self) -> usize {
        self.entities.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = EntityId> {
        self.entities.iter().copied()
    }

    pub(super) fn contains(&self, entity: EntityId) -> bool {
        self.entities.contains(&entity)
    }

    pub(super) fn replace(&mut self, entities: impl IntoIterator<Item = EntityId>) {
        *self = Self { version: self.version, ..Self::default() };
        self.extend(entities);
    }

    pub(super) fn extend(&mut self, entities: impl IntoIterator<Item = EntityId>) {
        self.version += 1;
        for entity in entities {
            self.entities.insert(entity);
            self.active = Some(entity);
        }
    }

    pub(super) fn toggle(&mut self, entity: EntityId) {
        if self.contains(entity) {
            self.retain(|other| other != entity);
        } else {
            self.extend([entity]);
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(EntityId) -> bool) {
        self.version += 1;
        self.entities.retain(|&entity| keep(entity));
        self.active = self.active.filter(|&active| keep(active)).or(self.entities.last().copied());
    }

    /// Those with no selected ancestor: acting on them acts on the rest.
    pub(super) fn roots(&self, tree: &Tree) -> Vec<EntityId> {
        let is_root = |&entity: &EntityId| !tree.lineage(entity).skip(1).any(|ancestor| self.contains(ancestor));
        self.entities.iter().copied().filter(is_root).collect()
    }
}
