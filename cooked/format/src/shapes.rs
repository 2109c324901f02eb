//! The meshes of the built-in shapes. Each fills a unit cube, and is stretched to its size when drawn.
//!
//! Colliders are made from them too, so their sines come from glam, where they are the same on every machine.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    sync::OnceLock,
};

use glam::{Vec2, Vec3};

use crate::{
    Mesh,
    schema::{RenderShape, Shape},
};

const SEGMENTS: u32 = 32;
const RINGS_IN_CAP: u32 = 8;
/// Capsules share meshes: the height of a cap is rounded to one of this many steps, the last being a sphere.
const CAP_STEPS: u8 = 64;

/// Names one of the built-in meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Box,
    Plane,
    Cylinder,
    Capsule { cap: u8 },
}

impl Primitive {
    pub fn of(shape: &RenderShape) -> Self {
        match shape.shape {
            Shape::Box => Self::Box,
            Shape::Plane => Self::Plane,
            Shape::Cylinder => Self::Cylinder,
            Shape::Sphere => Self::Capsule { cap: CAP_STEPS },
            Shape::Capsule => {
                let caps = shape.size.x.min(shape.size.z) / shape.size.y;
                Self::Capsule { cap: ((caps * f64::from(CAP_STEPS)).round() as u8).clamp(1, CAP_STEPS) }
            }
        }
    }

    pub fn mesh(self) -> &'static Mesh {
        static MESHES: [OnceLock<Mesh>; 3 + CAP_STEPS as usize] = [const { OnceLock::new() }; _];
        match self {
            Self::Box => MESHES[0].get_or_init(cube),
            Self::Plane => MESHES[1].get_or_init(|| faces([Vec3::Y], 0.0)),
            Self::Cylinder => MESHES[2].get_or_init(cylinder),
            Self::Capsule { cap } => {
                let cap = cap.clamp(1, CAP_STEPS);
                MESHES[2 + usize::from(cap)].get_or_init(|| capsule(0.5 * f32::from(cap) / f32::from(CAP_STEPS)))
            }
        }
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
    use glam::{DAffine3, DVec3};

    use super::*;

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
