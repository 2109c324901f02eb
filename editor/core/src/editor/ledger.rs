//! A document that follows one branch of the replica.

use std::collections::BTreeSet;

use weft_doc::{ActorId, Author, Branch, Change, ChangeHash, Document, History, Key, Origin, Position, Write};
use weft_link::Identity;
use weft_net::SharedReplica;

use super::{Environment, Note};
use crate::Result;

/// What it takes to write a change.
pub(super) struct Pen {
    pub(super) identity: Identity,
    pub(super) environment: Environment,
    /// While there is one, each change is marked as that agent's.
    pub(super) agent: Option<String>,
}

pub(super) struct Ledger {
    branch: Branch,
    pub(super) document: Document,
    pub(super) heads: Vec<ChangeHash>,
    /// Made at the first write, so that it sorts after every actor before it.
    actor: Option<ActorId>,
}

impl Ledger {
    pub(super) fn new(branch: Branch) -> Self {
        Self { branch, document: Document::default(), heads: Vec::new(), actor: None }
    }

    /// Starts from where another branch's ledger is. Catching up does the rest, if those changes lead to this branch.
    pub(super) fn fork(&self, branch: Branch) -> Self {
        Self { branch, document: self.document.clone(), heads: self.heads.clone(), actor: None }
    }

    /// Applies what the branch has gained, showing each change to `see`. Returns the keys written, if there were any.
    pub(super) fn catch_up(
        &mut self,
        replica: &SharedReplica,
        mut see: impl FnMut(&History, Position, &Change),
    ) -> Result<Option<BTreeSet<Key>>> {
        let mut replica = replica.lock();
        let heads = replica.history().heads(self.branch);
        if heads == self.heads {
            return Ok(None);
        }
        let missing = replica.history().between(&self.heads, &heads);
        let changes = missing.iter().map(|&position| replica.change(position)).collect::<Result<Vec<_>, _>>()?;
        for (position, change) in missing.into_iter().zip(&changes) {
            see(replica.history(), position, change);
        }
        drop(replica);

        self.document.apply(&changes);
        self.heads = heads;
        Ok(Some(changes.iter().flat_map(|change| &change.writes).map(|write| write.key.clone()).collect()))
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
