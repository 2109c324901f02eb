//! One copy of a project: its history and its roster, both durable.

use std::sync::Arc;

use blake3::Hash;
use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};
use weft_doc::{Author, Branch, Change, DocumentId, History, Malformed, Origin, Position, Refusal, Tally};
use weft_link::{Identity, PersonId, ProjectId, Role, Roster, Statement};
use weft_store::{Blobs, Store, StoreError};

use crate::{Heard, chatter::BACKLOG, files::Files, record::Record};

const ROSTER: &str = "roster/1";

#[derive(Debug, thiserror::Error)]
pub enum ReplicaError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("a record is damaged, or was written by a newer version of Weft")]
    Unreadable,
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("a change does not fit the history: {0}")]
    Refused(#[from] Refusal),
    #[error("a change does not carry its author's signature")]
    Forged,
    #[error("{}", match .0 {
        Some(role) => format!("a {role} cannot make this change; ask an owner for an editor's invite"),
        None => "only members can change this project; ask an owner for an invite".to_owned(),
    })]
    NotAllowed(Option<Role>),
}

pub type SharedReplica = Arc<Mutex<Replica>>;

/// Every change is signed by someone entitled to write it, checked, and on disk before anyone can see it here.
pub struct Replica {
    store: Store,
    history: History,
    roster: Roster,
    /// Rises whenever the roster changes.
    roster_version: watch::Sender<u64>,
    pub(crate) files: Files,
    /// The latest record, which documents and peers ask for straight away.
    latest: Option<(Position, Record)>,
    changed: watch::Sender<()>,
    pub(crate) chatter: broadcast::Sender<Heard>,
}

impl Replica {
    pub fn open(project: ProjectId, mut store: Store, blobs: Blobs) -> Result<Self, ReplicaError> {
        let mut roster = Roster::new(project);
        if let Some(bytes) = store.value(ROSTER)? {
            roster.merge(postcard::from_bytes::<Vec<Statement>>(&bytes).map_err(|_| ReplicaError::Unreadable)?);
        }
        let mut history = History::default();
        let mut files = Files::new(blobs);
        for position in 0..store.record_count()? {
            let record = Record::decode(&store.record(position)?)?;
            history.insert(record.origin, &record.change)?;
            files.note(&record.change);
        }
        let (roster_version, changed) = (watch::Sender::new(1), watch::Sender::new(()));
        let chatter = broadcast::Sender::new(BACKLOG);
        Ok(Self { store, history, roster, roster_version, files, latest: None, changed, chatter })
    }

    pub fn into_store(self) -> Store {
        self.store
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn blobs(&self) -> &Blobs {
        &self.files.blobs
    }

    /// For values that belong to this copy alone, such as the port it last used.
    pub fn local_value(&mut self, name: &str) -> Result<Option<Vec<u8>>, ReplicaError> {
        Ok(self.store.value(&format!("local/{name}"))?)
    }

    pub fn set_local_value(&mut self, name: &str, value: &[u8]) -> Result<(), ReplicaError> {
        if self.local_value(name)?.as_deref() != Some(value) {
            self.store.set_value(&format!("local/{name}"), value)?;
        }
        Ok(())
    }

    /// How many files that the history names are not here yet.
    pub fn missing_files(&self) -> usize {
        self.files.missing.len()
    }

    /// Marked whenever the history, the roster or the files change.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn subscribe_to_roster(&self) -> watch::Receiver<u64> {
        self.roster_version.subscribe()
    }

    pub(crate) fn roster_version(&self) -> u64 {
        *self.roster_version.borrow()
    }

    pub fn change(&mut self, position: Position) -> Result<Change, ReplicaError> {
        match &self.latest {
            Some((latest, record)) if *latest == position => Ok(record.change.clone()),
            _ => Ok(Record::decode(&self.store.record(position)?)?.change),
        }
    }

