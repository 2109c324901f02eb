//! Named sets of entities.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use mlua::Result;
use serde::{Deserialize, Serialize};
use weft_format::EntityId;

use crate::refuse;

const MAX_MEMBERSHIPS: usize = 500_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Groups {
    members: BTreeMap<Arc<str>, BTreeSet<EntityId>>,
    of_entity: BTreeMap<EntityId, BTreeSet<Arc<str>>>,
    memberships: usize,
}

impl Groups {
    pub(crate) fn contains(&self, entity: EntityId, group: &str) -> bool {
        self.members.get(group).is_some_and(|members| members.contains(&entity))
    }

    /// In name order.
    pub(crate) fn of(&self, entity: EntityId) -> impl Iterator<Item = &Arc<str>> {
        self.of_entity.get(&entity).into_iter().flatten()
    }

    pub(super) fn members(&self, group: &str) -> impl ExactSizeIterator<Item = EntityId> {
        static NOBODY: BTreeSet<EntityId> = BTreeSet::new();
        self.members.get(group).unwrap_or(&NOBODY).iter().copied()
    }

    /// Those that are in any group.
    pub(super) fn entities(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.of_entity.keys().copied()
    }

    pub(super) fn check_room(&self) -> Result<()> {
        if self.memberships >= MAX_MEMBERSHIPS {
            refuse!("groups can have {MAX_MEMBERSHIPS} members in all; remove those that are done with");
        }
        Ok(())
    }

    pub(super) fn join(&mut self, entity: EntityId, group: Arc<str>) {
        self.memberships += usize::from(self.members.entry(group.clone()).or_default().insert(entity));
        self.of_entity.entry(entity).or_default().insert(group);
    }

    pub(super) fn leave(&mut self, entity: EntityId, group: &Arc<str>) {
        self.memberships -= usize::from(unlink(&mut self.members, group, &entity));
        unlink(&mut self.of_entity, &entity, group);
    }

    pub(super) fn forget(&mut self, entity: EntityId) {
        self.of_entity.remove(&entity).iter().flatten().for_each(|group| self.leave(entity, group));
    }
}

/// Leaves no empty set behind, and says whether the item was there.
fn unlink<K: Ord, V: Ord>(sets: &mut BTreeMap<K, BTreeSet<V>>, key: &K, item: &V) -> bool {
    let Some(set) = sets.get_mut(key) else { return false };
    let was_there = set.remove(item);
    if set.is_empty() {
        sets.remove(key);
    }
    was_there
}
