//! A `RenderShape` as a gprim. It is a child prim with a scale of its own, which the entity's children do not get.

use glam::DVec3;
use weft_format::schema::{RenderShape, Shape};

use crate::{
    literal::{Extent, Quoted, Tokens, Triple},
    material,
    text::{Prim, Text},
};

pub(crate) const FIELDS: &[&str] = &["shape", "size", "color"];

/// How many times as tall as its caps a capsule may be, so that a flat one still has a finite height.
const THINNEST_CAPSULE: f64 = 1e6;

pub(crate) fn write(text: &mut Text, shape: &RenderShape, has_material: bool) {
    let (schema, dimensions, unscaled) = gprim(shape);
    let api_schemas: &[&str] = if has_material { &["MaterialBindingAPI"] } else { &[] };
    text.open_prim(Prim { schema, name: "weft_shape", api_schemas, display_name: None });
    if matches!(shape.shape, Shape::Capsule | Shape::Cylinder | Shape::Plane) {
        text.set("uniform token axis", Quoted("Y"));
    }
    for (name, length) in dimensions {
        text.set(format_args!("double {name}"), length);
    }
    text.set("float3[] extent", Extent(filled(shape.shape) * unscaled));
    text.set("color3f[] primvars:displayColor", format_args!("[{}]", Triple(shape.color)));
    text.set("double3 xformOp:scale", Triple(shape.size / unscaled));
    text.set("uniform token[] xformOpOrder", Tokens(&["xformOp:scale"]));
    // Bound here and not on the entity, whose children would inherit it. A relative path survives renames and moves.
    if has_material {
        text.set("rel material:binding", format_args!("<../{}>", material::NAME));
    }
    text.close_prim();
}

/// How much of its size a shape fills along each axis.
pub(crate) fn filled(shape: Shape) -> DVec3 {
    if shape == Shape::Plane { DVec3::new(1.0, 0.0, 1.0) } else { DVec3::ONE }
}

/// The gprim's schema, its dimensions, and the size that they give it before it is scaled.
fn gprim(shape: &RenderShape) -> (&'static str, Vec<(&'static str, f64)>, DVec3) {
    match shape.shape {
        Shape::Box => ("Cube", vec![("size", 1.0)], DVec3::ONE),
        Shape::Sphere => ("Sphere", vec![("radius", 0.5)], DVec3::ONE),
        Shape::Cylinder => ("Cylinder", vec![("radius", 0.5), ("height", 1.0)], DVec3::ONE),
        Shape::Plane => ("Plane", vec![("width", 1.0), ("length", 1.0)], DVec3::ONE),
        Shape::Capsule => {
            // The caps stay as round as the narrower side allows, and USD's height leaves them out.
            let ratio = shape.size.y / shape.size.x.min(shape.size.z);
            let tall = if ratio > 1.0 { ratio.min(THINNEST_CAPSULE) } else { 1.0 };
            ("Capsule", vec![("radius", 0.5), ("height", tall - 1.0)], DVec3::new(1.0, tall, 1.0))
        }
    }
}
