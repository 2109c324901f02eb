//! What the pointer does in the viewport.

use glam::{DVec2, DVec3};
use serde_json::json;
use weft_format::EntityId;
use weft_runtime::Ray;

use super::{Phase, Pointer, SelectMode, View, gizmo::Handle, to_millimetres};
use crate::{
    Result,
    transaction::{Fields, Set, Transaction},
};

/// A press that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;
const SNAP_METRES: f64 = 0.25;

pub(super) enum Gesture {
    /// Not yet a click or a drag.
    Press {
        at: DVec2,
    },
    Orbit {
        last: DVec2,
    },
    Pan {
        last: DVec2,
    },
    Move(Drag),
}

impl Gesture {
    pub(super) fn edits(&self) -> bool {
        matches!(self, Self::Move(_))
    }
}

/// What the pointer rests on.
#[derive(Clone, Copy)]
pub(super) enum Hover {
    Nothing,
    /// It has moved to this pixel. Picking waits until a picture is wanted, however many moves come before.
    Pending(DVec2),
    Handle(Handle),
    Entity(EntityId),
}

pub(super) struct Drag {
    pub(super) handle: Handle,
    pivot: DVec3,
    grabbed: DVec3,
    /// Each entity that moves, and where in the world it started.
    starts: Vec<(EntityId, DVec3)>,
}

impl View {
    pub(super) fn pointer(&mut self, pointer: Pointer) -> Result<()> {
        let pixel = DVec2::new(pointer.x, pointer.y).clamp(DVec2::splat(-1e6), DVec2::splat(1e6));
        match (pointer.phase, self.gesture.take()) {
            (Phase::Down, None) => (self.gesture, self.hover) = (Some(self.begin(pointer, pixel)), Hover::Nothing),
            (Phase::Move, None) => self.hover = Hover::Pending(pixel),
            (Phase::Leave, None) => self.hover = Hover::Nothing,
            (Phase::Move, Some(gesture)) => self.gesture = Some(self.continue_to(gesture, pointer, pixel)),
            (Phase::Up, Some(gesture)) => match self.continue_to(gesture, pointer, pixel) {
                Gesture::Press { .. } => self.click(pixel, pointer.shift || pointer.ctrl),
                // The whole drag is one change.
                Gesture::Move(_) => return self.take_preview().map_or(Ok(()), |moved| self.apply(&moved)),
                Gesture::Orbit { .. } | Gesture::Pan { .. } => {}
            },
            (_, gesture) => self.gesture = gesture,
        }
        Ok(())
    }

    pub(super) fn ray(&self, pixel: DVec2) -> Ray {
        let (origin, direction) = self.viewpoint().ray(pixel, self.size);
        Ray { origin, direction }
    }

    pub(super) fn settle_hover(&mut self) {
        if let Hover::Pending(pixel) = self.hover {
            let handle = self.gizmo().and_then(|gizmo| gizmo.handle_at(pixel)).map(Hover::Handle);
            self.hover = handle.or_else(|| self.entity_at(pixel).map(Hover::Entity)).unwrap_or(Hover::Nothing);
        }
    }

    /// What a click on `entity` selects: the whole of its model first, and the node once that model is selected.
    pub(super) fn click_target(&self, entity: EntityId) -> EntityId {
        let entered = self.selection.active().and_then(|active| self.world.model_origin(active));
        self.world.model_origin(entity).filter(|&origin| entered != Some(origin)).unwrap_or(entity)
    }

    /// Icons lie over the scene, so they come first.
    fn entity_at(&self, pixel: DVec2) -> Option<EntityId> {
        let icon = self.icons().into_iter().find(|icon| icon.covers(pixel));
        icon.map(|icon| icon.entity).or_else(|| Some(self.world.pick(self.ray(pixel), &self.loaded)?.entity))
    }

    fn begin(&self, pointer: Pointer, pixel: DVec2) -> Gesture {
        let orbits = pointer.button == 2 || (pointer.button == 0 && pointer.alt);
        match pointer.button {
            _ if orbits && !pointer.shift => Gesture::Orbit { last: pixel },
            0 if !orbits => self.grab(pixel).map_or(Gesture::Press { at: pixel }, Gesture::Move),
            _ => Gesture::Pan { last: pixel },
        }
    }

    fn grab(&self, pixel: DVec2) -> Option<Drag> {
        let (handle, pivot) = (self.gizmo()?.handle_at(pixel)?, self.pivot()?);
        let start = |entity| (entity, self.world.matrix(Some(entity)).translation);
        let starts = self.selection.roots(self.world.tree()).into_iter().map(start).collect();
        Some(Drag { handle, pivot, grabbed: handle.track(pivot, self.ray(pixel))?, starts })
    }

    fn continue_to(&mut self, gesture: Gesture, pointer: Pointer, pixel: DVec2) -> Gesture {
        match gesture {
            Gesture::Press { at } if at.distance(pixel) <= CLICK_SLOP => gesture,
            // Dragging over the scene turns it, so a trackpad needs no second button.
            Gesture::Press { at: last } | Gesture::Orbit { last } => {
                self.camera.turn(pixel - last);
                Gesture::Orbit { last: pixel }
            }
            Gesture::Pan { last } => {
                self.camera.pan(pixel - last, self.size);
                Gesture::Pan { last: pixel }
            }
            Gesture::Move(drag) => {
                if let Some(point) = drag.handle.track(drag.pivot, self.ray(pixel)) {
                    let offset = point - drag.grabbed;
                    let offset = if pointer.ctrl { (offset / SNAP_METRES).round() * SNAP_METRES } else { offset };
                    self.set_preview(self.moved_by(&drag, offset));
                }
                Gesture::Move(drag)
            }
        }
    }

    fn moved_by(&self, drag: &Drag, offset: DVec3) -> Option<Transaction> {
        let (tree, offset) = (self.world.tree(), DVec3::from(to_millimetres(offset)));
        let moved = |&(entity, start): &(EntityId, DVec3)| {
            let local = self.world.matrix(tree.parent(entity)).inverse().transform_point3(start + offset);
            let data = Fields::from_iter([("translation".to_owned(), json!(weft_format::schema::tidy(local)))]);
            let op = Set { entity: entity.to_string(), component: "Transform".to_owned(), data };
            (tree.contains(entity) && local.is_finite()).then_some(op)
        };
        let label = self.label("Move", drag.starts.iter().map(|&(entity, _)| entity));
        (offset != DVec3::ZERO).then(|| Transaction::new(label, drag.starts.iter().filter_map(moved)))
    }

    fn click(&mut self, pixel: DVec2, extend: bool) {
        match self.entity_at(pixel) {
            Some(entity) if extend => {
                let whole = self.world.model_origin(entity).filter(|&origin| self.selection.contains(origin));
                self.select(whole.unwrap_or_else(|| self.click_target(entity)), SelectMode::Toggle);
            }
            Some(entity) => self.select(self.click_target(entity), SelectMode::Replace),
            None if extend => {}
            None => self.selection.replace([]),
        }
    }
}
