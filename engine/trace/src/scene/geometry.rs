//! One mesh's triangles under a hierarchy, met by Möller and Trumbore's test in doubles.

use glam::{DVec3, Vec3};
use weft_format::{Bounds, Mesh, Topology};

use super::hierarchy::Hierarchy;
use crate::{held::Held, ray::Ray};

const MOST_IN_LEAF: u32 = 4;

pub(super) struct Geometry {
    pub mesh: Held<Mesh>,
    hierarchy: Hierarchy,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub distance: f64,
    pub triangle: u32,
    /// Of the three corners.
    pub weights: DVec3,
    pub is_front: bool,
}

impl Geometry {
    /// Leaves out triangles that have no finite area. `None` if that is all of them.
    pub(super) fn new(mesh: Held<Mesh>) -> Option<Self> {
        let count = if mesh.topology == Topology::Triangles { mesh.indices.len() / 3 } else { 0 };
        let boxes = (0..count as u32).filter_map(|triangle| {
            let [a, b, c] = positions(&mesh, triangle);
            let has_area = (b - a).cross(c - a).length_squared().is_normal();
            has_area.then(|| (triangle, Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }))
        });
        let hierarchy = Hierarchy::new(boxes, MOST_IN_LEAF)?;
        Some(Self { mesh, hierarchy })
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.hierarchy.bounds
    }

    /// Visits the crossings in no order. The visitor may shorten the ray.
    pub(super) fn cross(&self, ray: &mut Ray, mut visit: impl FnMut(Crossing, &mut Ray)) {
        let mesh = &*self.mesh;
        self.hierarchy.walk(ray, |triangle, ray| {
            if let Some(crossing) = crossing(mesh, triangle, ray) {
                visit(crossing, ray);
            }
        });
    }
}

pub(super) fn corners(mesh: &Mesh, triangle: u32) -> [usize; 3] {
    mesh.indices.as_chunks::<3>().0[triangle as usize].map(|index| index as usize)
}

fn positions(mesh: &Mesh, triangle: u32) -> [DVec3; 3] {
    corners(mesh, triangle).map(|corner| Vec3::as_dvec3(mesh.positions[corner]))
}

fn crossing(mesh: &Mesh, triangle: u32, ray: &Ray) -> Option<Crossing> {
    let [a, b, c] = positions(mesh, triangle);
    let (to_b, to_c, to_origin) = (b - a, c - a, ray.origin - a);
    let (across_c, across_b) = (ray.direction.cross(to_c), to_origin.cross(to_b));
    let inverse = to_b.dot(across_c).recip();
    let (u, v) = (to_origin.dot(across_c) * inverse, ray.direction.dot(across_b) * inverse);
    let (distance, is_front) = (to_c.dot(across_b) * inverse, inverse > 0.0);
    let is_inside = u >= 0.0 && v >= 0.0 && u + v <= 1.0;
    let counts = is_inside && (ray.near..=ray.far).contains(&distance) && (is_front || !ray.culls);
    counts.then(|| Crossing { distance, triangle, weights: DVec3::new(1.0 - u - v, u, v), is_front })
}
