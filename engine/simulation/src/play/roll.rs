//! The order of entities, and an index of their names.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use weft_format::{EntityId, Tree};
use weft_runtime::IdMap;

/// Numbers entities as the outliner listed them at the start, and then as they came. Scripts see them in that order,
/// which means something to people where the order of ids does not.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Roll {
    numbers: IdMap<u64>,
    by_name: HashMap<Arc<str>, BTreeMap<u64, EntityId>>,
    last: u64,
}

impl Roll {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut roll = Self::default();
        for (entity, _) in tree.walk(None) {
            roll.add(entity, tree.name(entity).cloned().unwrap_or_default());
        }
        roll
    }

    pub(crate) fn number(&self, entity: EntityId) -> Option<u64> {
        self.numbers.get(&entity).copied()
    }

    /// In no order.
    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.numbers.keys().copied()
    }

    /// In order.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = EntityId> {
        self.by_name.get(name).into_iter().flat_map(|namesakes| namesakes.values().copied())
    }

    pub(super) fn sort(&self, entities: &mut [EntityId]) {
        entities.sort_by_cached_key(|&entity| self.number(entity));
    }

    pub(super) fn add(&mut self, entity: EntityId, name: Arc<str>) {
        self.last += 1;
        self.enter(entity, self.last, name);
    }

    pub(super) fn rename(&mut self, entity: EntityId, from: &str, to: Arc<str>) {
        if let Some(number) = self.remove(entity, from) {
            self.enter(entity, number, to);
        }
    }

    /// Returns the number that it had.
    pub(super) fn remove(&mut self, entity: EntityId, name: &str) -> Option<u64> {
        let number = self.numbers.remove(&entity)?;
        let namesakes = self.by_name.get_mut(name)?;
        namesakes.remove(&number);
        if namesakes.is_empty() {
            self.by_name.remove(name);
        }
        Some(number)
    }

    fn enter(&mut self, entity: EntityId, number: u64, name: Arc<str>) {
        self.numbers.insert(entity, number);
        self.by_name.entry(name).or_default().insert(number, entity);
    }
}
