//! Cooked assets, from memory, the derivation cache, or the originals.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, VecDeque},
    path::PathBuf,
    sync::{
        Arc, OnceLock,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use blake3::Hash;
use parking_lot::Mutex;
use tokio::sync::watch;
use weft_format::{Asset, Cooked, Mesh};
use weft_import::{Cache, Outcome, Progress, Sources};
use weft_store::Blobs;

use crate::{Error, ErrorCode, Result};

/// A cook can take gigabytes, so this is low whatever the number of cores.
const MOST_WORKERS: usize = 3;
/// How much is kept in memory of the assets that nothing else holds.
const IDLE_BYTES: usize = 256 << 20;
/// These many of them are kept whatever their size, so that whoever waits for one finds it.
const FEWEST_IDLE: usize = MOST_WORKERS;
const RETRY_INTERVAL: Duration = Duration::from_secs(5);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct Library {
    blobs: Blobs,
    cache: Cache,
    state: Arc<Mutex<State>>,
    changed: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    /// By the digest of the asset's sources and settings.
    slots: HashMap<Hash, Slot>,
    /// Counts the uses of slots, and chores.
    clock: u64,
    waiting: VecDeque<Asset>,
    workers: usize,
    /// By the time that they started.
    chores: BTreeMap<u64, Chore>,
}

/// Work that nobody asked for in so many words, and that every view shows.
#[derive(Clone)]
pub(crate) struct Chore {
    pub(crate) label: String,
    pub(crate) progress: Progress,
    pub(crate) is_cancellable: bool,
}

#[derive(Default)]
struct Slot {
    cooked: Arc<OnceLock<Result<Cooked>>>,
    last_used: u64,
    /// When its originals could not be read. That may pass, unlike a fault in them.
    unreadable_since: Option<Instant>,
}

impl Library {
    pub(super) fn new(blobs: Blobs, cache: PathBuf, changed: watch::Sender<()>) -> Self {
        Self { blobs, cache: Cache::new(cache), state: Arc::default(), changed }
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Whether all of the asset's originals have arrived.
    pub(crate) fn has_sources(&self, asset: &Asset) -> bool {
        asset.files.iter().all(|file| self.blobs.contains(&file.hash))
    }

    /// Cooks the asset if need be. `None` while its originals are on their way.
    pub(crate) fn load(&self, asset: &Asset) -> Option<Result<Cooked>> {
        if let Some(material) = Cooked::inline(asset) {
            return Some(Ok(material));
        }
        let (slot, _) = self.slot(&mut self.state.lock(), asset)?;
        let was_loaded = slot.get().is_some();
        let cooked = slot.get_or_init(|| self.fetch(asset).map_err(|error| error.at(&asset.path))).clone();
        if !was_loaded {
            let mut state = self.state.lock();
            let is_unreadable = cooked.as_ref().is_err_and(|error| error.code != ErrorCode::BadAsset);
            state.touch(asset.digest()).unreadable_since = is_unreadable.then(Instant::now);
            state.forget_idle();
            self.changed.send_replace(());
        }
        Some(cooked)
    }

    /// Like [`Self::load`], but never waits: it cooks in the background, and marks the project changed when done.
    pub(crate) fn poll(&self, asset: &Asset) -> Option<Result<Cooked>> {
        if let Some(material) = Cooked::inline(asset) {
            return Some(Ok(material));
        }
        let mut state = self.state.lock();
        let (slot, is_new) = self.slot(&mut state, asset)?;
        if is_new {
            state.enqueue(asset);
            let most = thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
            if state.workers < most {
                state.workers += 1;
                let library = self.clone();
                thread::spawn(move || library.work());
            }
        }
        slot.get().cloned()
    }

    /// Keeps an asset that has just been imported.
    pub(crate) fn insert(&self, asset: &Asset, cooked: Cooked) {
        self.remember(asset, &cooked);
        let mut state = self.state.lock();
        let slot = state.touch(asset.digest());
        // What is there already may be in use, and its users would take a copy for a change.
        if !matches!(slot.cooked.get(), Some(Ok(_))) {
            (slot.cooked, slot.unreadable_since) = (Arc::new(OnceLock::from(Ok(cooked))), None);
        }
        state.forget_idle();
    }

    /// The one that has been running for longest.
    pub(crate) fn chore(&self) -> Option<Chore> {
        self.state.lock().chores.values().next().cloned()
    }

    /// Runs an import that a change under `Assets/` has caused, where people can watch and cancel it.
    pub(super) fn importing<T>(&self, file: &str, work: impl FnOnce(&Progress) -> T) -> T {
        self.shown(format!("Importing {file}"), true, work)
    }

    pub(crate) fn shown<T>(&self, label: String, is_cancellable: bool, work: impl FnOnce(&Progress) -> T) -> T {
        let (progress, mut state) = (Progress::default(), self.state.lock());
        state.clock += 1;
        let started = state.clock;
        state.chores.insert(started, Chore { label, progress: progress.clone(), is_cancellable });
        drop(state);
        self.changed.send_replace(());
        let outcome = work(&progress);
        self.state.lock().chores.remove(&started);
        self.changed.send_replace(());
        outcome
    }

    /// Cooks on this thread, and marks the project changed as `progress` advances.
    pub(super) fn cook(&self, asset: &Asset, sources: &Sources, progress: &Progress) -> Result<Outcome> {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let mut told = None;
                while ended.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    let fraction = Some(progress.fraction());
                    if std::mem::replace(&mut told, fraction) != fraction {
                        self.changed.send_replace(());
                    }
                }
            });
            let _running = running;
            Ok(weft_import::cook(sources, &asset.get(), progress)?)
        })
    }

    /// Also says whether the slot is new.
    fn slot(&self, state: &mut State, asset: &Asset) -> Option<(Arc<OnceLock<Result<Cooked>>>, bool)> {
        let digest = asset.digest();
        if state
            .slots
            .get(&digest)
            .and_then(|slot| slot.unreadable_since)
            .is_some_and(|it| it.elapsed() > RETRY_INTERVAL)
        {
            state.slots.remove(&digest);
        }
        let is_new = !state.slots.contains_key(&digest);
        (!is_new || self.has_sources(asset)).then(|| (state.touch(digest).cooked.clone(), is_new))
    }

    fn work(&self) {
        loop {
            let mut state = self.state.lock();
            let Some(asset) = state.waiting.pop_front() else {
                state.workers -= 1;
                return;
            };
            drop(state);
            self.load(&asset);
        }
    }

    fn fetch(&self, asset: &Asset) -> Result<Cooked> {
        if let Some(cooked) = self.cache.get(&asset.digest()) {
            return Ok(cooked);
        }
        let files = asset.files.iter().map(|file| Ok::<_, Error>((file.path.clone(), self.blobs.read(&file.hash)?)));
        let sources = Sources { files: files.collect::<Result<_>>()? };
        let outcome =
            self.shown(format!("Preparing {}", asset.path), false, |progress| self.cook(asset, &sources, progress))?;
        self.remember(asset, &outcome.cooked);
        Ok(outcome.cooked)
    }

    fn remember(&self, asset: &Asset, cooked: &Cooked) {
        if let Err(error) = self.cache.put(&asset.digest(), cooked) {
            tracing::warn!("cannot cache {}: {error}", asset.path);
        }
    }
}

