//! A `Joint` as one of UsdPhysics's, from the target as `body0` to the entity as `body1`.
//!
//! USD has no spring, so that is a distance joint with no limits.

use glam::{DAffine3, DQuat, DVec3};
use weft_doc::Value as Stored;
use weft_format::schema::{
    ComponentId::Joint as ID,
    Joint, JointKind,
    Value::{Bool, Choice},
};

use super::{
    Item, Reading, Rest, Sheet, Slot, custom,
    sheet::{JOINT, Section},
};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Value},
};

const SCHEMAS: [(JointKind, &str); 5] = [
    (JointKind::Fixed, "PhysicsFixedJoint"),
    (JointKind::Hinge, "PhysicsRevoluteJoint"),
    (JointKind::Slider, "PhysicsPrismaticJoint"),
    (JointKind::Ball, "PhysicsSphericalJoint"),
    (JointKind::Spring, "PhysicsDistanceJoint"),
];
const TARGET: &str = "physics:body0";
/// A drive's force is its damping times the speed that it lacks, so with this much it is all that is allowed.
const MOTOR_DAMPING: f64 = 1e9;

/// The API schema of a motor, and the declarations of its attributes.
struct Drive {
    api: &'static str,
    speed: &'static str,
    force: &'static str,
    damping: &'static str,
}

const ANGULAR: Drive = Drive {
    api: "PhysicsDriveAPI:angular",
    speed: "float drive:angular:physics:targetVelocity",
    force: "float drive:angular:physics:maxForce",
    damping: "float drive:angular:physics:damping",
};
const LINEAR: Drive = Drive {
    api: "PhysicsDriveAPI:linear",
    speed: "float drive:linear:physics:targetVelocity",
    force: "float drive:linear:physics:maxForce",
    damping: "float drive:linear:physics:damping",
};

/// `poses` are the target's and the entity's in the world, where those are known.
pub(super) fn write(sheet: &mut Sheet, joint: &Joint, poses: Option<[DAffine3; 2]>) {
    let mut section = sheet.section(ID, Slot::Joint);
    section.define(SCHEMAS[joint.kind as usize].1, &["kind"]);
    section.item(Item::Link { name: TARGET.into(), target: joint.target }, &["target"]);
    section.set("rel physics:body1", Value::Path("..".to_owned()));
    section.home("bool physics:collisionEnabled", joint.collide, &["collide"]);
    write_frames(&mut section, joint, poses);

    let drive = match joint.kind {
        JointKind::Hinge => ANGULAR,
        JointKind::Slider => LINEAR,
        _ => return,
    };
    if joint.limited {
        section.home("float physics:lowerLimit", joint.min, &["limited", "min"]);
        section.home("float physics:upperLimit", joint.max, &["limited", "max"]);
    }
    if joint.motor_force > 0.0 {
        section.item(Item::Api(drive.api, true), &[]);
        section.home(drive.speed, joint.motor_speed, &["motorSpeed"]);
        section.home(drive.force, joint.motor_force, &["motorForce"]);
        section.set(drive.damping, MOTOR_DAMPING);
    }
}

/// USD gives a joint a frame on each body, and its axis is their X. The two meet where the bodies are placed.
fn write_frames(section: &mut Section<'_>, joint: &Joint, poses: Option<[DAffine3; 2]>) {
    section.home("point3f physics:localPos1", joint.anchor, &["anchor"]);
    if joint.kind == JointKind::Spring {
        return section.set("point3f physics:localPos0", joint.target_anchor);
    }
    let turn = DQuat::from_rotation_arc(DVec3::X, joint.axis.normalize_or(DVec3::Y));
    section.set("quatf physics:localRot1", rounded(&[turn.w, turn.x, turn.y, turn.z]));

    let is_solid = |pose: &DAffine3| pose.is_finite() && pose.matrix3.determinant().is_normal();
    let Some([target, own]) = poses.filter(|poses| poses.iter().all(is_solid)) else { return };
    let rotation = |pose: DAffine3| pose.to_scale_rotation_translation().1.normalize();
    let place = target.inverse().transform_point3(own.transform_point3(joint.anchor));
    let turn = rotation(target).conjugate() * rotation(own) * turn;
    if place.as_vec3().is_finite() && turn.is_finite() {
        section.set("point3f physics:localPos0", rounded(&place.to_array()));
        section.set("quatf physics:localRot0", rounded(&[turn.w, turn.x, turn.y, turn.z]));
    }
}

/// Hides how platforms differ in the last bit of a sine. Adding zero turns -0 into 0.
fn rounded(numbers: &[f64]) -> Value {
    Value::Tuple(numbers.iter().map(|number| Value::Number((number * 1e6).round() / 1e6 + 0.0)).collect())
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    let Some(joint) = prim.helper(JOINT) else { return Ok(()) };
    if joint.take_metadata("active").map(|active| active.flag()).transpose()? == Some(false) {
        reading.facts.insert(Fact::Component(ID), Stored::Bool(false));
    }
    custom::read(joint, reading)?;
    if let Some(&(kind, _)) = SCHEMAS.iter().find(|it| it.1 == joint.schema) {
        joint.schema = "".into();
        reading.set(ID, "kind", Choice(kind as u8), joint.line)?;
    }
    if let Some((path, field)) = joint.take_link(TARGET)?.zip(ID.field("target")) {
        let is_relative = !path.is_empty() && !path.starts_with('/');
        reading.add(ID);
        reading
            .facts
            .insert(Fact::Field(field), Stored::Text(if is_relative { format!("{JOINT}/{path}") } else { path }));
    }
    joint.take_link("physics:body1")?;
    for derived in ["physics:localPos0", "physics:localRot0", "physics:localRot1"] {
        joint.take(derived);
    }
    reading.take(joint, "physics:localPos1", ID, "anchor")?;
    reading.take(joint, "physics:collisionEnabled", ID, "collide")?;

    let unbounded = [f64::INFINITY.into(), f64::NEG_INFINITY.into()];
    for (limit, field) in [("physics:lowerLimit", "min"), ("physics:upperLimit", "max")] {
        joint.discard(limit, &unbounded);
        if joint.properties.iter().any(|it| it.name == limit) {
            reading.set(ID, "limited", Bool(true), joint.line)?;
        }
        reading.take(joint, limit, ID, field)?;
    }
    for Drive { api, speed, force, damping } in [ANGULAR, LINEAR] {
        let [speed, force, damping] = [speed, force, damping].map(|it| it.trim_start_matches("float "));
        joint.take_api(api);
        joint.discard(damping, &[MOTOR_DAMPING.into()]);
        reading.take(joint, speed, ID, "motorSpeed")?;
        reading.take(joint, force, ID, "motorForce")?;
    }
    Ok(())
}
