//! The project in memory: transactions in, changes to the replica, patches out.

mod activity;
mod agents;
mod changes;
mod checkpoint;
mod comments;
mod components;
mod conflicts;
mod describe;
mod directory;
mod frozen;
mod history;
mod inbox;
mod journal;
mod kept_scene;
mod layers;
mod ledger;
mod lens;
mod long_edit;
mod merge;
mod moments;
mod note;
mod plan;
mod provenance;
mod restore;
mod reviews;
mod scenes;
mod scratch;
mod survey;
mod table;
mod text_merge;
mod texts;
mod typing;
mod undo;
mod workspace;
mod workspaces;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use weft_doc::{Branch, ChangeHash, DocumentId, Key, Value, WorkspaceId};
use weft_format::{LayerId, Revision, Snapshot};
use weft_link::{Identity, PersonId};
use weft_net::SharedReplica;
use weft_stage::{Catalog, Content, Register, SceneField, Stage};

use self::{comments::Discussion, ledger::Pen, note::Kind, table::Table, workspace::Workspace};
pub(crate) use self::{
    comments::Pin,
    describe::field_label,
    history::change_id,
    kept_scene::KeptScene,
    long_edit::Reporter,
    note::Note,
    provenance::explain,
    scratch::Scratch,
    workspace::{Detour, RegisterFeed},
};
pub use self::{
    comments::{Message, Thread},
    conflicts::{Choice, Conflict, ConflictKind, Passage},
    describe::{Difference, DifferenceKind, FieldChange, Thing},
    history::{Log, LogEntry, Topic},
    inbox::{InboxItem, InboxKind},
    layers::LayerReport,
    lens::Lens,
    long_edit::LongEdit,
    merge::{Comparison, Settlement, Side, Way},
    moments::Moment,
    note::Kind as ChangeKind,
    provenance::{FieldSources, HiddenEntity, InstanceReport, Provenance, SourceReport, VariantSetReport},
    reviews::{Review, ReviewNote, ReviewState},
    scenes::SceneReport,
    text_merge::ScriptReview,
    undo::Undone,
    workspace::Feed,
    workspaces::WorkspaceReport,
};
use crate::{
    Result, Template,
    transaction::{Applied, Draft, Drafting, Transaction, find_scene},
};
pub(crate) use frozen::Frozen;

const CURRENT_WORKSPACE: &str = "workspace";
const LAST_SCENE: &str = "scene";

/// The time and the randomness that an editor uses.
pub struct Environment {
    /// Milliseconds since 1970.
    pub clock: Box<dyn FnMut() -> u64 + Send>,
    pub random: fastrand::Rng,
}

impl Environment {
    pub fn real() -> Result<Self> {
        let seed = getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?;
        Ok(Self { clock: Box::new(weft_link::unix_millis), random: fastrand::Rng::with_seed(seed) })
    }
}

/// A workspace and scene as people name them. What is left out is the current workspace and the main scene.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Target {
    pub workspace: Option<String>,
    pub scene: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub workspace: WorkspaceId,
    /// A scene or a prefab. A variant's id stands for its prefab, shown in that variant.
    pub scene: LayerId,
}

pub struct Editor {
    replica: SharedReplica,
    pen: Pen,
    /// Those that have been opened. Each is kept up to date from then on.
    workspaces: BTreeMap<WorkspaceId, Workspace>,
    current: WorkspaceId,
    directory: Table,
    comments: Table,
    discussions: Vec<Discussion>,
    /// How many of other people's messages this copy has shown, by thread.
    seen: BTreeMap<String, usize>,
    /// The edit target of each scene that has been asked about.
    targets: BTreeMap<LayerId, Option<LayerId>>,
    pub(crate) long_edit: watch::Sender<Option<LongEdit>>,
}

