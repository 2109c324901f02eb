//! The move gizmo: three arrows and three plane handles, the same size on screen at any distance.

use glam::{DVec2, DVec3};
use weft_format::{OverlayVertex, Viewpoint};
use weft_runtime::Ray;

/// In CSS pixels.
const ARROW_LENGTH: f64 = 96.0;
const GRAB_DISTANCE: f64 = 9.0;
/// Where a plane handle starts and ends, as parts of an arrow.
const PLANE_SPAN: [f64; 2] = [0.24, 0.46];
const COLORS: [[u8; 3]; 3] = [[244, 73, 84], [112, 205, 66], [62, 139, 255]];
const HIGHLIGHT: [u8; 3] = [255, 224, 92];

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
    size: DVec2,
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
        Some(Self { center, size, shapes: (0..3).filter_map(plane).chain((0..3).filter_map(arrow)).collect() })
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

    pub(super) fn triangles(&self, highlighted: Option<Handle>) -> Vec<OverlayVertex> {
        let mut vertices = Vec::new();
        let mut fill = |polygon: &[DVec2], [red, green, blue]: [u8; 3], alpha: u8| {
            let corners = polygon[1..].windows(2).flat_map(|pair| [polygon[0], pair[0], pair[1]]);
            let color = [red, green, blue, alpha];
            vertices
                .extend(corners.map(|point| OverlayVertex { position: (point / self.size).as_vec2().into(), color }));
        };
        for (handle, points) in &self.shapes {
            let (Handle::Arrow(axis) | Handle::Plane(axis)) = *handle;
            let color = if highlighted == Some(*handle) { HIGHLIGHT } else { COLORS[axis] };
            if let [tip] = points[..] {
                let along = (tip - self.center).normalize_or_zero();
                let neck = tip - along * 15.0;
                fill(&stroke(self.center + along * 7.0, neck, 3.0), color, 255);
                fill(&[tip + along * 3.0, neck + along.perp() * 6.5, neck - along.perp() * 6.5], color, 255);
            } else {
                fill(points, color, 110);
                edges(points).for_each(|(from, to)| fill(&stroke(from, to, 1.4), color, 255));
            }
        }
        let dot = (0..12).map(|step| self.center + DVec2::from_angle(f64::from(step * 30).to_radians()) * 4.0);
        fill(&dot.collect::<Vec<_>>(), [255; 3], 255);
        vertices
    }
}

fn edges(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

fn stroke(from: DVec2, to: DVec2, width: f64) -> [DVec2; 4] {
    let side = (to - from).normalize_or_zero().perp() * width / 2.0;
    [from - side, to - side, to + side, from + side]
}
