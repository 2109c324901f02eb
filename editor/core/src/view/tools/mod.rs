//! What changes a scene from the viewport: gizmos, faces, the tile brush, game UI, placing and arranging.
//!
//! A drag only ever makes a preview, from how things were when it began. Letting go applies that as one transaction.

mod arranging;
mod brush;
mod elements;
mod faces;
mod ghost;
mod gizmo;
mod placing;
mod poses;
mod protocol;
mod snapping;
mod transforming;

use glam::{DVec2, DVec3};
use weft_format::EntityId;

use self::placing::set;
pub use self::protocol::*;
use self::{
    arranging::Repetition,
    brush::Stroke,
    elements::{Design, Shift},
    faces::{Face, Pull},
    ghost::Ghost,
    gizmo::Handle,
    transforming::Drag,
};
use super::{
    Pointer, View,
    guides::Guides,
    pointer::{Gesture, Hover},
    sketch::Color,
};
use crate::{Result, transaction::Transaction};

/// X, Y and Z.
const AXIS_COLORS: [Color; 3] = [[244, 73, 84, 255], [112, 205, 66, 255], [62, 139, 255, 255]];
const HIGHLIGHT: Color = [255, 224, 92, 255];

#[derive(Default)]
pub(super) struct Tools {
    pub(super) settings: Toolbox,
    /// What is being dragged in from a panel, and the pixel that it is over.
    pub(super) carried: Option<(Placeable, DVec2)>,
    pub(super) last_placed: Option<Placeable>,
    ghost: Ghost,
    design: Design,
    repetition: Option<Repetition>,
}

/// A part of a tool that can be taken hold of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    Handle(Handle),
    Face(Face),
    /// Of the selection.
    Vertex(DVec3),
}

/// A tool in use.
pub(super) enum Work {
    Drag(Drag),
    Pull(Pull),
    Stroke(Stroke),
    Shift(Shift),
}

/// What a piece of work comes to so far.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) transaction: Option<Transaction>,
    /// Such as "1.25 m".
    pub(super) readout: String,
    /// What it has snapped to.
    marker: Option<DVec3>,
}

impl View {
    pub(super) fn grip_at(&self, pixel: DVec2) -> Option<Grip> {
        match self.tools.settings.tool {
            Tool::Resize => self.block()?.face_at(self, pixel).map(Grip::Face),
            _ => self
                .vertex_to_grab(pixel)
                .map(Grip::Vertex)
                .or_else(|| self.gizmo()?.handle_at(pixel).map(Grip::Handle)),
        }
    }

    /// `None` if the tool has no use for a press there.
    pub(super) fn begin_work(&mut self, pointer: Pointer, pixel: DVec2) -> Result<Option<Work>> {
        if let Some(shift) = self.begin_shift(pixel) {
            return Ok(Some(Work::Shift(shift)));
        }
        if self.canvas().is_some() {
            return Ok(self.begin_stroke(pointer, pixel)?.map(Work::Stroke));
        }
        Ok(self.grip_at(pixel).and_then(|grip| match grip {
            Grip::Handle(handle) => self.begin_drag(handle, None, pixel).map(Work::Drag),
            Grip::Vertex(vertex) => self.begin_drag(Handle::Center, Some(vertex), pixel).map(Work::Drag),
            Grip::Face(face) => self.begin_pull(face, pixel).map(Work::Pull),
        }))
    }

    /// `None` leaves the outcome as it was, as when the pointer is beyond the horizon.
    pub(super) fn continue_work(&self, work: &mut Work, pointer: Pointer, pixel: DVec2) -> Option<Outcome> {
        let snapping = self.tools.settings.snapping;
        let snapping = Snapping { grid: snapping.grid != pointer.ctrl, ..snapping };
        match work {
            Work::Drag(drag) => self.continue_drag(drag, snapping, pixel),
            Work::Pull(pull) => self.continue_pull(pull, snapping, pixel),
            Work::Stroke(stroke) => self.continue_stroke(stroke, pixel),
            Work::Shift(shift) => Some(self.continue_shift(shift, snapping, pixel)),
        }
    }

    pub(super) fn draw_tools(&self, guides: &mut Guides<'_>) {
        let (work, outcome) = match &self.gesture {
            Some(Gesture::Work(working)) => (Some(&working.0), Some(&working.1)),
            _ => (None, None),
        };
        let grip = match (work, self.hover) {
            (Some(Work::Pull(pull)), _) => Some(Grip::Face(pull.face)),
            (_, Hover::Grip(grip)) => Some(grip),
            _ => None,
        };
        self.draw_canvas(guides, if let Some(Work::Stroke(stroke)) = work { Some(stroke) } else { None });
        self.draw_landing(guides);
        match work {
            _ if self.tools.carried.is_some() => {}
            Some(Work::Drag(drag)) => self.draw_drag(guides, drag),
            _ if self.tools.settings.tool == Tool::Resize => self.block().iter().for_each(|it| it.draw(guides, grip)),
            _ => self.gizmo().iter().for_each(|gizmo| gizmo.draw(guides.sketch, grip)),
        }
        let vertex = if let Some(Grip::Vertex(vertex)) = grip { Some(vertex) } else { None };
        vertex.or(outcome.and_then(|it| it.marker)).into_iter().for_each(|point| guides.mark(point, HIGHLIGHT));
    }

    /// The topmost of the selected entities that the tools may change.
    fn movable(&self) -> Vec<EntityId> {
        let mut roots = if self.can_edit() { self.selection.roots(self.world.tree()) } else { Vec::new() };
        roots.retain(|&root| self.is_movable(root));
        roots
    }

    /// The entity that was selected last, if the tools may change it.
    fn subject(&self) -> Option<EntityId> {
        self.selection.active().filter(|&active| self.can_edit() && self.is_movable(active))
    }

    fn can_edit(&self) -> bool {
        self.is_writable && self.lens.is_none() && self.game_viewpoint().is_none()
    }

    fn is_movable(&self, entity: EntityId) -> bool {
        self.world.tree().contains(entity)
            && !self.is_spawned(entity)
            && self.is_selectable(entity)
            && !self.is_ui(entity)
    }
}

impl Work {
    /// Whether to show its outcome in the scene while it is under way.
    pub(super) fn is_previewed(&self) -> bool {
        !matches!(self, Self::Stroke(stroke) if stroke.is_large())
    }
}

/// The nearest multiple of `step`.
fn stepped(number: f64, step: f64) -> f64 {
    (number / step).round() * step + 0.0
}

/// With no more digits than matter.
fn brief(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}
