//! The assets that a view draws and lists, and its work on them in the background.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    path::PathBuf,
    sync::mpsc::{self, TryRecvError},
    thread,
};

use serde::Deserialize;
use ts_rs::TS;
use weft_format::{Asset, AssetId, Edit, Snapshot, schema::Value};
use weft_import::{Progress, Sources};

use super::{Level, View, ViewEvent};
use crate::{
    ErrorCode, Project, Result,
    project::Intent,
    transaction::{Applied, check_folder, named_assets},
};

/// Imports each model and image among these files, and under these folders.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct ImportFiles {
    pub files: Vec<PathBuf>,
    /// The pixel of the viewport to place them at, or else its middle.
    pub at: Option<[f64; 2]>,
    /// Under `Assets/`.
    #[ts(optional = nullable)]
    pub folder: Option<String>,
    /// False only adds them to the project.
    #[ts(optional = nullable)]
    pub place: Option<bool>,
    /// An asset that the one file is the next version of. Nothing is placed.
    #[ts(optional = nullable)]
    pub replace: Option<AssetId>,
}

#[derive(Default)]
pub(super) struct Shelf {
    /// Every asset that an entity has named since the scene was opened.
    named: BTreeSet<AssetId>,
    /// Whether all of those, and their images, are loaded as they now are.
    is_stocked: bool,
    /// Why each asset cannot be cooked, once the person has been told.
    broken: BTreeMap<AssetId, String>,
    /// Whether the UI has the list as it now is.
    is_listed: bool,
    /// Those of the list whose originals are on their way.
    absent: Vec<Asset>,
    tasks: Vec<Task>,
    /// What the UI was last told is going on.
    busy: Option<ViewEvent>,
}

/// Work on another thread, one step after another.
struct Task {
    label: String,
    /// Which step is running, and how many there are.
    position: [usize; 2],
    progress: Progress,
    reports: mpsc::Receiver<Report>,
}

enum Report {
    Started { label: String, position: [usize; 2] },
    Ended(Result<Applied>),
}

/// A task's own end of it.
pub(super) struct Worker<'a> {
    pub(super) project: &'a Project,
    pub(super) progress: Progress,
    reports: mpsc::Sender<Report>,
}

impl Shelf {
    pub(super) fn of(snapshot: &Snapshot) -> Self {
        let mut shelf = Self::default();
        shelf.start(snapshot);
        shelf
    }

    /// Another scene is being opened.
    pub(super) fn start(&mut self, snapshot: &Snapshot) {
        let tiles = snapshot.gameplay.tiles.values().flat_map(|prefab| prefab.iter());
        self.named =
            snapshot.entities.iter().chain(tiles).flat_map(|entity| named_assets(&entity.components)).collect();
        (self.is_stocked, self.is_listed) = (false, false);
    }

    /// Edits that the world is taking, if only for a preview.
    pub(super) fn note(&mut self, edits: &[Edit]) {
        let count = self.named.len();
        for edit in edits {
            match edit {
                Edit::Spawn(entity) => self.named.extend(named_assets(&entity.components)),
                Edit::Set { value: Some(Value::Asset(asset)), .. } => self.named.extend(*asset),
                Edit::TilePrefab { prefab: Some(parts), .. } => {
                    self.named.extend(parts.iter().flat_map(|part| named_assets(&part.components)));
                }
                Edit::Asset { .. } => self.is_stocked = false,
                _ => {}
            }
        }
        self.is_stocked &= self.named.len() == count;
    }

    /// Has assets loaded that no entity names yet.
    pub(super) fn want(&mut self, assets: impl IntoIterator<Item = AssetId>) {
        assets.into_iter().for_each(|asset| self.is_stocked &= !self.named.insert(asset));
    }

    /// Another world is shown, which may have other versions of the assets.
    pub(super) fn look_again(&mut self) {
        (self.is_stocked, self.is_listed) = (false, false);
    }

    pub(super) fn list_again(&mut self) {
        self.is_listed = false;
    }
}

impl Worker<'_> {
    pub(super) fn end_step(&self, outcome: Result<Applied>) {
        self.report(Report::Ended(outcome));
    }

    /// The work goes on even if the view has been closed.
    fn report(&self, report: Report) {
        let _ = self.reports.send(report);
        self.project.notify();
    }
}

impl View {
    /// What is placed lands where it was dropped, wherever the view has gone by then.
    pub(super) fn import(&mut self, ImportFiles { files, at, folder, place, replace }: ImportFiles) {
        let folder = match check_folder(folder.as_deref().unwrap_or_default()) {
            Ok(folder) => folder,
            Err(error) => return self.refused(&error),
        };
        let Some(first) = files.first() else { return };
        let name = |file: &PathBuf| file.file_name().unwrap_or_default().display().to_string();
        let label = move |file: &PathBuf| format!("Importing {}", name(file));
        let mut is_placed = place != Some(false) && replace.is_none();
        // An import is stored, and placing it would change the scene that Stop gives back.
        if is_placed && self.is_playing() {
            is_placed = false;
            self.notice(Level::Info, "During play an import only goes to the assets. Place it from there.".to_owned());
        }
        let (spot, intent) = (self.spot(at.map(Into::into)), Intent { folder, replace, ..Intent::default() });
        self.start_task(label(first), move |worker| {
            let files = match weft_import::roots(files) {
                Ok(files) => files,
                Err(error) => return worker.end_step(Err(error.into())),
            };
            if replace.is_some() && files.len() > 1 {
                return worker.end_step(Err(crate::Error::refused("Choose one model or image to import again.")));
            }
            for (index, file) in files.iter().enumerate().take_while(|_| !worker.progress.is_cancelled()) {
                worker.report(Report::Started { label: label(file), position: [index, files.len()] });
                let imported = Sources::obtain(file, &worker.progress).map_err(Into::into).and_then(|sources| {
                    worker.project.import(spot.location, &sources, &intent, &worker.progress, |drafting, id, cooked| {
                        // Of several images, none is more the one for this spot than another.
                        let fits = cooked.model().is_some() || (files.len() == 1 && spot.takes(cooked));
                        if is_placed && fits { spot.put(drafting, id, Some(cooked)) } else { Ok(()) }
                    })
                });
                worker.end_step(imported.map(|imported| Applied {
                    revision: imported.revision,
                    warnings: imported.warnings.iter().map(|warning| format!("{}: {warning}", name(file))).collect(),
                    added: imported.entity.into_iter().collect(),
                }));
            }
        });
    }

