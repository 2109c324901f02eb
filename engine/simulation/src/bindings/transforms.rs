//! Poses, and changes to them that last.

use glam::{DAffine3, DVec3};
use mlua::{Lua, Result, Table, Value};
use weft_format::EntityId;
use weft_runtime::LocalPose;
use weft_script::Vector;

use super::{
    Binder, Needs,
    handle::Entity,
    values::{Options, Point, Rotation, record, triple},
};
use crate::{
    play::{Focus, Placement, Play, facing},
    refuse,
};

/// An entity, and then three numbers or a vector.
pub(super) type EntityAndTriple = (Entity, Value, Option<f64>, Option<f64>);

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Transforms",
        "These change the running pose at once, and never the project. On a dynamic body they move the body. One \
         vector can stand for `x, y, z`.",
    );
    world.method(
        "get_transform(entity: Entity) -> Transform",
        Needs::ReadsPose,
        "Its pose, relative to its parent.",
        |lua, play, Entity(entity)| transform(lua, play.pose(entity)?),
    );
    world.method(
        "set_transform(entity: Entity, transform: Placement)",
        Needs::WritesPose,
        "Sets the parts that are given, relative to its parent.",
        |_, play, (Entity(entity), options): (Entity, Options)| {
            let placement = options.placement()?;
            play.place(entity, |pose| placement.over(pose))
        },
    );
    world.method(
        "get_world_transform(entity: Entity) -> Transform",
        Needs::ReadsPose,
        "Its pose in the world.",
        |lua, play, Entity(entity)| transform(lua, play.world_pose(entity)?),
    );
    world.method(
        "set_world_transform(entity: Entity, transform: Placement)",
        Needs::WritesPose,
        "Sets the parts that are given, in the world.",
        |_, play, (Entity(entity), options): (Entity, Options)| play.place_in_world(entity, options.placement()?),
    );
    world.method(
        "transform_point(entity: Entity, point: VectorLike, inverse?: boolean) -> Vector",
        Needs::ReadsPose,
        "Takes a point from the entity's space to the world's, or with `inverse` back.",
        |_, play, (Entity(entity), Point(point), is_inverse)| {
            Ok(Vector(matrix(play, entity, is_inverse)?.transform_point3(point)))
        },
    );
    world.method(
        "transform_direction(entity: Entity, direction: VectorLike, inverse?: boolean) -> Vector",
        Needs::ReadsPose,
        "Turns a direction from the entity's space to the world's, or with `inverse` back. It keeps its length.",
        |_, play, (Entity(entity), Point(direction), is_inverse): (Entity, Point, bool)| {
            let rotation = play.world_pose(entity)?.rotation;
            Ok(Vector(if is_inverse { rotation.conjugate() } else { rotation } * direction))
        },
    );
    world.method(
        "translate(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        Needs::WritesPose,
        "Moves it along its parent's axes.",
        |lua, play, (Entity(entity), x, y, z): EntityAndTriple| translate(play, entity, triple(lua, (x, y, z))?),
    );
    world.method(
        "rotate(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        Needs::WritesPose,
        "Turns it by degrees about its own axes.",
        |lua, play, (Entity(entity), x, y, z): EntityAndTriple| rotate(play, entity, triple(lua, (x, y, z))?),
    );
    world.method(
        "scale_by(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        Needs::WritesPose,
        "Multiplies its scale. One number multiplies all three axes.",
        |lua, play, (Entity(entity), x, y, z): EntityAndTriple| {
            let all = x.as_number().or(x.as_integer().map(|x| x as f64)).filter(|_| y.is_none() && z.is_none());
            let factor = triple(lua, (x, y.or(all), z.or(all)))?;
            play.place(entity, |pose| LocalPose { scale: pose.scale * factor, ..pose })
        },
    );
    world.method(
        "look_at(entity: Entity, target: Entity|VectorLike)",
        Needs::WritesPose,
        "Turns its -Z, along which cameras and lights look, to an entity or a point in the world. It stays upright.",
        |_, play, (Entity(entity), target)| {
            let rotation = facing(play.locate(target)? - play.position(entity)?);
            play.place_in_world(entity, Placement { rotation, ..Placement::default() })
        },
    );
    world.method(
        "distance(a: Entity|VectorLike, b: Entity|VectorLike) -> number",
        Needs::ReadsPose,
        "How far apart two entities or points are in the world.",
        |_, play, (first, second): (Focus, Focus)| Ok(play.locate(first)?.distance(play.locate(second)?)),
    );
}

#[inline]
pub(super) fn translate(play: &mut Play, entity: EntityId, by: DVec3) -> Result<()> {
    play.place(entity, |pose| LocalPose { translation: pose.translation + by, ..pose })
}

pub(super) fn rotate(play: &mut Play, entity: EntityId, degrees: DVec3) -> Result<()> {
    let turn = LocalPose::rotation_from_degrees(degrees);
    play.place(entity, |pose| LocalPose { rotation: (pose.rotation * turn).normalize(), ..pose })
}

fn transform(lua: &Lua, LocalPose { translation, rotation, scale }: LocalPose) -> Result<Table> {
    Ok(record!(lua, { position: Vector(translation), rotation_quaternion: Rotation(rotation), scale: Vector(scale) }))
}

fn matrix(play: &Play, entity: EntityId, is_inverse: bool) -> Result<DAffine3> {
    let matrix = play.world.matrix(Some(play.alive(entity)?));
    let matrix = if is_inverse { matrix.inverse() } else { matrix };
    if !matrix.is_finite() {
        refuse!("{} is scaled to nothing along an axis, so no point can be taken into its space", play.path(entity));
    }
    Ok(matrix)
}
