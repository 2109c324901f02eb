//! What a player holds.

use std::time::Instant;

use weft_format::{Models, live::RuntimeReport};
use weft_runtime::{TICKS_PER_SECOND, World};

pub struct Game {
    /// The project's name. `None` until the first snapshot has arrived.
    pub title: Option<String>,
    /// The game keeps running while this is false, and catches up afterwards.
    pub connected: bool,
    pub world: World,
    pub models: Models,
    /// How many models have been asked for and not answered.
    pub(crate) loading: usize,
    started: Instant,
}

impl Game {
    pub(crate) fn new() -> Self {
        let (world, models) = (World::default(), Models::new());
        Self { title: None, connected: false, world, models, loading: 0, started: Instant::now() }
    }

    pub(crate) fn report(&self, path: Option<&str>) -> Result<String, String> {
        let report = RuntimeReport {
            revision: self.world.revision(),
            tick: (self.started.elapsed() * TICKS_PER_SECOND).as_secs(),
            loading: self.loading,
            entities: self.world.query(path).map_err(|error| error.to_string())?,
        };
        serde_json::to_string(&report).map_err(|error| error.to_string())
    }
}
