//! The names of changes, writers and branches.

use std::{fmt, str::FromStr};

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use serde::{Deserialize, Serialize};

/// The SHA-256 of a change, as Automerge defines it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChangeHash(pub [u8; 32]);

impl fmt::Display for ChangeHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER.encode_write(&self.0, formatter)
    }
}

impl fmt::Debug for ChangeHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER.encode_write(&self.0[..6], formatter)
    }
}

impl FromStr for ChangeHash {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let bytes = HEXLOWER_PERMISSIVE.decode(text.as_bytes()).map_err(drop)?;
        bytes.try_into().map(Self).map_err(drop)
    }
}

/// The public key of whoever signed a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Author(pub [u8; 32]);

/// Which of a project's documents a change belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DocumentId(pub u32);

impl DocumentId {
    /// Scenes and assets.
    pub const CONTENT: Self = Self(0);
    /// The list of workspaces, with their reviews and named versions.
    pub const WORKSPACES: Self = Self(1);
    /// Comments. The only document that a viewer may write.
    pub const COMMENTS: Self = Self(2);
}

/// A fork of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorkspaceId(pub u64);

impl WorkspaceId {
    pub const MAIN: Self = Self(0);
}

impl fmt::Display for WorkspaceId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for WorkspaceId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let bytes = HEXLOWER.decode(text.as_bytes()).map_err(drop)?;
        Ok(Self(u64::from_be_bytes(bytes.try_into().map_err(drop)?)))
    }
}

/// One line of history: a workspace of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Branch {
    pub document: DocumentId,
    pub workspace: WorkspaceId,
}

impl Branch {
    pub const fn content(workspace: WorkspaceId) -> Self {
        Self { document: DocumentId::CONTENT, workspace }
    }

    /// The only branch of a document that is never forked.
    pub const fn only(document: DocumentId) -> Self {
        Self { document, workspace: WorkspaceId::MAIN }
    }
}

/// Who wrote a change, and on which branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub author: Author,
    pub branch: Branch,
}

impl Origin {
    fn tag(&self) -> [u8; 8] {
        let mut hasher = blake3::Hasher::new_derive_key("weft actor tag v1");
        hasher.update(&self.author.0);
        hasher.update(&self.branch.document.0.to_be_bytes());
        hasher.update(&self.branch.workspace.0.to_be_bytes());
        let mut tag = [0; 8];
        hasher.finalize_xof().fill(&mut tag);
        tag
    }
}

/// One run of changes by one writer: a time, random bytes, and a tag of the [`Origin`].
///
/// The time comes first because Automerge renumbers every op when a new actor does not sort last. The tag puts the
/// origin under the change's hash, so nobody can sign another's change as their own or move it to another branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId(pub(crate) [u8; 22]);

impl ActorId {
    pub(crate) const GENESIS: Self = Self([0; 22]);

    pub fn new(origin: &Origin, unix_millis: u64, random: u64) -> Self {
        let mut bytes = [0; 22];
        bytes[..6].copy_from_slice(&unix_millis.to_be_bytes()[2..]);
        bytes[6..14].copy_from_slice(&random.to_be_bytes());
        bytes[14..].copy_from_slice(&origin.tag());
        Self(bytes)
    }

    pub(crate) fn belongs_to(&self, origin: &Origin) -> bool {
        self.0[14..] == origin.tag()
    }
}
