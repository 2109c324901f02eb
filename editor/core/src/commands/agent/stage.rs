//! A few entities at a time, in few words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use ts_rs::TS;
use weft_format::{Components, EntityId, Tree, schema::ComponentId};

use crate::{Error, command, commands::find::matching};

const MOST_ENTITIES: usize = 500;

/// Entities of the scene, parents first, with the values that someone has set.
#[derive(Clone, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BrowseStage {
    /// The path or id of a subtree.
    pub path: Option<String>,
    /// How many levels below it to list. It is 2, or any number with `component` or `search`.
    pub depth: Option<usize>,
    /// Only the entities that have this component.
    pub component: Option<String>,
    /// Words that a path must all have.
    pub search: Option<String>,
    /// Gives the default values too.
    pub defaults: bool,
    /// How many to pass over, to continue a list.
    pub skip: usize,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Listing {
    /// Those after the ones that were skipped. There may be more.
    pub items: Vec<Json>,
    pub total: usize,
}

command!("browseStage": BrowseStage => Listing, |BrowseStage { path, depth, component, search, defaults, skip }, project, target| {
    project.at(target, |editor, at| {
        let scene = editor.stage(at)?.scene();
        let root = path.as_deref().filter(|&path| path != "/").map(|path| scene.tree().find(path)).transpose();
        let root = root.map_err(|missing| Error::from(missing).at("stage.path"))?;
        let component = component.as_deref().map(ComponentId::find).transpose();
        let component = component.map_err(|why| Error::invalid(why).at("stage.component"))?;
        let named = search.map(|words| weft_runtime::IdSet::from_iter(matching(scene.tree(), &words)));
        let depth = depth.unwrap_or(if component.is_some() || named.is_some() { usize::MAX } else { 2 });
        let fits = |&(entity, level): &(EntityId, usize)| {
            level <= depth
                && named.as_ref().is_none_or(|named| named.contains(&entity))
                && component.is_none_or(|wanted| scene.components(entity).is_some_and(|it| it.has(wanted)))
        };
        let found = Vec::from_iter(scene.tree().walk(root).filter(fits).map(|(entity, _)| entity));
        let describe = |&entity: &EntityId| Some(brief(scene.tree(), entity, scene.components(entity)?, defaults));
        Ok(Listing { items: found.iter().skip(skip).take(MOST_ENTITIES).filter_map(describe).collect(), total: found.len() })
    })
});

/// What the person has selected in their editor.
#[derive(Serialize, Deserialize, TS)]
pub struct ReadSelection {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PersonsSelection {
    pub workspace: String,
    pub scene: String,
    pub entities: Vec<Json>,
}

command!("readSelection": ReadSelection => Option<PersonsSelection>, |_, project, _| {
    let Some((at, selected)) = project.selection.lock().clone() else { return Ok(None) };
    let mut editor = project.editor()?;
    let scene = editor.stage(at)?.scene();
    let entities = selected.into_iter().filter_map(|it| Some(brief(scene.tree(), it, scene.components(it)?, false))).collect();
    let scene = editor.catalog(at.workspace)?.file(at.scene.into());
    Ok(Some(PersonsSelection { workspace: editor.workspace_name(at.workspace), scene, entities }))
});

pub(super) fn brief(tree: &Tree, entity: EntityId, components: &Components, with_defaults: bool) -> Json {
    let mut values = if with_defaults { components.to_json() } else { components.to_brief_json() };
    values.retain(|name, fields| name != "Transform" || *fields != json!({}));
    let mut brief = json!({ "path": tree.path(entity), "components": values });
    if let count @ 1.. = tree.children(Some(entity)).count() {
        brief["children"] = count.into();
    }
    brief
}
