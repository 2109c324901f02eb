//! Asking physics, and driving it.

use glam::{DQuat, DVec3};
use mlua::{Error, Lua, Table};
use weft_format::{
    EntityId,
    schema::{BodyKind, ComponentId, RigidBody},
};
use weft_physics::{Drive, Hit, Motion, Movement, PhysicsError};
use weft_script::Vector;

use super::{
    Binder, Needs,
    handle::Entity,
    transforms::EntityAndTriple,
    values::{Options, Rotation, record, triple},
};
use crate::{
    Result,
    play::{Command, Play},
};

pub(super) const GROUND_PROBE: f64 = 0.08;
/// What a cast counts for, in instructions.
const CAST_COST: u64 = 200;

pub(super) fn bind(world: &mut Binder) {
    bind_questions(world);
    bind_drives(world);
}

fn bind_questions(world: &mut Binder) {
    world.section(
        "Asking physics",
        "Answers are in the world's axes, and describe the bodies as they were when this tick began. No cast hits a \
         sensor.",
    );
    world.method(
        "raycast(origin: VectorLike, direction: VectorLike, maxDistance?: number, ignore?: Entity) -> Hit?",
        Needs::ReadsBodies,
        "The first thing along a ray, other than `ignore`.",
        |lua, play, (Vector(origin), Vector(direction), reach, ignore): (_, _, Option<f64>, Option<Entity>)| {
            let found = play.physics.raycast(origin, direction, reach.unwrap_or(f64::INFINITY), ignore.map(Into::into));
            hit(lua, play, found)
        },
    );
    world.method(
        "sweep_box(center: VectorLike, halfExtents: VectorLike, rotation: VectorLike|Quaternion|nil, displacement: \
         VectorLike, ignore?: Entity) -> Hit?",
        Needs::ReadsBodies,
        "The first thing that a moving box meets, other than `ignore`.",
        |lua, play, (center, half, rotation, displacement, ignore): (Vector, Vector, _, Vector, Option<Entity>)| {
            let rotation = Option::map_or(rotation, DQuat::IDENTITY, |Rotation(rotation)| rotation);
            let found = play.physics.sweep_box(center.0, half.0, rotation, displacement.0, ignore.map(Into::into));
            hit(lua, play, found)
        },
    );
    world.method(
        "is_on_ground(entity: Entity, probe?: number) -> boolean",
        Needs::Nothing,
        "Whether its body stands on something, or is within `probe` metres of that: 0.08 by default.",
        |_, play, (Entity(entity), probe): (Entity, Option<f64>)| {
            play.turn.work += CAST_COST;
            play.physics.is_on_ground(play.alive(entity)?, probe.unwrap_or(GROUND_PROBE)).map_err(Error::runtime)
        },
    );
    world.method(
        "get_linear_velocity(entity: Entity) -> Vector",
        Needs::Nothing,
        "In metres each second. It is zero for an entity with no body.",
        |_, play, Entity(entity)| Ok(Vector(play.physics.linear_velocity(play.alive(entity)?).unwrap_or_default())),
    );
    world.method(
        "get_angular_velocity(entity: Entity) -> Vector",
        Needs::Nothing,
        "In degrees each second. It is zero for an entity with no body.",
        |_, play, Entity(entity)| Ok(Vector(play.physics.angular_velocity(play.alive(entity)?).unwrap_or_default())),
    );
}

fn hit(lua: &Lua, play: &mut Play, found: Result<Option<Hit>, PhysicsError>) -> Result<Option<Table>> {
    play.turn.work += CAST_COST;
    let Some(Hit { entity, position, normal, distance }) = found.map_err(Error::runtime)? else { return Ok(None) };
    let (entity, position, normal) = (Entity(entity), Vector(position), Vector(normal));
    Ok(Some(record!(lua, { entity: entity, position: position, normal: normal, distance: distance })))
}

fn bind_drives(world: &mut Binder) {
    world.section(
        "Driving physics",
        "These reach the body after all modules have run, in the world's axes. One vector can stand for `x, y, z`.",
    );
    let mut by_vector = |signature, help, make: fn(DVec3) -> Drive| {
        world.method(signature, Needs::WritesControl, help, move |lua, play, (entity, x, y, z): EntityAndTriple| {
            drive(play, entity.0, make(triple(lua, (x, y, z))?))
        });
    };
    by_vector(
        "set_linear_velocity(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        "In metres each second. A kinematic body keeps it.",
        |velocity| Drive::LinearVelocity(velocity.to_array().map(Some)),
    );
    by_vector(
        "set_angular_velocity(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        "In degrees each second. A kinematic body keeps it.",
        Drive::AngularVelocity,
    );
    by_vector(
        "apply_impulse(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        "Pushes it once: its velocity changes by this over its mass.",
        Drive::Impulse,
    );
    by_vector(
        "apply_angular_impulse(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        "Twists it once.",
        Drive::AngularImpulse,
    );
    by_vector(
        "set_character_velocity(entity: Entity, x: number|VectorLike, y?: number, z?: number)",
        "Walks a character, and makes one of any other moving body. X and Z last. A Y of 0 leaves falling to gravity, \
         and any other is a jump.",
        Drive::CharacterVelocity,
    );
    world.method(
        "set_velocity_2d(entity: Entity, x: number?, y: number?)",
        Needs::WritesControl,
        "Sets its velocity along X and Y, and stops it along Z. Nil leaves an axis as it is.",
        |_, play, (Entity(entity), x, y)| drive(play, entity, Drive::LinearVelocity([x, y, Some(0.0)])),
    );
    world.method(
        "set_character_movement(entity: Entity, options: CharacterMovement)",
        Needs::WritesControl,
        "Changes how a character takes steps and slopes, and makes one of any other moving body.",
        |_, play, (Entity(entity), options): (Entity, Options)| {
            let movement = Movement {
                step_height: options.amount("step_height")?,
                ground_snap: options.amount("ground_snap")?,
                step_down_extra: options.amount("step_down_extra")?,
                max_slope_degrees: options.amount("max_slope_degrees")?,
            };
            drive(play, entity, Drive::CharacterMovement(movement))
        },
    );
}

/// Refuses now, at the script's line, what physics would refuse later.
pub(super) fn drive(play: &mut Play, entity: EntityId, drive: Drive) -> Result<()> {
    drive.check().map_err(Error::runtime)?;
    let refusal = |motion| -> Option<fn(String) -> PhysicsError> {
        match (drive, motion) {
            (_, None) => Some(PhysicsError::NoBody),
            (_, Some(Motion::Static)) => Some(PhysicsError::Static),
            (Drive::Impulse(_), Some(Motion::Kinematic))
            | (Drive::AngularImpulse(_), Some(Motion::Kinematic | Motion::Character)) => Some(PhysicsError::NotDynamic),
            _ => None,
        }
    };
    // Physics has not heard of what was spawned or changed in this tick.
    match refusal(play.physics.motion(play.alive(entity)?)).and_then(|_| refusal(authored_motion(play, entity))) {
        Some(error) => Err(Error::runtime(error(play.path(entity)))),
        None => play.command(Command::Drive(entity, drive)),
    }
}

fn authored_motion(play: &Play, entity: EntityId) -> Option<Motion> {
    if play.world.has(entity, ComponentId::Character) {
        return Some(Motion::Character);
    }
    play.world.get::<RigidBody>(entity).map(|body| match body.kind {
        BodyKind::Dynamic => Motion::Dynamic,
        BodyKind::Static => Motion::Static,
        BodyKind::Kinematic => Motion::Kinematic,
    })
}
