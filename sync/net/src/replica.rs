//! One copy of a project: its history and its roster, both durable.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};
use weft_doc::{
    Attachment, Author, Branch, Change, DocumentId, Entry, History, Malformed, Origin, Position, Refusal, Tally,
};
use weft_link::{Identity, PersonId, ProjectId, Role, Roster, Statement};
use weft_store::{Blobs, Store, StoreError};

use crate::{
    Heard,
    chatter::BACKLOG,
    files::Files,
    parcel::{Opened, Parcel},
    record::Record,
};

pub(crate) const ROSTER: &str = "roster/1";
const INDEX: &str = "index";
/// Raise it with any change to what [`Index`] holds.
const INDEX_LAYOUT: &str = "weft history index 1";
/// Decoded, they take about five times as much.
const MOST_KEPT_BYTES: usize = 8 << 20;

/// What opening learns from the records: their entries, the files that they name, and their bytes.
type Index = (Vec<Entry>, Vec<Attachment>, u64);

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
    #[error("one end of the link is no longer a member who may hold the project")]
    Expelled,
    #[error("the project would pass the {0} bytes that it may take here; ask the relay's operator for more")]
    OverQuota(u64),
}

pub type SharedReplica = Arc<Mutex<Replica>>;

/// Every change is signed by someone entitled to write it, checked, and on disk before anyone can see it here.
pub struct Replica {
    store: Store,
    history: History,
    /// How many changes the stored index covers.
    indexed: usize,
    roster: Roster,
    /// Rises whenever the roster changes.
    roster_version: watch::Sender<u64>,
    pub(crate) files: Files,
    /// Of every change.
    bytes: u64,
    quota: u64,
    /// The last records to be stored, which documents and peers ask for straight away.
    latest: Vec<Record>,
    changed: watch::Sender<()>,
    pub(crate) chatter: broadcast::Sender<Heard>,
}

impl Replica {
    pub fn open(project: ProjectId, mut store: Store, blobs: Blobs) -> Result<Self, ReplicaError> {
        let mut roster = Roster::new(project);
        if let Some(bytes) = store.value(ROSTER)? {
            roster.merge(postcard::from_bytes::<Vec<Statement>>(&bytes).map_err(|_| ReplicaError::Unreadable)?);
        }
        let (count, index) = (store.record_count()?, store.derived(INDEX, INDEX_LAYOUT));
        let index = index.and_then(|bytes| postcard::from_bytes::<Index>(&bytes).ok());
        let (entries, named, mut bytes) = index.filter(|(entries, ..)| entries.len() <= count).unwrap_or_default();
        let (indexed, mut history, mut files) = (entries.len(), History::from_iter(entries), Files::new(blobs));
        named.into_iter().for_each(|file| files.name(file));
        for position in indexed..count {
            let record = Record::decode(&store.record(position)?)?;
            history.insert(record.origin, &record.change)?;
            files.note(&record.change);
            bytes += record.change.bytes().len() as u64;
        }
        let (roster_version, changed) = (watch::Sender::new(1), watch::Sender::new(()));
        let chatter = broadcast::Sender::new(BACKLOG);
        Ok(Self {
            store,
            history,
            indexed,
            roster,
            roster_version,
            files,
            bytes,
            quota: u64::MAX,
            latest: Vec::new(),
            changed,
            chatter,
        })
    }

    /// Spares the next opening from reading the records that are here now.
    pub fn keep_index(&mut self) -> Result<(), ReplicaError> {
        let entries = self.history.entries();
        if self.indexed != entries.len() {
            let index = postcard::to_stdvec(&(entries, Vec::from_iter(self.named_files()), self.bytes));
            self.store.set_derived(INDEX, INDEX_LAYOUT, &index.expect("an index is plain data"))?;
            self.indexed = entries.len();
        }
        Ok(())
    }

    /// See [`Store::set_derived`].
    pub fn set_derived(&mut self, name: &str, layout: &str, bytes: &[u8]) -> Result<(), ReplicaError> {
        Ok(self.store.set_derived(name, layout, bytes)?)
    }

    pub fn derived(&mut self, name: &str, layout: &str) -> Option<Vec<u8>> {
        self.store.derived(name, layout)
    }

