//! Finding what a ray hits, triangle by triangle.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use weft_format::{Bounds, EntityId, Mesh, Models, Primitive};

use crate::World;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub entity: EntityId,
    pub point: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`, if that lies ahead.
    pub fn meets_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| self.at(distance))
    }

    /// The direction is not normalised again, so distances mean the same in both spaces.
    fn into_space(self, matrix: &DAffine3) -> Self {
        // A shape with no thickness is still drawn, and its matrix would have no inverse.
        let mut matrix = *matrix;
        for axis in 0..3 {
            if matrix.matrix3.col(axis) == DVec3::ZERO {
                let across = matrix.matrix3.col((axis + 1) % 3).cross(matrix.matrix3.col((axis + 2) % 3));
                *matrix.matrix3.col_mut(axis) = across.normalize_or_zero() * 1e-6;
            }
        }
        let inverse = matrix.inverse();
        Self { origin: inverse.transform_point3(self.origin), direction: inverse.transform_vector3(self.direction) }
    }

    fn crosses(&self, bounds: &Bounds) -> bool {
        let margin = DVec3::splat(1e-6);
        let [low, high] = [bounds.min - margin, bounds.max + margin].map(|side| (side - self.origin) / self.direction);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    }

    /// Möller and Trumbore's test, from either side.
    fn distance_to(&self, [a, b, c]: [DVec3; 3]) -> Option<f64> {
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (across, along) = (self.direction.cross(second), offset.cross(first));
        let [u, v, distance] =
            [offset.dot(across), self.direction.dot(along), second.dot(along)].map(|n| n / first.dot(across));
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
    }
}

impl World {
    /// The nearest drawn triangle along the ray.
    pub fn pick(&self, ray: Ray, models: &Models) -> Option<Hit> {
        let mut boxes: HashMap<*const Mesh, Option<Bounds>> = HashMap::new();
        let mut nearest: Option<(f64, EntityId)> = None;
        self.for_each_drawable(|entity, drawable| {
            let stand_in = drawable.stand_in(models).map(|matrix| (Primitive::Box.mesh(), matrix));
            for (mesh, matrix) in drawable.meshes(models).chain(stand_in) {
                let ray = ray.into_space(&matrix);
                let bounds = boxes.entry(mesh).or_insert_with(|| mesh.bounds(&DAffine3::IDENTITY));
                if !bounds.is_some_and(|bounds| ray.crosses(&bounds)) {
                    continue;
                }
                for distance in mesh.triangles().filter_map(|corners| ray.distance_to(corners.map(|it| it.as_dvec3())))
                {
                    if nearest.is_none_or(|nearest| (distance, entity) < nearest) {
                        nearest = Some((distance, entity));
                    }
                }
            }
        });
        nearest.map(|(distance, entity)| Hit { entity, point: ray.at(distance) })
    }
}
