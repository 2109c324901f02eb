//! Moving a shape in a line until it meets another.
//!
//! In 32 bits a cast against a vast floor is off by millimetres, or misses it. So a small box stands in for the piece
//! of it that is near the line.

use glam::Vec3;
use rapier3d::{
    geometry::{Aabb, Collider, ColliderHandle, Cuboid, Cylinder, Shape},
    math::Pose,
    parry::{
        bounding_volume::BoundingVolume,
        query::{ShapeCastHit, ShapeCastOptions, cast_shapes},
    },
    pipeline::QueryPipeline,
};

/// A box or a cylinder that reaches farther from its middle is vast.
const VAST: f32 = 15.0;
/// How far from the line a piece is cut, so that no cut face is touched.
const CLEARANCE: f32 = 1.0;

/// As [`QueryPipeline::cast_shape`]. The filter of `queries` must have no predicate.
pub(crate) fn cast(
    queries: QueryPipeline<'_>,
    (shape, pose): (&dyn Shape, &Pose),
    direction: Vec3,
    options: ShapeCastOptions,
) -> Option<(ColliderHandle, ShapeCastHit)> {
    let is_modest = |_, collider: &Collider| vast_bounds(collider).is_none();
    let modest = queries.with_filter(queries.filter.predicate(&is_modest)).cast_shape(pose, direction, shape, options);

    let end = Pose::from_translation(direction * options.max_time_of_impact) * *pose;
    let swept_in = |space: &Pose| shape.compute_swept_aabb(&space.inv_mul(pose), &space.inv_mul(&end));
    let near = queries.intersect_aabb_conservative(swept_in(&Pose::IDENTITY).loosened(options.target_distance));
    let vast = near.filter_map(|(handle, collider)| {
        let bounds = vast_bounds(collider)?.intersection(&swept_in(collider.position()).loosened(CLEARANCE))?;
        let (piece, piece_place) = (Cuboid::new(bounds.half_extents()), Pose::from_translation(bounds.center()));
        let farthest = bounds.mins.abs().max(bounds.maxs.abs()).with_y(0.0).length();
        let (target, place): (&dyn Shape, _) = match collider.shape().as_cylinder() {
            Some(cylinder) if farthest > cylinder.radius => (cylinder, *collider.position()),
            _ => (&piece, collider.position() * piece_place),
        };
        let hit = cast_shapes(&place, Vec3::ZERO, target, pose, direction, shape, options);
        Some((handle, hit.ok()??.transform1_by(&place)))
    });
    modest.into_iter().chain(vast).min_by(|(_, one), (_, other)| one.time_of_impact.total_cmp(&other.time_of_impact))
}

/// In its own space.
fn vast_bounds(collider: &Collider) -> Option<Aabb> {
    let shape = collider.shape();
    let bounds = shape.as_cuboid().map(Cuboid::local_aabb).or_else(|| shape.as_cylinder().map(Cylinder::local_aabb));
    bounds.filter(|it| it.maxs.max_element() > VAST)
}
