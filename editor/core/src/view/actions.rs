//! Selecting, adding and removing things.

use glam::{DVec2, DVec3};
use serde_json::json;
use weft_doc::WorkspaceId;
use weft_format::{Bounds, EntityId, LayerId, schema::ComponentId};
use weft_runtime::World;

use super::{Direction, Level, Preset, SelectMode, View, placing::set, to_millimetres};
use crate::{
    Editor, Error, Location, Result, Undone,
    transaction::{Add, Applied, Delete, Drafting, Duplicate, Op, PrefabOp, Transaction},
};

impl View {
    pub(super) fn select(&mut self, entity: EntityId, mode: SelectMode) {
        let tree = self.world.tree();
        if !tree.contains(entity) {
            return;
        }
        self.outliner.reveal(tree, entity);
        let anchor = self.selection.active().and_then(|active| self.outliner.index_of(tree, active));
        match (mode, anchor.zip(self.outliner.index_of(tree, entity))) {
            (SelectMode::Toggle, _) => self.selection.toggle(entity),
            (SelectMode::Range, Some((from, to))) => {
                let rows = &self.outliner.rows(tree)[from.min(to)..=from.max(to)];
                self.selection.extend(rows.iter().map(|row| row.0).chain([entity]));
            }
            _ => self.selection.replace([entity]),
        }
    }

    pub(super) fn step(&mut self, direction: Direction) {
        let tree = self.world.tree();
        let active = self.selection.active();
        let Some((active, index)) = active.and_then(|active| Some((active, self.outliner.index_of(tree, active)?)))
        else {
            return self.select(active.unwrap_or(EntityId::WORLD), SelectMode::Replace);
        };
        let first_child = tree.children(Some(active)).next();
        let is_open = first_child.is_some() && self.outliner.is_expanded(active);
        let next = match direction {
            Direction::Up => self.outliner.rows(tree).get(index.saturating_sub(1)).map(|row| row.0),
            Direction::Down => self.outliner.rows(tree).get(index + 1).map(|row| row.0),
            Direction::In if is_open => first_child,
            Direction::Out if !is_open => tree.parent(active),
            Direction::In | Direction::Out => return self.outliner.expand(active, !is_open),
        };
        self.selection.replace(next.or(Some(active)));
    }

    pub(super) fn frame(&mut self) {
        let roots = self.selection.roots(self.world.tree());
        let bounds = |&root: &EntityId| {
            let origin = self.world.matrix(Some(root)).translation;
            self.world.bounds(Some(root), &self.loaded).unwrap_or(Bounds { min: origin, max: origin })
        };
        let bounds = roots.iter().map(bounds).reduce(Bounds::union).or_else(|| self.world.overview(&self.loaded));
        self.camera.frame(bounds, self.size.x / self.size.y);
    }

    pub(super) fn frame_scene(&mut self) {
        let bounds = self.world.overview(&self.loaded);
        self.camera.frame(bounds, self.size.x / self.size.y);
        // A bounding sphere leaves a wide margin around a flat level, and too little around one small thing.
        let tallness = bounds.map_or(0.5, |bounds| (bounds.max.y - bounds.min.y) / (2.0 * bounds.radius()).max(1e-9));
        self.camera.dolly(if tallness < 0.35 { -330.0 } else { 300.0 });
    }

    pub(super) fn undo(&mut self, step: fn(&mut Editor, WorkspaceId) -> Result<Undone>) -> Result<()> {
        self.gesture.take_if(|gesture| gesture.edits());
        self.set_preview(None);
        self.project.store_manuscripts()?;
        let Undone { label, kept, .. } = step(&mut *self.project.editor()?, self.location.workspace)?;
        if kept > 0 {
            self.notice(
                Level::Info,
                format!("Part of \"{label}\" was left as it is, because someone has changed it since."),
            );
        }
        Ok(())
    }

    /// Ops that name no layer go to this person's edit target.
    pub(super) fn apply(&mut self, transaction: &Transaction) -> Result<()> {
        self.set_preview(None);
        // A field shows what was typed until it hears back, even if that turns out to change nothing.
        self.told.clear();
        if transaction.ops.iter().any(|step| matches!(step.op, Op::AssetOp(_))) {
            self.shelf.list_again();
        }
        self.edit(transaction.label(), |drafting| drafting.run(transaction))?;
        self.insist(transaction);
        Ok(())
    }

