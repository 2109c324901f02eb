//! A project that this process holds: its editor, its folder, and its place on the network.

mod backup;
mod capsules;
mod clipboard;
mod collect;
mod create;
mod drags;
mod files;
mod folder;
mod import;
mod joining;
mod library;
mod mending;
mod opening;
mod packages;
mod players;
mod playing;
mod remarks;
mod rooms;
mod runtimes;
mod scenarios;
mod sending;
mod still;
mod template;
mod typing;

use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard, RwLock};
use tokio::{runtime::Handle, sync::watch, task::JoinSet};
use weft_format::EntityId;
use weft_link::{Home, Link, LinkState, Network, PersonId, unix_millis};
use weft_net::{Node, NodeOptions, Observer, Replica, SharedReplica};

pub(crate) use self::files::{
    SETTINGS_FILE, Sublayers, is_settings_file, material_file, model_files, read_layer, textures_folder,
};
pub(crate) use self::{
    drags::Drags,
    import::Intent,
    packages::{Opened, built_in},
    playing::Playing,
    remarks::{Topic, Voice},
    rooms::RoomEntry,
    runtimes::{Answer, Question, Questions},
    typing::Manuscript,
};
use self::{files::Files, library::Library, opening::Opening, rooms::Rooms, runtimes::Runtimes, typing::Manuscripts};
pub use self::{
    folder::{Folder, FolderLock},
    joining::JoinProgress,
    mending::Checkup,
    runtimes::{RuntimeEntry, RuntimeKind},
    still::{Still, When},
    template::Template,
};
use crate::{Editor, Environment, Location, LongEdit, Result, Settings, Target};

const LAST_REFUSAL: &str = "refusal";
/// A history of fewer bytes opens quickly as it is.
const WORTH_A_CHECKPOINT: u64 = 512 << 10;

/// Who is at this machine, and how far they let Weft reach.
#[derive(Clone, Debug)]
pub struct User {
    pub home: Home,
    pub network: Network,
}

impl User {
    /// From `WEFT_HOME` and `WEFT_NETWORK`.
    pub fn from_environment() -> Result<Self> {
        Ok(Self { network: Network::from_environment()?, home: Home::from_environment()? })
    }
}

/// Its methods block, so async code must call them from a blocking thread.
pub struct Project {
    pub(crate) folder: Folder,
    pub(crate) user: User,
    pub(crate) replica: SharedReplica,
    pub(crate) library: Library,
    pub(crate) runtimes: Runtimes,
    pub(crate) rooms: Rooms,
    pub(crate) files: Files,
    pub(crate) runtime: Handle,
    /// What this copy's person has selected, in the window where that last changed.
    pub(crate) selection: Mutex<Option<(Location, Vec<EntityId>)>>,
    /// Read from when originals are stored until a change names them, and written while they are collected.
    importing: RwLock<()>,
    opening: Opening,
    editor: Mutex<Editor>,
    long_edit: watch::Receiver<Option<LongEdit>>,
    manuscripts: Manuscripts,
    node: Mutex<Option<Arc<Node>>>,
    tasks: Mutex<JoinSet<()>>,
    changed: watch::Sender<()>,
    /// Last, so that the store is closed before another process may take it.
    _lock: FolderLock,
}

impl Project {
    /// Takes in what was edited outside Weft, without waiting to be told of it.
    pub fn look_at_files(&self) {
        self.finish_opening();
        // The next pass over the files meets the same failure, and keeps it for `status` to show.
        let _ = self.files.take_in(self);
    }

    fn assemble(lock: FolderLock, replica: SharedReplica, user: User, runtime: Handle) -> Result<Arc<Self>> {
        let folder = lock.folder().clone();
        let blobs = replica.lock().blobs().clone();
        let editor = Editor::open(replica.clone(), user.home.identity().clone(), Environment::real()?)?;
        let changed = watch::Sender::new(());
        Ok(Arc::new(Self {
            library: Library::new(blobs, folder.cache(), changed.clone()),
            runtimes: Runtimes::default(),
            rooms: Rooms::default(),
            files: Files::default(),
            selection: Mutex::default(),
            importing: RwLock::default(),
            opening: Opening::default(),
            long_edit: editor.long_edit.subscribe(),
            editor: Mutex::new(editor),
            manuscripts: Manuscripts::default(),
            node: Mutex::default(),
            tasks: Mutex::default(),
            folder,
            user,
            replica,
            runtime,
            changed,
            _lock: lock,
        }))
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    pub fn user(&self) -> &User {
        &self.user
    }

    pub fn replica(&self) -> &SharedReplica {
        &self.replica
    }

    /// The editor, with every stored change taken in.
    pub fn editor(&self) -> Result<MutexGuard<'_, Editor>> {
        let mut editor = self.editor.lock();
        editor.catch_up()?;
        Ok(editor)
    }

