//! Undo, conflicts and history.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::Revision;

use crate::{
    Conflict, Difference, Editor, Location, Log, Result, Topic, Undone, command,
    editor::change_id,
    project::is_settings_file,
    transaction::{find_any_script, is_script_path},
};

/// The answer of a command that changes a workspace and has nothing more to say.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Changed {
    pub revision: Revision,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Undo {}

command!("undo": Undo => Undone, |_, project, target| project.at(target, |editor, at| editor.undo(at.workspace)));

#[derive(Serialize, Deserialize, TS)]
pub struct Redo {}

command!("redo": Redo => Undone, |_, project, target| project.at(target, |editor, at| editor.redo(at.workspace)));

#[derive(Serialize, Deserialize, TS)]
pub struct ListConflicts {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ConflictList {
    pub conflicts: Vec<Conflict>,
}

command!("conflicts": ListConflicts => ConflictList, |_, project, target| {
    project.at(target, |editor, at| Ok(ConflictList { conflicts: editor.conflicts(at.workspace)? }))
});

#[derive(Serialize, Deserialize, TS)]
pub struct ResolveConflict {
    pub id: String,
    /// The position of a choice, from 0.
    pub choice: usize,
}

command!("resolveConflict": ResolveConflict => Changed, |ResolveConflict { id, choice }, project, target| {
    project.at(target, |editor, at| Ok(Changed { revision: editor.resolve(at.workspace, &id, choice)? }))
});

#[derive(Serialize, Deserialize, TS)]
pub struct ReadLog {
    /// Only the changes to this entity, by path or id. An id may be that of a deleted one. A script's file
    /// and `game.json` will do too.
    #[ts(optional = nullable)]
    pub entity: Option<String>,
    pub skip: usize,
    pub limit: usize,
}

command!("log": ReadLog => Log, |ReadLog { entity, skip, limit }, project, target| {
    project.at(target, |editor, at| {
        let topic = entity.map(|path| find_topic(editor, at, &path)).transpose()?;
        editor.log(at.workspace, topic, skip, limit)
    })
});

fn find_topic(editor: &mut Editor, at: Location, path: &str) -> Result<Topic> {
    Ok(match path.parse() {
        Ok(entity) => Topic::Entity(entity),
        Err(()) if is_settings_file(path) => Topic::Settings,
        Err(()) if is_script_path(path) => {
            Topic::Script(find_any_script(editor.content(at.workspace)?.scripts(), path)?)
        }
        Err(()) => Topic::Entity(editor.stage(at)?.scene().tree().find(path)?),
    })
}

/// What one change did.
#[derive(Serialize, Deserialize, TS)]
pub struct ShowChange {
    pub change: String,
    #[ts(optional = nullable)]
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ChangeDetails {
    pub total: usize,
    pub changes: Vec<Difference>,
}

command!("showChange": ShowChange => ChangeDetails, |ShowChange { change, limit }, project, target| {
    let mut changes = project.at(target, |editor, at| editor.show(at.workspace, editor.find_change(&change)?))?;
    let total = changes.len();
    changes.truncate(limit.unwrap_or(total));
    Ok(ChangeDetails { total, changes })
});

#[derive(Serialize, Deserialize, TS)]
pub struct NameVersion {
    pub name: String,
    /// A change's id. Else the workspace as it is now.
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct NamedVersion {
    pub name: String,
    pub change: String,
}

command!("nameVersion": NameVersion => NamedVersion, |NameVersion { name, at: point }, project, target| {
    project.at(target, |editor, at| {
        let point = point.map(|point| editor.find_change(&point)).transpose()?;
        Ok(NamedVersion { change: change_id(editor.name_version(at.workspace, &name, point)?), name })
    })
});

/// Puts the scene, one entity with its descendants, an asset, a script or `game.json` back as it was, as a new change.
#[derive(Serialize, Deserialize, TS)]
pub struct Restore {
    /// A change's id or a version's name.
    pub at: String,
    /// An entity's id, or its path now or then; or such a path of an asset or a script, from `Assets/` or `Scripts/` on.
    #[ts(optional = nullable)]
    pub entity: Option<String>,
}

command!("restore": Restore => Changed, |Restore { at: point, entity }, project, target| {
    project.at(target, |editor, at| Ok(Changed { revision: editor.restore(at, editor.find_change(&point)?, entity.as_deref())? }))
});
