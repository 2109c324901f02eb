//! A person's undo and redo stacks, and a workspace's reverted merges.
//!
//! Both are read from the notes on changes, so they need no storage of their own and survive a restart.

use serde::{Deserialize, Serialize};
use weft_doc::{ChangeHash, WorkspaceId};

use super::{Note, note::Kind};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) change: ChangeHash,
    #[serde(with = "as_message")]
    pub(super) note: Note,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal {
    pub(super) undo: Vec<Step>,
    pub(super) redo: Vec<Step>,
    /// The changes that took a merge out and still stand, oldest first.
    pub(super) reverts: Vec<Step>,
    /// The merges into this workspace, oldest first.
    pub(super) merges: Vec<Step>,
}

impl Journal {
    /// Takes in a change that was made in this workspace.
    pub(super) fn record(&mut self, change: ChangeHash, note: Note, is_mine: bool) {
        let step = Step { change, note };
        let (subject, source) = (step.note.subject(), step.note.from());
        if step.note.away {
            self.reverts.push(step.clone());
        } else if step.note.kind == Kind::Merge {
            self.reverts.retain(|revert| revert.note.from() != source);
            self.merges.push(step.clone());
        } else if source.is_some() {
            self.reverts.retain(|revert| Some(revert.change) != subject);
        }

        let shift = |from: &mut Vec<Step>, to: &mut Vec<Step>, step: Step| {
            if let Some(index) = from.iter().rposition(|other| Some(other.change) == subject) {
                from.remove(index);
                to.push(step);
            }
        };
        match step.note.kind {
            _ if !is_mine => {}
            Kind::Start => {}
            Kind::Undo => shift(&mut self.undo, &mut self.redo, step),
            Kind::Redo => shift(&mut self.redo, &mut self.undo, step),
            Kind::Edit | Kind::Merge | Kind::Revert => {
                self.undo.push(step);
                self.redo.clear();
            }
        }
    }

    pub(super) fn reverts_of(&self, source: WorkspaceId) -> impl DoubleEndedIterator<Item = ChangeHash> {
        self.reverts.iter().filter(move |step| step.note.from() == Some(source)).map(|step| step.change)
    }
}

/// A note leaves out its defaults, which only a format with field names allows.
mod as_message {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Note;

    pub(super) fn serialize<S: Serializer>(note: &Note, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&note.encode())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Note, D::Error> {
        serde_json::from_str(<&str>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
