//! Turning real time into whole ticks.

use std::time::Duration;

use weft_runtime::TICKS_PER_SECOND;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// Time beyond this many ticks is dropped. Otherwise a game that is too slow falls further behind with each try.
pub(crate) const MOST_CATCH_UP: u32 = 6;

#[derive(Default)]
pub struct Clock {
    /// Time that has passed and is not simulated yet.
    owed: Duration,
}

impl Clock {
    pub fn add(&mut self, elapsed: Duration) {
        self.owed = self.owed.saturating_add(elapsed).min(TICK * MOST_CATCH_UP);
    }

    /// Whether a tick is due. If so, it counts as run.
    pub fn take_tick(&mut self) -> bool {
        self.owed.checked_sub(TICK).map(|rest| self.owed = rest).is_some()
    }

    pub fn until_next_tick(&self) -> Duration {
        TICK.saturating_sub(self.owed)
    }

    /// How far it is from the last tick to the next, from 0 to 1.
    pub(crate) fn fraction(&self) -> f64 {
        self.owed.div_duration_f64(TICK).min(1.0)
    }
}
