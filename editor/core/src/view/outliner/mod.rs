//! The scene as a list of rows, of which the UI is sent only those it has room for.

mod rows;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    Collision, Components, EntityId, Model,
    schema::{ComponentId, MeshAsset},
};
use weft_stage::Loading;

pub(super) use self::rows::{Outliner, in_tree_order};
use super::{Direction, SelectMode, View};
use crate::{
    Editor, Result,
    editor::Scratch,
    transaction::{Reparent, Transaction},
};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Outline {
    pub total: usize,
    pub offset: usize,
    pub rows: Vec<Row>,
    /// The index of the active entity's row.
    pub focus: Option<usize>,
    /// The active entity's parent, unless that is a root.
    pub parent: Option<EntityId>,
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
    /// Whether this person has hidden or locked this very entity.
    pub hidden: bool,
    pub locked: bool,
    /// Whether it is out of sight for any reason, or during a search only an ancestor of what was found.
    pub faint: bool,
    /// The colours of the teammates who have it selected.
    pub watchers: Vec<String>,
}

/// Where rows are dropped, from the one that they are dropped on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DropPlace {
    Before,
    Inside,
    After,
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
    Tiles,
    Canvas,
    Button,
    Text,
    Element,
    Particles,
    Sound,
    Timeline,
    Track,
    NavMesh,
    Step,
}

impl View {
    pub(super) fn select(&mut self, entity: EntityId, mode: SelectMode) {
        let (world, outliner) = (&*self.world, &mut self.outliner);
        if !world.tree().contains(entity) {
            return;
        }
        outliner.reveal(world, entity);
        let anchor = self.selection.active().and_then(|active| outliner.index_of(world, active));
        match (mode, anchor.zip(outliner.index_of(world, entity))) {
            (SelectMode::Toggle, _) => self.selection.toggle(entity),
            (SelectMode::Range, Some((from, to))) => {
                let rows = outliner.rows(world)[from.min(to)..=from.max(to)].to_vec();
                let found = rows.into_iter().map(|row| row.0).filter(|&it| outliner.matches(world, it));
                self.selection.extend(found.chain([entity]));
            }
            _ => self.selection.replace([entity]),
        }
    }

    /// All that a search has found, or else what is under the scene's root and neither hidden nor locked.
    pub(super) fn select_all(&mut self) {
        let rows = self.outliner.rows(&self.world).to_vec();
        let counts = |&(entity, depth): &(EntityId, usize)| match self.outliner.is_searching() {
            true => self.outliner.matches(&self.world, entity),
            false => depth == 1 && self.is_selectable(entity),
        };
        let found: Vec<EntityId> = rows.into_iter().filter(counts).map(|(entity, _)| entity).collect();
        self.selection.replace(found);
    }

    pub(super) fn step(&mut self, direction: Direction) {
        let (world, outliner, active) = (&*self.world, &mut self.outliner, self.selection.active());
        let Some((active, index)) = active.and_then(|active| Some((active, outliner.index_of(world, active)?))) else {
            let rows = outliner.rows(world).to_vec();
            let first = rows.into_iter().map(|row| row.0).find(|&it| outliner.matches(world, it));
            let next = active.filter(|_| !outliner.is_searching()).or(first);
            return next.into_iter().for_each(|next| self.select(next, SelectMode::Replace));
        };
        let rows = outliner.rows(world);
        let (above, below) = (rows[index.saturating_sub(1)].0, rows.get(index + 1).copied());
        let is_open = below.is_some_and(|below| below.1 > rows[index].1);
        let next = match direction {
            Direction::Up => Some(above),
            Direction::Down => below.map(|row| row.0),
            Direction::In if is_open => below.map(|row| row.0),
            Direction::Out if !is_open => world.tree().parent(active),
            Direction::In | Direction::Out => return outliner.expand(world, active, !is_open),
        };
        self.selection.replace(next.or(Some(active)));
    }

