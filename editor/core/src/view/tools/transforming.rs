//! Dragging a gizmo.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec2, DVec3};
use weft_format::Bounds;
use weft_runtime::Ray;

use super::{
    AXIS_COLORS, Grip, HIGHLIGHT, Outcome, Pivot, Snapping, Tool, brief,
    gizmo::{Frame, Gizmo, Handle, REACH},
    poses::{Change, Start},
    snapping::{Landing, nearest},
    stepped,
};
use crate::{
    transaction::Transaction,
    view::{View, guides::Guides, sketch::translucent},
};

/// The cosine below which a ring is too nearly edge on to follow the pointer round.
const EDGE_ON: f64 = 0.2;
/// In metres. Sliding over surfaces, the selection climbs what is no more than this above its top.
const CLIMB: f64 = 0.5;

pub(in crate::view) struct Drag {
    tool: Tool,
    handle: Handle,
    frame: Frame,
    sight: DVec3,
    /// The pixels of the gizmo's middle, and of the press.
    center: DVec2,
    pressed: DVec2,
    starts: Vec<Start>,
    /// The selection's vertices, from the frame's origin.
    outline: Vec<DVec3>,
    /// The one of them that was taken hold of.
    vertex: Option<DVec3>,
    /// The own Y of the entity that was selected last.
    up: DVec3,
    /// How far a ring has been turned, in radians. It can go round more than once.
    angle: f64,
}

impl View {
    pub(super) fn begin_drag(&self, handle: Handle, vertex: Option<DVec3>, pressed: DVec2) -> Option<Drag> {
        let (Gizmo { frame, sight, center, .. }, roots) = (self.gizmo()?, self.movable());
        let outline = self.outline_of(&roots).into_iter().map(|point| point - frame.origin).collect();
        Some(Drag {
            tool: self.tools.settings.tool,
            handle,
            frame,
            sight,
            center,
            pressed,
            starts: roots.into_iter().filter_map(|root| Start::of(&self.world, root)).collect(),
            outline,
            vertex: vertex.map(|vertex| vertex - frame.origin),
            up: self.world.world_pose(self.subject()?)?.1 * DVec3::Y,
            angle: 0.0,
        })
    }

    pub(super) fn continue_drag(&self, drag: &mut Drag, snapping: Snapping, pixel: DVec2) -> Option<Outcome> {
        let pivot = Some(drag.frame.origin).filter(|_| self.tools.settings.pivot != Pivot::Each);
        let (verb, change, readout, marker) = match drag.tool {
            Tool::Rotate => {
                let (axis, degrees) = self.turned(drag, snapping, pixel)?;
                let turn = DQuat::from_axis_angle(axis, degrees.to_radians());
                ("Rotate", Change { pivot, turn, ..Change::NONE }, format!("{}°", brief(degrees)), None)
            }
            Tool::Scale => {
                let factor = drag.stretched(snapping, pixel);
                let stretch = DVec3::ONE + drag.handle.freedom() * (factor - 1.0);
                let change = Change { pivot, stretch, axes: drag.frame.axes, ..Change::NONE };
                ("Scale", change, format!("× {}", brief(factor)), None)
            }
            _ => {
                let (change, marker) = self.moved(drag, snapping, pixel)?;
                let [x, y, z] = (drag.frame.axes.transpose() * change.offset).to_array().map(brief);
                ("Move", change, format!("X {x}   Y {y}   Z {z} m"), marker)
            }
        };
        let present = drag.starts.iter().filter(|start| self.world.tree().contains(start.entity));
        let ops: Vec<_> = present.filter_map(|start| start.changed(change)).collect();
        let label = self.label(verb, drag.starts.iter().map(|start| start.entity));
        Some(Outcome { transaction: (!ops.is_empty()).then(|| Transaction::new(label, ops)), readout, marker })
    }

    /// With the point that it has snapped to.
    fn moved(&self, drag: &Drag, snapping: Snapping, pixel: DVec2) -> Option<(Change, Option<DVec3>)> {
        let (frame, handle) = (drag.frame, drag.handle);
        if let Some(target) = snapping.vertex.then(|| self.vertex_to_meet(pixel)).flatten() {
            let own = drag.vertex.or_else(|| nearest(&drag.outline, target - frame.origin)).unwrap_or_default();
            return Some((Change::shift(frame.constrain(handle, target - frame.origin - own)), Some(target)));
        }
        let is_other = |entity| !self.is_within_selection(entity);
        let resting = |landing: Landing| {
            let (origin, turn) = landing.rest(&drag.outline, drag.up);
            (Change { pivot: Some(frame.origin), turn, ..Change::shift(origin - frame.origin) }, Some(landing.point))
        };
        let is_on_surfaces = snapping.surface || snapping.normal;
        if is_on_surfaces && handle == Handle::Center {
            return Some(resting(self.landing(pixel, snapping, is_other)));
        }

        let mut offset = drag.track(self.ray(pixel))? - drag.track(self.ray(drag.pressed))?;
        offset = drag.on_grid(offset, if snapping.grid { Some(snapping.distance) } else { None });
        let Some(extent) = Bounds::around(drag.outline.iter().copied()).filter(|_| is_on_surfaces) else {
            return Some((Change::shift(offset), None));
        };
        let rise = frame.constrain(handle, DVec3::Y);
        let snapped = if rise.y < 1e-6 {
            let above = frame.origin + offset + DVec3::Y * (extent.max.y + CLIMB);
            self.floor_under(above).map(|floor| resting(Landing::on(floor, snapping)))
        } else {
            self.pick(self.ray(pixel), is_other).map(|hit| {
                let gap = hit.point.y - (frame.origin + offset + extent.min).y;
                (Change::shift(offset + rise * gap / rise.y), Some(hit.point))
            })
        };
        Some(snapped.unwrap_or((Change::shift(offset), None)))
    }

