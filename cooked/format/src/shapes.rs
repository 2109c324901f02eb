//! The meshes of the built-in shapes. Each fills a unit cube, and is stretched to its size when drawn.
//!
//! Colliders are made from them too, so their sines come from glam, where they are the same on every machine.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    sync::OnceLock,
};

use glam::{DVec3, Vec2, Vec3};

use crate::{
    Bounds, Mesh,
    schema::{RenderShape, Shape},
};

const SEGMENTS: u32 = 32;
const RINGS_IN_CAP: u32 = 8;
/// Capsules share meshes: the height of a cap is rounded to one of this many steps, the last being a sphere.
const CAP_STEPS: u8 = 64;
/// In metres. Stairs get as many steps as keep each one this low, up to [`MOST_STEPS`].
const HIGHEST_STEP: f64 = 0.2;
const MOST_STEPS: u8 = 128;

/// Names one of the built-in meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Box,
    Plane,
    Cylinder,
    Capsule { cap: u8 },
    Ramp,
    Stairs { steps: u8 },
}

impl Primitive {
    pub fn of(shape: &RenderShape) -> Self {
        match shape.shape {
            Shape::Box => Self::Box,
            Shape::Plane => Self::Plane,
            Shape::Cylinder => Self::Cylinder,
            Shape::Ramp => Self::Ramp,
            Shape::Stairs => {
                Self::Stairs { steps: ((shape.size.y / HIGHEST_STEP - 1e-6).ceil() as u8).clamp(1, MOST_STEPS) }
            }
            Shape::Sphere => Self::Capsule { cap: CAP_STEPS },
            Shape::Capsule => {
                let caps = shape.size.x.min(shape.size.z) / shape.size.y;
                Self::Capsule { cap: ((caps * f64::from(CAP_STEPS)).round() as u8).clamp(1, CAP_STEPS) }
            }
        }
    }

    pub fn mesh(self) -> &'static Mesh {
        static PLAIN: [OnceLock<Mesh>; 4] = [const { OnceLock::new() }; _];
        static CAPSULES: [OnceLock<Mesh>; CAP_STEPS as usize] = [const { OnceLock::new() }; _];
        static STAIRS: [OnceLock<Mesh>; MOST_STEPS as usize] = [const { OnceLock::new() }; _];
        match self {
            Self::Box => PLAIN[0].get_or_init(cube),
            Self::Plane => PLAIN[1].get_or_init(|| faces([Vec3::Y], 0.0)),
            Self::Cylinder => PLAIN[2].get_or_init(cylinder),
            Self::Ramp => PLAIN[3].get_or_init(ramp),
            Self::Capsule { cap } => {
                let cap = cap.clamp(1, CAP_STEPS);
                CAPSULES[usize::from(cap - 1)].get_or_init(|| capsule(0.5 * f32::from(cap) / f32::from(CAP_STEPS)))
            }
            Self::Stairs { steps } => {
                let steps = steps.clamp(1, MOST_STEPS);
                STAIRS[usize::from(steps - 1)].get_or_init(|| stairs(steps))
            }
        }
    }

    /// For stairs, the box from the ground to each tread, lowest first. No other shape has any.
    pub fn steps(self) -> impl Iterator<Item = Bounds> {
        let count = if let Self::Stairs { steps } = self { steps } else { 0 };
        (0..count).map(move |step| {
            let [front, back] = [step, step + 1].map(|edge| f64::from(edge) / f64::from(count));
            Bounds { min: DVec3::new(-0.5, -0.5, 0.5 - back), max: DVec3::new(0.5, back - 0.5, 0.5 - front) }
        })
    }
}

fn cube() -> Mesh {
    faces([Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z], 0.5)
}

/// Unit squares that face along `normals`, `offset` from the centre.
fn faces(normals: impl IntoIterator<Item = Vec3>, offset: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for normal in normals {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
        let right = up.cross(normal);
        let first = mesh.positions.len() as u32;
        for [u, v] in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]] {
            mesh.positions.push(normal * offset + right * (u - 0.5) + up * (0.5 - v));
            mesh.normals.push(normal);
            mesh.uvs.push([u, v]);
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    mesh
}

fn ramp() -> Mesh {
    let mut mesh = faces([Vec3::NEG_Y, Vec3::NEG_Z], 0.5);
    let [foot, heel, top] = [Vec2::new(0.5, -0.5), Vec2::splat(-0.5), Vec2::new(-0.5, 0.5)];
    add_strip(&mut mesh, foot, top);
    add_sides(&mut mesh, &[foot, heel, top]);
    mesh
}

fn stairs(steps: u8) -> Mesh {
    let mut mesh = faces([Vec3::NEG_Y, Vec3::NEG_Z], 0.5);
    for Bounds { min, max } in (Primitive::Stairs { steps }).steps() {
        let [front, back, tread] = [max.z, min.z, max.y].map(|side| side as f32);
        let (nose, corner) = (Vec2::new(front, tread), Vec2::new(back, tread));
        add_strip(&mut mesh, nose.with_y(-front), nose);
        add_strip(&mut mesh, nose, corner);
        add_sides(&mut mesh, &[nose.with_y(-0.5), corner.with_y(-0.5), corner, nose]);
    }
    mesh
}

