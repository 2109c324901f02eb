//! A `RenderShape` as a gprim. It is a child prim with a scale of its own, which the entity's children do not get.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec3};
use weft_doc::Value as Stored;
use weft_format::{
    Components, Primitive,
    schema::{self, ComponentId, RenderShape, Shape, tidy},
};
use weft_stage::decode_field;

use super::{
    Reading, Rest, Sheet, Slot,
    sheet::{SHAPE, Section},
    transform,
};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Value},
};

const ID: ComponentId = ComponentId::RenderShape;
const SCHEMAS: [(Shape, &str); 5] = [
    (Shape::Box, "Cube"),
    (Shape::Sphere, "Sphere"),
    (Shape::Capsule, "Capsule"),
    (Shape::Cylinder, "Cylinder"),
    (Shape::Plane, "Plane"),
];
const MESH: &str = "Mesh";
const SCALE_ALONE: &[&str] = &["xformOp:scale"];
/// How many times as tall as its caps a capsule may be, so that a flat one still has a finite height.
const THINNEST_CAPSULE: f64 = 1e6;

pub(super) fn write(sheet: &mut Sheet, shape: &RenderShape) {
    let mut section = sheet.section(ID, Slot::Shape);
    match shape.shape {
        Shape::Ramp | Shape::Stairs => write_mesh(&mut section, Primitive::of(shape)),
        _ => write_gprim(&mut section, shape.shape, shape.size),
    }
    section.home("color3f[] primvars:displayColor", Value::List(vec![shape.color.into()]), &["color"]);
    write_scale(&mut section, shape.shape, shape.size, SCALE_ALONE);
}

/// USD has no such gprim, so the kind of shape goes in a `weft:` attribute, and the mesh is for other tools.
fn write_mesh(section: &mut Section<'_>, primitive: Primitive) {
    let mesh = primitive.mesh();
    let numbers =
        |numbers: &mut dyn Iterator<Item = u32>| Value::List(numbers.map(|it| f64::from(it).into()).collect());
    section.define(MESH, &[]);
    section.set("uniform token subdivisionScheme", "none");
    section.set("point3f[] points", Value::List(mesh.positions.iter().map(|it| it.as_dvec3().into()).collect()));
    section.set("int[] faceVertexCounts", numbers(&mut mesh.triangles().map(|_| 3)));
    section.set("int[] faceVertexIndices", numbers(&mut mesh.indices.iter().copied()));
    section.extent(DVec3::ONE);
}

/// Starts a helper prim that is a shape before its scale. The component has a `shape` and a `size`.
pub(super) fn write_gprim(section: &mut Section<'_>, shape: Shape, size: DVec3) {
    let unscaled = unscaled(shape, size);
    let dimensions: &[_] = match shape {
        Shape::Box | Shape::Ramp | Shape::Stairs => &[("double size", 1.0)],
        Shape::Sphere => &[("double radius", 0.5)],
        // USD's height leaves out the caps.
        Shape::Capsule => &[("double radius", 0.5), ("double height", unscaled.y - 1.0)],
        Shape::Cylinder => &[("double radius", 0.5), ("double height", 1.0)],
        Shape::Plane => &[("double width", 1.0), ("double length", 1.0)],
    };
    section.define(SCHEMAS.get(shape as usize).unwrap_or(&SCHEMAS[0]).1, &["shape"]);
    if !matches!(shape, Shape::Box | Shape::Sphere) {
        section.set("uniform token axis", "Y");
    }
    dimensions.iter().for_each(|&(declaration, length)| section.set(declaration, length));
    section.extent(filled(shape) * unscaled);
}

/// Brings such a prim to its size, as the last of `ops`.
pub(super) fn write_scale(section: &mut Section<'_>, shape: Shape, size: DVec3, ops: &[&'static str]) {
    // A capsule's scale says nothing without its height, which another layer may hold.
    let holds: &[_] = if shape == Shape::Capsule { &[] } else { &["size"] };
    section.home("double3 xformOp:scale", size / unscaled(shape, size), holds);
    section.set("uniform token[] xformOpOrder", ops);
}

/// A capsule's caps stay as round as its narrower side allows.
fn unscaled(shape: Shape, size: DVec3) -> DVec3 {
    let ratio = size.y / size.x.min(size.z);
    DVec3::new(1.0, if shape == Shape::Capsule && ratio > 1.0 { ratio.min(THINNEST_CAPSULE) } else { 1.0 }, 1.0)
}

/// How much of its size a shape fills along each axis.
pub(super) fn filled(shape: Shape) -> DVec3 {
    if shape == Shape::Plane { DVec3::new(1.0, 0.0, 1.0) } else { DVec3::ONE }
}

