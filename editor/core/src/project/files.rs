//! The visible files, which show the current workspace.
//!
//! They are written from copies of the scenes that follow the editor's patches, so writing never holds up an edit.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use blake3::Hash;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::{sync::broadcast::error::TryRecvError, task::block_in_place};
use weft_format::{Asset, Revision, Scene};
use weft_stage::file_name;
use weft_store::write_atomically;

use super::{Folder, Project};
use crate::{Error, Feed, Location, Result};

/// Files are written once edits have paused for this long.
const QUIET: Duration = Duration::from_millis(100);
/// While edits never pause, they are written this often, or less if that would take over a tenth of the time.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Files {
    mirrors: Mutex<Vec<Mirror>>,
    /// Why the last attempt failed.
    problem: Mutex<Option<String>>,
}

struct Mirror {
    location: Location,
    scene: Scene,
    feed: Feed,
}

/// What Weft last wrote, so that it can tell its own files from those that someone else has edited.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Written {
    /// Absent while an asset's bytes are still on their way.
    revision: Option<Revision>,
    /// The hash of each file, by its path in the project.
    files: BTreeMap<String, String>,
}

impl Files {
    pub(crate) fn problem(&self) -> Option<String> {
        self.problem.lock().clone()
    }

    pub(crate) fn write(&self, project: &Project) -> Result<()> {
        let outcome = write(&mut self.mirrors.lock(), project);
        let problem = outcome.as_ref().err().map(|error| format!("the visible files are out of date: {error}"));
        if std::mem::replace(&mut *self.problem.lock(), problem.clone()) != problem {
            project.notify();
        }
        outcome
    }
}

pub(super) async fn keep_current(project: Arc<Project>) {
    let mut changed = project.subscribe();
    loop {
        let started = Instant::now();
        // A failure is kept for `status` to show, and the next change tries again.
        let _ = block_in_place(|| project.files.write(&project));
        let longest_wait = LONGEST_WAIT.max(started.elapsed() * 10);
        if changed.changed().await.is_err() {
            return;
        }
        let started = Instant::now();
        while started.elapsed() < longest_wait {
            tokio::time::sleep(QUIET).await;
            block_in_place(|| project.files.mirrors.lock().retain_mut(Mirror::catch_up));
            if !changed.borrow_and_update().has_changed() {
                break;
            }
        }
    }
}

impl Mirror {
    /// Returns false if it has fallen too far behind to follow.
    fn catch_up(&mut self) -> bool {
        loop {
            match self.feed.try_recv() {
                Ok(patch) if self.scene.patch(&patch).is_ok() => {}
                Err(TryRecvError::Empty) => return true,
                _ => return false,
            }
        }
    }
}

fn write(mirrors: &mut Vec<Mirror>, project: &Project) -> Result<()> {
    let folder = &project.folder;
    let record = folder.private().join("written.json");
    let before: Written =
        fs::read(&record).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();

    let mut editor = project.editor()?;
    let workspace = editor.current();
    let revision = editor.revision(workspace);
    if before.revision == Some(revision) && before.files.keys().all(|path| folder.root().join(path).is_file()) {
        return Ok(());
    }
    let (scenes, assets) = (editor.catalog(workspace)?.scenes(), editor.catalog(workspace)?.assets());
    mirrors.retain_mut(|it| {
        it.location.workspace == workspace && scenes.contains_key(&it.location.scene) && it.catch_up()
    });
    let is_new = |&scene: &_| mirrors.iter().all(|mirror| mirror.location.scene != scene);
    let new = scenes.keys().copied().filter(is_new).map(|scene| Location { workspace, scene });
    let new = new.map(|location| Ok((location, editor.follow(location)?))).collect::<Result<Vec<_>>>()?;
    drop(editor);
    for (location, (snapshot, feed)) in new {
        mirrors.push(Mirror { location, scene: Scene::from_snapshot(snapshot)?, feed });
    }

    let mut writer =
        Writer { folder, before: &before, after: Written { revision: Some(revision), ..Written::default() } };
    for mirror in mirrors.iter() {
        let text = weft_usd::write_layer(&mirror.scene).into_bytes();
        writer.put(scenes[&mirror.location.scene].clone(), blake3::hash(&text), || Ok(text))?;
    }
    let blobs = project.replica.lock().blobs().clone();
    for (path, hash) in assets.values().flat_map(asset_files) {
        if blobs.contains(&hash) {
            writer.put(path, hash, || blobs.read(&hash))?;
        } else {
            writer.after.revision = None;
        }
    }
    writer.remove_stale();
    if writer.after == before {
        return Ok(());
    }
    write_atomically(&record, &serde_json::to_vec(&writer.after).map_err(Error::invalid)?)
        .map_err(|it| Error::io(&record, it))
}

/// Where each of an asset's files shows. The names come from peers, so every part is made safe.
fn asset_files(asset: &Asset) -> impl Iterator<Item = (String, Hash)> {
    let folder = asset.path.rsplit_once('/').map_or("Assets", |(folder, _)| folder);
    asset.files.iter().enumerate().map(move |(index, file)| {
        let inner = || file.path.split('/').map(file_name).fold(folder.to_owned(), |path, part| path + "/" + &part);
        (if index == 0 { asset.path.clone() } else { inner() }, file.hash)
    })
}

struct Writer<'a> {
    folder: &'a Folder,
    before: &'a Written,
    after: Written,
}

impl Writer<'_> {
    fn put(&mut self, name: String, hash: Hash, contents: impl FnOnce() -> std::io::Result<Vec<u8>>) -> Result<()> {
        let path = self.folder.root().join(&name);
        let (hash, last) = (hash.to_string(), self.before.files.get(&name));
        if last != Some(&hash) || !path.is_file() {
            let write = || match hash_of(&path) {
                Some(found) if found == hash => Ok(()),
                Some(found) if Some(&found) != last => {
                    self.set_aside(&path, &found)?;
                    write_atomically(&path, &contents()?)
                }
                _ => write_atomically(&path, &contents()?),
            };
            write().map_err(|error| Error::io(&path, error))?;
        }
        self.after.files.insert(name, hash);
        Ok(())
    }

    /// Keeps a file that someone else edited, before it is written over.
    fn set_aside(&self, path: &Path, hash: &str) -> std::io::Result<()> {
        let name = format!("{hash:.12}-{}", path.file_name().unwrap_or_default().to_string_lossy());
        let kept = self.folder.private().join("replaced").join(name);
        write_atomically(&kept, &fs::read(path)?)?;
        tracing::warn!("{} was edited outside Weft; that version is kept as {}", path.display(), kept.display());
        Ok(())
    }

    /// Removes the files that Weft wrote and no longer shows, unless someone has edited them since.
    fn remove_stale(&self) {
        for (name, hash) in self.before.files.iter().filter(|(name, _)| !self.after.files.contains_key(*name)) {
            let path = self.folder.root().join(name);
            if hash_of(&path).as_ref() == Some(hash) && fs::remove_file(&path).is_ok() {
                let emptied = Path::new(name).ancestors().skip(1).filter(|folder| folder.components().count() > 1);
                emptied.for_each(|folder| drop(fs::remove_dir(self.folder.root().join(folder))));
            }
        }
    }
}

fn hash_of(path: &Path) -> Option<String> {
    Some(blake3::Hasher::new().update_reader(fs::File::open(path).ok()?).ok()?.finalize().to_string())
}
