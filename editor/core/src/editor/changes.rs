//! Making changes, and asking the history about them.

use std::collections::BTreeSet;

use weft_doc::{Branch, Change, ChangeHash, Key, OpId, Position, Value, WorkspaceId, Write};
use weft_format::Revision;
use weft_link::PersonId;

use super::{Editor, Note, components::keep_in_step, workspaces::mark};
use crate::{Error, Person, Result};

impl Editor {
    /// Writes registers as one step. Each replaces all that its register holds.
    pub(super) fn write(
        &mut self,
        workspace: WorkspaceId,
        label: String,
        values: Vec<(Key, Value)>,
    ) -> Result<Revision> {
        self.check_writable(workspace)?;
        let document = &self.workspace(workspace)?.ledger.document;
        let writes = values.into_iter().map(|(key, value)| document.overwrite(key, value)).collect();
        self.commit(workspace, &Note { sweeping: true, ..Note::new(label) }, writes)
    }

    /// Makes one change to a workspace, unless there is nothing to write.
    pub(super) fn commit(&mut self, workspace: WorkspaceId, note: &Note, writes: Vec<Write>) -> Result<Revision> {
        if !writes.is_empty() {
            self.commit_step(workspace, note, &[], writes, None)?;
        }
        Ok(self.revision(workspace))
    }

    /// Makes a change even if there is nothing to write, because its note or its place in history matters. It also
    /// follows `also`, and is stored together with `entry` in the list of workspaces.
    pub(super) fn commit_step(
        &mut self,
        workspace: WorkspaceId,
        note: &Note,
        also: &[ChangeHash],
        mut writes: Vec<Write>,
        entry: Option<(Key, Value)>,
    ) -> Result<ChangeHash> {
        let ledger = &mut self
            .workspaces
            .get_mut(&workspace)
            .ok_or_else(|| Error::not_found("the workspace is not open"))?
            .ledger;
        if writes.is_empty() {
            writes.push(ledger.document.overwrite(mark(workspace), Value::Null));
        }
        let writes = keep_in_step(&ledger.document, writes);
        let mut changes = vec![ledger.draft(&self.replica, &mut self.pen, note, also, writes)?];
        changes.extend(entry.map(|entry| self.directory.draft(&self.replica, &mut self.pen, [entry])).transpose()?);
        let hash = changes[0].1.hash();
        self.commit_all(changes).map(|()| hash)
    }

    pub(super) fn write_directory(&mut self, values: Vec<(Key, Value)>) -> Result<()> {
        let change = self.directory.draft(&self.replica, &mut self.pen, values)?;
        self.commit_all(vec![change])
    }

    pub(super) fn commit_all(&mut self, changes: Vec<(Branch, Change)>) -> Result<()> {
        self.replica.lock().commit(&self.pen.identity, changes)?;
        self.catch_up()
    }

    /// The keys written by the changes that lead up to `to` but not to `from`.
    pub(super) fn keys_between(&self, from: &[ChangeHash], to: &[ChangeHash]) -> Result<BTreeSet<Key>> {
        let mut replica = self.replica.lock();
        let mut keys = BTreeSet::new();
        for position in replica.history().between(from, to) {
            keys.extend(replica.change(position)?.writes.iter().map(|write| write.key.clone()));
        }
        Ok(keys)
    }

    pub(crate) fn heads(&self, workspace: WorkspaceId) -> Vec<ChangeHash> {
        self.replica.lock().history().heads(Branch::content(workspace))
    }

    /// Lets a write stand beside what teammates have written since `heads`, as a conflict, and not replace it unseen.
    pub(crate) fn spare_unseen(&self, write: &mut Write, heads: &[ChangeHash]) {
        let replica = self.replica.lock();
        let history = replica.history();
        let is_seen = |position: Position| {
            history.entries()[position].origin.author.0 == self.me().0 || history.leads_to(position, heads)
        };
        write.replaces.retain(|&mut op| history.source(op).is_none_or(is_seen));
    }

    /// A change, and the heads that its workspace had just before it.
    pub(super) fn change_and_base(&self, hash: ChangeHash) -> Result<(Change, Vec<ChangeHash>)> {
        let position = self.position(hash)?;
        let change = self.replica.lock().change(position)?;
        let workspace = self.workspace_of(hash)?;
        let is_own = |&dependency: &ChangeHash| self.workspace_of(dependency).is_ok_and(|other| other == workspace);
        let base = change.deps().iter().copied().filter(is_own).collect();
        Ok((change, base))
    }

    /// Where a change was made.
    pub(crate) fn workspace_of(&self, change: ChangeHash) -> Result<WorkspaceId> {
        let position = self.position(change)?;
        Ok(self.replica.lock().history().entries()[position].origin.branch.workspace)
    }

    pub(super) fn leads_to(&self, change: ChangeHash, heads: &[ChangeHash]) -> bool {
        self.position(change).is_ok_and(|position| self.replica.lock().history().leads_to(position, heads))
    }

    /// Who made a write, and when, in seconds since 1970.
    pub(super) fn author_of(&self, op: OpId) -> Option<(PersonId, u64)> {
        let position = self.replica.lock().history().source(op)?;
        Some(self.author_at(position))
    }

    pub(super) fn author_at(&self, position: Position) -> (PersonId, u64) {
        let replica = self.replica.lock();
        let entry = &replica.history().entries()[position];
        (PersonId(entry.origin.author.0), entry.unix_seconds)
    }

    pub(crate) fn person(&self, id: PersonId) -> Person {
        Person::new(self.replica.lock().roster(), id)
    }

    fn position(&self, change: ChangeHash) -> Result<Position> {
        self.replica
            .lock()
            .history()
            .position(&change)
            .ok_or_else(|| Error::not_found(format!("change {change:?} has not arrived yet")))
    }
}
