//! Opening a project, which for a large one goes on while a window already shows it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use weft_format::Snapshot;
use weft_store::{Store, StoreError};

use super::{FolderLock, Project, User, create, files, mending};
use crate::{
    Location, Result,
    editor::{KeptScene, Reporter},
};

/// Reading the workspace, composing its scene, and looking at the visible files.
const STEPS: usize = 3;

/// What is left of [`Project::open_early`].
#[derive(Default)]
pub(super) struct Opening {
    /// Held while it is being finished.
    unfinished: Mutex<Option<(Location, Reporter)>>,
    /// For the first view.
    scene: Mutex<Option<KeptScene>>,
}

impl Project {
    /// Opens the project without touching the network. It makes no change, unless files were edited outside Weft.
    ///
    /// A folder that has the visible files and no history, such as a git clone, becomes a new project.
    pub fn open(lock: FolderLock, user: User, runtime: Handle) -> Result<Arc<Self>> {
        Self::unread(lock, user, runtime)?.with_files()
    }

    /// The same for a window. If the scene was kept when the project last closed, this returns at once, and a view shows
    /// that scene until someone has called [`Self::finish_opening`].
    pub fn open_early(lock: FolderLock, user: User, runtime: Handle) -> Result<Arc<Self>> {
        let project = Self::unread(lock, user, runtime)?;
        let kept = project.editor.lock().kept_scene();
        let Some(scene) = kept else { return project.with_files() };
        let reporter = Reporter::new(&project.editor.lock().long_edit, &format!("Opening {}", scene.project));
        reporter.announce(0, STEPS);
        *project.opening.unfinished.lock() = Some((scene.location, reporter));
        *project.opening.scene.lock() = Some(scene);
        Ok(project)
    }

    /// Does what [`Self::open_early`] left undone, or waits for whoever is doing it. The editor must not be held.
    pub fn finish_opening(&self) {
        let mut unfinished = self.opening.unfinished.lock();
        let Some((location, reporter)) = unfinished.take() else { return };
        // Whoever needs the workspace next meets the same failure, and has someone to tell.
        let _ = self.editor().and_then(|mut editor| {
            editor.catalog(location.workspace)?;
            reporter.announce(1, STEPS);
            editor.stage(location).map(|_| reporter.announce(2, STEPS))
        });
        self.take_in_or_warn();
        self.opening.scene.lock().take();
    }

    /// It does not wait for the project to finish opening.
    pub fn name(&self) -> Result<String> {
        if let Some(scene) = &*self.opening.scene.lock() {
            return Ok(scene.project.clone());
        }
        let mut editor = self.editor()?;
        let workspace = editor.current();
        Ok(editor.catalog(workspace)?.project_name().to_owned())
    }

    pub(crate) fn take_kept_scene(&self) -> Option<(Location, Snapshot)> {
        let scene = self.opening.scene.lock().take();
        scene?.decode()
    }

    fn unread(lock: FolderLock, user: User, runtime: Handle) -> Result<Arc<Self>> {
        let folder = lock.folder();
        for written in files::FOLDERS.into_iter().chain(["", "Assets", "Scripts", "Types"]) {
            weft_store::remove_leftovers(&folder.root().join(written));
        }
        [folder.private(), folder.originals()].iter().for_each(|written| weft_store::remove_leftovers(written));
        let mut replica = folder.open_replica().map_err(mending::advise)?;
        let is_new = replica.history().entries().is_empty();
        if is_new && replica.roster().members().next().is_none() && Store::spare(&folder.history()).is_ok() {
            return Err(StoreError::Damaged.into());
        } else if is_new {
            replica = create::found_anew(folder, &user, replica)?;
        }
        folder.check_history(&replica)?;
        Self::assemble(lock, Arc::new(Mutex::new(replica)), user, runtime)
    }

    /// With no history, the files are all that there is, so they must be read.
    fn with_files(self: Arc<Self>) -> Result<Arc<Self>> {
        let is_new = self.replica.lock().history().entries().is_empty();
        match is_new {
            true => self.files.take_in(&self)?,
            false => self.take_in_or_warn(),
        }
        Ok(self)
    }

    fn take_in_or_warn(&self) {
        if let Err(error) = self.files.take_in(self) {
            tracing::warn!("cannot take in the files that were edited outside Weft: {error}");
        }
    }
}
