//! The visible files, which show the current workspace and can be edited by any tool.
//!
//! Each pass first takes in what was edited outside, and then writes. Layers are written from a copy of the content
//! that follows the editor, so writing never holds up an edit.

mod arrivals;
mod assets;
mod base;
mod blends;
mod derived;
mod description;
mod incoming;
mod luals;
mod mirror;
mod outside;
mod reading;
mod record;
mod reimport;
mod scan;
mod texts;
mod writing;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use notify::{RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::{sync::watch, task::block_in_place};
use weft_format::Revision;

pub(crate) use self::{
    derived::{material_file, model_files, textures_folder},
    reading::{Sublayers, read_layer},
    texts::{SETTINGS_FILE, is_settings_file},
};
use self::{mirror::Mirror, record::Record, scan::Scanner};
use super::Project;
use crate::{Result, commands::Finding};

/// Files are written once edits have paused for this long.
const QUIET: Duration = Duration::from_millis(100);
/// While edits never pause, they are written this often, or less if that would take over a tenth of the time.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often to look at the files where the system cannot tell of changes.
const POLLING: Duration = Duration::from_secs(2);
/// Where layers are.
pub(super) const FOLDERS: [&str; 3] = ["Scenes", "Scenes/Layers", "Prefabs"];
const ASSETS: &str = "Assets";
const SCRIPTS: &str = "Scripts";

#[derive(Default)]
pub(crate) struct Files {
    state: Mutex<Option<State>>,
    /// Held during the part of a pass that takes edits in.
    taking_in: Mutex<()>,
    /// What the last pass that wrote a layer took. One that finds nothing to do says nothing of the next.
    cost: Mutex<Duration>,
    /// Why the last pass failed.
    failure: Mutex<Option<String>>,
    /// The files that were edited outside and cannot be taken in. They are left as they are.
    refused: Mutex<Vec<Finding>>,
    /// A copy of the record's, which a long pass does not hold up.
    warnings: Mutex<Option<(Revision, Vec<String>)>>,
}

struct State {
    record: Record,
    scanner: Scanner,
    mirror: Option<Mirror>,
}

impl Files {
    pub(crate) fn findings(&self) -> Vec<Finding> {
        self.refused.lock().clone()
    }

    /// What there was to say about an outside edit, until the next change.
    pub(crate) fn warnings(&self, revision: Revision) -> Vec<String> {
        self.warnings.lock().iter().filter(|(made, _)| *made == revision).flat_map(|(_, said)| said.clone()).collect()
    }

    pub(crate) fn problems(&self) -> Vec<String> {
        let refused = self.findings().into_iter().map(|finding| format!("{finding}; the file is left as it is"));
        self.failure.lock().clone().into_iter().chain(refused).collect()
    }

    /// Takes in outside edits, and brings the files up to date.
    pub(crate) fn write(&self, project: &Project) -> Result<()> {
        let mut state = self.state.lock();
        let state = state.get_or_insert_with(|| State::load(project));
        let outcome = self.take_in_with(project, state).and_then(|()| writing::write(project, state));
        let failure = outcome.as_ref().err().map(|error| format!("the visible files are out of date: {error}"));
        if std::mem::replace(&mut *self.failure.lock(), failure.clone()) != failure {
            project.notify();
        }
        outcome
    }

    /// Takes in outside edits. If a pass is under way, it waits for that one to have done so, and not for its writing.
    pub(crate) fn take_in(&self, project: &Project) -> Result<()> {
        let Some(mut state) = self.state.try_lock() else {
            drop(self.taking_in.lock());
            return Ok(());
        };
        self.take_in_with(project, state.get_or_insert_with(|| State::load(project)))
    }

    fn take_in_with(&self, project: &Project, state: &mut State) -> Result<()> {
        let _taking_in = self.taking_in.lock();
        // Layers name assets and scripts, and importing a model again goes on from its prefab as the files have it.
        let is_new = project.replica.lock().history().entries().is_empty();
        let mut refused = Vec::new();
        if !is_new {
            refused.extend(incoming::take_in(project, state)?);
            refused.extend(texts::take_in(project, state)?);
        }
        refused.extend(outside::take_in(project, state, is_new)?);
        refused.extend(reimport::take_in(project, state)?);
        state.scanner.save(&project.folder);
        self.warnings.lock().clone_from(&state.record.warnings);
        let before = std::mem::replace(&mut *self.refused.lock(), refused.clone());
        for finding in refused.iter().filter(|finding| !before.contains(finding)) {
            tracing::warn!("{finding}; the file is left as it is");
        }
        if before != refused {
            project.notify();
        }
        Ok(())
    }
}

impl State {
    fn load(project: &Project) -> Self {
        // A record without its history would vouch for files that the history knows nothing of.
        let has_history = !project.replica.lock().history().entries().is_empty();
        scan::remove_leftovers(&project.folder);
        Self {
            record: if has_history { Record::load(&project.folder) } else { Record::default() },
            scanner: Scanner::load(&project.folder),
            mirror: None,
        }
    }
}

pub(super) async fn keep_current(project: Arc<Project>) {
    let (mut changed, touched) = (project.subscribe(), watch::Sender::new(()));
    let mut edited = touched.subscribe();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            touched.send_replace(());
        }
    })
    .inspect_err(|error| tracing::warn!("cannot watch the project's files, so they are polled: {error}"))
    .ok();
    loop {
        // A folder may have been made, or made anew, since the last pass.
        let folders =
            [""].into_iter().chain(FOLDERS).chain([SCRIPTS, ASSETS]).map(|name| project.folder.root().join(name));
        let mut watch = |folder: std::path::PathBuf| {
            let is_assets = folder.parent() == Some(project.folder.root()) && folder.ends_with(ASSETS);
            let mode = if is_assets { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            watcher.as_mut().is_some_and(|it| it.watch(&folder, mode).is_ok())
        };
        let is_watched = block_in_place(|| folders.filter(|folder| folder.is_dir()).all(&mut watch));
        // A failure is kept for `status` to show, and the next change tries again.
        let _ = block_in_place(|| project.files.write(&project));
        tokio::select! {
            outcome = changed.changed() => if outcome.is_err() { return },
            Ok(()) = edited.changed() => {}
            () = tokio::time::sleep(POLLING), if !is_watched => {}
        }
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT.max(*project.files.cost.lock() * 10) {
            tokio::time::sleep(QUIET).await;
            block_in_place(|| {
                project.files.state.lock().iter_mut().for_each(|state| drop(state.mirror.take_if(|it| !it.catch_up())));
            });
            let has_news = changed.borrow_and_update().has_changed() | edited.borrow_and_update().has_changed();
            // An edit that is under way is no pause.
            if !has_news && !project.editor.is_locked() {
                break;
            }
        }
    }
}
