//! What a change says about itself, in its message.

use serde::{Deserialize, Serialize};
use weft_doc::{Change, ChangeHash};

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
    of: Option<String>,
    /// The workspace that a merge brought in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// Starts a project or a workspace. There is no going back past it.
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

    pub(crate) fn about(self, change: ChangeHash) -> Self {
        Self { of: Some(change.to_string()), ..self }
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
