//! The game's clock, and what waits for it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use mlua::Result;
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::TICKS_PER_SECOND;

use super::{Play, turn::Undo};
use crate::refuse;

/// Sixtieths do not add up exactly, and a wait of one second must not take 61 ticks.
pub(crate) const SLACK: f64 = 1e-7;
const MAX_TIMERS: usize = 200_000;

#[derive(Serialize, Deserialize)]
pub(crate) struct Clock {
    pub(crate) ticks: u64,
    /// For the ticks to come.
    pub(crate) scale: f64,
    /// Of this tick, in seconds.
    pub(crate) dt: f64,
    /// The sum of each tick's scale, which is exact at the usual ones.
    scaled_ticks: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { ticks: 0, scale: 1.0, dt: 0.0, scaled_ticks: 0.0 }
    }
}

impl Clock {
    pub(super) fn advance(&mut self) {
        self.ticks += 1;
        self.scaled_ticks += self.scale;
        self.dt = self.scale / f64::from(TICKS_PER_SECOND);
    }

    /// Seconds of game time at the end of this tick.
    pub(crate) fn now(&self) -> f64 {
        self.scaled_ticks / f64::from(TICKS_PER_SECOND)
    }

    fn has_reached(&self, time: f64) -> bool {
        self.now() + SLACK >= time
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Timer {
    Running { since: f64 },
    Spent,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Timers(BTreeMap<Arc<str>, Timer>);

impl Timers {
    pub(super) fn replace(&mut self, key: Arc<str>, timer: Option<Timer>) -> Option<Timer> {
        match timer {
            Some(timer) => self.0.insert(key, timer),
            None => self.0.remove(&key),
        }
    }
}

impl Play {
    /// Starts the timer if it is new, and says whether it rings.
    pub(crate) fn poll_timer(&mut self, key: Arc<str>, seconds: f64, repeats: bool) -> Result<bool> {
        let now = self.clock.now();
        let since = match self.timers.0.get(&key) {
            Some(&Timer::Running { since }) => since,
            Some(Timer::Spent) => return Ok(false),
            None if self.timers.0.len() >= MAX_TIMERS => {
                refuse!("there can be {MAX_TIMERS} timers; cancel those that are done with")
            }
            None => {
                self.set_timer(key.clone(), Some(Timer::Running { since: now }));
                now
            }
        };
        let rings = self.clock.has_reached(since + seconds);
        if rings {
            // It keeps its beat, and does not make up for the periods in which nobody asked.
            let overshoot = (now + SLACK - since) % seconds.max(SLACK) - SLACK;
            self.set_timer(key, Some(if repeats { Timer::Running { since: now - overshoot } } else { Timer::Spent }));
        }
        Ok(rings)
    }

    pub(crate) fn cancel_timer(&mut self, key: Arc<str>) {
        self.set_timer(key, None);
    }

    fn set_timer(&mut self, key: Arc<str>, timer: Option<Timer>) {
        self.charge_bytes(key.len());
        let before = self.timers.replace(key.clone(), timer);
        self.turn.note(Undo::Timer(key, before));
    }
}

/// When entities are to be destroyed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lifetimes {
    ends: BTreeMap<EntityId, f64>,
    /// No time is negative, so their bits sort as they do.
    queue: BTreeSet<(u64, EntityId)>,
}

impl Lifetimes {
    pub(crate) fn end_of(&self, entity: EntityId) -> Option<f64> {
        self.ends.get(&entity).copied()
    }

    pub(super) fn entities(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.ends.keys().copied()
    }

    /// The earliest end stands, so that asking on every tick does not put it off.
    pub(super) fn limit(&mut self, entity: EntityId, end: f64) {
        if self.end_of(entity).is_none_or(|present| end < present) {
            self.forget(entity);
            self.ends.insert(entity, end);
            self.queue.insert((end.to_bits(), entity));
        }
    }

    pub(super) fn forget(&mut self, entity: EntityId) {
        if let Some(end) = self.ends.remove(&entity) {
            self.queue.remove(&(end.to_bits(), entity));
        }
    }

    pub(super) fn take_expired(&mut self, now: f64) -> Vec<EntityId> {
        let expired = self.queue.iter().take_while(|(end, _)| f64::from_bits(*end) <= now + SLACK);
        let expired = Vec::from_iter(expired.map(|&(_, entity)| entity));
        expired.iter().for_each(|&entity| self.forget(entity));
        expired
    }
}
