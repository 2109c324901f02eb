//! The built-in shapes. One that is stretched out of its kind, as a sphere into an egg, becomes a hull.

use glam::{DAffine3, DVec3, Vec3};
use rapier3d::{geometry::SharedShape, math::Pose};
use weft_format::{
    Bounds, Primitive,
    schema::{RenderShape, Shape},
};

use super::{Solid, Soup, THINNEST};
use crate::{
    space::{Stretch, is_in_reach},
    warnings::Flaw,
};

/// In metres. A plane is the top of a slab, which bodies do not sink through as they could a sheet.
const SLAB: f64 = 0.1;

pub(super) fn solid(shape: Shape, size: DVec3, center: DVec3, stretch: Stretch) -> Result<Solid, Flaw> {
    let offset = stretch.0 * center;
    if let Some(scale) = stretch.scale() {
        let half = size * scale / 2.0;
        if !is_in_reach(offset.abs() + half) {
            return Err(Flaw::Huge);
        }
        let across = if shape == Shape::Plane { half.with_y(0.0) } else { half };
        if across.to_array().into_iter().filter(|&half| half < f64::from(THINNEST) / 10.0).count() > 1 {
            return Err(Flaw::Thin);
        }
        if shape == Shape::Plane {
            let below = DVec3::NEG_Y * (SLAB / 2.0).copysign(stretch.0.y_axis.y);
            return Ok(Solid { shape: cuboid(half.with_y(SLAB / 2.0)), offset: (offset + below).as_vec3() });
        }
        if let Some(shape) = exact(shape, half, size.x.min(size.z).min(size.y) * scale.y / 2.0) {
            return Ok(Solid { shape, offset: offset.as_vec3() });
        }
    }
    let primitive = Primitive::of(&RenderShape { shape, size, color: DVec3::ZERO });
    let matrix = DAffine3::from_mat3_translation(stretch.0, offset) * DAffine3::from_scale(size);
    if shape != Shape::Stairs {
        return hull(primitive, matrix);
    }
    let step = |step: Bounds| {
        let within = DAffine3::from_translation(step.center()) * DAffine3::from_scale(step.max - step.min);
        let Solid { shape, offset } = match stretch.scale() {
            Some(scale) => {
                let shape = cuboid((step.max - step.min) * size * scale / 2.0);
                Solid { shape, offset: matrix.transform_point3(step.center()).as_vec3() }
            }
            None => hull(Primitive::Box, matrix * within)?,
        };
        Ok((Pose::from_translation(offset), shape))
    };
    let steps = primitive.steps().map(step).collect::<Result<_, Flaw>>()?;
    Ok(Solid { shape: SharedShape::compound(steps), offset: Vec3::ZERO })
}

fn hull(primitive: Primitive, matrix: DAffine3) -> Result<Solid, Flaw> {
    let mut soup = Soup::default();
    soup.add(primitive.mesh(), matrix);
    soup.hull()
}

/// `cap` is how tall a capsule's cap is drawn.
fn exact(shape: Shape, half: DVec3, cap: f64) -> Option<SharedShape> {
    let is_radius = |length: f64| (length - half.x).abs() <= half.x * 1e-3;
    let (radius, height) = (half.x as f32, (half.y as f32).max(THINNEST));
    match shape {
        Shape::Box | Shape::Plane => Some(cuboid(half)),
        _ if !is_radius(half.z) => None,
        Shape::Cylinder => Some(SharedShape::cylinder(height, radius)),
        Shape::Sphere | Shape::Capsule if is_radius(half.y) => Some(SharedShape::ball(radius)),
        Shape::Capsule if is_radius(cap) => Some(SharedShape::capsule_y((height - radius).max(0.0), radius)),
        Shape::Sphere | Shape::Capsule | Shape::Ramp | Shape::Stairs => None,
    }
}

fn cuboid(half: DVec3) -> SharedShape {
    let [x, y, z] = half.as_vec3().to_array().map(|half| half.max(THINNEST));
    SharedShape::cuboid(x, y, z)
}
