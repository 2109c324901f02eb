//! Events, which are sent in one tick and read in the next.

use std::{borrow::Cow, collections::HashMap, mem};

use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_physics::Contact;
use weft_runtime::IdMap;

use super::{PlayerNumber, Scalar};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Event {
    pub(crate) name: Cow<'static, str>,
    pub(crate) source: Option<EntityId>,
    pub(crate) target: Option<EntityId>,
    pub(crate) value: Option<Scalar>,
    pub(crate) player: Option<PlayerNumber>,
    pub(crate) job: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Events {
    pub(super) sent: Vec<Event>,
    pub(super) delivered: Vec<Event>,
    /// Made when a script first asks, since a heap of crates sends many that nobody reads.
    #[serde(skip)]
    index: Option<HashMap<Cow<'static, str>, Positions>>,
}

/// Where the events of one name are among those delivered.
#[derive(Default)]
struct Positions {
    all: Vec<usize>,
    by_target: IdMap<Vec<usize>>,
}

impl Event {
    pub(crate) fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), source: None, target: None, value: None, player: None, job: None }
    }
}

impl Events {
    pub(crate) fn send(&mut self, event: Event) {
        self.sent.push(event);
    }

    /// One of the engine's own.
    pub(super) fn tell(&mut self, target: EntityId, name: &'static str, value: Option<Scalar>) {
        self.send(Event { source: Some(target), target: Some(target), value, ..Event::named(name) });
    }

    /// Each of the two is told about the other.
    pub(super) fn send_contact(&mut self, contact: &Contact) {
        let [first, second] = contact.entities.map(Some);
        let event = |source, target| Event { source, target, ..Event::named(contact.kind.name()) };
        self.sent.extend([event(second, first), event(first, second)]);
    }

    pub(super) fn deliver(&mut self) {
        self.delivered = mem::take(&mut self.sent);
        self.index = None;
    }

    /// In the order that they were sent.
    pub(crate) fn read(&mut self, name: &str, target: Option<EntityId>) -> Vec<Event> {
        let index = self.index.get_or_insert_with(|| index(&self.delivered));
        let positions = index.get(name).and_then(|it| target.map_or(Some(&it.all), |target| it.by_target.get(&target)));
        positions.into_iter().flatten().map(|&position| self.delivered[position].clone()).collect()
    }
}

fn index(events: &[Event]) -> HashMap<Cow<'static, str>, Positions> {
    let mut index = HashMap::<_, Positions>::new();
    for (position, event) in events.iter().enumerate() {
        let positions = index.entry(event.name.clone()).or_default();
        positions.all.push(position);
        if let Some(target) = event.target {
            positions.by_target.entry(target).or_default().push(position);
        }
    }
    index
}
