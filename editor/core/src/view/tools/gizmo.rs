//! The gizmos that move, rotate and scale, as they lie on the screen. They are the same size at any distance.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3};
use weft_format::{Bounds, Viewpoint};

use super::{AXIS_COLORS, Grip, HIGHLIGHT, Pivot, Space, Tool};
use crate::view::{
    View,
    sketch::{Color, Sketch, circle, edges, rectangle, translucent},
};

/// In CSS pixels.
pub(super) const REACH: f64 = 96.0;
pub(super) const GRAB_DISTANCE: f64 = 9.0;
const CENTER_RADIUS: f64 = 8.0;
/// Where a plane handle starts and ends, as parts of an arrow.
const PLANE_SPAN: [f64; 2] = [0.26, 0.48];
const RING_RADIUS: f64 = 0.85;
const RING_CORNERS: u32 = 64;
const NEUTRAL: Color = [245, 246, 250, 255];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::view) enum Handle {
    /// Works along this axis, or turns about it.
    Axis(usize),
    /// Works in the plane that this axis is normal to.
    Plane(usize),
    /// Works in the plane of the screen, or scales evenly.
    Center,
}

/// Where a gizmo stands.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) origin: DVec3,
    pub(super) axes: DMat3,
}

pub(super) struct Gizmo {
    tool: Tool,
    pub(super) frame: Frame,
    pub(super) center: DVec2,
    /// From the viewer, through its middle.
    pub(super) sight: DVec3,
    /// Handles that are seen end on are left out.
    figures: Vec<(Handle, Figure)>,
}

enum Figure {
    /// From the middle to this tip.
    Stem(DVec2),
    Patch(Vec<DVec2>),
    Arc(Vec<(DVec2, DVec2)>),
}

impl View {
    pub(super) fn gizmo(&self) -> Option<Gizmo> {
        let settings = self.tools.settings;
        matches!(settings.tool, Tool::Move | Tool::Rotate | Tool::Scale).then_some(())?;
        let active = self.subject().filter(|&active| Some(active) != self.travel.through)?;
        let (position, rotation) = self.world.world_pose(active)?;
        let bounds = |root| {
            let origin = self.world.matrix(Some(root)).translation;
            self.world.rough_bounds(root, &self.loaded).unwrap_or(Bounds { min: origin, max: origin })
        };
        let origin = match settings.pivot {
            Pivot::Center => self.movable().into_iter().map(bounds).reduce(Bounds::union)?.center(),
            Pivot::Active | Pivot::Each => position,
        };
        // One entity can only be stretched along its own axes.
        let is_local = settings.space == Space::Local || (settings.tool == Tool::Scale && self.selection.len() == 1);
        let axes = if is_local { DMat3::from_quat(rotation) } else { DMat3::IDENTITY };
        Gizmo::new(settings.tool, Frame { origin, axes }, &self.viewpoint(), self.size)
    }
}

impl Gizmo {
    pub(super) fn new(tool: Tool, frame: Frame, viewpoint: &Viewpoint, size: DVec2) -> Option<Self> {
        let (center, depth) = viewpoint.project(frame.origin, size)?;
        let length = REACH * viewpoint.pixel_size(depth, size);
        let project = |offset: DVec3| Some(viewpoint.project(frame.origin + frame.axes * offset * length, size)?.0);
        let sight = viewpoint.ray(center, size).1;
        let own_sight = frame.axes.transpose() * sight;
        let across = |normal: usize| [1, 2].map(|step| DVec3::AXES[(normal + step) % 3]);

        let plane = |normal: usize| {
            let ([u, v], [near, far]) = (across(normal), PLANE_SPAN);
            let corners = [(near, near), (far, near), (far, far), (near, far)].map(|(a, b)| project(u * a + v * b));
            let patch = Figure::Patch(corners.into_iter().collect::<Option<_>>()?);
            (own_sight[normal].abs() > 0.15).then_some((Handle::Plane(normal), patch))
        };
        let stem = |axis: usize| {
            (own_sight[axis].abs() < 0.98).then_some((Handle::Axis(axis), Figure::Stem(project(DVec3::AXES[axis])?)))
        };
        let ring = |axis: usize| {
            let [u, v] = across(axis);
            let turns =
                (0..RING_CORNERS).map(|corner| DVec2::from_angle(TAU * f64::from(corner) / f64::from(RING_CORNERS)));
            let corners: Vec<DVec3> = turns.map(|turn| (u * turn.x + v * turn.y) * RING_RADIUS).collect();
            let near_side = edges(&corners).filter(|(from, to)| from.midpoint(*to).dot(own_sight) < 0.12);
            (
                Handle::Axis(axis),
                Figure::Arc(near_side.filter_map(|(from, to)| project(from).zip(project(to))).collect()),
            )
        };
        let figures = match tool {
            Tool::Rotate => (0..3)
                .map(ring)
                .chain([(Handle::Center, Figure::Arc(edges(&circle(center, REACH + 4.0)).collect()))])
                .collect(),
            _ => {
                let middle = (Handle::Center, Figure::Patch(circle(center, CENTER_RADIUS)));
                (0..3).filter_map(plane).chain((0..3).filter_map(stem)).chain([middle]).collect()
            }
        };
        Some(Self { tool, frame, center, sight, figures })
    }

