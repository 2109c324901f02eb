//! Turns whatever places people wrote into one valid tree.
//!
//! Concurrent moves can form a cycle. Every peer breaks it the same way on reading, by hanging its lowest id under
//! the world, and nobody writes a repair.

use std::collections::{BTreeSet, HashMap};

use weft_format::{EntityId, Order, Place, Siblings};

#[derive(Clone, Debug, Default)]
pub(crate) struct Hierarchy {
    places: HashMap<EntityId, Place>,
    deleted: BTreeSet<EntityId>,
    /// Each written place, with the entity there.
    children: Siblings,
    /// The lowest id of each cycle.
    breakers: BTreeSet<EntityId>,
}

impl Hierarchy {
    pub(crate) fn set_place(&mut self, entity: EntityId, place: Option<Place>) {
        if let Some(old) = self.places.remove(&entity) {
            self.children.remove(old, entity);
        }
        if let Some(place) = place {
            self.children.insert(place.clone(), entity);
            self.places.insert(entity, place);
        }
    }

    pub(crate) fn set_deleted(&mut self, entity: EntityId, deleted: bool) {
        if deleted {
            self.deleted.insert(entity);
        } else {
            self.deleted.remove(&entity);
        }
    }

    /// Finds the cycles again after `moved` were given new places, and adds the entities that this moves in turn.
    pub(crate) fn break_cycles(&mut self, moved: &mut BTreeSet<EntityId>) {
        let mut breakers = BTreeSet::new();
        let mut walk_of = HashMap::new();
        // A new cycle passes through an entity that moved, and an old one through its breaker.
        for (walk, &start) in moved.iter().chain(&self.breakers).enumerate() {
            let mut at = Some(start);
            while let Some(entity) = at
                && !walk_of.contains_key(&entity)
            {
                walk_of.insert(entity, walk);
                at = self.written_parent(entity);
            }
            if let Some(again) = at.filter(|entity| walk_of[entity] == walk) {
                let next = |&entity: &EntityId| self.written_parent(entity).filter(|&parent| parent != again);
                breakers.extend(std::iter::successors(Some(again), next).min());
            }
        }
        moved.extend(breakers.symmetric_difference(&self.breakers));
        self.breakers = breakers;
    }

    pub(crate) fn breakers(&self) -> impl Iterator<Item = EntityId> {
        self.breakers.iter().copied()
    }

    pub(crate) fn written_parent(&self, entity: EntityId) -> Option<EntityId> {
        self.places.get(&entity)?.parent
    }

    pub(crate) fn is_breaker(&self, entity: EntityId) -> bool {
        self.breakers.contains(&entity)
    }

    pub(crate) fn is_deleted(&self, entity: EntityId) -> bool {
        self.deleted.contains(&entity)
    }

    /// Where the entity hangs once cycles are broken. `None` if it was never placed, or is itself deleted.
    pub(crate) fn place(&self, entity: EntityId) -> Option<Place> {
        if entity == EntityId::WORLD {
            return Some(Place::default());
        }
        let mut place = self.places.get(&entity).filter(|_| !self.is_deleted(entity))?.clone();
        if self.breakers.contains(&entity) {
            place.parent = Some(EntityId::WORLD);
        }
        Some(place)
    }

    /// The entities that show exactly when `parent` does.
    pub(crate) fn children(&self, parent: Option<EntityId>) -> impl Iterator<Item = EntityId> {
        self.all_children(parent).filter(|&child| !self.is_deleted(child))
    }

    pub(crate) fn deleted_children(&self, parent: EntityId) -> impl Iterator<Item = EntityId> {
        // Few are deleted, and a parent may have very many children.
        self.deleted.iter().copied().filter(move |&child| self.written_parent(child) == Some(parent))
    }

    fn all_children(&self, parent: Option<EntityId>) -> impl Iterator<Item = EntityId> {
        let written = self.children.under(parent).filter(|child| !self.breakers.contains(child));
        let adopted = self.breakers().take_while(move |_| parent == Some(EntityId::WORLD));
        parent.is_none().then_some(EntityId::WORLD).into_iter().chain(written).chain(adopted)
    }

    /// The last position that was written under a parent, even for a child that is hidden or deleted.
    pub(crate) fn last_order(&self, parent: Option<EntityId>) -> Option<&Order> {
        Some(&self.places.get(&self.children.under(parent).next_back()?)?.order)
    }

    /// Whether the entity was ever given a place.
    pub(crate) fn holds(&self, entity: EntityId) -> bool {
        entity == EntityId::WORLD || self.places.contains_key(&entity)
    }

    /// Whether it is placed, and neither it nor an ancestor is deleted.
    pub(crate) fn is_live(&self, entity: EntityId) -> bool {
        let lineage = std::iter::successors(self.place(entity), |place| self.place(place.parent?));
        lineage.last().is_some_and(|top| top.parent.is_none())
    }

    /// How many ancestors each entity has, or `None` for one that is hidden because it or an ancestor is deleted.
    pub(crate) fn depths(&self, entities: &BTreeSet<EntityId>) -> Vec<(Option<usize>, EntityId)> {
        let mut known: HashMap<EntityId, Option<usize>> = HashMap::new();
        let mut depth = |start: EntityId| {
            let mut trail = Vec::new();
            let mut at = Some(start);
            // One more than the depth of whatever the trail hangs from.
            let mut next = loop {
                let Some(entity) = at else { break Some(0) };
                if let Some(&depth) = known.get(&entity) {
                    break depth.map(|depth| depth + 1);
                }
                trail.push(entity);
                let Some(place) = self.place(entity) else { break None };
                at = place.parent;
            };
            for entity in trail.into_iter().rev() {
                known.insert(entity, next);
                next = next.map(|depth| depth + 1);
            }
            known[&start]
        };
        entities.iter().map(|&entity| (depth(entity), entity)).collect()
    }
}
