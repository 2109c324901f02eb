//! An open workspace: its document, and a stage for each scene that someone has looked at.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use tokio::sync::broadcast;
use weft_doc::{Branch, ChangeHash, Document, Key, Value, WorkspaceId};
use weft_format::{Edit, LayerId, Patch};
use weft_link::PersonId;
use weft_net::SharedReplica;
use weft_stage::{Catalog, Composer, Content, Stage, revision};

use super::{Note, activity::Activity, conflicts::Dispute, journal::Journal, ledger::Ledger};
use crate::{Result, transaction::Drafting};

/// A follower that falls this many patches behind starts again from a snapshot.
const FEED_LENGTH: usize = 1024;

/// A scene's patches, in order.
pub type Feed = broadcast::Receiver<Arc<Patch>>;

/// The registers that each step of a workspace changed, in order.
pub(crate) type RegisterFeed = broadcast::Receiver<Arc<[(Key, Value, bool)]>>;

/// The way from a scene as it is to something else that someone wants to see, and the way back.
#[derive(Debug, Default)]
pub(crate) struct Detour {
    pub(crate) there: Vec<Edit>,
    pub(crate) back: Vec<Edit>,
}

pub(super) struct Workspace {
    pub(super) id: WorkspaceId,
    pub(super) ledger: Ledger,
    /// The heads of its checkpoint.
    pub(super) kept: Vec<ChangeHash>,
    composer: Composer,
    /// The registers that hold several versions.
    pub(super) contested: BTreeSet<Key>,
    pub(super) activity: Activity,
    pub(super) journal: Journal,
    /// The conflicts, if they have been listed since the last change.
    pub(super) disputes: Option<Arc<[Dispute]>>,
    feeds: BTreeMap<LayerId, broadcast::Sender<Arc<Patch>>>,
    registers: broadcast::Sender<Arc<[(Key, Value, bool)]>>,
}

impl Workspace {
    pub(super) fn new(id: WorkspaceId) -> Self {
        Self {
            id,
            ledger: Ledger::new(Branch::content(id)),
            kept: Vec::new(),
            composer: Composer::default(),
            contested: BTreeSet::new(),
            activity: Activity::default(),
            journal: Journal::default(),
            disputes: None,
            feeds: BTreeMap::new(),
            registers: broadcast::Sender::new(FEED_LENGTH),
        }
    }

    /// A start for another workspace that is much quicker than its whole history. See [`Ledger::fork`].
    pub(super) fn fork(&self, id: WorkspaceId) -> Self {
        Self {
            ledger: self.ledger.fork(Branch::content(id)),
            composer: self.composer.clone(),
            contested: self.contested.clone(),
            activity: self.activity.clone(),
            ..Self::new(id)
        }
    }

    pub(super) fn catch_up(&mut self, replica: &SharedReplica, me: PersonId) -> Result<()> {
        let registers = self.ledger.catch_up(replica, |history, position, change| {
            let (note, origin) = (Note::read(change), history.entries()[position].origin);
            self.activity.record(history, position, change, &note);
            if origin.branch.workspace == self.id {
                self.journal.record(change.hash(), note, origin.author.0 == me.0);
            }
        });
        if let Some(registers) = registers? {
            self.take_in(&registers);
            let _ = self.registers.send(registers.into());
        }
        Ok(())
    }

    /// These are as they stand at the ledger's heads.
    pub(super) fn take_in(&mut self, registers: &[(Key, Value, bool)]) {
        self.disputes = None;
        for (key, _, contested) in registers {
            if *contested {
                self.contested.insert(key.clone());
            } else {
                self.contested.remove(key);
            }
        }

        let values = registers.iter().map(|(key, value, _)| (key, value));
        // Having no follower is no fault.
        for (scene, patch) in self.composer.advance(revision(&self.ledger.heads), values) {
            let _ = self.feeds.get(&scene).map(|feed| feed.send(Arc::new(patch)));
        }
    }

    pub(super) fn composer(&self) -> &Composer {
        &self.composer
    }

    pub(super) fn content(&self) -> &Content {
        self.composer.content()
    }

    pub(super) fn catalog(&self) -> &Catalog {
        self.content().catalog()
    }

    pub(super) fn stage(&mut self, scene: LayerId) -> Stage<'_> {
        self.composer.open(scene)
    }

    pub(super) fn stage_and_document(&mut self, scene: LayerId) -> (Stage<'_>, &Document) {
        (self.composer.open(scene), &self.ledger.document)
    }

    pub(super) fn open_stage(&self, scene: LayerId) -> Option<Stage<'_>> {
        self.composer.stage(scene)
    }

    pub(super) fn feed(&mut self, scene: LayerId) -> Feed {
        self.composer.open(scene);
        self.feeds.entry(scene).or_insert_with(|| broadcast::Sender::new(FEED_LENGTH)).subscribe()
    }

    pub(super) fn register_feed(&self) -> RegisterFeed {
        self.registers.subscribe()
    }

    pub(super) fn draft(&mut self, scene: LayerId, seed: u64) -> Drafting<'_> {
        Drafting::new(&mut self.composer, scene, &self.ledger.document, seed)
    }

    /// Shows the stage other values for a moment. It costs what differs, and leaves the stage as it was.
    pub(super) fn peek<T>(
        &mut self,
        scene: LayerId,
        values: &BTreeMap<Key, Value>,
        look: impl FnOnce(Stage<'_>) -> T,
    ) -> (T, Detour) {
        self.composer.open(scene);
        let there = self.composer.update(values).remove(&scene).unwrap_or_default();
        let seen = look(self.composer.open(scene));
        let present: Vec<Value> = values.keys().map(|key| self.ledger.document.get(key)).collect();
        let back = self.composer.update(values.keys().zip(&present)).remove(&scene).unwrap_or_default();
        (seen, Detour { there, back })
    }
}