    pub(super) fn start_task(&mut self, label: String, work: impl FnOnce(&Worker<'_>) + Send + 'static) {
        let (project, progress, (sender, reports)) = (self.project.clone(), Progress::default(), mpsc::channel());
        self.shelf.tasks.push(Task { label, position: [0, 1], progress: progress.clone(), reports });
        thread::spawn(move || {
            work(&Worker { project: &project, progress, reports: sender });
            project.notify();
        });
        let busy = self.busy_event();
        self.events.extend(busy);
    }

    pub(super) fn cancel_task(&mut self) {
        self.shelf.tasks.iter().for_each(|task| task.progress.cancel());
        let chore = self.project.library.chore().filter(|chore| chore.is_cancellable && self.shelf.tasks.is_empty());
        chore.inspect(|chore| chore.progress.cancel());
    }

    /// Loads what the world needs, and returns what the UI has not been told. The editor must not be held.
    pub(super) fn asset_events(&mut self) -> Result<Vec<ViewEvent>> {
        self.hear_tasks()?;
        self.stock();
        Ok(self.list_event()?.into_iter().chain(self.busy_event()).collect())
    }

    fn hear_tasks(&mut self) -> Result<()> {
        let mut outcomes = Vec::new();
        self.shelf.tasks.retain_mut(|task| {
            loop {
                match task.reports.try_recv() {
                    Ok(Report::Started { label, position }) => (task.label, task.position) = (label, position),
                    Ok(Report::Ended(outcome)) => outcomes.push(outcome),
                    Err(error) => return error == TryRecvError::Empty,
                }
            }
        });
        for outcome in outcomes {
            match outcome {
                Ok(applied) => self.applied(applied),
                Err(error) if error.code == ErrorCode::Cancelled => {}
                Err(error) => self.refused(&error),
            }
            self.catch_up()?;
        }
        Ok(())
    }

    /// The last version of an asset is drawn until the next is cooked.
    pub(super) fn stock(&mut self) {
        if self.shelf.is_stocked || self.is_playing() {
            return;
        }
        let (assets, shelf) = (self.world.assets(), &mut self.shelf);
        let named = shelf.named.iter().filter_map(|id| assets.get(id));
        let images = named.flat_map(|asset| named_assets(&asset.components));
        let wanted: BTreeSet<AssetId> = shelf.named.iter().copied().chain(images).collect();
        let (mut told, mut has_changed) = (take(&mut shelf.broken), false);
        shelf.is_stocked = true;
        for (id, asset) in wanted.iter().filter_map(|&id| Some((id, assets.get(&id)?))) {
            match self.project.library.poll(asset) {
                Some(Ok(cooked)) => has_changed |= self.loaded.insert(id, cooked),
                Some(Err(error)) => {
                    if told.remove(&id).as_ref() != Some(&error.message) {
                        self.events.push(ViewEvent::Notice { level: Level::Error, message: error.message.clone() });
                    }
                    shelf.broken.insert(id, error.message);
                }
                None => shelf.is_stocked = false,
            }
        }
        let is_kept = |id| wanted.contains(&id) && assets.contains_key(&id) && !shelf.broken.contains_key(&id);
        if self.loaded.retain(is_kept) || has_changed {
            self.drawn = None;
        }
    }

    /// The list is of the present, whatever the world shows, because that is what thumbnails and edits are of. During
    /// play it has the unkept edits.
    fn list_event(&mut self) -> Result<Option<ViewEvent>> {
        let (project, shelf) = (&self.project, &mut self.shelf);
        if shelf.is_listed && !shelf.absent.iter().any(|asset| project.library.has_sources(asset)) {
            return Ok(None);
        }
        let mut editor = project.editor()?;
        let stored = editor.catalog(self.location.workspace)?;
        let catalog = self.world.scratch().map_or(stored, |scratch| scratch.stage().catalog());
        let assets = project.asset_reports(catalog);
        shelf.absent = assets.iter().filter(|it| !it.here).filter_map(|it| catalog.asset(it.id).cloned()).collect();
        shelf.is_listed = true;
        Ok(Some(ViewEvent::Assets { assets }))
    }

    fn busy_event(&mut self) -> Option<ViewEvent> {
        let own = self.shelf.tasks.first().map(|Task { label, position: [index, count], progress, .. }| {
            (label.clone(), (*index as f32 + progress.fraction()) / *count as f32)
        });
        let chore = self.project.library.chore();
        let cancellable = own.is_some() || chore.as_ref().is_some_and(|chore| chore.is_cancellable);
        let (task, fraction) = own.or(chore.map(|chore| (chore.label, chore.progress.fraction()))).unzip();
        let is_idle = task.is_none();
        // Until the files are read, nobody knows how much there is to do.
        let event = ViewEvent::Busy { task, fraction: fraction.filter(|&fraction| fraction > 0.0), cancellable };
        let busy = (!is_idle).then(|| event.clone());
        (std::mem::replace(&mut self.shelf.busy, busy) != self.shelf.busy).then_some(event)
    }
}