pub(super) fn of(schema: &str) -> Option<Shape> {
    SCHEMAS.iter().find(|(_, name)| *name == schema).map(|&(shape, _)| shape)
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    if let Some(helper) = prim.helper(SHAPE) {
        read_helper(helper, reading)?;
    }
    // Someone has typed the entity itself as a gprim.
    let Some(shape) = take_shape(prim, reading)? else { return Ok(()) };
    let size = take_size(prim, shape, USD_DIMENSIONS)?;
    reading.set(ID, "size", schema::Value::Vector(size.into()), prim.line)?;
    let turn = match prim.take("axis").as_ref().map_or(Ok("Z"), |axis| axis.text())? {
        "X" => DAffine3::from_rotation_z(-FRAC_PI_2),
        "Z" if !matches!(shape, Shape::Box | Shape::Sphere) => DAffine3::from_rotation_x(FRAC_PI_2),
        _ => return Ok(()),
    };
    if !prim.children.is_empty() {
        let message = "a shape that has children stands along Y in Weft".to_owned();
        reading.warnings.push(SyntaxError { line: prim.line, message });
        return Ok(());
    }
    let mut pose = Components::default();
    for field in ComponentId::Transform.fields() {
        pose.set(field, reading.facts.get(&Fact::Field(field)).and_then(|it| decode_field(field, it).ok()?));
    }
    transform::set(reading, &(pose.transform().matrix() * turn), prim.line)
}

/// An `over` that someone typed speaks to the entity as the gprim that they typed it as.
pub(crate) fn read_typed_override(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    if !prim.schema.is_empty() {
        return Ok(());
    }
    let has = |name| prim.properties.iter().any(|it| it.name == name);
    let shapes =
        [(Shape::Box, has("size")), (Shape::Cylinder, has("radius") && has("height")), (Shape::Sphere, has("radius"))];
    if let Some((shape, _)) = shapes.into_iter().find(|(_, is_sized)| *is_sized) {
        let size = take_size(prim, shape, USD_DIMENSIONS)?;
        reading.set(ID, "size", schema::Value::Vector(size.into()), prim.line)?;
    }
    reading.take(prim, "primvars:displayColor", ID, "color")
}

fn read_helper(helper: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    if helper.take_metadata("active").map(|active| active.flag()).transpose()? == Some(false) {
        reading.facts.insert(Fact::Component(ID), Stored::Bool(false));
    }
    if helper.schema == MESH {
        helper.schema = "".into();
    }
    for derived in ["subdivisionScheme", "points", "faceVertexCounts", "faceVertexIndices"] {
        helper.take(derived);
    }
    let shape = take_shape(helper, reading)?;
    read_size(helper, reading, ID, shape, SCALE_ALONE)?;
    reading.take(helper, "primvars:displayColor", ID, "color")
}

/// Takes what [`write_gprim`] and [`write_scale`] add. `shape` is `None` if this layer does not give the schema.
pub(super) fn read_size(
    helper: &mut Prim,
    reading: &mut Reading,
    component: ComponentId,
    shape: Option<Shape>,
    ops: &[&'static str],
) -> Result<(), SyntaxError> {
    let (scale, has_height) = (helper.take("xformOp:scale"), helper.properties.iter().any(|it| it.name == "height"));
    let unscaled = take_size(helper, shape.unwrap_or_default(), UNIT_DIMENSIONS)?;
    let has_own_size = component.field("size").is_some_and(|size| reading.facts.contains_key(&Fact::Field(size)));
    let is_whole = !has_own_size || (shape.is_some() && (has_height || shape != Some(Shape::Capsule)));
    if let Some(scale) = scale.filter(|_| is_whole) {
        let size = if unscaled == DVec3::ONE { scale.vector()? } else { tidy(scale.vector()? * unscaled) };
        reading.set(component, "size", schema::Value::Vector(size.into()), scale.line)?;
    }
    helper.discard("axis", &["Y".into()]);
    helper.discard("xformOpOrder", &[ops.into()]);
    helper.take("extent");
    Ok(())
}

fn take_shape(prim: &mut Prim, reading: &mut Reading) -> Result<Option<Shape>, SyntaxError> {
    let Some(shape) = of(&prim.schema) else { return Ok(None) };
    prim.schema = "".into();
    reading.set(ID, "shape", schema::Value::Choice(shape as u8), prim.line)?;
    reading.take(prim, "primvars:displayColor", ID, "color").map(|()| Some(shape))
}

/// What stands for a dimension that a prim does not give: any length, and then a capsule's radius and height.
type Dimensions = [f64; 3];
const USD_DIMENSIONS: Dimensions = [2.0, 0.5, 1.0];
const UNIT_DIMENSIONS: Dimensions = [1.0, 0.5, 0.0];

fn take_size(prim: &mut Prim, shape: Shape, [usual, cap, stem]: Dimensions) -> Result<DVec3, SyntaxError> {
    let (radius, height) = if shape == Shape::Capsule { (cap, stem) } else { (usual / 2.0, usual) };
    let [size, radius, height, width, length] =
        [("size", usual), ("radius", radius), ("height", height), ("width", usual), ("length", usual)]
            .map(|(name, usual)| prim.take(name).map_or(Ok(usual), |taken| taken.number()));
    let across = 2.0 * radius?;
    Ok(match shape {
        Shape::Box | Shape::Ramp | Shape::Stairs => DVec3::splat(size?),
        Shape::Sphere => DVec3::splat(across),
        Shape::Capsule => DVec3::new(across, height? + across, across),
        Shape::Cylinder => DVec3::new(across, height?, across),
        Shape::Plane => DVec3::new(width?, 1.0, length?),
    })
}