    pub(super) fn edit(&mut self, label: String, edit: impl FnOnce(&mut Drafting<'_>) -> Result<()>) -> Result<()> {
        if self.is_playing() {
            return self.edit_game(label, edit);
        }
        let applied = self.project.editor()?.edit(self.shown, label, |drafting| {
            drafting.enter(self.target);
            edit(drafting)
        })?;
        self.applied(applied);
        Ok(())
    }

    pub(super) fn add(&mut self, preset: Preset) -> Result<()> {
        if let Some(components) = preset.components(self.landing(None)) {
            return self.add_to_world("Add", &preset.name(), Add { components, ..Add::default() });
        }
        let ops = [ComponentId::Sky, ComponentId::Finish].map(|component| set(EntityId::WORLD, component, json!({})));
        self.apply(&Transaction::new(format!("Add {}", preset.name()), ops))?;
        self.select(EntityId::WORLD, SelectMode::Replace);
        Ok(())
    }

    pub(super) fn place_prefab(&mut self, prefab: LayerId, at: Option<[f64; 2]>) -> Result<()> {
        let mut editor = self.project.editor()?;
        let name = editor.catalog(self.location.workspace)?.scene_name(prefab).to_owned();
        let mut world = World::default();
        world.load(editor.stage(Location { scene: prefab, ..self.location })?.scene().snapshot())?;
        drop(editor);
        let root = world.matrix(Some(EntityId::WORLD)).translation;
        let lowest =
            world.bounds(None, &self.project.loaded(&world, None).0).map_or(0.0, |bounds| bounds.min.y - root.y);
        let translation = to_millimetres(self.landing(at) - DVec3::Y * lowest);
        let components = [("Transform".to_owned(), json!({ "translation": translation }))].into_iter().collect();
        self.add_to_world("Place", &name, Add { components, prefab: Some(prefab.to_string()), ..Add::default() })
    }

    fn add_to_world(&mut self, verb: &str, name: &str, add: Add) -> Result<()> {
        self.edit(format!("{verb} {name}"), |drafting| {
            let world = drafting.scene().tree().path(EntityId::WORLD);
            drafting.run_op(Add { path: format!("{world}/{}", drafting.free_name(Some(EntityId::WORLD), name)), ..add })
        })
    }

    pub(super) fn make_prefab(&mut self, name: String) -> Result<()> {
        let entities: Vec<String> = self.selection.roots(self.world.tree()).iter().map(EntityId::to_string).collect();
        if entities.is_empty() {
            return Err(Error::refused("Select what the prefab is to be made of."));
        }
        let label = format!("Make prefab {name}");
        self.apply(&Transaction::new(
            label,
            [PrefabOp { entities: Some(entities), name: Some(name), ..PrefabOp::default() }],
        ))
    }

    pub(super) fn duplicate(&mut self) -> Result<()> {
        self.apply_to_selection("Duplicate", |entity| Duplicate { entity, name: None }.into())
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        self.apply_to_selection("Delete", |entity| Delete { entity }.into())
    }

    fn apply_to_selection(&mut self, verb: &str, op: impl Fn(String) -> Op) -> Result<()> {
        let roots = self.selection.roots(self.world.tree());
        let label = self.label(verb, roots.iter().copied());
        self.apply(&Transaction::new(label, roots.iter().map(|entity| op(entity.to_string()))))
    }

    /// Such as "Move Crate", or "Move 3 entities".
    pub(super) fn label(&self, verb: &str, mut entities: impl ExactSizeIterator<Item = EntityId>) -> String {
        match (entities.len(), entities.next().and_then(|entity| self.world.tree().name(entity))) {
            (1, Some(name)) => format!("{verb} {name}"),
            (count, _) => format!("{verb} {count} entities"),
        }
    }

    pub(super) fn applied(&mut self, applied: Applied) {
        for warning in applied.warnings {
            self.notice(Level::Warning, warning);
        }
        if !applied.added.is_empty() {
            self.arriving = applied.added;
        }
    }

    pub(super) fn refused(&mut self, error: &Error) {
        self.notice(Level::Error, error.without_op_path().to_owned());
    }

    /// What is drawn at a pixel and where, or else the point on the ground there.
    pub(super) fn aim(&self, pixel: DVec2) -> (Option<EntityId>, DVec3) {
        let ray = self.ray(pixel);
        let within_sight = 10.0 * self.camera.target.distance(ray.origin);
        let ground =
            || ray.meets_plane(DVec3::ZERO, DVec3::Y).filter(|point| point.distance(ray.origin) < within_sight);
        let hit = self.world.pick(ray, &self.loaded);
        (hit.map(|hit| hit.entity), hit.map(|hit| hit.point).or_else(ground).unwrap_or(self.camera.target))
    }

    /// Where something dropped at a pixel lands, in the space of the scene's root: on what is drawn there, or else
    /// on the ground.
    pub(super) fn landing(&self, at: Option<[f64; 2]>) -> DVec3 {
        let (_, point) = self.aim(at.map_or(self.size / 2.0, DVec2::from));
        let local = self.world.matrix(Some(EntityId::WORLD)).inverse().transform_point3(point);
        if local.is_finite() { local } else { DVec3::ZERO }
    }
}