impl Editor {
    pub fn open(replica: SharedReplica, identity: Identity, environment: Environment) -> Result<Self> {
        let current = replica.lock().local_value(CURRENT_WORKSPACE)?.and_then(|bytes| bytes.try_into().ok());
        let seen = replica.lock().local_value(comments::SEEN)?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut editor = Self {
            replica,
            pen: Pen { identity, environment, agent: None },
            workspaces: BTreeMap::new(),
            current: current.map_or(WorkspaceId::MAIN, |bytes| WorkspaceId(u64::from_le_bytes(bytes))),
            directory: Table::new(Branch::only(DocumentId::WORKSPACES)),
            comments: Table::new(Branch::only(DocumentId::COMMENTS)),
            discussions: Vec::new(),
            seen: seen.unwrap_or_default(),
            targets: BTreeMap::new(),
            long_edit: watch::Sender::default(),
        };
        editor.catch_up()?;
        Ok(editor)
    }

    /// Takes in whatever the replica has stored since the last call. Local and remote changes both come this way.
    pub fn catch_up(&mut self) -> Result<()> {
        let me = self.me();
        for workspace in self.workspaces.values_mut() {
            workspace.catch_up(&self.replica, me)?;
        }
        self.directory.catch_up(&self.replica)?;
        if self.comments.catch_up(&self.replica)? {
            self.discussions = comments::read(&self.comments);
        }
        Ok(())
    }

    /// Rises with every change to any workspace, review or comment.
    pub fn change_count(&self) -> usize {
        self.replica.lock().history().entries().len()
    }

    pub fn me(&self) -> PersonId {
        self.pen.identity.id()
    }

    /// The workspace that this copy is in, and that its visible files show.
    pub fn current(&self) -> WorkspaceId {
        self.current
    }

    pub fn revision(&self, workspace: WorkspaceId) -> Revision {
        weft_stage::revision(&self.replica.lock().history().heads(Branch::content(workspace)))
    }

    pub(crate) fn locate_workspace(&self, target: &Target) -> Result<WorkspaceId> {
        target.workspace.as_deref().map_or(Ok(self.current), |name| self.find_workspace(name))
    }

    pub fn locate(&mut self, target: &Target) -> Result<Location> {
        let workspace = self.locate_workspace(target)?;
        let scene = match &target.scene {
            Some(name) => self.find_scene(workspace, name)?,
            None => self.catalog(workspace)?.main_scene(),
        };
        Ok(Location { workspace, scene })
    }

    pub(crate) fn find_scene(&mut self, workspace: WorkspaceId, name: &str) -> Result<LayerId> {
        find_scene(self.catalog(workspace)?, name, false)
    }

    pub fn content(&mut self, workspace: WorkspaceId) -> Result<&Content> {
        Ok(self.workspace(workspace)?.content())
    }

    /// A copy of all that a workspace says, and every change to it from here on.
    pub(crate) fn follow_content(&mut self, workspace: WorkspaceId) -> Result<(Content, RegisterFeed)> {
        let workspace = self.workspace(workspace)?;
        Ok((workspace.content().clone(), workspace.register_feed()))
    }

    pub fn catalog(&mut self, workspace: WorkspaceId) -> Result<&Catalog> {
        Ok(self.workspace(workspace)?.catalog())
    }

