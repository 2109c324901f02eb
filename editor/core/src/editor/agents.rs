//! Work that an agent does for this copy's person.
//!
//! It is signed with the person's key and marked with the agent's name, and it goes only to the agent's own workspaces.

use weft_doc::{Key, OpId, Value, WorkspaceId};

use super::{Editor, Location, Note, directory};
use crate::{
    Error, Person, Result,
    people::agent_name,
    transaction::{Applied, Drafting, Transaction},
};

impl Editor {
    /// Marks the changes that `work` makes.
    pub(crate) fn as_agent<T>(&mut self, agent: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.pen.agent = Some(agent_name(agent));
        let outcome = work(self);
        self.pen.agent = None;
        outcome
    }

    pub(crate) fn agent_of(&self, workspace: WorkspaceId) -> Option<Person> {
        let version = self.directory.ledger.document.versions(&directory::key(workspace, "agent")).pop()?;
        Some(self.maker_of(version.op)?.0).filter(|maker| maker.agent.is_some())
    }

    /// Whether the agent that is at work made it.
    pub(crate) fn is_agents_own(&self, workspace: WorkspaceId) -> bool {
        self.agent_of(workspace).is_some_and(|it| it.agent == self.pen.agent && it.id == self.me().to_string())
    }

    /// Where the agent that is at work writes: in `workspace` if that is its own and open, and else in a fork of it.
    pub(crate) fn room_for_agent(&mut self, workspace: WorkspaceId) -> Result<WorkspaceId> {
        let is_own = self.is_agents_own(workspace);
        if is_own && !self.is_archived(workspace) {
            return Ok(workspace);
        }
        let stem = self.pen.agent.as_deref().unwrap_or_default().to_lowercase().replace(' ', "-");
        let name = (1..).map(|number| format!("{stem}-{number}")).find(|name| self.find_workspace(name).is_err());
        let parent = if is_own { self.parent_of(workspace)? } else { workspace };
        self.new_workspace(&name.unwrap_or_default(), parent, None)
    }

    /// Returns where it was applied, and how, unless an earlier request with this id did that.
    pub(crate) fn apply_for_agent(
        &mut self,
        at: Location,
        request: Option<&str>,
        transaction: &Transaction,
        run: &dyn Fn(&mut Drafting<'_>) -> Result<()>,
    ) -> Result<(WorkspaceId, Option<Applied>)> {
        let subject = request.map(|id| format!("request:{:.24}", blake3::hash(id.as_bytes()).to_hex().as_str()));
        let digest = blake3::hash(&serde_json::to_vec(&(at.scene, transaction)).map_err(Error::invalid)?).to_string();
        if let Some(workspace) =
            subject.as_deref().map(|it| self.find_request(it, &digest, at.workspace)).transpose()?.flatten()
        {
            return Ok((workspace, None));
        }
        // A transaction that is refused leaves no workspace behind.
        let mut draft = self.rehearse(at, run)?;
        let workspace = self.room_for_agent(at.workspace)?;
        if workspace != at.workspace {
            draft = self.rehearse(Location { workspace, ..at }, run)?;
        }
        let receipt = subject.map(|subject| (Key::new(subject, workspace, "digest"), Value::Text(digest)));
        if !draft.writes.is_empty() || receipt.is_some() {
            self.commit_step(workspace, &Note::new(transaction.label()), &[], draft.writes, receipt)?;
        }
        Ok((
            workspace,
            Some(Applied { revision: self.revision(workspace), warnings: draft.warnings, added: draft.added }),
        ))
    }

    /// Who made a write, with any agent that did it for them, and when.
    pub(super) fn maker_of(&self, op: OpId) -> Option<(Person, u64)> {
        let position = self.replica.lock().history().source(op)?;
        let change = self.replica.lock().change(position).ok()?;
        let (note, (author, time)) = (Note::read(&change), self.author_at(position));
        Some((self.person(author).through(note.agent.as_deref()), time))
    }

    /// An agent that has started again is no longer in the workspace where it made the request, so all its open ones count.
    fn find_request(&self, subject: &str, digest: &str, current: WorkspaceId) -> Result<Option<WorkspaceId>> {
        for (key, held) in self.directory.starting_with(&format!("{subject}/")) {
            let Some(workspace) = key.layer().parse().ok().filter(|&it| self.is_agents_own(it)) else { continue };
            let is_same = held.as_text() == Some(digest);
            if is_same && !self.is_archived(workspace) {
                return Ok(Some(workspace));
            } else if !is_same && workspace == current {
                return Err(
                    Error::refused("it has been used for another transaction; give each its own").at("requestId")
                );
            }
        }
        Ok(None)
    }
}
