//! Events between entities, from Rapier's events between colliders.
//!
//! Two entities touch while any of their colliders do. So a compound body lands once, and a collider that an edit
//! replaces does not leave and enter again.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    mem,
    sync::{Mutex, PoisonError},
};

use rapier3d::{
    dynamics::{RigidBodySet, SoftBodySet, SoftBodyTearEvent},
    geometry::{Collider, ColliderSet, CollisionEvent, ContactPair},
    pipeline::EventHandler,
};
use serde::{Deserialize, Serialize};
use weft_format::EntityId;

use crate::space::unpack;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ContactKind {
    CollisionEnter,
    CollisionExit,
    TriggerEnter,
    TriggerExit,
}

impl ContactKind {
    /// What scripts call it.
    pub fn name(self) -> &'static str {
        ["collision.enter", "collision.exit", "trigger.enter", "trigger.exit"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Contact {
    pub kind: ContactKind,
    /// Two bodies, or a sensor and then what it notices. In an exit either may be gone.
    pub entities: [EntityId; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Pair {
    entities: [EntityId; 2],
    is_trigger: bool,
}

impl Pair {
    fn of(colliders: [&Collider; 2]) -> Self {
        let mut sides = colliders.map(|collider| (!collider.is_sensor(), unpack(collider.user_data)[1]));
        sides.sort();
        Self { entities: sides.map(|(_, entity)| entity), is_trigger: colliders.iter().any(|it| it.is_sensor()) }
    }
}

/// The handles of two colliders, the lower first.
type Colliders = [(u32, u32); 2];

/// What Rapier tells during a step: `Some` for a start, and `None` for a stop.
#[derive(Default)]
pub(crate) struct Inbox(Mutex<Vec<(Colliders, Option<Pair>)>>);

impl EventHandler for Inbox {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        set: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        let handles = [event.collider1(), event.collider2()];
        let pair = match handles.map(|handle| set.get(handle)) {
            [Some(one), Some(other)] if event.started() => Some(Pair::of([one, other])),
            _ => None,
        };
        let mut colliders = handles.map(|handle| handle.into_raw_parts());
        colliders.sort();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((colliders, pair));
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Contacts {
    touching: BTreeMap<Colliders, Pair>,
    /// How many pairs of colliders touch. Never zero.
    counts: BTreeMap<Pair, usize>,
    events: Vec<Contact>,
}

impl Contacts {
    pub(crate) fn events(&self) -> &[Contact] {
        &self.events
    }

    pub(crate) fn touching(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        let pairs = self.counts.keys().filter(move |pair| pair.entities.contains(&entity));
        pairs.map(move |&Pair { entities: [one, other], .. }| if one == entity { other } else { one })
    }

    /// Replaces the events with those of one step.
    pub(crate) fn read(&mut self, inbox: Inbox) {
        // Each change of a pair, with whether it touched before.
        let mut changes: Vec<(Pair, bool)> = Vec::new();
        for (colliders, started) in inbox.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
            match (self.touching.entry(colliders), started) {
                (Entry::Vacant(entry), Some(pair)) => {
                    let count = self.counts.entry(*entry.insert(pair)).or_default();
                    changes.push((pair, mem::replace(count, *count + 1) > 0));
                }
                (Entry::Occupied(entry), None) => {
                    let pair = entry.remove();
                    changes.push((pair, true));
                    if let Entry::Occupied(mut count) = self.counts.entry(pair) {
                        *count.get_mut() -= 1;
                        if *count.get() == 0 {
                            count.remove();
                        }
                    }
                }
                _ => {}
            }
        }
        changes.sort_by_key(|&(pair, _)| pair);
        changes.dedup_by_key(|&mut (pair, _)| pair);

        self.events.clear();
        for (pair, touched) in changes {
            let [enter, exit] = match pair.is_trigger {
                true => [ContactKind::TriggerEnter, ContactKind::TriggerExit],
                false => [ContactKind::CollisionEnter, ContactKind::CollisionExit],
            };
            let kinds = [(!touched).then_some(enter), (!self.counts.contains_key(&pair)).then_some(exit)];
            self.events.extend(kinds.into_iter().flatten().map(|kind| Contact { kind, entities: pair.entities }));
        }
    }

    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        for Pair { entities: [one, other], is_trigger } in self.counts.keys() {
            hasher.update(&one.0).update(&other.0).update(&[u8::from(*is_trigger)]);
        }
    }
}