    /// Moves the selection in the tree, in the order that it has.
    pub(super) fn rehang(&mut self, target: EntityId, place: DropPlace) -> Result<()> {
        let tree = self.world.tree();
        let roots = in_tree_order(tree, self.selection.roots(tree));
        let parent = if place == DropPlace::Inside { Some(target) } else { tree.parent(target) };
        let onwards = tree.children(parent).skip_while(|&it| it != target).skip(usize::from(place == DropPlace::After));
        let before = { onwards }.find(|&sibling| !self.selection.contains(sibling)).map(|it| it.to_string());
        let parent_name = parent.map_or("/".to_owned(), |parent| parent.to_string());
        let op = |root: &EntityId| Reparent {
            entity: root.to_string(),
            parent: parent_name.clone(),
            before: Some(before.clone()),
        };
        let verb = if roots.iter().all(|&root| tree.parent(root) == parent) { "Reorder" } else { "Reparent" };
        self.apply(&Transaction::new(self.label(verb, roots.iter().copied()), roots.iter().map(op)))?;
        parent.into_iter().for_each(|parent| self.outliner.expand(&self.world, parent, true));
        Ok(())
    }

    pub(super) fn outline(&mut self, editor: &mut Editor) -> Result<Outline> {
        let focus = self.selection.active().and_then(|active| self.outliner.index_of(&self.world, active));
        let (Range { start, end }, rows) = (self.outliner.window.clone(), self.outliner.rows(&self.world));
        let (total, offset) = (rows.len(), start.min(rows.len()));
        let shown = rows[offset..end.min(total)].to_vec();

        let (world, loaded, selection, outliner) = (&self.world, &self.loaded, &self.selection, &self.outliner);
        let (tree, scratch) = (world.tree(), world.scratch());
        let stage = scratch.map(Scratch::stage).unwrap_or(editor.stage(self.shown)?);
        let row = |(id, depth)| {
            let (components, loading) = (world.components(id)?, stage.loading(id));
            let named = components.get::<MeshAsset>().filter(|it| !matches!(&*it.node, "" | Model::ORIGIN));
            let named = named.and_then(|it| Some((loaded.model(it.asset?)?, it.node)));
            let node = named.as_ref().and_then(|(model, name)| Some(&model.nodes[model.node(name)?]));
            let is_bare = node.is_some_and(|node| node.meshes.is_empty() || node.collision == Collision::Only);
            Some(Row {
                id,
                name: tree.name(id)?.to_string(),
                depth,
                kind: EntityKind::of(&components, is_bare),
                open: tree.children(Some(id)).find(|&it| !world.is_cell_holder(it)).map(|_| outliner.is_expanded(id)),
                selected: selection.contains(id),
                instance: loading.is_some(),
                part: stage.owner(id).is_some(),
                unloaded: loading == Some(Loading::Unloaded),
                missing: named.filter(|_| node.is_none()).map(|(_, name)| name.to_string()),
                unkept: scratch.is_some_and(|scratch| scratch.unkept_fields(id).next().is_some()),
                disabled: !world.is_enabled(id),
                hidden: self.veils.hidden.contains(&id),
                locked: self.veils.locked.contains(&id),
                faint: !self.shows(id) || !outliner.matches(world, id),
                watchers: self.watchers_of(id),
            })
        };
        let parent = selection.active().and_then(|active| tree.parent(active)).filter(|&it| tree.parent(it).is_some());
        Ok(Outline { total, offset, rows: shown.into_iter().filter_map(row).collect(), focus, parent })
    }
}

impl EntityKind {
    fn of(components: &Components, is_bare_node: bool) -> Self {
        let kinds = [
            (ComponentId::TileLayer, Self::Tiles),
            (ComponentId::Camera, Self::Camera),
            (ComponentId::Light, Self::Light),
            (ComponentId::MeshAsset, if is_bare_node { Self::Node } else { Self::Model }),
            (ComponentId::RenderShape, Self::Shape),
            (ComponentId::UiCanvas, Self::Canvas),
            (ComponentId::UiInteraction, Self::Button),
            (ComponentId::UiText, Self::Text),
            (ComponentId::UiLayout, Self::Element),
            (ComponentId::UiVisual, Self::Element),
            (ComponentId::UiImage, Self::Element),
            (ComponentId::ParticleEmitter, Self::Particles),
            (ComponentId::AudioSource, Self::Sound),
            (ComponentId::Timeline, Self::Timeline),
            (ComponentId::Track, Self::Track),
            (ComponentId::NavMesh, Self::NavMesh),
            (ComponentId::Step, Self::Step),
        ];
        kinds.into_iter().find(|&(component, _)| components.has(component)).map_or(Self::Group, |(_, kind)| kind)
    }
}