impl State {
    fn touch(&mut self, digest: Hash) -> &mut Slot {
        self.clock += 1;
        let slot = self.slots.entry(digest).or_default();
        slot.last_used = self.clock;
        slot
    }

    /// It replaces a version of the same asset that is still waiting, as when someone drags a setting. Whoever wants
    /// that one polls again.
    fn enqueue(&mut self, asset: &Asset) {
        let Some(stale) = self.waiting.iter_mut().find(|other| other.path == asset.path) else {
            return self.waiting.push_back(asset.clone());
        };
        let digest = std::mem::replace(stale, asset.clone()).digest();
        let is_unwanted = |slot: &Slot| slot.cooked.get().is_none() && Arc::strong_count(&slot.cooked) == 1;
        if self.slots.get(&digest).is_some_and(is_unwanted) {
            self.slots.remove(&digest);
        }
    }

    fn forget_idle(&mut self) {
        let idle = |(&digest, slot): (&Hash, &Slot)| Some((slot.last_used, idle_bytes(slot.cooked.get()?)?, digest));
        let mut idle: Vec<_> = self.slots.iter().filter_map(idle).collect();
        idle.sort_by_key(|&(last_used, ..)| Reverse(last_used));
        let mut total = 0;
        for (index, (_, bytes, digest)) in idle.into_iter().enumerate() {
            total += bytes;
            if index >= FEWEST_IDLE && total > IDLE_BYTES {
                self.slots.remove(&digest);
            }
        }
    }
}

/// Roughly how much memory forgetting it would free. `None` if something else holds it.
fn idle_bytes(cooked: &Result<Cooked>) -> Option<usize> {
    /// With its normal, tangent and texture coordinates.
    const VERTEX_BYTES: usize = 48;
    let mesh =
        |mesh: &Mesh| mesh.positions.len() * VERTEX_BYTES * (1 + mesh.morphs.len()) + size_of_val(&*mesh.indices);
    match cooked {
        Ok(Cooked::Model(model)) if Arc::strong_count(model) == 1 => {
            Some(model.meshes.iter().map(mesh).chain(model.images.iter().map(|image| image.rgba.len())).sum())
        }
        Ok(Cooked::Image(image)) if Arc::strong_count(image) == 1 => Some(image.rgba.len()),
        Ok(Cooked::Sound(sound)) if Arc::strong_count(sound) == 1 => Some(sound.file.len()),
        Ok(Cooked::Font(font)) if Arc::strong_count(font) == 1 => Some(font.file.len()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use weft_format::Image;

    use super::*;

    #[test]
    fn the_oldest_assets_that_nothing_holds_are_forgotten() {
        let mut state = State::default();
        let digest = |number: u8| blake3::hash(&[number]);
        // Zeroed memory that is never written costs nothing.
        let image = || Cooked::from(Image::from_bytes(1, 1, vec![0; IDLE_BYTES / 4]));
        let held = image();
        state.touch(digest(0)).cooked.get_or_init(|| Ok(held.clone()));
        for number in 1..8 {
            state.touch(digest(number)).cooked.get_or_init(|| Ok(image()));
        }
        state.touch(digest(1));
        state.forget_idle();
        let kept = (0..8).filter(|&number| state.slots.contains_key(&digest(number)));
        assert_eq!(Vec::from_iter(kept), [0, 1, 5, 6, 7]);
    }
}
