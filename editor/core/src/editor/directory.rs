//! The list of workspaces.
//!
//! | Key | Value |
//! | --- | --- |
//! | `workspace:<id>//name` | text; `main` has no entry |
//! | `workspace:<id>//parent` | a workspace's id |
//! | `workspace:<id>//archived` | true |
//! | `workspace:<id>//agent` | true, for one that an agent has made for itself |
//! | `request:<hash of its id>/<workspace>/digest` | the hash of an agent's transaction that has been applied there |

use weft_doc::{DocumentId, Key, Value, WorkspaceId};
use weft_format::did_you_mean;

use super::Editor;
use crate::{Error, Result};

const PREFIX: &str = "workspace:";
pub(super) const MAIN: &str = "main";

#[derive(Clone, Debug)]
pub(crate) struct WorkspaceEntry {
    pub(crate) id: WorkspaceId,
    /// Unique in the project: of two that were given one name, the later has its id added.
    pub(crate) name: String,
    pub(crate) parent: Option<WorkspaceId>,
    pub(crate) archived: bool,
}

pub(super) fn key(workspace: WorkspaceId, field: &str) -> Key {
    Key::new(format_args!("{PREFIX}{workspace}"), "", field)
}

impl Editor {
    /// `main`, and then the others by id, which starts with the time that each was made.
    pub(crate) fn workspace_entries(&self) -> Vec<WorkspaceEntry> {
        let mut entries =
            vec![WorkspaceEntry { id: WorkspaceId::MAIN, name: MAIN.into(), parent: None, archived: false }];
        for (name_key, name) in self.directory.starting_with(PREFIX).filter(|(key, _)| key.field() == "name") {
            let id = name_key.subject()[PREFIX.len()..].parse().ok().filter(|&id| id != WorkspaceId::MAIN);
            let (Some(id), Some(name)) = (id, name.as_text()) else { continue };
            let parent = self.directory.get(&key(id, "parent")).as_text().and_then(|parent| parent.parse().ok());
            let taken = entries.iter().any(|other| other.name.to_lowercase() == name.to_lowercase());
            entries.push(WorkspaceEntry {
                id,
                name: if taken { format!("{name}-{id}") } else { name.to_owned() },
                parent: Some(parent.unwrap_or(WorkspaceId::MAIN)),
                archived: self.is_archived(id),
            });
        }
        entries
    }

    pub(crate) fn workspace_name(&self, id: WorkspaceId) -> String {
        self.workspace_entries().into_iter().find(|entry| entry.id == id).map_or_else(|| id.to_string(), |it| it.name)
    }

    /// Finds a workspace by its name, in any letter case, or by its id.
    pub(crate) fn find_workspace(&self, name: &str) -> Result<WorkspaceId> {
        let entries = self.workspace_entries();
        let wanted = name.trim().to_lowercase();
        let found = entries.iter().find(|entry| entry.name.to_lowercase() == wanted || entry.id.to_string() == wanted);
        let hint = || did_you_mean(name, entries.iter().map(|entry| &entry.name));
        found.map(|entry| entry.id).ok_or_else(|| Error::not_found(format!("there is no workspace {name:?}{}", hint())))
    }

    pub(crate) fn is_archived(&self, workspace: WorkspaceId) -> bool {
        workspace != WorkspaceId::MAIN && *self.directory.get(&key(workspace, "archived")) == Value::Bool(true)
    }

    pub(crate) fn check_writable(&self, workspace: WorkspaceId) -> Result<()> {
        self.replica.lock().permit(self.me(), DocumentId::CONTENT)?;
        if self.is_archived(workspace) {
            let name = self.workspace_name(workspace);
            return Err(Error::refused(format!("workspace {name:?} is archived; unarchive it, or switch to another")));
        }
        Ok(())
    }
}
