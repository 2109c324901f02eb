//! USD's shapes, as Weft's own stretched to size.

use glam::{DVec3, Mat3, Vec3};
use weft_format::{
    Mesh, Primitive,
    schema::{self, RenderShape},
};

use super::prim::Prim;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    form: Form,
    /// The bits of the factors that stretch the form.
    size: [u32; 3],
    axis: Axis,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Axis {
    X,
    Y,
    Z,
}

/// A mesh that fills a unit cube, and stands along Y.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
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
        let axis = match prim.text("axis")?.as_deref() {
            Some("X") => Axis::X,
            Some("Y") => Axis::Y,
            _ => Axis::Z,
        };
        Ok(Some(Self { form, size: size.as_vec3().to_array().map(f32::to_bits), axis }))
    }

    /// At its size, which so stays out of the node's transform and does not reach the prims below.
    pub(super) fn mesh(self) -> Mesh {
        let turn = match self.axis {
            Axis::X => Mat3::from_cols(Vec3::Z, Vec3::X, Vec3::Y),
            Axis::Y => Mat3::IDENTITY,
            Axis::Z => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
        };
        let size = Vec3::from_array(self.size.map(f32::from_bits));
        let mut mesh = self.form.mesh();
        for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
            *position = turn * (*position * size);
            *normal = turn * (*normal / size).normalize_or(*normal);
        }
        Mesh { tangents: Vec::new(), ..mesh }
    }
}

impl Form {
    fn mesh(self) -> Mesh {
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