    pub fn stage(&mut self, location: Location) -> Result<Stage<'_>> {
        Ok(self.workspace(location.workspace)?.stage(location.scene))
    }

    /// A scene as it is now, and every patch from here on.
    pub fn follow(&mut self, location: Location) -> Result<(Snapshot, Feed)> {
        Ok((self.stage(location)?.scene().snapshot(), self.feed(location)?))
    }

    pub(crate) fn feed(&mut self, location: Location) -> Result<Feed> {
        Ok(self.workspace(location.workspace)?.feed(location.scene))
    }

    /// Applies a transaction whole, as one change, or not at all. It is on disk when this returns.
    pub fn apply(&mut self, location: Location, transaction: &Transaction) -> Result<Applied> {
        self.edit(location, transaction.label(), |drafting| drafting.run(transaction))
    }

    /// Makes a project's first change.
    pub fn start(&mut self, name: &str, template: Template) -> Result<()> {
        self.start_with(name, |drafting| drafting.run(&template.transaction()?)).map(drop)
    }

    /// If `fill` makes no scene, the project gets one called Main. Returns the warnings.
    pub(crate) fn start_with(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<Vec<String>> {
        let (workspace, scene) = (WorkspaceId::MAIN, LayerId::default());
        let draft = self.rehearse(Location { workspace, scene }, |drafting| {
            fill(drafting)?;
            let main = drafting.catalog().main_scene();
            drafting.write(vec![
                (Register::ProjectName.key(), name.into()),
                (Register::Scene(main, SceneField::Name).key(), drafting.catalog().scene_name(main).into()),
                (Register::MainScene.key(), Value::Text(main.to_string())),
            ]);
            Ok(())
        })?;
        self.commit(workspace, &Note::new("Create the project").of_kind(Kind::Start), draft.writes)
            .map(|_| draft.warnings)
    }

    /// What an edit would do to the scene, without making a change.
    pub(crate) fn rehearse(
        &mut self,
        location: Location,
        edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<Draft> {
        let seed = self.pen.environment.random.u64(..);
        let mut drafting = self.workspace(location.workspace)?.draft(location.scene, seed);
        edit(&mut drafting)?;
        Ok(drafting.finish())
    }

    pub(crate) fn edit(
        &mut self,
        location: Location,
        label: String,
        edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<Applied> {
        self.edit_since(location, label, |_| None, edit)
    }

    /// Like [`Self::edit`], for an edit that was made on an older state. `seen` gives that state's heads for a register.
    pub(crate) fn edit_since<'h>(
        &mut self,
        location: Location,
        label: String,
        seen: impl Fn(&Key) -> Option<&'h [ChangeHash]>,
        edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<Applied> {
        self.check_writable(location.workspace)?;
        let reporter = Arc::new(Reporter::new(&self.long_edit, &label));
        let mut draft = self.rehearse(location, |drafting| {
            drafting.reporter = Some(reporter.clone());
            edit(drafting)
        })?;
        let mut all_seen = BTreeSet::new();
        for write in &mut draft.writes {
            if let Some(heads) = seen(&write.key) {
                self.spare_unseen(write, heads);
                all_seen.extend(heads);
            }
        }
        let note = Note { seen: all_seen.into_iter().map(ChangeHash::to_string).collect(), ..Note::new(label) };
        let revision = self.commit(location.workspace, &note, draft.writes)?;
        Ok(Applied { revision, warnings: draft.warnings, added: draft.added })
    }

    fn workspace(&mut self, id: WorkspaceId) -> Result<&mut Workspace> {
        let opened = if self.workspaces.contains_key(&id) { None } else { Some(self.open_workspace(id)?) };
        Ok(self.workspaces.entry(id).or_insert_with(|| opened.unwrap_or_else(|| Workspace::new(id))))
    }

    fn open_workspace(&self, id: WorkspaceId) -> Result<Workspace> {
        // Only one that holds nothing but this workspace's past, and none of its own changes, can be forked for it.
        let is_before = |other: &Workspace| {
            let replica = self.replica.lock();
            let history = replica.history();
            let is_own = |&position: &usize| history.entries()[position].origin.branch.workspace == id;
            history.between(&history.heads(Branch::content(id)), &other.ledger.heads).is_empty()
                && !history.between(&[], &other.ledger.heads).iter().any(is_own)
        };
        let from_open = || self.workspaces.values().find(|it| is_before(it)).map(|it| it.fork(id));
        let from_main = || self.checkpoint_of(WorkspaceId::MAIN).filter(is_before).map(|it| it.fork(id));
        let start = self.checkpoint_of(id).or_else(from_open).or_else(from_main);
        let mut workspace = start.unwrap_or_else(|| Workspace::new(id));
        workspace.catch_up(&self.replica, self.me())?;
        Ok(workspace)
    }
}