    /// Holds the editor while `action` works on what `target` names.
    pub(crate) fn at<T>(&self, target: &Target, action: impl FnOnce(&mut Editor, Location) -> Result<T>) -> Result<T> {
        let mut editor = self.editor()?;
        let location = editor.locate(target)?;
        action(&mut editor, location)
    }

    /// Marked whenever anything that a person could see may have changed.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// While there is one, [`Self::editor`] waits for it.
    pub fn long_edit(&self) -> watch::Receiver<Option<LongEdit>> {
        self.long_edit.clone()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.long_edit.borrow().is_some()
    }

    /// Starts syncing with peers, serving players and keeping the visible files current. Waits for no peer.
    pub fn go_online(self: &Arc<Self>) -> Result<Arc<Node>> {
        let mut slot = self.node.lock();
        if let Some(node) = &*slot {
            return Ok(node.clone());
        }
        if let Err(error) = self.publish_profile() {
            tracing::warn!("cannot record your name and colour: {error}");
        }
        let options = self.user.node_options(&self.folder, None);
        let node = self.runtime.block_on(Node::start(self.replica.clone(), options, Notices(Arc::downgrade(self))))?;
        self.spawn(forward(self.replica.lock().subscribe(), self.changed.clone()));
        self.spawn(forward(node.statuses(), self.changed.clone()));
        self.spawn(files::keep_current(self.clone()));
        Ok(slot.insert(Arc::new(node)).clone())
    }

    /// Closes every link. Edits go on as before.
    pub fn go_offline(&self) {
        let node = self.node.lock().take();
        if let Some(state) = node.as_ref().map(|node| node.state()).filter(|&state| state > LinkState::Connecting) {
            let refusal = serde_json::to_vec(&state.is_refusal().then_some(state)).unwrap_or_default();
            // Losing this costs only a less exact `status`.
            let _ = self.replica.lock().set_local_value(LAST_REFUSAL, &refusal);
        }
        let mut tasks = std::mem::take(&mut *self.tasks.lock());
        self.runtime.block_on(async {
            tasks.shutdown().await;
            if let Some(node) = node {
                node.close().await;
            }
        });
        self.notify();
    }

    /// Stores what is being typed, goes offline and brings the visible files up to date.
    pub fn close(&self) -> Result<()> {
        self.finish_opening();
        let typed = self.store_manuscripts();
        self.go_offline();
        let written = self.files.write(self);
        self.keep_checkpoints();
        written.and(typed)
    }

    fn keep_checkpoints(&self) {
        let is_large = self.replica.lock().bytes_of_changes() >= WORTH_A_CHECKPOINT;
        if is_large && let Err(error) = self.editor.lock().keep_checkpoints() {
            tracing::warn!("the next opening will be slow: {error}");
        }
    }

    /// Tells the team this person's name and colour, if they have changed.
    pub fn publish_profile(&self) -> Result<()> {
        self.user.publish_profile(&mut self.replica.lock())
    }

    pub(crate) fn node(&self) -> Option<Arc<Node>> {
        self.node.lock().clone()
    }

    /// While this copy is offline, the refusal that it last met still stands.
    pub(crate) fn link_state(&self) -> LinkState {
        let last = || serde_json::from_slice(&self.replica.lock().local_value(LAST_REFUSAL).ok()??).ok();
        self.node().map(|node| node.state()).or_else(last).unwrap_or(LinkState::Offline)
    }

    pub(crate) fn notify(&self) {
        self.changed.send_replace(());
    }

    fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let mut tasks = self.tasks.lock();
        while tasks.try_join_next().is_some() {}
        tasks.spawn_on(task, &self.runtime);
    }
}

impl User {
    fn node_options(&self, folder: &Folder, ticket: Option<weft_link::Ticket>) -> NodeOptions {
        NodeOptions { ticket, ..NodeOptions::new(self.home.identity().clone(), folder.copy_id(), self.network) }
    }

    fn publish_profile(&self, replica: &mut Replica) -> Result<()> {
        let profile = Settings::load(&self.home)?.profile(&self.home).checked()?;
        replica.update_roster(|roster| roster.set_profile(self.home.identity(), profile, unix_millis()))?;
        Ok(())
    }
}

async fn forward<T>(mut from: watch::Receiver<T>, to: watch::Sender<()>) {
    while from.changed().await.is_ok() {
        to.send_replace(());
    }
}

struct Notices(Weak<Project>);

impl Observer for Notices {
    fn history_changed(&self) {
        if let Some(project) = self.0.upgrade()
            && let Err(error) = project.editor()
        {
            tracing::error!("cannot take in a peer's change: {error}");
        }
    }

    fn inquire(&self, person: PersonId, question: &[u8]) -> Vec<u8> {
        self.0.upgrade().map(|project| project.answer_inquiry(person, question)).unwrap_or_default()
    }

    fn player_connected(&self, link: Link) {
        if let Some(project) = self.0.upgrade() {
            project.spawn(players::serve(project.clone(), link));
        }
    }
}
