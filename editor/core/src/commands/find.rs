//! Finding entities for a picker, without sending it the scene.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{EntityId, Tree};

use crate::command;

const MOST_FOUND: usize = 40;

#[derive(Default, Serialize, Deserialize, TS)]
pub struct FindEntities {
    /// Words that a path must all have, in any letter case.
    pub query: String,
    /// If there are any, the answer is those of them that the scene has, whatever the query.
    pub ids: Vec<EntityId>,
}

#[derive(Debug, Serialize, TS)]
pub struct FoundEntities {
    /// For a query, the first 40 in the outliner's order.
    pub entities: Vec<FoundEntity>,
    pub total: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct FoundEntity {
    pub id: EntityId,
    pub name: String,
    pub path: String,
}

command!("findEntities": FindEntities => FoundEntities, |FindEntities { query, ids }, project, target| {
    project.at(target, |editor, at| {
        let tree = editor.stage(at)?.scene().tree();
        let found = |&id: &EntityId| Some(FoundEntity { id, name: tree.name(id)?.to_string(), path: tree.path(id) });
        if !ids.is_empty() {
            let entities: Vec<FoundEntity> = ids.iter().filter_map(found).collect();
            return Ok(FoundEntities { total: entities.len(), entities });
        }
        let all = matching(tree, &query);
        Ok(FoundEntities { entities: all.iter().take(MOST_FOUND).filter_map(found).collect(), total: all.len() })
    })
});

/// A word may be in the path or in a name along it, since a path spells `Red crate` as `Red_crate`.
pub(super) fn matching(tree: &Tree, query: &str) -> Vec<EntityId> {
    let query = query.to_lowercase();
    // The path and the names that lead to the last entity of each depth.
    let mut trail: Vec<[String; 2]> = Vec::new();
    let matches = |&(entity, depth): &(EntityId, usize)| {
        trail.truncate(depth);
        let [path, names] = trail.last().cloned().unwrap_or_default();
        let (segment, name) = (tree.segment(entity), tree.name(entity).map_or("", |name| &**name));
        let spellings = [format!("{path}/{}", segment.to_lowercase()), format!("{names}/{}", name.to_lowercase())];
        let has_all = query.split_whitespace().all(|word| spellings.iter().any(|spelling| spelling.contains(word)));
        trail.push(spellings);
        has_all
    };
    tree.walk(None).filter(matches).map(|(entity, _)| entity).collect()
}
