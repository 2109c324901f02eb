//! An open workspace: its document, and a stage for each scene that someone has looked at.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use tokio::sync::broadcast;
use weft_doc::{Branch, Document, Key, Value, WorkspaceId};
use weft_format::{Edit, LayerId, Patch};
use weft_link::PersonId;
use weft_net::SharedReplica;
use weft_stage::{Catalog, Register, Stage, revision};

use super::{Note, activity::Activity, conflicts::Dispute, journal::Journal, ledger::Ledger};
use crate::{Result, transaction::Drafting};

/// A follower that falls this many patches behind starts again from a snapshot.
const FEED_LENGTH: usize = 1024;

/// A scene's patches, in order.
pub type Feed = broadcast::Receiver<Arc<Patch>>;

/// The way from a scene as it is to something else that someone wants to see, and the way back.
#[derive(Debug, Default)]
pub(crate) struct Detour {
    pub(crate) there: Vec<Edit>,
    pub(crate) back: Vec<Edit>,
}

struct OpenScene {
    stage: Stage,
    feed: broadcast::Sender<Arc<Patch>>,
}

impl OpenScene {
    fn new(stage: Stage) -> Self {
        Self { stage, feed: broadcast::Sender::new(FEED_LENGTH) }
    }
}

pub(super) struct Workspace {
    id: WorkspaceId,
    pub(super) ledger: Ledger,
    pub(super) catalog: Catalog,
    /// The registers that hold several versions.
    pub(super) contested: BTreeSet<Key>,
    pub(super) activity: Activity,
    pub(super) journal: Journal,
    /// The conflicts, if they have been listed since the last change.
    pub(super) disputes: Option<Arc<[Dispute]>>,
    scenes: BTreeMap<LayerId, OpenScene>,
}

impl Workspace {
    pub(super) fn new(id: WorkspaceId) -> Self {
        Self {
            id,
            ledger: Ledger::new(Branch::content(id)),
            catalog: Catalog::default(),
            contested: BTreeSet::new(),
            activity: Activity::default(),
            journal: Journal::default(),
            disputes: None,
            scenes: BTreeMap::new(),
        }
    }

    /// A start for another workspace that is much quicker than its whole history. See [`Ledger::fork`].
    pub(super) fn fork(&self, id: WorkspaceId) -> Self {
        let copy = |(&layer, open): (&LayerId, &OpenScene)| (layer, OpenScene::new(open.stage.clone()));
        Self {
            ledger: self.ledger.fork(Branch::content(id)),
            catalog: self.catalog.clone(),
            contested: self.contested.clone(),
            activity: self.activity.clone(),
            scenes: self.scenes.iter().map(copy).collect(),
            ..Self::new(id)
        }
    }

    pub(super) fn catch_up(&mut self, replica: &SharedReplica, me: PersonId) -> Result<()> {
        let keys = self.ledger.catch_up(replica, |history, position, change| {
            let (note, origin) = (Note::read(change), history.entries()[position].origin);
            self.activity.record(history, position, change, &note);
            if origin.branch.workspace == self.id {
                self.journal.record(change.hash(), note, origin.author.0 == me.0);
            }
        });
        let Some(keys) = keys? else { return Ok(()) };
        self.disputes = None;
        let registers = self.ledger.document.read(keys);
        for (key, value, contested) in &registers {
            if *contested {
                self.contested.insert(key.clone());
            } else {
                self.contested.remove(key);
            }
            if key.layer().is_empty()
                && let Some(register) = Register::parse(key)
            {
                self.catalog.update(register, value);
            }
        }

        let revision = revision(&self.ledger.heads);
        for OpenScene { stage, feed } in self.scenes.values_mut() {
            let patch = stage.advance(revision, registers.iter().map(|(key, value, _)| (key.clone(), value.clone())));
            // Having no follower is no fault.
            let _ = feed.send(Arc::new(patch));
        }
        Ok(())
    }

    pub(super) fn stage(&mut self, scene: LayerId) -> &Stage {
        &open(&mut self.scenes, &self.ledger, scene).stage
    }

    pub(super) fn stage_and_document(&mut self, scene: LayerId) -> (&Stage, &Document) {
        (&open(&mut self.scenes, &self.ledger, scene).stage, &self.ledger.document)
    }

    pub(super) fn open_stage(&self, scene: LayerId) -> Option<&Stage> {
        self.scenes.get(&scene).map(|open| &open.stage)
    }

    pub(super) fn feed(&mut self, scene: LayerId) -> Feed {
        open(&mut self.scenes, &self.ledger, scene).feed.subscribe()
    }

    pub(super) fn draft(&mut self, scene: LayerId, seed: u64) -> Drafting<'_> {
        Drafting::new(&mut open(&mut self.scenes, &self.ledger, scene).stage, &self.ledger.document, seed)
    }

    /// Shows the stage other values for a moment. It costs what differs, and leaves the stage as it was.
    pub(super) fn peek<T>(
        &mut self,
        scene: LayerId,
        values: &BTreeMap<Key, Value>,
        look: impl FnOnce(&Stage) -> T,
    ) -> (T, Detour) {
        let stage = &mut open(&mut self.scenes, &self.ledger, scene).stage;
        let there = stage.update(values.clone());
        let seen = look(stage);
        let back = stage.update(values.keys().map(|key| (key.clone(), self.ledger.document.get(key))));
        (seen, Detour { there, back })
    }
}

fn open<'a>(scenes: &'a mut BTreeMap<LayerId, OpenScene>, ledger: &Ledger, scene: LayerId) -> &'a mut OpenScene {
    scenes.entry(scene).or_insert_with(|| {
        let registers = ledger.document.registers().map(|(key, value, _)| (key, value));
        OpenScene::new(Stage::compose(scene, revision(&ledger.heads), registers))
    })
}
