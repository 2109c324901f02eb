//! What the player does, and the usual ways of moving by it.

use glam::DVec3;
use mlua::{Error, Result};
use weft_format::{
    EntityId, did_you_mean,
    input::{DEFAULT_BINDINGS, find_control},
};
use weft_physics::{Drive, Motion};

use super::{
    Binder, Needs,
    handle::Entity,
    physics::{GROUND_PROBE, drive},
    values::{Key, finite, record},
};
use crate::{
    play::{Gait, Manner, Placement, Play, Seating, facing},
    refuse,
};

pub(super) fn bind(world: &mut Binder) {
    bind_controls(world);
    bind_moving(world);
}

fn bind_controls(world: &mut Binder) {
    world.section("Input", "A press or a release lasts one tick.");
    world.method(
        "input_axis() -> number, number",
        Needs::Nothing,
        "The movement to the right and forward, from keys or a stick. It is at most 1 long.",
        |_, play, ()| Ok(<(f64, f64)>::from(play.controls().axis())),
    );
    world.method("input() -> Input", Needs::Nothing, "The built-in controls, all at once.", |lua, play, ()| {
        let (controls, axis) = (play.controls(), play.controls().axis());
        Ok(record!(lua, {
            move_x: axis.x,
            move_y: axis.y,
            look_x: controls.now.look[0],
            look_y: controls.now.look[1],
            primary_down: controls.is_down("primary"),
            primary_pressed: controls.is_pressed("primary"),
            primary_released: controls.is_released("primary"),
            secondary_down: controls.is_down("secondary"),
            secondary_pressed: controls.is_pressed("secondary"),
            secondary_released: controls.is_released("secondary"),
            jump_pressed: controls.is_pressed("jump"),
        }))
    });
    world.method(
        "look_delta() -> number, number",
        Needs::Nothing,
        "Degrees to the right and up in this tick, from the mouse or the right stick.",
        |_, play, ()| Ok(<(f64, f64)>::from(play.controls().now.look)),
    );
    world.method("primary_down() -> boolean", Needs::Nothing, "Whether `primary` is held.", |_, play, ()| {
        Ok(play.controls().is_down("primary"))
    });
    world.method("primary_pressed() -> boolean", Needs::Nothing, "Whether `primary` just went down.", |_, play, ()| {
        Ok(play.controls().is_pressed("primary"))
    });
    world.method("jump_pressed() -> boolean", Needs::Nothing, "Whether `jump` just went down.", |_, play, ()| {
        Ok(play.controls().is_pressed("jump"))
    });
    world.method(
        "action(name: string) -> boolean, boolean, number",
        Needs::Nothing,
        "For an action of the project's bindings: whether it is held, whether it just went down, and how far from 0 to 1.",
        |_, play, Key(name)| {
            let own = play.world.gameplay().settings.bindings.keys().map(|action| &**action);
            let actions = DEFAULT_BINDINGS.map(|(action, _)| action).into_iter().chain(own);
            if !actions.clone().any(|action| *action == *name) {
                refuse!("the project binds no action {name:?}{}", did_you_mean(&name, actions));
            }
            Ok((play.controls().is_down(&name), play.controls().is_pressed(&name), play.controls().amount(&name)))
        },
    );
    world.method(
        "key_down(name: string) -> boolean",
        Needs::Nothing,
        "Whether a key or a button is held, such as `w`, `space`, `mouse_left` or `pad_south`.",
        |_, play, Key(name)| {
            play.turn.work += 100;
            Ok(play.controls().now.keys.contains(find_control(&name).map_err(Error::runtime)?))
        },
    );
    world.method(
        "tilt() -> number, number, number",
        Needs::Nothing,
        "How the device is tilted. It gives zeros without a sensor.",
        |_, play, ()| Ok(<(f64, f64, f64)>::from(play.controls().now.tilt)),
    );
    world.method("touch() -> Touch", Needs::Nothing, "What a finger does on the picture.", |lua, play, ()| {
        let controls = play.controls();
        let (finger, stick, swipe, tap) = (controls.finger(), controls.stick(), controls.swipe(), controls.tap);
        Ok(record!(lua, {
            active: finger.is_some(),
            x: finger.unwrap_or_default().x,
            y: finger.unwrap_or_default().y,
            axis_x: stick.x,
            axis_y: stick.y,
            delta_x: swipe.x,
            delta_y: swipe.y,
            tap_count: i64::from(tap.is_some()),
            tap_x: tap.unwrap_or_default().x,
            tap_y: tap.unwrap_or_default().y,
        }))
    });
}

