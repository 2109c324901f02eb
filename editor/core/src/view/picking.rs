//! What is at a pixel or inside a rectangle, and selecting it.

use glam::{DVec2, DVec3};
use weft_format::{Bounds, EntityId};
use weft_runtime::{Hit, Ray};

use super::{Pointer, SelectMode, View};
use crate::editor::Scratch;

/// A rectangle takes what has its middle inside, unless that is more than this many times as large: a floor, say.
const OVERHANG: f64 = 2.0;

impl View {
    pub(super) fn ray(&self, pixel: DVec2) -> Ray {
        let (origin, direction) = self.viewpoint().ray(pixel, self.size);
        Ray { origin, direction }
    }

    /// Among what shows and `counts`.
    pub(super) fn pick(&self, ray: Ray, counts: impl Fn(EntityId) -> bool) -> Option<Hit> {
        self.world.pick(ray, &self.loaded, |entity| self.shows(entity) && counts(entity))
    }

    /// What is drawn at a pixel and where, or else the point on the ground there. A cell stands for its layer.
    pub(super) fn aim(&self, pixel: DVec2) -> (Option<EntityId>, DVec3) {
        let hit = self.pick(self.ray(pixel), |_| true);
        (hit.map(|hit| self.listed_as(hit.entity)), hit.map_or_else(|| self.ground_at(pixel), |hit| hit.point))
    }

    /// Game UI and icons lie over the scene, so they come first.
    pub(super) fn entity_at(&self, pixel: DVec2) -> Option<EntityId> {
        let icon = self.icons().into_iter().find(|icon| icon.covers(pixel) && self.is_selectable(icon.entity));
        let drawn = || Some(self.pick(self.ray(pixel), |entity| self.is_selectable(entity))?.entity);
        self.element_at(pixel).or(icon.map(|icon| icon.entity)).or_else(drawn).map(|entity| self.listed_as(entity))
    }

    /// A whole instance or model first, and what is inside it once the selection is.
    pub(super) fn click_target(&self, pixel: DVec2) -> Option<EntityId> {
        let entity = self.entity_at(pixel)?;
        let entered = Vec::from_iter(self.selection.active().into_iter().flat_map(|it| self.world.tree().lineage(it)));
        Some(self.wholes(entity).find(|whole| !entered.contains(whole) && !self.is_ui(entity)).unwrap_or(entity))
    }

    pub(super) fn click(&mut self, pixel: DVec2, extend: bool) {
        match self.entity_at(pixel).zip(self.click_target(pixel)) {
            Some((entity, target)) if extend => {
                let selected = self.wholes(entity).find(|&whole| self.selection.contains(whole));
                self.select(selected.unwrap_or(target), SelectMode::Toggle);
            }
            Some((_, target)) => self.select(target, SelectMode::Replace),
            None if extend => {}
            None => self.selection.replace([]),
        }
    }

    /// Shift adds to the selection, and Ctrl takes from it.
    pub(super) fn select_within(&mut self, from: DVec2, to: DVec2, Pointer { shift, ctrl, .. }: Pointer) {
        let (viewpoint, min, max) = (self.viewpoint(), from.min(to), from.max(to));
        let on_screen = |bounds: &Bounds| {
            let pixels = bounds.corners().map(|corner| viewpoint.project(corner, self.size).map(|(pixel, _)| pixel));
            let span = |(low, high): (DVec2, DVec2), pixel: Option<DVec2>| Some((low.min(pixel?), high.max(pixel?)));
            pixels.into_iter().try_fold((DVec2::INFINITY, DVec2::NEG_INFINITY), span)
        };
        let holds = |pixel: DVec2| pixel.cmpge(min).all() && pixel.cmple(max).all();
        let reaches =
            |bounds: &Bounds| on_screen(bounds).is_none_or(|(low, high)| low.cmple(max).all() && high.cmpge(min).all());
        let is_inside =
            |(low, high): (DVec2, DVec2)| holds(low.midpoint(high)) && (high - low).cmple((max - min) * OVERHANG).all();

        let boxes = self.world.boxes_where(&self.loaded, reaches).into_iter();
        let drawn = boxes.filter(|(_, bounds)| on_screen(bounds).is_some_and(is_inside)).map(|(entity, _)| entity);
        let icons = self.icons().into_iter().filter(|icon| holds(icon.center)).map(|icon| icon.entity);
        // A few of its cells do not make a whole layer.
        let counts = |&entity: &EntityId| self.is_selectable(entity) && self.listed_as(entity) == entity;
        let found = drawn.chain(icons).filter(counts).map(|entity| self.wholes(entity).next().unwrap_or(entity));
        let found: std::collections::BTreeSet<EntityId> = found.collect();
        match (shift, ctrl) {
            (false, true) => self.selection.retain(|entity| !found.contains(&entity)),
            (true, _) => self.selection.extend(found),
            (false, false) => self.selection.replace(found),
        }
        self.selection.active().into_iter().for_each(|active| self.outliner.reveal(&self.world, active));
    }

    fn listed_as(&self, entity: EntityId) -> EntityId {
        self.world.tile_layer_of(entity).unwrap_or(entity)
    }

    /// The instance and the model that an entity is a part of, the outer one first. The editor must not be held.
    fn wholes(&self, entity: EntityId) -> impl Iterator<Item = EntityId> + use<> {
        let stored = || self.project.editor().ok()?.stage(self.shown).ok()?.instance_around(entity);
        let instance =
            self.world.scratch().map(Scratch::stage).map_or_else(stored, |stage| stage.instance_around(entity));
        instance.into_iter().chain(self.world.model_origin(entity).filter(|&origin| origin != EntityId::WORLD))
    }
}
