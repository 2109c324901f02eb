//! The signed statements that membership is made of.

use std::fmt;

use iroh::Signature;
use serde::{Deserialize, Serialize};

use crate::{Address, Identity, PersonId, ProjectId};

const PURPOSE: &str = "weft statement v1";

/// What a member may do. Someone who was invited more than once has the greatest of their roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Gets cooked data only.
    Player,
    /// Keeps history and passes it on.
    Relay,
    /// Also comments.
    Viewer,
    /// Also edits, and invites players.
    Editor,
    /// Also invites anyone.
    Owner,
}

impl Role {
    pub fn may_invite(self, role: Self) -> bool {
        self == Self::Owner || (self == Self::Editor && role == Self::Player)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Player => "player",
            Self::Relay => "relay",
            Self::Viewer => "viewer",
            Self::Editor => "editor",
            Self::Owner => "owner",
        })
    }
}

/// How a person appears to the team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    /// sRGB.
    pub color: [u8; 3],
}

impl Profile {
    pub const MAX_NAME_BYTES: usize = 128;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Claim {
    /// The signer made the project.
    Found { nonce: [u8; 16] },
    /// Whoever holds the secret of `key` may join.
    Invite { key: PersonId, role: Role },
    /// Signed by an invite's key: `person` joins by it.
    Accept { person: PersonId },
    /// The signer's name and colour. The highest `version` counts.
    Profile { profile: Profile, version: u64 },
    /// This iroh key is the signer's, and can be reached here. The highest `version` counts.
    Device { address: Address, version: u64 },
}

/// A signed claim about one project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    pub(crate) signer: PersonId,
    pub(crate) claim: Claim,
    signature: Signature,
}

impl Statement {
    pub(crate) fn new(project: ProjectId, signer: &Identity, claim: Claim) -> Self {
        Self { signer: signer.id(), signature: signer.sign(PURPOSE, &(project, &claim)), claim }
    }

    pub(crate) fn is_signed_for(&self, project: ProjectId) -> bool {
        self.signer.signed(PURPOSE, &(project, &self.claim), &self.signature)
    }

    /// Orders statements about the same thing. The signature settles a tie the same way everywhere.
    pub(crate) fn rank(&self) -> (u64, [u8; 64]) {
        let version = match self.claim {
            Claim::Profile { version, .. } | Claim::Device { version, .. } => version,
            Claim::Found { .. } | Claim::Invite { .. } | Claim::Accept { .. } => 0,
        };
        (version, self.signature.to_bytes())
    }
}
