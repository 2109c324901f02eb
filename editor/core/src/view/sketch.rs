//! Flat shapes as overlay triangles. Each edge fades out over one device pixel, so it is smooth at any quality.

use std::f64::consts::TAU;

use glam::DVec2;
use weft_format::OverlayVertex;

/// sRGB with alpha.
pub(super) type Color = [u8; 4];

/// How many times as far as an edge a sharp corner may be moved.
const MITRE_LIMIT: f64 = 3.0;

/// Its shapes are in CSS pixels, and later ones cover earlier ones.
pub(super) struct Sketch {
    size: DVec2,
    /// The width of a device pixel.
    fringe: f64,
    vertices: Vec<OverlayVertex>,
}

impl Sketch {
    pub(super) fn new(size: DVec2, scale: f64) -> Self {
        Self { size, fringe: scale.recip(), vertices: Vec::new() }
    }

    pub(super) fn into_triangles(self) -> Vec<OverlayVertex> {
        self.vertices
    }

    /// The nearest corner of a device pixel.
    pub(super) fn snapped(&self, point: DVec2) -> DVec2 {
        (point / self.fringe).round() * self.fringe
    }

    /// The polygon must be convex.
    pub(super) fn fill(&mut self, polygon: &[DVec2], color: Color) {
        let [inner, outer] = [-0.5, 0.5].map(|side| grown(polygon, side * self.fringe));
        for pair in inner.windows(2).skip(1) {
            self.add([inner[0], pair[0], pair[1]].map(|corner| (corner, color)));
        }
        self.band((&inner, color), (&outer, translucent(color, 0)));
    }

    pub(super) fn outline(&mut self, polygon: &[DVec2], width: f64, color: Color) {
        let (solid, clear) = ((width - self.fringe).max(0.0) / 2.0, translucent(color, 0));
        let rings = [(-solid - self.fringe, clear), (-solid, color), (solid, color), (solid + self.fringe, clear)];
        let rings = rings.map(|(distance, color)| (grown(polygon, distance), color));
        for [inner, outer] in rings.array_windows() {
            self.band((&inner.0, inner.1), (&outer.0, outer.1));
        }
    }

    pub(super) fn line(&mut self, from: DVec2, to: DVec2, width: f64, color: Color) {
        let Some(along) = (to - from).try_normalize() else { return };
        let side = along.perp() * width.max(self.fringe) / 2.0;
        self.fill(&[from - side, to - side, to + side, from + side], color);
    }

    pub(super) fn disc(&mut self, center: DVec2, radius: f64, color: Color) {
        self.fill(&circle(center, radius), color);
    }

    /// Shades from one polygon to another with as many corners.
    pub(super) fn band(&mut self, (inner, inside): (&[DVec2], Color), (outer, outside): (&[DVec2], Color)) {
        for ((a, b), (c, d)) in edges(inner).zip(edges(outer)) {
            self.add([(a, inside), (b, inside), (c, outside)]);
            self.add([(b, inside), (d, outside), (c, outside)]);
        }
    }

    fn add(&mut self, triangle: [(DVec2, Color); 3]) {
        let vertex =
            |(point, color): (DVec2, Color)| OverlayVertex { position: (point / self.size).as_vec2().into(), color };
        if triangle.iter().all(|(point, _)| point.is_finite()) {
            self.vertices.extend(triangle.map(vertex));
        }
    }
}

pub(super) fn translucent([red, green, blue, _]: Color, alpha: u8) -> Color {
    [red, green, blue, alpha]
}

/// With just enough corners to look round.
pub(super) fn circle(center: DVec2, radius: f64) -> Vec<DVec2> {
    let corners = (radius.sqrt() * 8.0).ceil() as u32;
    (0..corners)
        .map(|corner| center + DVec2::from_angle(TAU * f64::from(corner) / f64::from(corners)) * radius)
        .collect()
}

pub(super) fn rectangle(from: DVec2, to: DVec2) -> [DVec2; 4] {
    [from, from.with_x(to.x), to, from.with_y(to.y)]
}

pub(super) fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The polygon with each edge moved outwards by `distance`, whichever way it winds.
fn grown(polygon: &[DVec2], distance: f64) -> Vec<DVec2> {
    let winding = edges(polygon).map(|(from, to)| (from - polygon[0]).perp_dot(to - from)).sum::<f64>().signum();
    let normals: Vec<DVec2> =
        edges(polygon).map(|(from, to)| (from - to).normalize_or_zero().perp() * winding).collect();
    let moved = |(&corner, (before, after)): (&DVec2, (DVec2, DVec2))| {
        let mitre = (before + after) / (1.0 + before.dot(after)).max(1e-6);
        corner + mitre.clamp_length_max(MITRE_LIMIT) * distance
    };
    polygon.iter().cycle().skip(1).zip(edges(&normals)).map(moved).collect()
}