fn bind_moving(world: &mut Binder) {
    world.section(
        "Moving by input",
        "Forward is the world's -Z. A character or a dynamic body is given a velocity, so walls stop it and it falls. \
         Anything else is just moved.",
    );
    world.method(
        "move_by_input(entity: Entity, speed: number, dt: number)",
        Needs::WritesPose,
        "Moves it on X and Z, in metres each second.",
        |_, play, (Entity(entity), speed, dt)| {
            move_by_input(play, entity, Gait { manner: Manner::Sliding, speed, jump: None }, dt)
        },
    );
    world.method(
        "move_by_input_3d(entity: Entity, speed: number, dt: number, jumpVelocity?: number)",
        Needs::WritesPose,
        "Runs on X and Z, turns its -Z to face the way, and jumps if it is on the ground.",
        |_, play, (Entity(entity), speed, dt, jump)| {
            move_by_input(play, entity, Gait { manner: Manner::Facing, speed, jump }, dt)
        },
    );
    world.method(
        "move_by_input_2d(entity: Entity, speed: number, dt: number, jumpVelocity?: number)",
        Needs::WritesPose,
        "Runs on X, jumps if it is on the ground, and keeps Z at 0. An entity with no body moves on Y too.",
        |_, play, (Entity(entity), speed, dt, jump)| {
            move_by_input(play, entity, Gait { manner: Manner::Sideways, speed, jump }, dt)
        },
    );
}

/// A room's guest calls it too, to predict its own character.
pub(crate) fn move_by_input(play: &mut Play, entity: EntityId, gait: Gait, dt: Option<f64>) -> Result<()> {
    let (axis, speed) = (play.controls().axis(), finite("speed", gait.speed)?);
    let mut velocity = DVec3::new(axis.x, 0.0, 0.0 - axis.y) * speed;
    match gait.manner {
        Manner::Sliding => {}
        Manner::Facing => {
            if let Some(rotation) = facing(velocity) {
                play.place_in_world(entity, Placement { rotation: Some(rotation), ..Placement::default() })?;
            }
            if play.physics.motion(entity) == Some(Motion::Dynamic) {
                drive(play, entity, Drive::AngularVelocity(DVec3::ZERO))?;
            }
        }
        Manner::Sideways => {
            let position = play.position(entity)?;
            if position.z != 0.0 {
                play.place_in_world(
                    entity,
                    Placement { position: Some(position.with_z(0.0)), ..Placement::default() },
                )?;
            }
            velocity = axis.extend(0.0) * speed;
        }
    }
    let acting = play.acting_player().filter(|_| play.players.seating == Seating::Hosting);
    if let Some(player) =
        acting.and_then(|it| play.players.present.get_mut(&it)).filter(|it| it.character == Some(entity))
    {
        player.gait = Some(gait);
    }
    walk(play, entity, velocity, dt, gait.jump)
}

/// Only what physics does not move takes the Y of `velocity`.
fn walk(play: &mut Play, entity: EntityId, velocity: DVec3, dt: Option<f64>, jump: Option<f64>) -> Result<()> {
    let (position, dt) = (play.position(entity)?, finite("dt", dt.unwrap_or(play.clock.dt))?);
    let jump = jump.map(|speed| finite("jumpVelocity", speed)).transpose()?.filter(|&speed| speed > 0.0);
    let jump = jump.filter(|_| {
        play.controls().is_pressed("jump") && play.physics.is_on_ground(entity, GROUND_PROBE).unwrap_or_default()
    });
    match (play.physics.motion(entity), jump) {
        (Some(Motion::Dynamic | Motion::Character), _) => {
            drive(play, entity, Drive::LinearVelocity([Some(velocity.x), jump, Some(velocity.z)]))
        }
        // Nothing would bring a kinematic body down again, so its first jump makes it a character.
        (Some(Motion::Kinematic), Some(jump)) => drive(play, entity, Drive::CharacterVelocity(velocity.with_y(jump))),
        _ if velocity == DVec3::ZERO => Ok(()),
        _ => {
            play.place_in_world(entity, Placement { position: Some(position + velocity * dt), ..Placement::default() })
        }
    }
}
