//! The scene of the benchmarks that edit a project: entities of eight registers each, in groups of a hundred.

use std::{ops::Range, path::Path, sync::Arc};

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use tokio::runtime::Runtime;
use weft_core::{Folder, Project, Target, Template, User, commands::Command, transaction::Transaction};
use weft_link::{Home, Network};

pub(crate) const FIELDS: [&str; 8] = [
    "Entity.name",
    "Entity.place",
    "Transform.translation",
    "Transform.rotation",
    "Transform.scale",
    "RenderShape",
    "RenderShape.shape",
    "RenderShape.color",
];
const GROUP: usize = 100;
/// How many entities one transaction adds.
pub(crate) const BATCH: usize = 10_000;

pub(crate) fn user(home: &Path) -> Result<User> {
    Ok(User { home: Home::open(home)?, network: Network::Loopback })
}

/// The first entity of each hundred is the parent of the rest.
fn path(index: usize) -> String {
    match index % GROUP {
        0 => format!("/World/E{index}"),
        member => format!("/World/E{}/E{index}", index - member),
    }
}

pub(crate) fn project(folder: &Path, entities: usize, runtime: &Runtime) -> Result<Arc<Project>> {
    let user = user(&folder.join("home"))?;
    let project = Project::create(&folder.join("project"), Template::Empty, user, runtime.handle().clone())?;
    for first in (0..entities).step_by(BATCH) {
        Transaction::from_json(adding(first..entities.min(first + BATCH)))?.run(&project, &Target::default())?;
    }
    Ok(project)
}

/// What [`project`] has made, once that is closed.
pub(crate) fn reopen(folder: &Path, runtime: &Runtime) -> Result<Arc<Project>> {
    let lock = Folder::find(&folder.join("project"))?.try_lock()?.context("the project is still open")?;
    Ok(Project::open(lock, user(&folder.join("home"))?, runtime.handle().clone())?)
}

pub(crate) fn join(folder: &Path, ticket: &str, runtime: &Runtime) -> Result<Arc<Project>> {
    Ok(Project::join(&folder.join("joined"), ticket, user(&folder.join("joiner"))?, runtime.handle().clone())?)
}

pub(crate) fn adding(entities: Range<usize>) -> Json {
    let add = |index: usize| {
        let transform = json!({ "translation": [index % 317, 0, index / 317], "rotation": [0, index % 360, 0], "scale": [1, 1, 1] });
        let shape = json!({ "shape": "box", "color": [0.5, 0.5, 0.5] });
        json!({ "op": "add", "path": path(index), "components": { "Transform": transform, "RenderShape": shape } })
    };
    json!({ "ops": Vec::from_iter(entities.map(add)) })
}

/// Moves one entity that has no children.
pub(crate) fn random_move(entities: usize, random: &mut fastrand::Rng) -> Result<Transaction> {
    let entity = path(random.usize(..entities / GROUP) * GROUP + random.usize(1..GROUP));
    let data = json!({ "translation": [random.f64(), random.f64(), random.f64()] });
    let op = json!({ "op": "set", "entity": entity, "component": "Transform", "data": data });
    Ok(Transaction::from_json(json!({ "label": "Move", "ops": [op] }))?)
}