/// A face as wide as the cube, between two points of a profile. Those are a Z and a Y, and go up or back.
fn add_strip(mesh: &mut Mesh, from: Vec2, to: Vec2) {
    add_polygon(mesh, &[(-0.5, from), (0.5, from), (0.5, to), (-0.5, to)].map(|(x, it)| Vec3::new(x, it.y, it.x)));
}

/// A convex profile on both sides of the cube. It is counter-clockwise from +X.
fn add_sides(mesh: &mut Mesh, profile: &[Vec2]) {
    let at = |x: f32| move |point: &Vec2| Vec3::new(x, point.y, point.x);
    add_polygon(mesh, &Vec::from_iter(profile.iter().map(at(0.5))));
    add_polygon(mesh, &Vec::from_iter(profile.iter().rev().map(at(-0.5))));
}

fn add_polygon(mesh: &mut Mesh, corners: &[Vec3]) {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
    let (right, first) = (up.cross(normal).normalize(), mesh.positions.len() as u32);
    mesh.positions.extend(corners);
    mesh.normals.extend(corners.iter().map(|_| normal));
    mesh.uvs.extend(corners.iter().map(|corner| [0.5 + corner.dot(right), 0.5 - corner.dot(up)]));
    mesh.indices.extend((2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
}

fn cylinder() -> Mesh {
    let [top, bottom] = [Vec2::new(0.5, 0.5), Vec2::new(0.5, -0.5)];
    lathe(&[
        (top * Vec2::Y, Vec2::Y),
        (top, Vec2::Y),
        (top, Vec2::X),
        (bottom, Vec2::X),
        (bottom, Vec2::NEG_Y),
        (bottom * Vec2::Y, Vec2::NEG_Y),
    ])
}

fn capsule(cap_height: f32) -> Mesh {
    let upper = (0..=RINGS_IN_CAP).map(|ring| {
        let (cosine, sine) = Vec2::from_angle(FRAC_PI_2 * ring as f32 / RINGS_IN_CAP as f32).into();
        let cosine = cosine.max(0.0);
        let point = Vec2::new(0.5 * sine, 0.5 - cap_height * (1.0 - cosine));
        (point, Vec2::new(sine / 0.5, cosine / cap_height).normalize())
    });
    let flip = Vec2::new(1.0, -1.0);
    let lower = upper.clone().rev().map(|(point, normal)| (point * flip, normal * flip));
    lathe(&upper.chain(lower).collect::<Vec<_>>())
}

/// Turns an outline about Y. Each point is a radius and a height, with its normal, from the top down.
fn lathe(outline: &[(Vec2, Vec2)]) -> Mesh {
    let mut mesh = Mesh::default();
    for &(point, normal) in outline {
        for segment in 0..=SEGMENTS {
            let turn = segment as f32 / SEGMENTS as f32;
            let (cosine, sine) = Vec2::from_angle(TAU * turn).into();
            mesh.positions.push(Vec3::new(point.x * sine, point.y, point.x * cosine));
            mesh.normals.push(Vec3::new(normal.x * sine, normal.y, normal.x * cosine));
            mesh.uvs.push([turn, 0.5 - point.y]);
        }
    }
    for (ring, pair) in (0..).zip(outline.windows(2)).filter(|(_, pair)| pair[0].0 != pair[1].0) {
        for segment in 0..SEGMENTS {
            let above = ring * (SEGMENTS + 1) + segment;
            let below = above + SEGMENTS + 1;
            if pair[1].0.x > 0.0 {
                mesh.indices.extend([above, below, below + 1]);
            }
            if pair[0].0.x > 0.0 {
                mesh.indices.extend([above, below + 1, above + 1]);
            }
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use glam::DAffine3;

    use super::*;

    #[test]
    fn a_ramp_and_stairs_are_closed_and_enclose_their_volume() {
        let stairs = |height| {
            Primitive::of(&RenderShape { shape: Shape::Stairs, size: DVec3::splat(height), color: DVec3::ONE })
        };
        for (primitive, volume) in
            [(Primitive::Ramp, 0.5), (stairs(0.0), 1.0), (stairs(1.0), 0.6), (stairs(0.7), 0.625)]
        {
            let triangles = || primitive.mesh().triangles();
            let enclosed: f32 = triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            let gap: Vec3 = triangles().map(|[a, b, c]| (b - a).cross(c - a)).sum();
            assert!((enclosed - volume).abs() < 1e-5 && gap.length() < 1e-5, "{primitive:?}: {enclosed}, {gap}");
        }
    }

    #[test]
    fn solids_fill_the_unit_cube_and_face_outwards() {
        let capsules = [1, 32, CAP_STEPS].map(|cap| Primitive::Capsule { cap });
        for primitive in [Primitive::Box, Primitive::Cylinder].into_iter().chain(capsules) {
            let bounds = primitive.mesh().bounds(&DAffine3::IDENTITY).unwrap();
            assert_eq!((bounds.min, bounds.max), (DVec3::splat(-0.5), DVec3::splat(0.5)), "{primitive:?}");
            for [a, b, c] in primitive.mesh().triangles() {
                assert!((b - a).cross(c - a).dot(a + b + c) > 0.0, "{primitive:?}");
            }
        }
    }
}
