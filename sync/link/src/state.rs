//! How a copy or a player stands with the project, in the words that every program uses.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Denial, LinkError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LinkState {
    /// Nobody has answered.
    Offline,
    /// The first calls are under way.
    #[default]
    Connecting,
    Syncing,
    Synced,
    AccessDenied,
    InviteExpired,
    VersionTooOld,
}

impl LinkState {
    /// What a call that failed comes to.
    pub fn after(error: &LinkError) -> Self {
        match error {
            LinkError::Denied(Denial::InviteExpired) => Self::InviteExpired,
            LinkError::Denied(Denial::OtherProject | Denial::Unavailable) => Self::Offline,
            LinkError::Denied(_) => Self::AccessDenied,
            LinkError::Version(_) => Self::VersionTooOld,
            _ => Self::Offline,
        }
    }

    /// Whether waiting will not help.
    pub fn is_refusal(self) -> bool {
        self > Self::Synced
    }

    /// What it means, and what to do next.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Offline => "No other copy is in reach. Carry on: Weft catches up when one is.",
            Self::Connecting => "Looking for the project's other copies. Carry on meanwhile.",
            Self::Syncing => "Changes or files are on their way. Stay online until they have arrived.",
            Self::Synced => "Everyone who is connected has the same as you.",
            Self::AccessDenied => "The project no longer lets you in. Ask an owner for a role or a new invite.",
            Self::InviteExpired => "Ask whoever invited you for a new invite.",
            Self::VersionTooOld => "You and a peer run versions of Weft that cannot talk. Update the older one.",
        }
    }
}

impl fmt::Display for LinkState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Offline => "Offline",
            Self::Connecting => "Connecting",
            Self::Syncing => "Syncing",
            Self::Synced => "Synced",
            Self::AccessDenied => "Access denied",
            Self::InviteExpired => "Invite expired",
            Self::VersionTooOld => "Version too old",
        })
    }
}
