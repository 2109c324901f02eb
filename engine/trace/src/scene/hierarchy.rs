//! A bounding volume hierarchy in single floats, for rays in doubles.
//!
//! The boxes are moved into a unit cube and padded, and a ray is first advanced to that cube. So rounding loses no
//! hit, wherever the items are and however large. Items within a millionth of the whole's size are tested one by one.

use std::time::Duration;

use fastrand::Rng;
use glam::{DVec3, Vec3A};
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, builder::build_bvh2},
    ray::RayHit,
};
use weft_format::Bounds;

use crate::ray::Ray;

/// More than the rounding of a box test in the unit cube.
const PADDING: f32 = 1e-6;

pub(super) struct Hierarchy {
    pub bounds: Bounds,
    center: DVec3,
    /// From the items' space to the unit cube.
    scale: f64,
    tree: Bvh2,
}

impl Hierarchy {
    /// Each item has a number and a finite box. `None` if there is nothing that a ray could hit.
    pub(super) fn new(items: impl Iterator<Item = (u32, Bounds)> + Clone, most_in_leaf: u32) -> Option<Self> {
        let bounds = items.clone().map(|(_, bounds)| bounds).reduce(Bounds::union)?;
        let (center, scale) = (bounds.center(), bounds.radius().recip());
        if !scale.is_normal() {
            return None;
        }
        // Equal boxes would cluster one pair at a time, into a list. Uneven padding breaks the ties.
        let mut random = Rng::with_seed(0);
        let mut padding = || (Vec3A::new(random.f32(), random.f32(), random.f32()) + 1.0) * PADDING;
        let inside = |point: DVec3| ((point - center) * scale).as_vec3a();
        let padded = |bounds: Bounds| Aabb::new(inside(bounds.min) - padding(), inside(bounds.max) + padding());
        let (numbers, boxes): (Vec<u32>, Vec<Bounds>) = items.unzip();
        let boxes: Vec<Aabb> = boxes.into_iter().map(padded).collect();
        let parameters = BvhBuildParams {
            max_prims_per_leaf: most_in_leaf,
            collapse_traversal_cost: 1.0,
            // Reinsertion can deepen the tree beyond the stack that its traversal allots.
            reinsertion_batch_ratio: 0.0,
            ..BvhBuildParams::fast_build()
        };
        let mut tree = build_bvh2(&boxes, parameters, &mut Duration::default());
        tree.primitive_indices.iter_mut().for_each(|index| *index = numbers[*index as usize]);
        Some(Self { bounds, center, scale, tree })
    }

    /// Visits each item that the ray may meet, once. The visitor may shorten the ray, and ends the walk by leaving
    /// nothing of it.
    pub(super) fn walk(&self, ray: &mut Ray, mut visit: impl FnMut(u32, &mut Ray)) {
        let length = ray.direction.length();
        let (direction, pace) = (ray.direction / length, length * self.scale);
        // Nothing is farther from the centre than 1, so the ray can start 1 before its closest approach.
        let origin = (ray.origin - self.center) * self.scale;
        let start = (-origin.dot(direction) - 1.0).max(ray.near * pace);
        let left = |ray: &Ray| (ray.far * pace - start) as f32 + PADDING;
        let (origin, direction) = ((origin + direction * start).as_vec3a(), direction.as_vec3a());
        if !(origin.is_finite() && direction.is_finite()) {
            return;
        }
        let inner = obvhs::ray::Ray::new(origin, direction, 0.0, left(ray));
        self.tree.ray_traverse(inner, &mut RayHit::none(), |_, slot| {
            if ray.near <= ray.far {
                visit(self.tree.primitive_indices[slot], ray);
            }
            left(ray)
        });
    }
}
