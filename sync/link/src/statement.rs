//! The signed statements that membership is made of.

use std::{collections::BTreeSet, fmt};

use data_encoding::HEXLOWER;
use iroh::Signature;
use serde::{Deserialize, Serialize};

use crate::{Address, Identity, PersonId, ProjectId, RelayUrl, identity::short_digest};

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
    /// Also invites anyone, changes roles and removes people.
    Owner,
}

impl Role {
    pub(crate) fn may_invite(self, role: Self) -> bool {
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

/// What an invite offers, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub role: Role,
    /// Milliseconds since 1970, by the clock of the copy that is asked to let someone in.
    pub expires: Option<u64>,
    pub single_use: bool,
}

impl Terms {
    pub fn has_expired(&self, unix_millis: u64) -> bool {
        self.expires.is_some_and(|expires| expires <= unix_millis)
    }
}

/// For any number of people, at any time.
impl From<Role> for Terms {
    fn from(role: Role) -> Self {
        Self { role, expires: None, single_use: false }
    }
}

/// A statement's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StatementId([u8; 16]);

impl fmt::Display for StatementId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER.encode_write(&self.0, formatter)
    }
}

/// Lets in whoever holds the secret of `key`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) key: PersonId,
    pub(crate) terms: Terms,
    pub(crate) made: u64,
    /// The assignments that the inviter knew of. Any other, such as a later removal, overrules the invite.
    pub(crate) follows: BTreeSet<StatementId>,
}

/// An owner gives someone a role, or with `None` removes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) person: PersonId,
    pub(crate) role: Option<Role>,
    pub(crate) made: u64,
    pub(crate) replaces: BTreeSet<StatementId>,
    /// What `person` had signed so far, which stays in force whatever the new role allows.
    pub(crate) keeps: BTreeSet<StatementId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Claim {
    /// The signer made the project.
    Found {
        nonce: [u8; 16],
    },
    Invite(Offer),
    /// The signer found the invite open when `person` showed `acceptance`, which its key had signed for them.
    Admit {
        invite: StatementId,
        person: PersonId,
        acceptance: Signature,
    },
    /// The invite counts only for those who had joined by it so far.
    Withdraw {
        invite: StatementId,
        keeps: BTreeSet<PersonId>,
    },
    Assign(Assignment),
    /// The signer's name and colour. The highest `version` counts.
    Profile {
        profile: Profile,
        version: u64,
    },
    /// This iroh key is the signer's, can be reached here, and runs this iroh relay. The highest `version` counts.
    Device {
        address: Address,
        relay: Option<RelayUrl>,
        version: u64,
    },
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

    pub(crate) fn id(&self) -> StatementId {
        StatementId(short_digest("weft statement id v1", self))
    }

    pub(crate) fn offer(&self) -> Option<&Offer> {
        if let Claim::Invite(offer) = &self.claim { Some(offer) } else { None }
    }

    pub(crate) fn assignment(&self) -> Option<&Assignment> {
        if let Claim::Assign(assignment) = &self.claim { Some(assignment) } else { None }
    }

    /// Whose role it bears on.
    pub(crate) fn subject(&self) -> Option<PersonId> {
        match self.claim {
            Claim::Found { .. } => Some(self.signer),
            Claim::Admit { person, .. } | Claim::Assign(Assignment { person, .. }) => Some(person),
            _ => None,
        }
    }

    /// Orders statements about the same thing. The signature settles a tie the same way everywhere.
    pub(crate) fn rank(&self) -> (u64, [u8; 64]) {
        let version = match self.claim {
            Claim::Profile { version, .. } | Claim::Device { version, .. } => version,
            _ => 0,
        };
        (version, self.signature.to_bytes())
    }
}
