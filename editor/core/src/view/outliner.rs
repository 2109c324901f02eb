//! The scene as a list of rows, of which the UI is sent only those it has room for.

use std::{collections::HashSet, ops::Range};

use serde::Serialize;
use ts_rs::TS;
use weft_format::{
    Collision, Components, EntityId, Model, Tree,
    schema::{ComponentId, MeshAsset},
};
use weft_stage::Loading;

use super::View;
use crate::{Editor, Result, editor::Scratch};

const MOST_ROWS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Outline {
    pub total: usize,
    pub offset: usize,
    pub rows: Vec<Row>,
    /// The index of the active entity's row.
    pub focus: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Row {
    pub id: EntityId,
    pub name: String,
    pub depth: usize,
    pub kind: EntityKind,
    /// Null for a leaf.
    pub open: Option<bool>,
    pub selected: bool,
    /// Whether it is an instance of a prefab.
    pub instance: bool,
    /// Whether a prefab defines it, so that it cannot be moved or renamed here.
    pub part: bool,
    /// Whether it is a payload that is not loaded.
    pub unloaded: bool,
    /// The name of the node that it stands for, if its model has none such.
    pub missing: Option<String>,
    /// Whether it was added or edited during play, and that is not kept yet.
    pub unkept: bool,
    /// Whether the running game has disabled it.
    pub disabled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum EntityKind {
    Group,
    Shape,
    Model,
    /// A node of a model that draws nothing, such as a joint.
    Node,
    Light,
    Camera,
}

pub(super) struct Outliner {
    expanded: HashSet<EntityId>,
    window: Range<usize>,
    /// Every row with its depth. `None` after the tree has changed shape.
    rows: Option<Vec<(EntityId, usize)>>,
    /// The row that was found last, which is nearly always the one wanted next.
    last_found: usize,
}

impl Default for Outliner {
    fn default() -> Self {
        Self { expanded: HashSet::from([EntityId::WORLD]), window: 0..60, rows: None, last_found: 0 }
    }
}

impl Outliner {
    pub(super) fn invalidate(&mut self) {
        self.rows = None;
    }

    pub(super) fn scroll(&mut self, offset: usize, count: usize) {
        self.window = offset..offset.saturating_add(count.min(MOST_ROWS));
    }

    pub(super) fn is_expanded(&self, entity: EntityId) -> bool {
        self.expanded.contains(&entity)
    }

    pub(super) fn expand(&mut self, entity: EntityId, open: bool) {
        if if open { self.expanded.insert(entity) } else { self.expanded.remove(&entity) } {
            self.invalidate();
        }
    }

    pub(super) fn reveal(&mut self, tree: &Tree, entity: EntityId) {
        tree.lineage(entity).skip(1).for_each(|ancestor| self.expand(ancestor, true));
    }

    pub(super) fn rows(&mut self, tree: &Tree) -> &[(EntityId, usize)] {
        let expanded = &self.expanded;
        self.rows.get_or_insert_with(|| tree.walk_where(None, |entity| expanded.contains(&entity)).collect())
    }

    pub(super) fn index_of(&mut self, tree: &Tree, entity: EntityId) -> Option<usize> {
        let last_found = self.last_found;
        let rows = self.rows(tree);
        if rows.get(last_found).is_none_or(|row| row.0 != entity) {
            self.last_found = rows.iter().position(|row| row.0 == entity)?;
        }
        Some(self.last_found)
    }
}

impl View {
    pub(super) fn outline(&mut self, editor: &mut Editor) -> Result<Outline> {
        let (world, loaded, selection, outliner) = (&self.world, &self.loaded, &self.selection, &mut self.outliner);
        let (tree, scratch) = (world.tree(), world.scratch());
        let stage = scratch.map(Scratch::stage).unwrap_or(editor.stage(self.shown)?);
        let focus = selection.active().and_then(|active| outliner.index_of(tree, active));
        let (total, Range { start, end }) = (outliner.rows(tree).len(), outliner.window.clone());
        let offset = start.min(total);
        let shown = outliner.rows(tree)[offset..end.min(total)].to_vec();
        let row = |(id, depth)| {
            let components = world.components(id)?;
            let named = components.get::<MeshAsset>().filter(|it| !matches!(&*it.node, "" | Model::ORIGIN));
            let named = named.and_then(|it| Some((loaded.model(it.asset?)?, it.node)));
            let node = named.as_ref().and_then(|(model, name)| Some(&model.nodes[model.node(name)?]));
            let is_bare = node.is_some_and(|node| node.meshes.is_empty() || node.collision == Collision::Only);
            Some(Row {
                id,
                name: tree.name(id)?.to_string(),
                depth,
                kind: EntityKind::of(&components, is_bare),
                open: tree.children(Some(id)).next().map(|_| outliner.is_expanded(id)),
                selected: selection.contains(id),
                instance: stage.record(id).prefab.is_some(),
                part: stage.owner(id).is_some(),
                unloaded: stage.record(id).loading == Loading::Unloaded,
                missing: named.filter(|_| node.is_none()).map(|(_, name)| name.to_string()),
                unkept: scratch.is_some_and(|scratch| scratch.unkept_fields(id).next().is_some()),
                disabled: !world.is_enabled(id),
            })
        };
        Ok(Outline { total, offset, rows: shown.into_iter().filter_map(row).collect(), focus })
    }
}

impl EntityKind {
    fn of(components: &Components, is_bare_node: bool) -> Self {
        let kinds = [
            (ComponentId::Camera, Self::Camera),
            (ComponentId::Light, Self::Light),
            (ComponentId::MeshAsset, if is_bare_node { Self::Node } else { Self::Model }),
            (ComponentId::RenderShape, Self::Shape),
        ];
        kinds.into_iter().find(|&(component, _)| components.has(component)).map_or(Self::Group, |(_, kind)| kind)
    }
}
