//! A document that follows one branch of the replica.

use std::{sync::LazyLock, thread};

use weft_doc::{ActorId, Author, Branch, Change, ChangeHash, Document, History, Key, Origin, Position, Value, Write};
use weft_link::Identity;
use weft_net::SharedReplica;

use super::{Environment, Note};
use crate::Result;

/// A long history is applied this many changes at a time, so that it is never all decoded at once.
const BATCH: usize = 50_000;

/// It may still be loading, and then whoever reads it waits.
type Loading = LazyLock<Document, Box<dyn FnOnce() -> Document + Send>>;

/// What it takes to write a change.
pub(super) struct Pen {
    pub(super) identity: Identity,
    pub(super) environment: Environment,
    /// While there is one, each change is marked as that agent's.
    pub(super) agent: Option<String>,
}

pub(super) struct Ledger {
    branch: Branch,
    pub(super) document: Loading,
    pub(super) heads: Vec<ChangeHash>,
    /// Made at the first write, so that it sorts after every actor before it.
    actor: Option<ActorId>,
}

impl Ledger {
    pub(super) fn new(branch: Branch) -> Self {
        Self { branch, document: LazyLock::new(Box::new(Document::default)), heads: Vec::new(), actor: None }
    }

    /// Starts from where another branch's ledger is. Catching up does the rest, if those changes lead to this branch.
    pub(super) fn fork(&self, branch: Branch) -> Self {
        let document = Document::clone(&self.document);
        Self { branch, document: LazyLock::new(Box::new(|| document)), heads: self.heads.clone(), actor: None }
    }

    /// Loads a [`Document::save`] on another thread.
    pub(super) fn load(branch: Branch, heads: Vec<ChangeHash>, saved: Vec<u8>) -> Self {
        let loading = thread::spawn(move || Document::load(&saved));
        let wait = || loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Self { branch, document: LazyLock::new(Box::new(wait)), heads, actor: None }
    }

    /// Applies what the branch has gained, showing each change to `see`. Returns the registers that were written, each
    /// with whether it has several versions. After an error nothing has been applied.
    pub(super) fn catch_up(
        &mut self,
        replica: &SharedReplica,
        mut see: impl FnMut(&History, Position, &Change),
    ) -> Result<Option<Vec<(Key, Value, bool)>>> {
        let held = replica.lock();
        let heads = held.history().heads(self.branch);
        if heads == self.heads {
            return Ok(None);
        }
        let missing = held.history().between(&self.heads, &heads);
        drop(held);

        // A batch that cannot be read must leave no earlier one half taken in.
        if missing.len() > BATCH {
            missing.iter().try_for_each(|&position| replica.lock().change(position).map(drop))?;
        }
        let (is_whole, mut keys) = (self.heads.is_empty(), Vec::new());
        for batch in missing.chunks(BATCH) {
            let mut replica = replica.lock();
            let changes = batch.iter().map(|&position| replica.change(position)).collect::<Result<Vec<_>, _>>()?;
            batch.iter().zip(&changes).for_each(|(&position, change)| see(replica.history(), position, change));
            drop(replica);
            self.document.apply(&changes);
            let writes = changes.iter().filter(|_| !is_whole).flat_map(|change| &change.writes);
            keys.extend(writes.map(|write| write.key.clone()));
        }
        self.heads = heads;
        Ok(Some(if is_whole { self.document.registers().collect() } else { self.document.read(keys) }))
    }

    /// A change that follows the document's heads and `also`. Nothing happens until it is committed to the replica.
    pub(super) fn draft(
        &mut self,
        replica: &SharedReplica,
        pen: &mut Pen,
        note: &Note,
        also: &[ChangeHash],
        writes: Vec<Write>,
    ) -> Result<(Branch, Change)> {
        let now = (pen.environment.clock)();
        let origin = Origin { author: Author(pen.identity.id().0), branch: self.branch };
        let actor = *self.actor.get_or_insert_with(|| ActorId::new(&origin, now, pen.environment.random.u64(..)));
        let mut draft = replica.lock().history().draft(actor, &[&self.heads, also].concat());
        let note = Note { agent: pen.agent.clone(), ..note.clone() };
        (draft.unix_seconds, draft.message, draft.writes) = (now / 1000, note.encode(), writes);
        Ok((self.branch, draft.seal()?))
    }
}
