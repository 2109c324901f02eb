//! Colliders as triangles, made from the same shapes that a game would collide with.

use glam::Vec3;
use rapier3d::geometry::{Shape, TypedShape};
use weft_format::{EntityId, Loaded, schema::ColliderKind};
use weft_runtime::World;

use crate::{
    Motion,
    shape::{Form, Soup},
    space::{Stretch, pose_of},
    spec::{BodySpec, PartSpec},
};

const SEGMENTS: u32 = 16;

/// The solid shape that an entity gives to a body, in the world's space, if `is_wanted` says so of the body and its
/// motion. It needs no running game.
pub fn solid_triangles(
    world: &World,
    loaded: &Loaded,
    entity: EntityId,
    is_wanted: impl FnOnce(EntityId, Motion) -> bool,
) -> Option<Vec<[Vec3; 3]>> {
    let spec = PartSpec::of(world, loaded, entity).filter(|spec| !spec.is_sensor)?;
    let motion = Motion::of(&BodySpec::of(world, spec.body)?, false);
    let (pose, stretch) =
        (pose_of(world, entity).filter(|_| is_wanted(spec.body, motion))?, Stretch::of(world, entity));
    let (triangles, offset) = match spec.form {
        Form::Model(form) if form.kind == ColliderKind::Mesh => {
            let Soup { points, triangles } = Soup::of_model(loaded, form, stretch)?;
            (unindexed((points, triangles)), Vec3::ZERO)
        }
        form => form.solid(loaded, stretch).ok()?.map(|solid| (triangles_of(&*solid.shape), solid.offset))?,
    };
    Some(triangles.into_iter().map(|corners| corners.map(|corner| pose * (corner + offset))).collect())
}

fn triangles_of(shape: &dyn Shape) -> Vec<[Vec3; 3]> {
    match shape.as_typed_shape() {
        TypedShape::Compound(compound) => {
            let parts = compound.shapes().iter().map(|(pose, part)| (pose, triangles_of(&**part)));
            parts.flat_map(|(pose, all)| all.into_iter().map(move |corners| corners.map(|it| pose * it))).collect()
        }
        TypedShape::Cuboid(cuboid) => unindexed(cuboid.to_trimesh()),
        TypedShape::Ball(ball) => unindexed(ball.to_trimesh(SEGMENTS, SEGMENTS)),
        TypedShape::Capsule(capsule) => unindexed(capsule.to_trimesh(SEGMENTS, SEGMENTS)),
        TypedShape::Cylinder(cylinder) => unindexed(cylinder.to_trimesh(SEGMENTS)),
        TypedShape::ConvexPolyhedron(hull) => unindexed(hull.to_trimesh()),
        TypedShape::TriMesh(mesh) => mesh.triangles().map(|it| [it.a, it.b, it.c]).collect(),
        _ => Vec::new(),
    }
}

fn unindexed((points, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Vec<[Vec3; 3]> {
    triangles.into_iter().map(|corners| corners.map(|corner| points[corner as usize])).collect()
}
