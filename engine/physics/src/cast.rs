//! Moving a shape in a line until it meets another.
//!
//! In 32 bits a cast against a floor some kilometres wide is off by millimetres, or misses it. So of a vast box, only
//! the piece near the line is tried.

use glam::Vec3;
use rapier3d::{
    geometry::{Aabb, Collider, ColliderHandle, Cuboid, Shape},
    math::Pose,
    parry::{
        bounding_volume::BoundingVolume,
        query::{ShapeCastHit, ShapeCastOptions, cast_shapes},
    },
    pipeline::QueryPipeline,
};

/// A box with a longer half extent is vast.
const VAST: f32 = 50.0;
/// How far from the line a piece is cut, so that no cut face is touched.
const CLEARANCE: f32 = 1.0;

/// As [`QueryPipeline::cast_shape`]. The filter of `queries` must have no predicate.
pub(crate) fn cast(
    queries: QueryPipeline<'_>,
    (shape, pose): (&dyn Shape, &Pose),
    direction: Vec3,
    options: ShapeCastOptions,
) -> Option<(ColliderHandle, ShapeCastHit)> {
    let is_modest = |_, collider: &Collider| vast_box(collider).is_none();
    let modest = queries.with_filter(queries.filter.predicate(&is_modest)).cast_shape(pose, direction, shape, options);

    let end = Pose::from_translation(direction * options.max_time_of_impact) * *pose;
    let swept_in = |space: &Pose| shape.compute_swept_aabb(&space.inv_mul(pose), &space.inv_mul(&end));
    let near = queries.intersect_aabb_conservative(swept_in(&Pose::IDENTITY).loosened(options.target_distance));
    let vast = near.filter_map(|(handle, collider)| {
        let piece = vast_box(collider)?.intersection(&swept_in(collider.position()).loosened(CLEARANCE))?;
        let place = collider.position() * Pose::from_translation(piece.center());
        let hit = cast_shapes(&place, Vec3::ZERO, &Cuboid::new(piece.half_extents()), pose, direction, shape, options);
        Some((handle, hit.ok()??.transform1_by(&place)))
    });
    modest.into_iter().chain(vast).min_by(|(_, one), (_, other)| one.time_of_impact.total_cmp(&other.time_of_impact))
}

/// In its own space.
fn vast_box(collider: &Collider) -> Option<Aabb> {
    collider.shape().as_cuboid().filter(|it| it.half_extents.max_element() > VAST).map(Cuboid::local_aabb)
}
