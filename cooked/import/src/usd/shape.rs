//! USD's shapes, as Weft's own stretched to size.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use weft_format::{
    Mesh, Primitive,
    schema::{self, RenderShape},
};

use super::prim::Prim;
use crate::error::Result;

pub(super) struct Shape {
    pub(super) form: Form,
    pub(super) matrix: DAffine3,
}

/// A mesh that fills a unit cube, and stands along Y.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Whole(Primitive),
    /// A cylinder, with the bits of the factors that narrow its bottom and its top.
    Tapered([u32; 2]),
}

impl Shape {
    /// `None` if the prim is not a shape.
    pub(super) fn read(prim: &Prim) -> Result<Option<Self>> {
        let number = |name: &str, fallback: f64| prim.number(name).map(|number| number.unwrap_or(fallback).abs());
        let (form, size) = match prim.schema() {
            "Cube" => whole(schema::Shape::Box, DVec3::splat(number("size", 2.0)?)),
            "Sphere" => whole(schema::Shape::Sphere, DVec3::splat(2.0 * number("radius", 1.0)?)),
            "Plane" => whole(schema::Shape::Plane, DVec3::new(number("width", 2.0)?, 1.0, number("length", 2.0)?)),
            "Capsule" => capsule(number("radius", 0.5)?, number("height", 1.0)?),
            "Capsule_1" => capsule(number("radiusBottom", 0.5)?.max(number("radiusTop", 0.5)?), number("height", 1.0)?),
            "Cone" => tapered([number("radius", 1.0)?, 0.0], number("height", 2.0)?),
            "Cylinder" => tapered([number("radius", 1.0)?; 2], number("height", 2.0)?),
            "Cylinder_1" => tapered([number("radiusBottom", 1.0)?, number("radiusTop", 1.0)?], number("height", 2.0)?),
            _ => return Ok(None),
        };
        let turn = match prim.text("axis")?.as_deref() {
            Some("X") => DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y),
            Some("Y") => DMat3::IDENTITY,
            _ => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        };
        Ok(Some(Self { form, matrix: DAffine3::from_mat3(turn * DMat3::from_diagonal(size)) }))
    }
}

impl Form {
    pub(super) fn mesh(self) -> Mesh {
        match self {
            Self::Whole(primitive) => primitive.mesh().clone(),
            Self::Tapered(factors) => taper(factors.map(f32::from_bits)),
        }
    }
}

fn whole(shape: schema::Shape, size: DVec3) -> (Form, DVec3) {
    (Form::Whole(Primitive::of(&RenderShape { shape, size, color: DVec3::ONE })), size)
}

/// USD's height leaves out the caps.
fn capsule(radius: f64, height: f64) -> (Form, DVec3) {
    whole(schema::Shape::Capsule, DVec3::splat(2.0 * radius) + DVec3::Y * height)
}

fn tapered(radii: [f64; 2], height: f64) -> (Form, DVec3) {
    let widest = radii[0].max(radii[1]);
    let factors = radii.map(|radius| if radius < widest { (radius / widest) as f32 } else { 1.0 });
    (Form::Tapered(factors.map(f32::to_bits)), DVec3::new(2.0 * widest, height, 2.0 * widest))
}

fn taper([bottom, top]: [f32; 2]) -> Mesh {
    let mut mesh = Primitive::Cylinder.mesh().clone();
    for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
        let factor = if position.y > 0.0 { top } else { bottom };
        *position *= Vec3::new(factor, 1.0, factor);
        if normal.y == 0.0 {
            *normal = normal.with_y(0.5 * (bottom - top)).normalize();
        }
    }
    let has_area = |triangle: &[u32; 3]| {
        let [first, second, third] = triangle.map(|index| mesh.positions[index as usize]);
        first != second && second != third && third != first
    };
    let indices = mesh.indices.as_chunks::<3>().0.iter().copied().filter(has_area).flatten().collect();
    Mesh { indices, ..mesh }
}
