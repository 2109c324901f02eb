//! What a player holds.

use std::{collections::HashMap, time::Instant};

use blake3::Hash;
use weft_format::{Asset, AssetId, AssetKind, Cooked, Loaded, live::RuntimeReport};
use weft_runtime::{TICKS_PER_SECOND, World};

pub struct Game {
    /// The project's name. `None` until the first snapshot has arrived.
    pub title: Option<String>,
    /// The game keeps running while this is false, and catches up afterwards.
    pub connected: bool,
    pub world: World,
    pub loaded: Loaded,
    /// The digest of each model and image that has been answered, whether or not it could be cooked.
    settled: HashMap<AssetId, Hash>,
    started: Instant,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self {
            title: None,
            connected: false,
            world: World::default(),
            loaded: Loaded::default(),
            settled: HashMap::new(),
            started: Instant::now(),
        }
    }

    /// Drops the assets that the world no longer has, and takes its materials, which need no download.
    pub(crate) fn follow_assets(&mut self) {
        let assets = self.world.assets();
        self.loaded.retain(|id| assets.contains_key(&id));
        self.settled.retain(|id, _| assets.contains_key(id));
        for (id, material) in assets.iter().filter_map(|(&id, asset)| Some((id, Cooked::inline(asset)?))) {
            self.loaded.insert(id, material);
        }
    }

    /// The models and images that are still to come. One that has changed is drawn as it was until then.
    pub(crate) fn missing(&self) -> impl Iterator<Item = (AssetId, Hash)> {
        let fetched = self.world.assets().iter().filter(|(_, asset)| asset.kind() != AssetKind::Material);
        fetched.map(|(&id, asset)| (id, asset.digest())).filter(|(id, digest)| self.settled.get(id) != Some(digest))
    }

    /// Takes the editor's answer, unless the asset has changed since it was asked for.
    pub(crate) fn settle(&mut self, id: AssetId, digest: Hash, answer: Result<Cooked, String>) {
        if self.world.assets().get(&id).map(Asset::digest) != Some(digest) {
            return;
        }
        self.settled.insert(id, digest);
        match answer {
            Ok(cooked) => self.loaded.insert(id, cooked),
            Err(reason) => {
                tracing::warn!("an asset is drawn as a stand-in: {reason}");
                self.loaded.retain(|other| other != id)
            }
        };
    }

    pub(crate) fn report(&self, path: Option<&str>) -> Result<String, String> {
        let report = RuntimeReport {
            revision: self.world.revision(),
            tick: (self.started.elapsed() * TICKS_PER_SECOND).as_secs(),
            loading: self.missing().count(),
            entities: self.world.query(path).map_err(|error| error.to_string())?,
        };
        serde_json::to_string(&report).map_err(|error| error.to_string())
    }
}
