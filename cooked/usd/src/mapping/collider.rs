//! What an entity collides as: `PhysicsCollisionAPI` on the shape that it draws, or on a guide of the collider's own.
//!
//! USD has no sensors. One goes without the schema, so that it stops nothing there either.

use weft_doc::Value as Stored;
use weft_format::{
    Components,
    schema::{Collider, ColliderShape, ComponentId, Shape, Value::Choice},
};

use super::{
    Item, Reading, Rest, Sheet, Slot, shape,
    sheet::{COLLIDER, SHAPE},
};
use crate::{Fact, SyntaxError, names, syntax::Prim};

const ID: ComponentId = ComponentId::Collider;
const API: &str = "PhysicsCollisionAPI";
const OPS: &[&str] = &["xformOp:translate", "xformOp:scale"];
const SHAPES: [(ColliderShape, Shape); 4] = [
    (ColliderShape::Box, Shape::Box),
    (ColliderShape::Sphere, Shape::Sphere),
    (ColliderShape::Capsule, Shape::Capsule),
    (ColliderShape::Cylinder, Shape::Cylinder),
];

pub(super) fn write(sheet: &mut Sheet, components: &Components) {
    let Some(owner) = [ID, ComponentId::RigidBody].into_iter().find(|&it| components.has(it)) else { return };
    let collider = components.get::<Collider>().unwrap_or_default();
    let slot = if let Some(&(_, own)) = SHAPES.iter().find(|it| it.0 == collider.shape) {
        let mut section = sheet.section(ID, Slot::Collider);
        shape::write_gprim(&mut section, own, collider.size);
        section.set("uniform token purpose", "guide");
        section.home("double3 xformOp:translate", collider.center, &["center"]);
        shape::write_scale(&mut section, own, collider.size, OPS);
        Slot::Collider
    } else if collider.shape != ColliderShape::None && components.has(ComponentId::RenderShape) {
        Slot::Shape
    } else {
        return;
    };
    if !collider.sensor {
        let mut section = sheet.section(owner, slot);
        section.item(Item::Api(API, true), &[]);
        // USD's physics parser looks for an inherited material only from a prim that has this.
        section.item(Item::Api("MaterialBindingAPI", true), &[]);
    }
}

/// After the body has been read.
pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    let on_shape = prim.helper(SHAPE).and_then(|shape| shape.take_api(API));
    if prim.take_api(API).max(on_shape) == Some(true) {
        let is_enabled = prim.take("physics:collisionEnabled").map_or(Ok(true), |taken| taken.flag())?;
        if !is_enabled {
            reading.set(ID, "shape", Choice(ColliderShape::None as u8), prim.line)?;
        } else if !is_body(prim, reading) {
            reading.add(ID);
        }
    }

    let Some(guide) = prim.helper(COLLIDER) else { return Ok(()) };
    guide.take_metadata("active");
    guide.take_api(API);
    guide.take_binding_api();
    guide.discard("purpose", &["guide".into()]);
    let found = SHAPES.into_iter().find(|it| Some(it.1) == shape::of(&guide.schema));
    if let Some((own, _)) = found {
        guide.schema = "".into();
        reading.set(ID, "shape", Choice(own as u8), guide.line)?;
    }
    reading.take(guide, "xformOp:translate", ID, "center")?;
    shape::read_size(guide, reading, ID, found.map(|it| it.1), OPS)
}

/// A body collides as what it draws with no `Collider`, whichever layer makes it one.
fn is_body(prim: &Prim, reading: &Reading) -> bool {
    let body = ComponentId::RigidBody;
    let unset = prim.properties.iter().find(|it| it.name == names::UNSET).and_then(|it| it.value.as_ref());
    reading.facts.get(&Fact::Component(body)) == Some(&Stored::Bool(true))
        || unset.is_some_and(|unset| unset.items().contains(&body.name().into()))
}
