//! A `RigidBody` as UsdPhysics's, with a physics material that its colliders inherit.

use weft_doc::Value as Stored;
use weft_format::schema::{BodyKind, ComponentId::RigidBody as ID, RigidBody, Value::Choice};

use super::{Item, Reading, Rest, Sheet, Slot, sheet::PHYSICS};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Value},
};

const BINDING: &str = "material:binding:physics";

pub(super) fn write(sheet: &mut Sheet, body: &RigidBody) {
    let mut section = sheet.section(ID, Slot::Own);
    for api in ["PhysicsRigidBodyAPI", "PhysicsMassAPI", "MaterialBindingAPI"] {
        section.item(Item::Api(api, true), &[]);
    }
    section.home("bool physics:rigidBodyEnabled", body.kind != BodyKind::Static, &["kind"]);
    section.home("bool physics:kinematicEnabled", body.kind == BodyKind::Kinematic, &["kind"]);
    section.home("float physics:mass", body.mass, &["mass"]);
    section.home("vector3f physics:velocity", body.velocity, &["velocity"]);
    section.home("vector3f physics:angularVelocity", body.angular_velocity, &["angularVelocity"]);
    section.set("rel material:binding:physics", binding());

    let mut section = sheet.section(ID, Slot::Physics);
    section.define("Material", &[]);
    section.item(Item::Api("PhysicsMaterialAPI", true), &[]);
    section.home("float physics:dynamicFriction", body.friction, &["friction"]);
    section.set("float physics:staticFriction", body.friction);
    section.home("float physics:restitution", body.restitution, &["restitution"]);
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    match prim.take_api("PhysicsRigidBodyAPI") {
        Some(true) => reading.add(ID),
        Some(false) => _ = reading.facts.insert(Fact::Component(ID), Stored::Bool(false)),
        None => {}
    }
    prim.take_api("PhysicsMassAPI");
    let [is_enabled, is_kinematic] = ["physics:rigidBodyEnabled", "physics:kinematicEnabled"]
        .map(|name| prim.take(name).map(|taken| taken.flag()).transpose());
    let kind = match (is_enabled?, is_kinematic?) {
        (None, None) => None,
        (Some(false), _) => Some(BodyKind::Static),
        (_, Some(true)) => Some(BodyKind::Kinematic),
        _ => Some(BodyKind::Dynamic),
    };
    if let Some(kind) = kind {
        reading.set(ID, "kind", Choice(kind as u8), prim.line)?;
    }
    // To USD, a mass of zero is none.
    prim.discard("physics:mass", &[0.0.into()]);
    reading.take(prim, "physics:mass", ID, "mass")?;
    reading.take(prim, "physics:velocity", ID, "velocity")?;
    reading.take(prim, "physics:angularVelocity", ID, "angularVelocity")?;

    if prim.properties.iter().any(|it| it.name == BINDING) {
        prim.discard(BINDING, &[binding()]);
        prim.take_binding_api();
    }
    let Some(material) = prim.helper(PHYSICS) else { return Ok(()) };
    material.schema = "".into();
    material.take_metadata("active");
    material.take_api("PhysicsMaterialAPI");
    material.take("physics:staticFriction");
    reading.take(material, "physics:dynamicFriction", ID, "friction")?;
    reading.take(material, "physics:restitution", ID, "restitution")
}

fn binding() -> Value {
    Value::Path(PHYSICS.to_owned())
}