    /// Without the files that they name.
    pub fn bytes_of_changes(&self) -> u64 {
        self.bytes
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

    /// The bytes of its changes, and of the files that they name.
    pub fn size(&self) -> u64 {
        self.bytes.saturating_add(self.files.bytes)
    }

    /// From now on, refuses changes that would take [`Replica::size`] past `bytes`.
    pub fn set_quota(&mut self, bytes: u64) {
        self.quota = bytes;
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

    /// Marked whenever the history, the roster or the files change.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn subscribe_to_roster(&self) -> watch::Receiver<u64> {
        self.roster_version.subscribe()
    }

    pub fn roster_version(&self) -> u64 {
        *self.roster_version.borrow()
    }

    pub fn change(&mut self, position: Position) -> Result<Change, ReplicaError> {
        match self.among_latest(position) {
            Some(record) => Ok(record.change.clone()),
            None => Ok(Record::decode(&self.store.record(position)?)?.change),
        }
    }

    /// Edits the roster. It is left as it was if the result cannot be stored.
    pub fn update_roster<T>(&mut self, edit: impl FnOnce(&mut Roster) -> T) -> Result<T, ReplicaError> {
        let mut roster = self.roster.clone();
        let outcome = edit(&mut roster);
        if !roster.statements().eq(self.roster.statements()) {
            let statements: Vec<&Statement> = roster.statements().collect();
            let bytes = postcard::to_stdvec(&statements).map_err(|_| ReplicaError::Unreadable)?;
            self.store.set_value(ROSTER, &bytes)?;
            // With it, a copy that has lost its database can still find its peers.
            if let Err(error) = self.store.set_spare(&bytes) {
                tracing::warn!("cannot keep a spare of the members: {error}");
            }
            self.roster = roster;
            self.roster_version.send_modify(|version| *version += 1);
            self.mark_changed();
        }
        Ok(outcome)
    }

    /// Whether `person` may write to `document`.
    pub fn permit(&self, person: PersonId, document: DocumentId) -> Result<(), ReplicaError> {
        allow(self.roster.role(person), document)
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

    /// For records that no peer brings, such as a backup's.
    pub(crate) fn receive(&mut self, encoded: &[impl AsRef<[u8]>]) -> Result<Tally, ReplicaError> {
        self.admit(Parcel::sort(self, encoded).open()?, None)
    }

    /// Stores others' records: all of them or none. Returns the changes that they hold, new or not.
    ///
    /// Each author must have had an editing role. The `courier`, who brings them, must have it now to bring their own.
    pub(crate) fn admit(&mut self, parcel: Opened, courier: Option<PersonId>) -> Result<Tally, ReplicaError> {
        let Opened { hashes, mut records } = parcel;
        // Some may have come another way while the parcel was being opened.
        records.retain(|record| self.history.position(&record.change.hash()).is_none());
        for record in &records {
            if courier == Some(record.author()) {
                self.permit(record.author(), record.origin.branch.document)?;
            }
            self.check_author(record)?;
        }
        let changes = || records.iter().map(|record| &record.change);
        let added = self.files.added_by(changes()).saturating_add(changes().map(|it| it.bytes().len() as u64).sum());
        if added > 0 && self.size().saturating_add(added) > self.quota {
            return Err(ReplicaError::OverQuota(self.quota));
        }
        self.append(records)?;

        let mut tally = Tally::default();
        for position in hashes.iter().filter_map(|hash| self.history.position(hash)) {
            tally.add(&self.history.entries()[position]);
        }
        Ok(tally)
    }

    pub(crate) fn record(&mut self, position: Position) -> Result<Vec<u8>, ReplicaError> {
        match self.among_latest(position) {
            Some(record) => Ok(record.encode()),
            None => Ok(self.store.record(position)?),
        }
    }

    fn among_latest(&self, position: Position) -> Option<&Record> {
        self.latest.get((position + self.latest.len()).checked_sub(self.history.entries().len())?)
    }

    fn check_author(&self, record: &Record) -> Result<(), ReplicaError> {
        allow(self.roster.role_held(record.author()), record.origin.branch.document)
    }

    pub(crate) fn mark_changed(&self) {
        self.changed.send_replace(());
    }

    /// Checks a record as it is on disk now, signature and all.
    pub fn is_sound(&mut self, position: Position) -> bool {
        let record = self.store.record(position).ok().and_then(|bytes| Record::decode(&bytes).ok());
        record.is_some_and(|it| {
            self.history.position(&it.change.hash()) == Some(position)
                && self.check_author(&it).is_ok()
                && it.is_signed_for(self.roster.project())
        })
    }

    fn append(&mut self, records: Vec<Record>) -> Result<(), ReplicaError> {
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
            self.bytes += record.change.bytes().len() as u64;
        }
        let bytes: usize = records.iter().map(|record| record.change.bytes().len()).sum();
        self.latest = if bytes <= MOST_KEPT_BYTES { records } else { Vec::new() };
        self.mark_changed();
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

fn allow(role: Option<Role>, document: DocumentId) -> Result<(), ReplicaError> {
    let least = if document == DocumentId::COMMENTS { Role::Viewer } else { Role::Editor };
    if role >= Some(least) { Ok(()) } else { Err(ReplicaError::NotAllowed(role)) }
}