    /// The axis, and degrees about it.
    fn turned(&self, drag: &mut Drag, snapping: Snapping, pixel: DVec2) -> Option<(DVec3, f64)> {
        let axis = if let Handle::Axis(axis) = drag.handle { drag.frame.axes.col(axis) } else { -drag.sight };
        if axis.dot(drag.sight).abs() > EDGE_ON {
            let arm = |pixel| Some(self.ray(pixel).meets_plane(drag.frame.origin, axis)? - drag.frame.origin);
            let (from, to) = (arm(drag.pressed)?, arm(pixel)?);
            let angle = from.cross(to).dot(axis).atan2(from.dot(to));
            drag.angle += (angle - drag.angle + PI).rem_euclid(TAU) - PI;
        } else {
            let near_side = self.viewpoint().world.matrix3.transpose() * drag.sight.cross(axis);
            drag.angle = (pixel - drag.pressed).dot(DVec2::new(near_side.x, -near_side.y)) / REACH;
        }
        Some((axis, stepped(drag.angle.to_degrees(), if snapping.grid { snapping.angle } else { 0.1 })))
    }

    pub(super) fn draw_drag(&self, guides: &mut Guides<'_>, drag: &Drag) {
        let moved = self.gizmo().filter(|_| drag.tool == Tool::Move).map(|gizmo| gizmo.frame.origin);
        let frame = Frame { origin: moved.unwrap_or(drag.frame.origin), ..drag.frame };
        for axis in (0..3).filter(|&axis| drag.handle != Handle::Center && drag.handle.freedom()[axis] > 0.0) {
            let reach = frame.axes.col(axis) * guides.pixel_size_at(frame.origin) * 4.0 * self.size.max_element();
            guides.line(frame.origin - reach, frame.origin + reach, translucent(AXIS_COLORS[axis], 150));
        }
        if let Some(pointer) = self.pointer_at.filter(|_| drag.tool == Tool::Rotate) {
            guides.sketch.line(drag.center, drag.pressed, 1.0, translucent(HIGHLIGHT, 130));
            guides.sketch.line(drag.center, pointer, 1.4, HIGHLIGHT);
        }
        if let Some(gizmo) = Gizmo::new(drag.tool, frame, &guides.viewpoint, self.size) {
            gizmo.only(drag.handle).draw(guides.sketch, Some(Grip::Handle(drag.handle)));
        }
    }
}

impl Drag {
    /// Where a ray meets the line or the plane that the handle moves in.
    fn track(&self, ray: Ray) -> Option<DVec3> {
        let Frame { origin, axes } = self.frame;
        match self.handle {
            Handle::Axis(axis) => {
                along_line(ray, origin, axes.col(axis), self.sight).map(|far| origin + axes.col(axis) * far)
            }
            Handle::Plane(normal) => ray.meets_plane(origin, axes.col(normal)),
            Handle::Center => ray.meets_plane(origin + self.vertex.unwrap_or_default(), self.sight),
        }
    }

    /// Along the world's axes the origin lands on the grid. Along others it moves by whole steps.
    fn on_grid(&self, offset: DVec3, step: Option<f64>) -> DVec3 {
        let Frame { origin, axes } = self.frame;
        let start = if step.is_some() && axes == DMat3::IDENTITY { origin } else { DVec3::ZERO };
        let own = axes.transpose() * offset;
        let snapped = (start + own).map(|number| stepped(number, step.unwrap_or(0.001))) - start;
        axes * DVec3::select(own.abs().cmpgt(DVec3::splat(1e-9)), snapped * self.handle.freedom(), DVec3::ZERO)
    }

    /// The factor that the handle has been pulled to.
    fn stretched(&self, snapping: Snapping, pixel: DVec2) -> f64 {
        let (arm, moved) = (self.pressed - self.center, pixel - self.pressed);
        let factor = match self.handle {
            Handle::Center => ((moved.x - moved.y) / REACH).exp2(),
            _ => 1.0 + moved.dot(arm) / arm.length_squared().max(1.0),
        };
        let step = if snapping.grid { snapping.scale } else { 0.001 };
        (1.0 + stepped(factor - 1.0, step)).clamp(step.min(0.01), 1e4)
    }
}

/// How far along a line the ray passes it, for a viewer who looks along `sight`.
pub(super) fn along_line(ray: Ray, origin: DVec3, direction: DVec3, sight: DVec3) -> Option<f64> {
    Some((ray.meets_plane(origin, sight.reject_from_normalized(direction))? - origin).dot(direction))
}
