//! Making, entering and archiving workspaces.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Branch, ChangeHash, DocumentId, Key, Value, WorkspaceId, Write};
use weft_format::Revision;

use super::{CURRENT_WORKSPACE, Editor, Note, directory, ledger::Ledger, note::Kind, reviews::Review};
use crate::{Error, Person, Result, transaction::MAX_NAME_BYTES};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WorkspaceReport {
    pub id: String,
    pub name: String,
    pub parent: Option<String>,
    /// Whether this copy is in it.
    pub current: bool,
    pub archived: bool,
    pub revision: Revision,
    /// How many of its changes its parent lacks, not counting the one that started it.
    pub ahead: usize,
    /// How many of its parent's changes it lacks.
    pub behind: usize,
    pub review: Option<Review>,
    /// Whose it is, if an agent made it.
    pub agent: Option<Person>,
}

impl Editor {
    pub fn workspaces(&self) -> Vec<WorkspaceReport> {
        let entries = self.workspace_entries();
        let report = |entry: &directory::WorkspaceEntry| {
            let replica = self.replica.lock();
            let history = replica.history();
            let [own, parents] =
                [entry.id, entry.parent.unwrap_or(entry.id)].map(|it| history.heads(Branch::content(it)));
            let is_work = |&position: &usize| {
                !history.entries()[position].only_writes(&mark(history.entries()[position].origin.branch.workspace))
            };
            let count = |from, to| history.between(from, to).into_iter().filter(is_work).count();
            let (ahead, behind) = (count(&parents, &own), count(&own, &parents));
            drop(replica);
            WorkspaceReport {
                id: entry.id.to_string(),
                name: entry.name.clone(),
                parent: entries.iter().find(|other| Some(other.id) == entry.parent).map(|parent| parent.name.clone()),
                current: entry.id == self.current,
                archived: entry.archived,
                revision: self.revision(entry.id),
                ahead,
                behind,
                review: self.review(entry.id),
                agent: self.agent_of(entry.id),
            }
        };
        entries.iter().map(report).collect()
    }

    /// Forks `parent` as it is now, or as it was at a change.
    pub fn new_workspace(&mut self, name: &str, parent: WorkspaceId, at: Option<ChangeHash>) -> Result<WorkspaceId> {
        self.replica.lock().permit(self.me(), DocumentId::CONTENT)?;
        let name = name.trim();
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
            return Err(Error::invalid(format!("a workspace's name is one line of at most {MAX_NAME_BYTES} bytes")));
        }
        if self.find_workspace(name).is_ok() {
            return Err(Error::refused(format!("there is a workspace called {name:?} already; choose another name")));
        }

        let environment = &mut self.pen.environment;
        let id = WorkspaceId(((environment.clock)() / 1000) << 32 | u64::from(environment.random.u32(1..)));
        let heads = at.map_or_else(|| self.replica.lock().history().heads(Branch::content(parent)), |at| vec![at]);
        let start = vec![Write { key: mark(id), value: Value::Null, replaces: Default::default() }];
        let note = Note::new(format!("Start {name}")).of_kind(Kind::Start);
        let fork = Ledger::new(Branch::content(id)).draft(&self.replica, &mut self.pen, &note, &heads, start)?;
        let entry = [
            (directory::key(id, "name"), name.into()),
            (directory::key(id, "parent"), Value::Text(parent.to_string())),
        ];
        let agent = self.pen.agent.is_some().then(|| (directory::key(id, "agent"), Value::Bool(true)));
        let entry = self.directory.draft(&self.replica, &mut self.pen, entry.into_iter().chain(agent))?;
        self.commit_all(vec![fork, entry]).map(|()| id)
    }

    /// Makes no change: which workspace a copy is in is that copy's own affair.
    pub fn switch(&mut self, workspace: WorkspaceId) -> Result<()> {
        self.workspace(workspace)?;
        self.replica.lock().set_local_value(CURRENT_WORKSPACE, &workspace.0.to_le_bytes())?;
        self.current = workspace;
        Ok(())
    }

    /// An archived workspace keeps its history and takes no edits.
    pub fn set_archived(&mut self, workspace: WorkspaceId, archived: bool) -> Result<()> {
        let parent = self.parent_of(workspace).map_err(|_| Error::refused("main cannot be archived"))?;
        self.write_directory(vec![(directory::key(workspace, "archived"), Value::Bool(archived))])?;
        if archived && self.current == workspace { self.switch(parent) } else { Ok(()) }
    }

    pub(crate) fn parent_of(&self, workspace: WorkspaceId) -> Result<WorkspaceId> {
        let parent = self.workspace_entries().into_iter().find(|entry| entry.id == workspace).and_then(|it| it.parent);
        parent.ok_or_else(|| Error::refused("main has no parent; name another workspace"))
    }
}

/// A register that means nothing, for a change that has to exist and has nothing else to write.
pub(super) fn mark(workspace: WorkspaceId) -> Key {
    Key::new(format_args!("mark:{workspace}"), "", "mark")
}
