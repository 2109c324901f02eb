//! Workspaces and their reviews. Each command is about the target's workspace.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::WorkspaceId;
use weft_format::Revision;

use crate::{Comparison, Editor, Error, Result, Settlement, Undone, Way, WorkspaceReport, command, editor::change_id};

#[derive(Serialize, Deserialize, TS)]
pub struct ListWorkspaces {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WorkspaceList {
    pub workspaces: Vec<WorkspaceReport>,
}

command!("listWorkspaces": ListWorkspaces => WorkspaceList, |_, project, _| {
    Ok(WorkspaceList { workspaces: project.editor()?.workspaces() })
});

/// Forks the target's workspace, which becomes the new one's parent.
#[derive(Serialize, Deserialize, TS)]
pub struct NewWorkspace {
    pub name: String,
    /// A change's id or a version's name. Else the parent as it is now.
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

command!("newWorkspace": NewWorkspace => WorkspaceReport, |NewWorkspace { name, at: point }, project, target| {
    project.at(target, |editor, at| {
        let point = point.map(|point| editor.find_change(&point)).transpose()?;
        let made = editor.new_workspace(&name, at.workspace, point)?;
        report(editor, made)
    })
});

/// If the target names a scene, the next view opens on it.
#[derive(Serialize, Deserialize, TS)]
pub struct SwitchWorkspace {}

command!("switchWorkspace": SwitchWorkspace => WorkspaceReport, |_, project, target| {
    let switched = project.at(target, |editor, at| {
 if target.scene.is_some() { editor.remember_scene(at.scene)?; }
 editor.switch(at.workspace).and_then(|()| report(editor, at.workspace)) });
    project.notify();
    switched
});

#[derive(Serialize, Deserialize, TS)]
pub struct ArchiveWorkspace {
    pub archived: bool,
}

command!("archiveWorkspace": ArchiveWorkspace => WorkspaceReport, |ArchiveWorkspace { archived }, project, target| {
    project.at(target, |editor, at| editor.set_archived(at.workspace, archived).and_then(|()| report(editor, at.workspace)))
});

/// What a merge or an update would do. It changes nothing.
#[derive(Default, Serialize, Deserialize, TS)]
pub struct DiffWorkspace {
    pub way: Way,
    /// The sides chosen so far, which the changes and the merged scripts then follow.
    #[serde(default)]
    #[ts(optional, as = "Option<Settlement>")]
    pub settlement: Settlement,
    /// The most changes to list.
    #[ts(optional = nullable)]
    pub limit: Option<usize>,
}

command!("diffWorkspace": DiffWorkspace => Comparison, |DiffWorkspace { way, settlement, limit }, project, target| {
    let mut comparison = project.at(target, |editor, at| editor.compare_settled(at.workspace, way, &settlement))?;
    comparison.changes.truncate(limit.unwrap_or(usize::MAX));
    Ok(comparison)
});

/// Merging into the parent also approves the review, if there is one.
#[derive(Default, Serialize, Deserialize, TS)]
pub struct MergeWorkspace {
    pub way: Way,
    pub settlement: Settlement,
    /// The `revision` of the diff that was reviewed. The merge is refused if more work has come since.
    #[ts(optional = nullable)]
    pub revision: Option<Revision>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Merged {
    /// The workspace that took the work in, and its revision now.
    pub workspace: String,
    pub revision: Revision,
    /// The id of the merge, for reverting it. Null if there was nothing to bring.
    pub change: Option<String>,
}

command!("mergeWorkspace": MergeWorkspace => Merged, |MergeWorkspace { way, settlement, revision }, project, target| {
    project.at(target, |editor, at| {
        let parent = editor.parent_of(at.workspace)?;
        let (from, into) = if way == Way::Merge { (at.workspace, parent) } else { (parent, at.workspace) };
        if revision.is_some_and(|reviewed| reviewed != editor.revision(from)) {
            return Err(Error::refused(format!("{} has changed since you looked; look again", editor.workspace_name(from))));
        }
        let change = editor.merge(at.workspace, way, &settlement)?.map(change_id);
        Ok(Merged { workspace: editor.workspace_name(into), revision: editor.revision(into), change })
    })
});

#[derive(Serialize, Deserialize, TS)]
pub struct RevertMerge {
    /// The merge's id. Else the latest merge of the target's workspace into its parent.
    #[ts(optional = nullable)]
    pub change: Option<String>,
}

command!("revertMerge": RevertMerge => Undone, |RevertMerge { change }, project, target| {
    project.at(target, |editor, at| {
        let merge = match change {
            Some(change) => editor.find_change(&change)?,
            None => editor.latest_merge(at.workspace)?,
        };
        editor.revert_merge(merge)
    })
});

#[derive(Serialize, Deserialize, TS)]
pub struct SubmitWorkspace {
    pub text: String,
}

command!("submitWorkspace": SubmitWorkspace => WorkspaceReport, |SubmitWorkspace { text }, project, target| {
    project.at(target, |editor, at| editor.submit(at.workspace, &text).and_then(|()| report(editor, at.workspace)))
});

#[derive(Serialize, Deserialize, TS)]
pub struct RequestChanges {
    pub text: String,
}

command!("requestChanges": RequestChanges => WorkspaceReport, |RequestChanges { text }, project, target| {
    project.at(target, |editor, at| editor.request_changes(at.workspace, &text).and_then(|()| report(editor, at.workspace)))
});

fn report(editor: &Editor, workspace: WorkspaceId) -> Result<WorkspaceReport> {
    let found = editor.workspaces().into_iter().find(|report| report.id == workspace.to_string());
    found.ok_or_else(|| Error::not_found("the workspace is not in the list"))
}
