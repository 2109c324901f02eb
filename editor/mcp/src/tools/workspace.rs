//! `weft_workspace`.

use std::{fs, path::PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_core::{
    Error, ErrorCode, Folder, Project, Result, Target, Template,
    commands::{ListScenes, ListWorkspaces, agent::AgentCreate},
};
use weft_format::did_you_mean;

use super::Tool;
use crate::{
    bounds::{ROOM, whole},
    session::Session,
};

/// Lists, opens or creates projects, workspaces and scenes. Opening a person's workspace lets you read it; your first
/// write then forks it. Opening a prefab as the scene lets you edit that.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Workspace {
    action: Action,
    /// Needed to open or create. A list with none has all three.
    kind: Option<Kind>,
    /// Needed to open or create.
    name: Option<String>,
    /// For a new project: a small playable scene in place of an empty one.
    #[serde(default)]
    starter: bool,
    /// How many to pass over, to continue a list.
    #[serde(default)]
    skip: usize,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Action {
    List,
    Open,
    Create,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Project,
    Workspace,
    Scene,
}

impl Tool for Workspace {
    const NAME: &str = "weft_workspace";
    const WRITES: bool = true;

    fn doing(&self) -> String {
        "Looking round".to_owned()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        let Self { action, kind, name, starter, skip } = self;
        if action == Action::List {
            return list(session, kind, skip);
        }
        let kind = kind.ok_or_else(|| Error::invalid("say which: project, workspace or scene").at("kind"))?;
        let name = name.ok_or_else(|| Error::invalid("this action needs it").at("name"))?;
        let outcome = match (action, kind) {
            (Action::Create, Kind::Project) => create_project(session, &name, starter),
            (Action::Create, _) => {
                let create = AgentCreate { agent: session.agent(), name, scene: kind == Kind::Scene };
                session.call(create).map(|place| session.arrive(&place))
            }
            (_, Kind::Project) => open_project(session, &name),
            (_, Kind::Workspace) => session.go_to(&Target { workspace: Some(name), scene: None }).map(drop),
            (_, Kind::Scene) => session.go_to(&Target { scene: Some(name), ..session.target() }).map(drop),
        };
        outcome.map(|()| json!({})).map_err(|error| error.at("name"))
    }
}

fn list(session: &mut Session, kind: Option<Kind>, skip: usize) -> Result<Json> {
    let (room, more) = (if kind.is_some() { ROOM } else { ROOM / 3 }, "continue with its kind and {skip}");
    let wants = |this| kind == Some(this) || (kind.is_none() && (this == Kind::Project || session.folder().is_some()));
    let [projects, workspaces, scenes] = [Kind::Project, Kind::Workspace, Kind::Scene].map(wants);
    let mut answer = json!({});
    if projects {
        answer["projects"] =
            whole(known_projects(session).into_iter().map(|(name, _)| name).collect(), skip, room, more);
    }
    if workspaces {
        let listed = session.call(ListWorkspaces {})?.workspaces.into_iter().filter(|it| !it.archived).map(|it| {
            let review = it.review.map(|review| json!({ "state": review.state, "verdict": review.verdict.map(|it| it.text) }));
            json!({ "name": it.name, "parent": it.parent, "agent": it.agent.map(|it| it.name), "ahead": it.ahead, "review": review })
        });
        answer["workspaces"] = whole(listed.collect(), skip, room, more);
    }
    if scenes {
        let listed = session.call(ListScenes {})?;
        answer["scenes"] =
            whole(listed.scenes.into_iter().chain(listed.prefabs).map(|it| it.file).collect(), skip, room, more);
    }
    Ok(answer)
}

/// The one that it is in, and those right inside the folder of projects.
fn known_projects(session: &Session) -> Vec<(String, PathBuf)> {
    let entries = session.projects.iter().flat_map(fs::read_dir).flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
    let folders = folders.filter(|it| Folder::is_project(it)).chain(session.folder().map(|it| it.root().to_owned()));
    let mut projects = Vec::from_iter(folders.filter_map(|it| Some((it.file_name()?.to_str()?.to_owned(), it))));
    projects.sort();
    projects.dedup_by(|one, other| one.0 == other.0);
    projects
}

fn open_project(session: &mut Session, name: &str) -> Result<()> {
    let known = known_projects(session);
    let hint = || did_you_mean(name, known.iter().map(|(name, _)| name));
    let found = known.iter().find(|(known, _)| known.to_lowercase() == name.to_lowercase());
    let (_, root) =
        found.ok_or_else(|| Error::not_found(format!("this agent may open no project {name:?}{}", hint())))?;
    session.enter(Folder::find(root)?);
    session.whereabouts().map(drop)
}

fn create_project(session: &mut Session, name: &str, starter: bool) -> Result<()> {
    let denied = |why: &str| Error::new(ErrorCode::Denied, why);
    let parent = session
        .projects
        .clone()
        .ok_or_else(|| denied("the person has given no folder for projects with --projects"))?;
    let is_plain =
        !name.trim().is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    if !is_plain || parent.join(name).is_symlink() {
        return Err(denied("a project's name is letters, digits, spaces, - and _, and not a path"));
    }
    let template = if starter { Template::Starter } else { Template::Empty };
    let project = Project::create(&parent.join(name), template, session.user.clone(), session.runtime.clone())?;
    project.close()?;
    session.enter(project.folder().clone());
    Ok(())
}
