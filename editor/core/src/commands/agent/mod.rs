//! What an agent's tools are made of. Each answer is bounded where it is made, and no write can reach a person's
//! workspace. The targets of these commands are where the agent is looking.

mod files;
mod stage;
mod trial;

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::LayerId;
use weft_import::Sources;
use weft_link::Locator;

pub use self::{files::*, stage::*, trial::*};
use super::Registry;
use crate::{
    Editor, Error, ErrorCode, Location, Project, Result, command,
    project::{Topic, Voice},
    transaction::Transaction,
};

const MOST_LISTED: usize = 20;

pub(super) fn register_all(registry: &mut impl Registry) {
    macro_rules! add {
        ($($command:ty),*) => { $(registry.add::<$command>();)* };
    }
    add!(AgentPlace, AgentHere, AgentChange, AgentCreate, AgentSubmit, AgentSetup);
    add!(BrowseStage, ReadSelection, BrowseFiles, TryScenario);
}

/// Says where the target is.
#[derive(Serialize, Deserialize, TS)]
pub struct AgentPlace {
    pub agent: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Whereabouts {
    pub project: String,
    pub workspace: String,
    /// Whether the workspace is the agent's own.
    pub own: bool,
    pub scene: String,
    pub link: String,
    /// These last through a rename.
    pub workspace_id: String,
    pub scene_id: LayerId,
}

command!("agentPlace": AgentPlace => Whereabouts, |AgentPlace { agent }, project, target| {
    project.at(target, |editor, at| editor.as_agent(&agent, |editor| whereabouts(project, editor, at)))
});

/// Shows an agent in presence for a few seconds.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct AgentHere {
    pub agent: String,
    /// Tells it from the person's other agents.
    pub session: u32,
    /// Null once it is leaving.
    pub doing: Option<String>,
}

command!("agentHere": AgentHere => (), |here, project, target| {
    let (me, workspace) = project.at(target, |editor, at| Ok((editor.me(), at.workspace)))?;
    Voice { window: here.session, ..Voice::new(me) }.say(project, Topic::Agent, &(workspace.0, here));
    Ok(())
});

/// Applies a transaction in the target's workspace if that is the agent's own, and else in a new fork of it.
#[derive(Serialize, Deserialize, TS)]
pub struct AgentChange {
    pub agent: String,
    /// A request with an id that has been applied is not applied again.
    pub request: Option<String>,
    pub transaction: Json,
    /// Those that it may import from, besides the project.
    pub folders: Vec<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AgentChanged {
    pub place: Whereabouts,
    pub repeated: bool,
    /// The paths of the first few entities that it made, and how many it made in all.
    pub added: (Vec<String>, usize),
    pub warnings: Vec<String>,
}

command!("agentChange": AgentChange => AgentChanged, |AgentChange { agent, request, transaction, folders }, project, target| {
    let transaction = Transaction::from_json(transaction)?;
    project.transact(target, &transaction, |file| gather(project, file, &folders), |editor, at, run| {
        editor.as_agent(&agent, |editor| {
            let (workspace, applied) = editor.apply_for_agent(at, request.as_deref(), &transaction, run)?;
            let (at, repeated) = (Location { workspace, ..at }, applied.is_none());
            let (added, mut warnings) = applied.map(|it| (it.added, it.warnings)).unwrap_or_default();
            warnings.truncate(MOST_LISTED);
            let tree = editor.stage(at)?.scene().tree();
            let paths = added.iter().filter(|&&it| tree.contains(it)).take(MOST_LISTED).map(|&it| tree.path(it)).collect();
            Ok(AgentChanged { place: whereabouts(project, editor, at)?, repeated, added: (paths, added.len()), warnings })
        })
    })
});

#[derive(Serialize, Deserialize, TS)]
pub struct AgentCreate {
    pub agent: String,
    pub name: String,
    /// Else a workspace, which is forked from the target's.
    pub scene: bool,
}

command!("agentCreate": AgentCreate => Whereabouts, |AgentCreate { agent, name, scene }, project, target| {
    project.at(target, |editor, at| editor.as_agent(&agent, |editor| {
        let made = if scene {
            let workspace = editor.room_for_agent(at.workspace)?;
            Location { workspace, scene: editor.new_scene(workspace, &name, None)? }
        } else {
            Location { workspace: editor.new_workspace(&name, at.workspace, None)?, ..at }
        };
        whereabouts(project, editor, made)
    }))
});

/// Gives a link to the review.
#[derive(Serialize, Deserialize, TS)]
pub struct AgentSubmit {
    pub agent: String,
    pub text: String,
}

command!("agentSubmit": AgentSubmit => String, |AgentSubmit { agent, text }, project, target| {
    project.at(target, |editor, at| editor.as_agent(&agent, |editor| {
        if !editor.is_agents_own(at.workspace) {
            let name = editor.workspace_name(at.workspace);
            return Err(denied(format!("{name} is not this agent's workspace, so it has nothing of its own to submit")));
        }
        editor.submit(at.workspace, &text)?;
        Ok(Locator { review: Some(at.workspace.to_string()), ..locator(project) }.to_string())
    }))
});

/// How an MCP client starts `weft mcp` for this project, as this person.
#[derive(Serialize, Deserialize, TS)]
pub struct AgentSetup {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AgentLaunch {
    pub command: PathBuf,
    pub args: Vec<String>,
    /// The value of `WEFT_HOME`, if this editor was given one.
    pub home: Option<PathBuf>,
}

command!("agentSetup": AgentSetup => AgentLaunch, |_, project, _| Ok(AgentLaunch {
    command: crate::find_executable("weft"),
    args: ["-C", &project.folder.root().to_string_lossy(), "mcp"].map(str::to_owned).into(),
    home: std::env::var_os("WEFT_HOME").and_then(|home| std::path::absolute(home).ok()),
}));

fn whereabouts(project: &Project, editor: &mut Editor, at: Location) -> Result<Whereabouts> {
    let link =
        Locator { workspace: Some(at.workspace.to_string()), scene: Some(at.scene.to_string()), ..locator(project) };
    let catalog = editor.catalog(at.workspace)?;
    Ok(Whereabouts {
        project: catalog.project_name().to_owned(),
        scene: catalog.file(at.scene.into()),
        workspace: editor.workspace_name(at.workspace),
        own: editor.is_agents_own(at.workspace),
        link: link.to_string(),
        workspace_id: at.workspace.to_string(),
        scene_id: at.scene,
    })
}

fn locator(project: &Project) -> Locator {
    Locator::new(project.replica.lock().roster().project())
}

/// A file that is missing and one that is out of bounds get the same answer, so nothing is learnt of the rest of the disk.
fn gather(project: &Project, file: &Path, folders: &[PathBuf]) -> Result<Sources> {
    let real = file.canonicalize().ok();
    let holds = |folder: &PathBuf| real.as_ref().and_then(|real| real.strip_prefix(folder).ok()).is_some_and(is_plain);
    let allowed = folders.iter().map(PathBuf::as_path).chain([project.folder.root()]);
    let folder = allowed.filter_map(|folder| folder.canonicalize().ok()).find(holds).ok_or_else(|| {
        denied("there is no such file in the project, or in a folder that the person has allowed with --allow-import")
    })?;
    Ok(Sources::gather_within(file, &folder)?)
}

/// Whether a relative path stays below where it starts, and out of hidden files such as `.weft` and `.git`.
fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
}

fn denied(why: impl ToString) -> Error {
    Error::new(ErrorCode::Denied, why.to_string())
}