    /// Edits the roster. It is left as it was if the result cannot be stored.
    pub fn update_roster<T>(&mut self, edit: impl FnOnce(&mut Roster) -> T) -> Result<T, ReplicaError> {
        let mut roster = self.roster.clone();
        let outcome = edit(&mut roster);
        if !roster.statements().eq(self.roster.statements()) {
            let statements: Vec<&Statement> = roster.statements().collect();
            self.store.set_value(ROSTER, &postcard::to_stdvec(&statements).map_err(|_| ReplicaError::Unreadable)?)?;
            self.roster = roster;
            self.roster_version.send_modify(|version| *version += 1);
            self.changed.send_replace(());
        }
        Ok(outcome)
    }

    /// Whether `person` may write to `document`.
    pub fn permit(&self, person: PersonId, document: DocumentId) -> Result<(), ReplicaError> {
        let least = if document == DocumentId::COMMENTS { Role::Viewer } else { Role::Editor };
        let role = self.roster.role(person);
        if role >= Some(least) { Ok(()) } else { Err(ReplicaError::NotAllowed(role)) }
    }

    /// Signs and stores changes made here: all of them or none.
    pub fn commit(&mut self, author: &Identity, changes: Vec<(Branch, Change)>) -> Result<(), ReplicaError> {
        let sign = |(branch, change): (Branch, Change)| {
            self.permit(author.id(), branch.document)?;
            let origin = Origin { author: Author(author.id().0), branch };
            Ok(Record::sign(self.roster.project(), author, origin, change))
        };
        let records = changes.into_iter().map(sign).collect::<Result<_, ReplicaError>>()?;
        self.append(records)
    }

    /// Stores a peer's records: all of them or none. Returns the changes that they hold, new or not.
    pub(crate) fn receive(&mut self, encoded: &[impl AsRef<[u8]>]) -> Result<Tally, ReplicaError> {
        let mut hashes = Vec::new();
        let mut records = Vec::new();
        for bytes in encoded {
            let record = Record::decode(bytes.as_ref())?;
            hashes.push(record.change.hash());
            if self.history.position(&record.change.hash()).is_none() {
                self.permit(record.author(), record.origin.branch.document)?;
                if !record.is_signed_for(self.roster.project()) {
                    return Err(ReplicaError::Forged);
                }
                records.push(record);
            }
        }
        self.append(records)?;

        let mut tally = Tally::default();
        for position in hashes.iter().filter_map(|hash| self.history.position(hash)) {
            tally.add(&self.history.entries()[position]);
        }
        Ok(tally)
    }

    pub(crate) fn record(&mut self, position: Position) -> Result<Vec<u8>, ReplicaError> {
        match &self.latest {
            Some((latest, record)) if *latest == position => Ok(record.encode()),
            _ => Ok(self.store.record(position)?),
        }
    }

    pub(crate) fn file_arrived(&mut self, hash: &Hash) {
        self.files.arrived(hash);
        self.changed.send_replace(());
    }

    fn append(&mut self, mut records: Vec<Record>) -> Result<(), ReplicaError> {
        if records.is_empty() {
            return Ok(());
        }
        let first = self.history.entries().len();
        if let Err(error) = self.check_and_store(first, &records) {
            self.history.truncate(first);
            return Err(error);
        }
        for record in &records {
            self.files.note(&record.change);
        }
        let last = first + records.len() - 1;
        self.latest = records.pop().filter(|record| record.change.bytes().len() < 1 << 20).map(|record| (last, record));
        self.changed.send_replace(());
        Ok(())
    }

    fn check_and_store(&mut self, first: Position, records: &[Record]) -> Result<(), ReplicaError> {
        for record in records {
            // Comments are keyed by author, which keeps a viewer from putting words in anyone else's mouth.
            if record.origin.branch.document == DocumentId::COMMENTS {
                let author = record.author().to_string();
                if record.change.writes.iter().any(|write| write.key.layer() != author) {
                    return Err(ReplicaError::Forged);
                }
            }
            self.history.insert(record.origin, &record.change)?;
        }
        let encoded: Vec<Vec<u8>> = records.iter().map(Record::encode).collect();
        Ok(self.store.append(first, encoded.iter().map(Vec::as_slice))?)
    }
}
