//! The rooms that this copy's person hosts.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Person;

/// A room whose host has been silent for this long is taken as closed.
const LEASE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Rooms(Mutex<BTreeMap<String, (RoomEntry, Instant)>>);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RoomEntry {
    pub ticket: String,
    pub host: Person,
    pub workspace: String,
    /// Why it does not run the workspace's last revision.
    pub refusal: Option<String>,
    /// Whether another copy hosts it.
    pub remote: bool,
}

impl Rooms {
    pub(crate) fn note(&self, entry: RoomEntry) {
        self.0.lock().insert(entry.ticket.clone(), (entry, Instant::now()));
    }

    pub(super) fn open(&self) -> Vec<RoomEntry> {
        let mut rooms = self.0.lock();
        rooms.retain(|_, (_, heard)| heard.elapsed() < LEASE);
        rooms.values().map(|(entry, _)| entry.clone()).collect()
    }
}
