//! Starting the motions that run in Rust.

use glam::DVec3;
use mlua::Result;
use weft_format::schema::Easing;

use super::{
    Binder, Needs,
    handle::Entity,
    values::{Key, Options, Scale},
};
use crate::{
    play::{Focus, Follow, Motion, Orbit, Tween},
    refuse,
};

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Motion",
        "A motion goes on with no script, and asking for the same one again lets it carry on. An entity can have one \
         each for its position, its rotation and its scale, and a new one replaces the one before.",
    );
    world.method(
        "tween_transform(entity: Entity, options: TweenOptions)",
        Needs::WritesPose,
        "Takes the parts that are given from where they are to a goal, relative to its parent.",
        |_, play, (Entity(entity), options): (Entity, Options)| {
            let (goal, duration) = (options.placement()?, options.amount("duration")?.unwrap_or(1.0));
            if goal == Default::default() {
                refuse!("a tween needs a position, a rotation or a scale");
            }
            play.start_motion(
                entity,
                Motion::Tween(Tween { goal, duration, easing: easing(&options, Easing::Linear)? }),
            )
        },
    );
    world.method(
        "follow(entity: Entity, target: Entity, options?: FollowOptions)",
        Needs::WritesPose,
        "Keeps it near a target, after physics has moved that. It ends when the target is destroyed.",
        |_, play, (Entity(entity), Entity(target), options): (Entity, Entity, Options)| {
            if play.check_parent(play.alive(entity)?, Some(play.alive(target)?)).is_err() {
                refuse!("{} cannot follow {}, which moves with it", play.path(entity), play.path(target));
            }
            let follow = Follow {
                target,
                offset: options.point("offset")?.unwrap_or_default(),
                response: options.amount("response")?.unwrap_or_default(),
                copies_rotation: options.flag("copy_rotation", false)?,
                turns_offset: options.flag("local_offset", false)?,
                looks_at_target: options.flag("look_at", false)?,
            };
            play.start_motion(entity, Motion::Follow(follow))
        },
    );
    world.method(
        "spin(entity: Entity, options?: SpinOptions)",
        Needs::WritesPose,
        "Turns it about an axis of its own.",
        |_, play, (Entity(entity), options): (Entity, Options)| {
            play.start_motion(entity, Motion::Spin { axis: axis(&options)?, degrees_per_second: speed(&options)? })
        },
    );
    world.method(
        "orbit(entity: Entity, center: Entity|VectorLike, options?: OrbitOptions)",
        Needs::WritesPose,
        "Circles an entity or a point in the world, from the side and at the height that it is now.",
        |_, play, (Entity(entity), center, options): (Entity, Focus, Options)| {
            if let Focus::Entity(center) = center
                && play.check_parent(play.alive(entity)?, Some(play.alive(center)?)).is_err()
            {
                refuse!("{} cannot circle {}, which moves with it", play.path(entity), play.path(center));
            }
            let orbit = Orbit {
                center,
                axis: axis(&options)?,
                degrees_per_second: speed(&options)?,
                radius: options.amount("radius")?,
                looks_at_center: options.flag("look_at", false)?,
            };
            play.start_motion(entity, Motion::Orbit(orbit))
        },
    );
    world.method(
        "ping_pong(entity: Entity, options: PingPongOptions)",
        Needs::WritesPose,
        "Moves it back and forth between where it is now and an offset from there.",
        |_, play, (Entity(entity), options): (Entity, Options)| {
            let Some(offset) = options.point("offset")? else {
                refuse!("ping_pong needs an offset, such as {{0, 1, 0}}")
            };
            let (duration, easing) = (period(&options)?, easing(&options, Easing::Smooth)?);
            play.start_motion(entity, Motion::PingPong { offset, duration, easing })
        },
    );
    world.method(
        "pulse(entity: Entity, options?: PulseOptions)",
        Needs::WritesPose,
        "Swells it from the scale that it has now, and back, over and over.",
        |_, play, (Entity(entity), options): (Entity, Options)| {
            let factor = options.get("scale")?.map_or(DVec3::splat(1.2), |Scale(factor)| factor);
            play.start_motion(entity, Motion::Pulse { factor, duration: period(&options)? })
        },
    );
    world.method(
        "stop_motion(entity: Entity)",
        Needs::WritesPose,
        "Ends all its motions, and leaves it where it is.",
        |_, play, Entity(entity)| play.stop_motions(entity),
    );
}

fn easing(options: &Options, default: Easing) -> Result<Easing> {
    let Some(Key(name)) = options.get("easing")? else { return Ok(default) };
    Easing::find(&name).map_err(mlua::Error::runtime)
}

fn axis(options: &Options) -> Result<DVec3> {
    let Some(axis) = options.point("axis")?.unwrap_or(DVec3::Y).try_normalize() else { refuse!("axis cannot be zero") };
    Ok(axis)
}

fn speed(options: &Options) -> Result<f64> {
    Ok(options.number("degrees_per_second")?.unwrap_or(90.0))
}

fn period(options: &Options) -> Result<f64> {
    const MIN_SECONDS: f64 = 0.001;
    let seconds = options.number("duration")?.unwrap_or(1.0);
    if seconds < MIN_SECONDS {
        refuse!("duration must be at least {MIN_SECONDS} seconds, not {seconds}");
    }
    Ok(seconds)
}
