//! A signed change, as it is stored and sent.

use serde::{Deserialize, Deserializer, Serialize};
use serde_bytes::ByteBuf;
use weft_doc::{Change, ChangeHash, Origin};
use weft_link::{Identity, PersonId, ProjectId, Signature};

use crate::ReplicaError;

const VERSION: u8 = 1;
const PURPOSE: &str = "weft heads v1";

/// The author's word that a change is a head of a branch. A branch's heads are the latest of those signed for it,
/// so one record both adds a change and moves its workspace on, and forks and merges need no other kind.
pub(crate) struct Record {
    pub(crate) origin: Origin,
    pub(crate) change: Change,
    signature: Signature,
}

#[derive(Serialize, Deserialize)]
struct Fields<'a> {
    origin: Origin,
    signature: Signature,
    #[serde(with = "serde_bytes")]
    change: &'a [u8],
}

/// Bytes that are at least as long as a record's signature.
#[derive(Deserialize)]
#[serde(try_from = "ByteBuf")]
struct Plausible(ByteBuf);

impl TryFrom<ByteBuf> for Plausible {
    type Error = ReplicaError;

    fn try_from(bytes: ByteBuf) -> Result<Self, ReplicaError> {
        (bytes.len() >= size_of::<Signature>()).then_some(Self(bytes)).ok_or(ReplicaError::Unreadable)
    }
}

/// Reads a list of encoded records. A list of empty ones would take 24 times as much memory as it took to send.
pub(crate) fn read_list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<ByteBuf>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(|Plausible(bytes)| bytes).collect())
}

impl Record {
    pub(crate) fn sign(project: ProjectId, author: &Identity, origin: Origin, change: Change) -> Self {
        Self { signature: author.sign(PURPOSE, &(project, origin.branch, change.hash())), origin, change }
    }

    pub(crate) fn author(&self) -> PersonId {
        PersonId(self.origin.author.0)
    }

    pub(crate) fn is_signed_for(&self, project: ProjectId) -> bool {
        self.author().signed(PURPOSE, &(project, self.origin.branch, self.change.hash()), &self.signature)
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let fields = Fields { origin: self.origin, signature: self.signature, change: self.change.bytes() };
        postcard::to_extend(&fields, vec![VERSION]).expect("a record is plain data")
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, ReplicaError> {
        let Fields { origin, signature, change } = Fields::of(bytes)?;
        Ok(Self { origin, signature, change: Change::decode(change)? })
    }

    /// Checks nothing. Among many peers, most records that arrive are here already.
    pub(crate) fn hash_of(bytes: &[u8]) -> Option<ChangeHash> {
        Change::hash_of(Fields::of(bytes).ok()?.change)
    }
}

impl<'a> Fields<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self, ReplicaError> {
        let [VERSION, fields @ ..] = bytes else { return Err(ReplicaError::Unreadable) };
        postcard::from_bytes(fields).map_err(|_| ReplicaError::Unreadable)
    }
}
