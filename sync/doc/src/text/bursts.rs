//! A set of bursts, and its text.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    Burst, BurstId, Writer, rewrite,
    sequence::{Early, Sequence},
};

/// The same set gives the same text, however it came about. A burst that builds on one outside the set has no effect
/// where it does so.
///
/// The text is worked out when it is asked for. Adding costs what is added, and so does taking the latest additions out
/// for a while, as a transaction does. Taking anything else out reads the whole set again.
#[derive(Debug, Default)]
pub struct Bursts {
    all: BTreeMap<BurstId, Burst>,
    reading: Mutex<Reading>,
}

/// The text of a nearby set.
#[derive(Debug, Default)]
struct Reading {
    /// `None` until it is needed.
    sequence: Option<Sequence>,
    text: Arc<str>,
    /// In the set, and not read.
    unread: BTreeSet<BurstId>,
    /// Read, and no longer in the set.
    withdrawn: BTreeSet<BurstId>,
    /// The bursts that were read last, and the text before them.
    latest: (BTreeSet<BurstId>, Arc<str>),
    /// Whether a step was refused. Which one can depend on the order, so such a set is always read in order of id.
    is_unsound: bool,
}

impl Bursts {
    pub fn insert(&mut self, burst: Burst) {
        let id = burst.id();
        if self.all.insert(id, burst).is_none() {
            let mut reading = self.lock();
            if !reading.withdrawn.remove(&id) {
                reading.unread.insert(id);
            }
        }
    }

    pub fn remove(&mut self, id: BurstId) {
        if self.all.remove(&id).is_some() {
            let mut reading = self.lock();
            if !reading.unread.remove(&id) {
                reading.withdrawn.insert(id);
            }
        }
    }

    pub fn get(&self, id: BurstId) -> Option<&Burst> {
        self.all.get(&id)
    }

    /// In order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Burst> {
        self.all.values()
    }

    pub fn text(&self) -> Arc<str> {
        let mut reading = self.lock();
        if reading.unread.is_empty() && !reading.withdrawn.is_empty() && reading.withdrawn == reading.latest.0 {
            return reading.latest.1.clone();
        }
        if !self.all.is_empty() || !reading.withdrawn.is_empty() {
            reading.catch_up(&self.all);
        }
        reading.text.clone()
    }

    /// The burst that turns `base` into `contents`, and keeps what has been written since `base`. With none, the base is
    /// the present text. Returns `None` if that changes nothing.
    pub fn write(&self, base: Option<&str>, contents: &str, writer: Writer) -> Option<Burst> {
        rewrite::write(self.lock().catch_up(&self.all), base, contents, writer)
    }

    /// The burst that takes back what these did together, and leaves all other text alone. Reverting that one redoes
    /// them. Returns `None` if nothing of their work is left to take back.
    pub fn revert(&self, bursts: &[BurstId], writer: Writer) -> Option<Burst> {
        let reverted = BTreeSet::from_iter(bursts).into_iter().filter_map(|id| self.all.get(id));
        let revivals = self.iter().flat_map(Burst::revivals).copied();
        rewrite::revert(self.lock().catch_up(&self.all), reverted, revivals, writer)
    }

    pub(super) fn is_sound(&self) -> bool {
        let mut reading = self.lock();
        reading.catch_up(&self.all);
        !reading.is_unsound
    }

    fn lock(&self) -> MutexGuard<'_, Reading> {
        self.reading.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reading {
    fn catch_up(&mut self, all: &BTreeMap<BurstId, Burst>) -> &Sequence {
        let (unread, withdrawn) = (std::mem::take(&mut self.unread), std::mem::take(&mut self.withdrawn));
        let mut sequence = self.sequence.take().filter(|_| withdrawn.is_empty());
        if let Some(open) = sequence.as_mut().filter(|_| !unread.is_empty()) {
            let updates = unread.iter().filter_map(|id| all.get(id)).flat_map(Burst::updates);
            if !self.is_unsound && open.take(updates, Early::Waits).refusal.is_none() {
                self.latest = (unread, std::mem::replace(&mut self.text, open.text().into()));
            } else {
                sequence = None;
            }
        }
        let sequence = sequence.unwrap_or_else(|| {
            let mut sequence = Sequence::default();
            self.is_unsound = sequence.take(all.values().flat_map(Burst::updates), Early::Waits).refusal.is_some();
            (self.text, self.latest) = (sequence.text().into(), Default::default());
            sequence
        });
        self.sequence.insert(sequence)
    }
}

/// A yrs document cannot be copied, so the copy reads its bursts when it is asked for its text.
impl Clone for Bursts {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), reading: Mutex::default() }
    }
}

impl FromIterator<Burst> for Bursts {
    fn from_iter<I: IntoIterator<Item = Burst>>(bursts: I) -> Self {
        Self { all: bursts.into_iter().map(|burst| (burst.id(), burst)).collect(), reading: Mutex::default() }
    }
}
