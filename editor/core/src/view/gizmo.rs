//! The move gizmo: three arrows and three plane handles, the same size on screen at any distance.

use glam::{DVec2, DVec3};
use weft_format::Viewpoint;
use weft_runtime::Ray;

use super::sketch::{Color, Sketch, edges, translucent};

/// In CSS pixels.
const ARROW_LENGTH: f64 = 96.0;
const GRAB_DISTANCE: f64 = 9.0;
/// Where a plane handle starts and ends, as parts of an arrow.
const PLANE_SPAN: [f64; 2] = [0.24, 0.46];
const COLORS: [Color; 3] = [[244, 73, 84, 255], [112, 205, 66, 255], [62, 139, 255, 255]];
const HIGHLIGHT: Color = [255, 224, 92, 255];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handle {
    /// Moves along this axis.
    Arrow(usize),
    /// Moves in the plane that this axis is normal to.
    Plane(usize),
}

impl Handle {
    /// Where the ray meets the line or plane that this handle moves in.
    pub(super) fn track(self, pivot: DVec3, ray: Ray) -> Option<DVec3> {
        match self {
            Self::Plane(normal) => ray.meets_plane(pivot, DVec3::AXES[normal]),
            Self::Arrow(axis) => {
                let axis = DVec3::AXES[axis];
                let point = ray.meets_plane(pivot, (pivot - ray.origin).reject_from_normalized(axis))?;
                Some(pivot + (point - pivot).project_onto_normalized(axis))
            }
        }
    }
}

/// The gizmo as it lies on the screen.
pub(super) struct Gizmo {
    center: DVec2,
    /// An arrow's tip, or a plane handle's corners. Handles seen end on are left out.
    shapes: Vec<(Handle, Vec<DVec2>)>,
}

impl Gizmo {
    pub(super) fn new(pivot: DVec3, viewpoint: &Viewpoint, size: DVec2) -> Option<Self> {
        let (center, depth) = viewpoint.project(pivot, size)?;
        let length = ARROW_LENGTH * viewpoint.pixel_size(depth, size);
        let project = |offset: DVec3| Some(viewpoint.project(pivot + offset * length, size)?.0);
        let sight = (pivot - viewpoint.position()).normalize();

        let plane = |normal: usize| {
            let [u, v] = [1, 2].map(|step| DVec3::AXES[(normal + step) % 3]);
            let [near, far] = PLANE_SPAN;
            let corners = [(near, near), (far, near), (far, far), (near, far)].map(|(a, b)| project(u * a + v * b));
            Some((Handle::Plane(normal), corners.into_iter().collect::<Option<_>>()?))
                .filter(|_| sight[normal].abs() > 0.15)
        };
        let arrow = |axis: usize| {
            Some((Handle::Arrow(axis), vec![project(DVec3::AXES[axis])?])).filter(|_| sight[axis].abs() < 0.98)
        };
        Some(Self { center, shapes: (0..3).filter_map(plane).chain((0..3).filter_map(arrow)).collect() })
    }

    pub(super) fn handle_at(&self, pixel: DVec2) -> Option<Handle> {
        let distance = |points: &[DVec2]| match *points {
            [tip] => {
                let shaft = tip - self.center;
                let along = ((pixel - self.center).dot(shaft) / shaft.length_squared()).clamp(0.12, 1.05);
                pixel.distance(self.center + shaft * along)
            }
            _ => {
                let sides = edges(points).map(|(from, to)| (to - from).perp_dot(pixel - from).signum());
                if sides.sum::<f64>().abs() == points.len() as f64 { GRAB_DISTANCE / 2.0 } else { f64::INFINITY }
            }
        };
        let near = self.shapes.iter().map(|(handle, points)| (distance(points), *handle));
        near.filter(|&(distance, _)| distance <= GRAB_DISTANCE).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
    }

    pub(super) fn draw(&self, sketch: &mut Sketch, highlighted: Option<Handle>) {
        for (handle, points) in &self.shapes {
            let (Handle::Arrow(axis) | Handle::Plane(axis)) = *handle;
            let color = if highlighted == Some(*handle) { HIGHLIGHT } else { COLORS[axis] };
            if let [tip] = points[..] {
                let along = (tip - self.center).normalize_or_zero();
                let neck = tip - along * 15.0;
                sketch.line(self.center + along * 7.0, neck + along, 3.0, color);
                sketch.fill(&[tip + along * 3.0, neck + along.perp() * 6.5, neck - along.perp() * 6.5], color);
            } else {
                sketch.fill(points, translucent(color, 110));
                sketch.outline(points, 1.4, color);
            }
        }
        sketch.disc(self.center, 4.0, [255; 4]);
    }
}
