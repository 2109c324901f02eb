//! What the targets and their seeds must agree on.

use weft_doc::{ActorId, Author, Branch, Change, Document, History, Key, Origin, Value, WorkspaceId};
use weft_link::{Identity, Roster};
use weft_net::Replica;
use weft_store::{Blobs, Store};

/// At the end of a ticket.
pub const CHECKSUM_BYTES: usize = 4;
pub const MAIN: Branch = Branch::content(WorkspaceId::MAIN);
pub const ORIGIN: Origin = Origin { author: Author([1; 32]), branch: MAIN };

/// A short history with a conflict in it.
pub struct Past {
    pub history: History,
    pub document: Document,
}

impl Default for Past {
    fn default() -> Self {
        let mut past = Self { history: History::default(), document: Document::default() };
        for change in [1, 2].map(|actor| past.next_change(&ORIGIN, actor)) {
            past.history.insert(ORIGIN, &change).expect("it follows the genesis");
            past.document.apply(&[change]);
        }
        past
    }
}

impl Past {
    /// It writes a value of each kind.
    pub fn next_change(&self, origin: &Origin, actor: u64) -> Change {
        let mut draft = self.history.draft(ActorId::new(origin, actor, actor), &self.history.heads(MAIN));
        let values = [Value::Null, Value::Bool(true), Value::Number(0.5), "text".into(), Value::Bytes(vec![1, 2])];
        let write = |(index, value)| self.document.overwrite(Key::new(index / 2, "layer", index), value);
        draft.writes = values.into_iter().enumerate().map(write).collect();
        draft.seal().expect("it is within the limits")
    }
}

pub fn owner() -> Identity {
    Identity::from_secret(&[7; 32])
}

/// Of a project that has no change yet.
pub fn replica() -> Replica {
    let (roster, blobs) = (Roster::found(&owner(), [0; 16]), Blobs::new("no such folder".into()));
    let mut replica = Replica::open(roster.project(), Store::in_memory(), blobs).expect("the store is empty");
    replica.update_roster(|held| *held = roster).expect("memory takes it");
    replica
}
