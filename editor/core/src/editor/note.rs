//! What a change says about itself, in its message.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Change, ChangeHash, WorkspaceId};

const MAX_LABEL_BYTES: usize = 400;

/// A stored format: fields may be added, and unknown ones are ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Note {
    pub(crate) label: String,
    #[serde(skip_serializing_if = "Kind::is_edit")]
    pub(crate) kind: Kind,
    /// The change that this one undoes, redoes or reverts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) of: Option<String>,
    /// The workspace that a merge brought in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) from: Option<String>,
    /// Whether this change takes that workspace's work out, and does not bring it in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) away: bool,
    /// Whether Weft chose the registers, as in a restore, so that some may be of entities that were hidden.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sweeping: bool,
    /// For an edit that was made on an older state, such as a file that had been open for a while: that state's heads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) seen: Vec<String>,
    /// The agent that made it, for the person who signed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) agent: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ChangeKind")]
pub enum Kind {
    /// Starts a project, a workspace or a named version. It is no step to undo.
    Start,
    Undo,
    Redo,
    Merge,
    Revert,
    #[default]
    #[serde(other)]
    Edit,
}

impl Kind {
    fn is_edit(&self) -> bool {
        *self == Self::Edit
    }
}

impl Note {
    pub(crate) fn new(label: impl AsRef<str>) -> Self {
        let label = label.as_ref().replace(char::is_control, " ");
        Self { label: label[..label.floor_char_boundary(MAX_LABEL_BYTES)].to_owned(), ..Self::default() }
    }

    pub(crate) fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn merging(self, source: WorkspaceId) -> Self {
        Self { kind: Kind::Merge, from: Some(source.to_string()), ..self }
    }

    /// The note of a change that inverts `change`, whose note this is.
    pub(crate) fn inverse(self, kind: Kind, change: ChangeHash) -> Self {
        Self { kind, of: Some(change.to_string()), away: self.from.is_some() && !self.away, seen: Vec::new(), ..self }
    }

    pub(crate) fn from(&self) -> Option<WorkspaceId> {
        self.from.as_deref()?.parse().ok()
    }

    pub(crate) fn display(&self) -> String {
        match self.kind {
            Kind::Undo | Kind::Redo => format!("{:?} \"{}\"", self.kind, self.label),
            _ => self.label.clone(),
        }
    }

    pub(crate) fn subject(&self) -> Option<ChangeHash> {
        self.of.as_deref()?.parse().ok()
    }

    pub(crate) fn read(change: &Change) -> Self {
        serde_json::from_str(&change.message).unwrap_or_default()
    }

    pub(crate) fn encode(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
