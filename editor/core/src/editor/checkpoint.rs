//! A workspace as it stood at some heads, kept so that opening need not go through its history.
//!
//! It holds Automerge's save, and beside that the registers' values. Those are quick to read, so the workspace shows
//! while its document loads. There is one for main, and one for whichever other workspace was last current.

use serde::{Deserialize, Serialize};
use weft_doc::{Branch, ChangeHash, Key, Value, WorkspaceId};
use weft_link::PersonId;

use super::{Editor, activity::Activity, journal::Journal, ledger::Ledger, workspace::Workspace};
use crate::Result;

/// Raise it with any change to what a checkpoint holds, or to how any of that follows from the changes.
const LAYOUT: &str = "weft checkpoint 1";
/// Registers are taken in this many at a time.
const BATCH: usize = 4096;

/// The registers follow it, one after another.
#[derive(Serialize, Deserialize)]
struct Head<'a, A, J> {
    workspace: WorkspaceId,
    /// Whose undo stacks the journal has.
    person: PersonId,
    heads: Vec<ChangeHash>,
    activity: A,
    journal: J,
    #[serde(with = "serde_bytes")]
    document: &'a [u8],
}

impl Editor {
    /// Makes the next opening quick. It costs as much as the project is large.
    pub fn keep_checkpoints(&mut self) -> Result<()> {
        self.catch_up()?;
        self.replica.lock().keep_index()?;
        let person = self.me();
        let is_wanted = |it: &&mut Workspace| [WorkspaceId::MAIN, self.current].contains(&it.id);
        for workspace in self.workspaces.values_mut().filter(is_wanted).filter(|it| it.kept != it.ledger.heads) {
            let bytes = encode(workspace, person).expect("a checkpoint is plain data");
            self.replica.lock().set_derived(file_name(workspace.id), LAYOUT, &bytes)?;
            workspace.kept.clone_from(&workspace.ledger.heads);
        }
        self.keep_scene()
    }

    /// It has yet to catch up.
    pub(super) fn checkpoint_of(&self, id: WorkspaceId) -> Option<Workspace> {
        let bytes = self.replica.lock().derived(file_name(id), LAYOUT)?;
        let (head, mut rest) = postcard::take_from_bytes::<Head<'_, Activity, Journal>>(&bytes).ok()?;
        let is_stored = |change| self.replica.lock().history().position(change).is_some();
        if (head.workspace, head.person) != (id, self.me()) || !head.heads.iter().all(is_stored) {
            return None;
        }
        let mut workspace = Workspace::new(id);
        workspace.ledger = Ledger::load(Branch::content(id), head.heads.clone(), head.document.to_vec());
        (workspace.kept, workspace.activity, workspace.journal) = (head.heads, head.activity, head.journal);
        let mut registers = Vec::new();
        while !rest.is_empty() {
            let ((key, value, is_contested), after) = postcard::take_from_bytes::<(&str, Value, bool)>(rest).ok()?;
            registers.push((Key::from(key), value, is_contested));
            rest = after;
            if registers.len() == BATCH || rest.is_empty() {
                workspace.take_in(&registers);
                registers.clear();
            }
        }
        Some(workspace)
    }
}

fn encode(Workspace { id, ledger, activity, journal, .. }: &Workspace, person: PersonId) -> postcard::Result<Vec<u8>> {
    let (heads, document) = (ledger.heads.clone(), &ledger.document.save());
    let head = postcard::to_stdvec(&Head { workspace: *id, person, heads, activity, journal, document })?;
    let add = |bytes, (key, value, is_contested): (Key, Value, bool)| {
        postcard::to_extend(&(key.as_str(), value, is_contested), bytes)
    };
    ledger.document.registers().try_fold(head, add)
}

fn file_name(workspace: WorkspaceId) -> &'static str {
    if workspace == WorkspaceId::MAIN { "main" } else { "other" }
}
