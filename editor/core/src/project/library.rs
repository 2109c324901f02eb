//! Cooked models, from memory, the derivation cache, or the originals.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use blake3::Hash;
use parking_lot::Mutex;
use tokio::sync::watch;
use weft_format::{Asset, Model};
use weft_import::{Cache, Sources};
use weft_store::Blobs;

use crate::{Error, Result};

type Slot = Arc<OnceLock<Result<Arc<Model>>>>;

#[derive(Clone)]
pub(crate) struct Library {
    blobs: Blobs,
    cache: Arc<Cache>,
    /// By the digest of the asset's sources.
    models: Arc<Mutex<HashMap<Hash, Slot>>>,
    loaded: watch::Sender<()>,
}

impl Library {
    pub(super) fn new(blobs: Blobs, cache: PathBuf, loaded: watch::Sender<()>) -> Self {
        Self { blobs, cache: Arc::new(Cache::new(cache)), models: Arc::default(), loaded }
    }

    /// Whether all of the asset's originals have arrived.
    pub(crate) fn has_sources(&self, asset: &Asset) -> bool {
        asset.files.iter().all(|file| self.blobs.contains(&file.hash))
    }

    /// Cooks the model if need be. `None` while its originals are on their way.
    pub(crate) fn load(&self, asset: &Asset) -> Option<Result<Arc<Model>>> {
        let (slot, _) = self.slot(asset)?;
        let was_loaded = slot.get().is_some();
        let model = slot.get_or_init(|| self.cook(asset)).clone();
        if !was_loaded {
            self.loaded.send_replace(());
        }
        Some(model)
    }

    /// Like [`Self::load`], but never waits: it cooks in the background, and marks the project changed when done.
    pub(crate) fn poll(&self, asset: &Asset) -> Option<Result<Arc<Model>>> {
        let (slot, is_new) = self.slot(asset)?;
        if is_new {
            let (library, asset) = (self.clone(), asset.clone());
            std::thread::spawn(move || library.load(&asset));
        }
        slot.get().cloned()
    }

    /// Keeps a model that has just been imported.
    pub(crate) fn insert(&self, asset: &Asset, model: Arc<Model>) {
        self.remember(asset, &model);
        self.models.lock().insert(asset.digest(), Arc::new(OnceLock::from(Ok(model))));
    }

    fn slot(&self, asset: &Asset) -> Option<(Slot, bool)> {
        let mut models = self.models.lock();
        match models.get(&asset.digest()) {
            Some(slot) => Some((slot.clone(), false)),
            None => self.has_sources(asset).then(|| (models.entry(asset.digest()).or_default().clone(), true)),
        }
    }

    fn cook(&self, asset: &Asset) -> Result<Arc<Model>> {
        let cook = || {
            let files = asset.files.iter().map(|file| Ok((file.path.clone(), self.blobs.read(&file.hash)?)));
            let model = weft_import::cook(&Sources { files: files.collect::<Result<_>>()? })?.model;
            self.remember(asset, &model);
            Ok(model)
        };
        let model = self.cache.get(&asset.digest()).map_or_else(cook, Ok);
        model.map(Arc::new).map_err(|error: Error| error.at(&asset.path))
    }

    fn remember(&self, asset: &Asset, model: &Model) {
        if let Err(error) = self.cache.put(&asset.digest(), model) {
            tracing::warn!("cannot cache {}: {error}", asset.path);
        }
    }
}
