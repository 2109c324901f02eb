//! The memory cap, and the way back from a full heap.
//!
//! All modules share one heap, so one that fills it would starve the others. They get a little more until it has been
//! restarted. If that frees too little, the wrong one was blamed, and all are restarted.

use std::{
    collections::BTreeSet,
    mem,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use mlua::{Lua, Result, Table};
use parking_lot::Mutex;

use crate::Place;

pub(super) const MAX_BYTES: usize = 128 << 20;
/// With this much still in use after a halt, something has to be restarted.
const CROWDED_BYTES: usize = MAX_BYTES / 4 * 3;
/// What a run may add to a crowded heap.
const SPARE_BYTES: usize = MAX_BYTES / 8;

#[derive(Default)]
pub(crate) struct Heap {
    pressure: Mutex<Pressure>,
    /// The heap's size at the end of each collection, added up. It grows about as fast as scripts allocate.
    churn: AtomicU64,
    /// The line at which the collector last found a large heap. Lua gives none for an allocation that fails.
    last_place: Mutex<Option<Place>>,
    /// Which watcher counts. Any before it retires.
    watcher: AtomicU64,
}

#[derive(Default)]
enum Pressure {
    #[default]
    Low,
    /// These modules were halted with the heap crowded.
    Filled(BTreeSet<Arc<str>>),
    /// They have been restarted. The game lets go of their old versions during this tick.
    Easing(BTreeSet<Arc<str>>),
    /// The same, after all have been restarted.
    Cleared,
}

pub(crate) enum Restart {
    /// With what they require.
    These(BTreeSet<Arc<str>>),
    All,
}

impl Heap {
    pub(super) fn watch(lua: &Lua) -> Result<Arc<Self>> {
        let heap = Arc::<Self>::default();
        heap.renew_watch(lua)?;
        Ok(heap)
    }

    /// Leaves a piece of garbage whose finalizer runs after every collection. An overflow can lose it.
    pub(super) fn renew_watch(self: &Arc<Self>, lua: &Lua) -> Result<()> {
        let (heap, number) = (self.clone(), self.watcher.fetch_add(1, Relaxed) + 1);
        let finalizer = lua.create_function(move |lua, watcher: Table| {
            if heap.watcher.load(Relaxed) != number {
                return Ok(());
            }
            let used = lua.used_memory();
            heap.churn.fetch_add(used as u64, Relaxed);
            if used > SPARE_BYTES
                && let Some(place) = Place::current(lua)
            {
                *heap.last_place.lock() = Some(place);
            }
            // This marks it to be finalized again.
            watcher.set_metatable(watcher.metatable())
        })?;
        // Reached only from garbage, the finalizer would be collected along with it.
        lua.set_named_registry_value("weft heap watcher", &finalizer)?;
        lua.create_table()?.set_metatable(Some(lua.create_table_from([("__gc", finalizer)])?))
    }

    pub(super) fn churn(&self) -> u64 {
        self.churn.load(Relaxed)
    }

    pub(super) fn last_place(&self) -> Option<Place> {
        self.last_place.lock().clone()
    }

    /// Begins a run of `module`, and gives the most memory that may be in use during it.
    pub(super) fn ceiling_for(&self, lua: &Lua, module: &str) -> usize {
        *self.last_place.lock() = None;
        let was_restarted = match &*self.pressure.lock() {
            Pressure::Low => return MAX_BYTES,
            Pressure::Easing(modules) => modules.contains(module),
            Pressure::Filled(_) | Pressure::Cleared => false,
        };
        // What it left behind must not raise its own ceiling.
        if was_restarted && !self.exceeds(lua, CROWDED_BYTES) {
            return MAX_BYTES;
        }
        (lua.used_memory() + SPARE_BYTES).clamp(MAX_BYTES, 4 * MAX_BYTES)
    }

    /// Has allocations fail well above `ceiling`, so that the meter usually gets there first, and with a line.
    pub(super) fn limit(lua: &Lua, ceiling: Option<usize>) -> Result<()> {
        lua.set_memory_limit(ceiling.map_or(0, |ceiling| ceiling + MAX_BYTES)).map(drop)
    }

    /// Garbage does not count.
    pub(super) fn exceeds(&self, lua: &Lua, bytes: usize) -> bool {
        lua.used_memory() > bytes && (lua.gc_collect().is_err() || lua.used_memory() > bytes)
    }

    pub(super) fn note_halt(&self, lua: &Lua, module: &Arc<str>) {
        if self.exceeds(lua, CROWDED_BYTES) {
            match &mut *self.pressure.lock() {
                Pressure::Filled(modules) => drop(modules.insert(module.clone())),
                pressure => *pressure = Pressure::Filled([module.clone()].into()),
            }
        }
    }

    /// Takes the next step back from a full heap. Call it between ticks.
    pub(crate) fn relieve(&self, lua: &Lua, restart: impl FnOnce(Restart)) {
        let pressure = mem::take(&mut *self.pressure.lock());
        match pressure {
            Pressure::Filled(modules) => {
                *self.pressure.lock() = Pressure::Easing(modules.clone());
                restart(Restart::These(modules));
            }
            Pressure::Easing(_) if self.exceeds(lua, CROWDED_BYTES) => {
                *self.pressure.lock() = Pressure::Cleared;
                restart(Restart::All);
            }
            _ => {}
        }
    }
}
