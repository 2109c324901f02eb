//! What a server's requests share: the person, and the project that is open.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{broadcast, watch},
};
use weft_core::{
    Error, ErrorCode, JoinProgress, Project, RecentProject, Result, Settings, User,
    view::{Area, ViewEvent},
};
use weft_render::Frame;

use crate::{
    Shell,
    owner::{self, Address, Advert},
    thumbnail::Thumbnails,
};

/// A surface beneath the desktop window's page. Frames reach it far sooner than they reach a canvas.
pub trait Underlay: Send + Sync {
    /// Says where the page is see-through.
    fn place(&self, area: Area);
    /// Fills that area with a frame. Blocks while the window is behind with those before it.
    fn show(&self, frame: Frame);
}

pub(crate) struct App {
    pub(crate) user: User,
    pub(crate) runtime: Handle,
    pub(crate) address: Address,
    pub(crate) lasting: bool,
    pub(crate) shell: OnceLock<Box<dyn Shell>>,
    pub(crate) underlay: OnceLock<Arc<dyn Underlay>>,
    pub(crate) thumbnails: Thumbnails,
    pub(crate) open: watch::Sender<Option<Arc<Project>>>,
    /// For every view. Each holds a receiver for as long as it is open.
    pub(crate) announcements: broadcast::Sender<ViewEvent>,
    /// Held while one project gives way to another.
    pub(crate) switching: Mutex<()>,
    /// How far the join that is under way has come.
    pub(crate) joining: Mutex<JoinProgress>,
    /// Where files from a browser wait to be imported.
    pub(crate) uploads: Mutex<Option<tempfile::TempDir>>,
}

impl App {
    pub(crate) fn project(&self) -> Result<Arc<Project>> {
        self.open.borrow().clone().ok_or_else(|| Error::new(ErrorCode::NotAProject, "no project is open"))
    }

    pub(crate) fn shell(&self) -> Result<&dyn Shell> {
        self.shell.get().map(|shell| &**shell).ok_or_else(|| Error::refused("only the desktop window can do that"))
    }

    /// Takes the project online, and lets go of the one before it.
    pub(crate) fn host(&self, project: Arc<Project>) -> Result<()> {
        let _switching = self.switching.lock();
        let recent = RecentProject { name: project.name()?, folder: project.folder().root().to_owned() };
        let opening = project.clone();
        self.runtime.spawn_blocking(move || opening.finish_opening());
        // Being unable to reach anyone is no reason not to work.
        if let Err(error) = project.go_online() {
            tracing::warn!("working offline: {error}");
        }
        let previous = self.open.send_replace(Some(project.clone()));
        if let Err(error) =
            owner::advertise(project.folder(), &Advert { address: self.address.clone(), lasting: self.lasting })
        {
            tracing::warn!("other weft commands will wait until this one ends: {error}");
        }
        if self.lasting
            && let Err(error) = Settings::remember(&self.user.home, recent)
        {
            tracing::warn!("cannot update the list of recent projects: {error}");
        }
        previous.map_or(Ok(()), |previous| {
            owner::withdraw(previous.folder());
            previous.close()
        })
    }

    pub(crate) fn close_project(&self) -> Result<()> {
        let _switching = self.switching.lock();
        let Ok(project) = self.project() else { return Ok(()) };
        owner::withdraw(project.folder());
        self.open.send_replace(None);
        self.uploads.lock().take();
        project.close()
    }
}