    pub(super) fn handle_at(&self, pixel: DVec2) -> Option<Handle> {
        let to_line = |(from, to): (DVec2, DVec2)| {
            let along = ((pixel - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
            pixel.distance(from.lerp(to, along))
        };
        let distance = |handle, figure: &Figure| match figure {
            Figure::Stem(tip) => to_line((self.center.lerp(*tip, 0.15), self.center.lerp(*tip, 1.05))),
            Figure::Arc(lines) => lines.iter().copied().map(to_line).fold(f64::INFINITY, f64::min),
            Figure::Patch(_) if handle == Handle::Center => {
                if pixel.distance(self.center) <= CENTER_RADIUS + 2.0 {
                    0.0
                } else {
                    f64::INFINITY
                }
            }
            Figure::Patch(corners) => {
                let sides = edges(corners).map(|(from, to)| (to - from).perp_dot(pixel - from).signum());
                if sides.sum::<f64>().abs() == corners.len() as f64 { GRAB_DISTANCE / 2.0 } else { f64::INFINITY }
            }
        };
        let near = self.figures.iter().map(|(handle, figure)| (distance(*handle, figure), *handle));
        near.filter(|&(distance, _)| distance <= GRAB_DISTANCE).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
    }

    /// Leaves out the other handles.
    pub(super) fn only(mut self, handle: Handle) -> Self {
        self.figures.retain(|&(other, _)| other == handle || (other == Handle::Center && self.tool != Tool::Rotate));
        self
    }

    pub(super) fn draw(&self, sketch: &mut Sketch, grip: Option<Grip>) {
        for (handle, figure) in &self.figures {
            let color = match *handle {
                _ if grip == Some(Grip::Handle(*handle)) => HIGHLIGHT,
                Handle::Axis(axis) | Handle::Plane(axis) => AXIS_COLORS[axis],
                Handle::Center => NEUTRAL,
            };
            match figure {
                &Figure::Stem(tip) => self.draw_stem(sketch, tip, color),
                Figure::Patch(corners) => {
                    sketch.fill(corners, translucent(color, 110));
                    sketch.outline(corners, 1.5, color);
                }
                Figure::Arc(lines) => {
                    let width = if *handle == Handle::Center { 1.6 } else { 3.0 };
                    for &(from, to) in lines {
                        sketch.line(from, to + (to - from).normalize_or_zero() * 0.7, width, color);
                    }
                }
            }
        }
    }

    fn draw_stem(&self, sketch: &mut Sketch, tip: DVec2, color: Color) {
        let along = (tip - self.center).normalize_or_zero();
        let (start, neck) = (self.center + along * (CENTER_RADIUS + 2.0), tip - along * 15.0);
        if self.tool == Tool::Scale {
            sketch.line(start, tip, 3.0, color);
            sketch.fill(&rectangle(tip - 6.0, tip + 6.0), color);
        } else {
            sketch.line(start, neck + along, 3.0, color);
            sketch.fill(&[tip + along * 3.0, neck + along.perp() * 6.5, neck - along.perp() * 6.5], color);
        }
    }
}

impl Frame {
    /// The part of an offset that a handle can make.
    pub(super) fn constrain(&self, handle: Handle, offset: DVec3) -> DVec3 {
        self.axes * (handle.freedom() * (self.axes.transpose() * offset))
    }
}

impl Handle {
    /// 1 for each axis that it works along, and 0 for the others.
    pub(super) fn freedom(self) -> DVec3 {
        match self {
            Self::Axis(axis) => DVec3::AXES[axis],
            Self::Plane(normal) => DVec3::ONE - DVec3::AXES[normal],
            Self::Center => DVec3::ONE,
        }
    }
}
