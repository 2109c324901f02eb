//! Clips, morphs, bones, texture motion and timelines.

use mlua::{Error, Result, Table, Value};
use weft_animation::{Cue, UvTween, find_clip};
use weft_format::{
    EntityId, LoadedModel, did_you_mean,
    schema::{Animator, ComponentId, MeshAsset},
};
use weft_script::Place;

use super::{
    Binder, Needs,
    handle::Entity,
    values::{Key, Options, finite, not_negative},
};
use crate::{
    aspect::Aspect,
    play::{Command, Direction, Placement, Play},
    refuse,
};

const PLAYBACK: Needs = Needs::Writes(Aspect::Playback, "writes AnimationPlayback");
const UV: Needs = Needs::Writes(Aspect::UvAnimation, "writes RuntimeUvAnimation");
const TIMELINE: Needs = Needs::Writes(Aspect::Schema(ComponentId::Timeline), "writes Timeline");

/// In instructions.
const MISSING_BONE_COST: u64 = 10_000;

/// A fade, whether it loops, and a speed.
type Manner = (Option<f64>, Option<bool>, Option<f64>);

pub(super) fn bind(world: &mut Binder) {
    bind_clips(world);
    bind_parts_of_models(world);
    bind_uv(world);
    bind_timelines(world);
}

fn bind_clips(world: &mut Binder) {
    world.section(
        "Animation",
        "Give a model, or an entity above one. It changes after all modules have run. A clip that does not loop sends \
         `animation.finished` at that entity, with its name.",
    );
    world.method(
        "play_animation(entity: Entity, clip: string, fade?: number, loop?: boolean, speed?: number)",
        PLAYBACK,
        "Blends into a clip over `fade` seconds, which is 0.2 by default. It loops by default. Asking for the clip that \
         is playing does not restart it.",
        |_, play, (Entity(entity), Key(clip), fade, loops, speed)| {
            animate(play, entity, Cue { clip, ..cue(play, entity, (fade, loops, speed))? })
        },
    );
    world.method(
        "play_animation_clip_range(entity: Entity, clip: string, start_frame: number, end_frame: number, fade?: number, \
         loop?: boolean, speed?: number)",
        PLAYBACK,
        "The same for a part of a clip. There are 30 frames to a second, unless its `Animator` says otherwise.",
        |_, play, (Entity(entity), Key(clip), start, end, fade, loops, speed)| {
            animate(play, entity, Cue { clip, range: range(start, end)?, ..cue(play, entity, (fade, loops, speed))? })
        },
    );
    world.method(
        "play_animation_range(entity: Entity, start_frame: number, end_frame: number, fps?: number, loop?: boolean)",
        PLAYBACK,
        "Cuts to a part of the model's first clip, with `fps` frames to each of its seconds.",
        |_, play, (Entity(entity), start, end, rate, loops): (_, _, _, Option<f64>, _)| {
            let usual = cue(play, entity, (Some(0.0), loops, None))?;
            let frames_per_second = finite("fps", rate.unwrap_or(usual.frames_per_second))?;
            if frames_per_second <= 0.0 {
                refuse!("fps must be above 0, not {frames_per_second}");
            }
            animate(play, entity, Cue { range: range(start, end)?, frames_per_second, ..usual })
        },
    );
    world.method("pause_animation(entity: Entity)", PLAYBACK, "Holds the pose.", |_, play, Entity(entity)| {
        play.ask(Direction::SetAnimating(play.alive(entity)?, false))
    });
    world.method("resume_animation(entity: Entity)", PLAYBACK, "Goes on from a pause.", |_, play, Entity(entity)| {
        play.ask(Direction::SetAnimating(play.alive(entity)?, true))
    });
    world.method(
        "stop_animation(entity: Entity, reset?: boolean)",
        PLAYBACK,
        "Ends the clip. The model keeps its pose, or with `reset` goes back to rest.",
        |_, play, (Entity(entity), resets): (_, Option<bool>)| {
            play.ask(Direction::StopAnimation(play.alive(entity)?, resets.unwrap_or(false)))
        },
    );
}

fn bind_parts_of_models(world: &mut Binder) {
    world.method(
        "set_morph_weight(entity: Entity, morph: string, weight: number?)",
        PLAYBACK,
        "Applies a morph, from 0 to 1. Nil leaves it to clips and to `MorphWeight` again.",
        |_, play, (Entity(entity), Key(name), weight): (_, _, Option<f64>)| {
            let (meshes, weight) = (model(play, entity)?.1.map(|it| &it.meshes), weight.map(|it| finite("weight", it)));
            let names = || meshes.into_iter().flatten().flat_map(|mesh| &mesh.morphs).map(|morph| &morph.name);
            if meshes.is_some() && !names().any(|own| **own == *name) {
                refuse!("{} has no morph {name:?}{}", play.path(entity), did_you_mean(&name, names()));
            }
            play.ask(Direction::Morph(entity, name, weight.transpose()?.map(|weight| weight as f32)))
        },
    );
    world.method(
        "find_bone(entity: Entity, bone: string) -> Entity?",
        Needs::Nothing,
        "The entity that stands for a bone, or any other node, of a model.",
        |_, play, (Entity(entity), Key(name))| Ok(bone(play, entity, &name)?.ok().map(Entity)),
    );
    world.method(
        "attach_to_bone(entity: Entity, model: Entity, bone: string, placement?: Placement)",
        Needs::WritesPose,
        "Hangs an entity under a bone, at its origin unless a placement is given. `reparent` takes it off.",
        |lua, play, (Entity(entity), Entity(model), Key(name), options): (_, _, _, Options)| {
            let parent = Some(bone(play, model, &name)?.map_err(Error::runtime)?);
            play.check_parent(play.alive(entity)?, parent).map_err(Error::runtime)?;
            let (given, origin) =
                (options.placement()?, Placement { scale: None, ..Placement::of(Default::default()) });
            play.place(entity, |pose| given.over(origin.over(pose)))?;
            play.command(Command::Reparent { entity, parent, keeps_world_pose: false, place: Place::current(lua) })
        },
    );
}

fn bind_uv(world: &mut Binder) {
    world.section("Texture motion", "It changes the entity's `UvTransform`, and gives it one if need be.");
    world.method(
        "tween_uv(entity: Entity, options: UvOptions)",
        UV,
        "Takes the parts that are given to a goal. Asking again for the tween that is playing lets it carry on.",
        |_, play, (Entity(entity), options): (_, Options)| {
            let ([offset_u, offset_v], [scale_u, scale_v]) = (pair(&options, "offset")?, pair(&options, "scale")?);
            let goal = [offset_u, offset_v, scale_u, scale_v, options.number("rotation_degrees")?];
            if goal == [None; 5] {
                refuse!("a tween needs an offset, a scale or rotation_degrees");
            }
            let (duration, is_relative) =
                (options.amount("duration")?.unwrap_or(1.0), options.flag("relative", false)?);
            play.ask(Direction::TweenUv(play.alive(entity)?, UvTween { goal, duration, is_relative }))
        },
    );
    world.method(
        "stop_uv_animation(entity: Entity, reset?: boolean)",
        UV,
        "Ends its tween. With `reset`, its textures go back to where they were before the first.",
        |_, play, (Entity(entity), resets): (_, Option<bool>)| {
            play.ask(Direction::StopUv(play.alive(entity)?, resets.unwrap_or(false)))
        },
    );
}

fn bind_timelines(world: &mut Binder) {
    world.section("Timelines", "One that does not loop sends `timeline.finished` at its entity.");
    let timeline = |play: &Play, Entity(entity)| play.having(entity, ComponentId::Timeline);
    world.method(
        "play_timeline(entity: Entity, speed?: number)",
        TIMELINE,
        "Goes on from where it is, or starts again if it is at its end. A negative speed plays it backwards.",
        move |_, play, (entity, speed): (_, Option<f64>)| {
            play.ask(Direction::PlayTimeline(timeline(play, entity)?, speed.map(|it| finite("speed", it)).transpose()?))
        },
    );
    world.method("pause_timeline(entity: Entity)", TIMELINE, "Holds it where it is.", move |_, play, entity| {
        play.ask(Direction::PauseTimeline(timeline(play, entity)?))
    });
    world.method(
        "stop_timeline(entity: Entity)",
        TIMELINE,
        "Rewinds it, and gives back the camera. Fields keep the values that it gave them.",
        move |_, play, entity| play.ask(Direction::StopTimeline(timeline(play, entity)?)),
    );
    world.method(
        "seek_timeline(entity: Entity, seconds: number)",
        TIMELINE,
        "Jumps to a time and shows it, playing or not.",
        move |_, play, (entity, seconds)| {
            play.ask(Direction::SeekTimeline(timeline(play, entity)?, finite("seconds", seconds)?))
        },
    );
    world.method(
        "timeline_time(entity: Entity) -> number, boolean",
        Needs::Nothing,
        "Where it is in seconds, and whether it is playing.",
        move |_, play, entity| {
            let playhead = play.parts.timelines.playhead(timeline(play, entity)?);
            Ok((playhead.seconds, playhead.is_playing))
        },
    );
}

/// The entity of the model that is meant, and that model once it is loaded.
fn model(play: &Play, entity: EntityId) -> Result<(EntityId, Option<&LoadedModel>)> {
    let Some(model) = play.world.model_of(play.alive(entity)?) else { refuse!("{} has no model", play.path(entity)) };
    Ok((model, play.world.get::<MeshAsset>(model).and_then(|it| play.loaded.model(it.asset?))))
}

/// The inner error is for a model that has no such bone.
fn bone(play: &mut Play, entity: EntityId, name: &str) -> Result<std::result::Result<EntityId, String>> {
    let (model, loaded) = model(play, entity)?;
    let nodes = Vec::from_iter(play.world.model_nodes(model));
    let whole = loaded.filter(|_| nodes.is_empty());
    let found = nodes.iter().find(|(own, _)| **own == *name).map(|&(_, bone)| bone);
    let needs_socket = whole.is_some_and(|whole| whole.node(name).is_some());
    if found.is_none() && !needs_socket {
        let names = nodes.iter().map(|it| &*it.0).chain(whole.iter().flat_map(|it| &it.nodes).map(|it| &*it.name));
        let why = format!("{} has no bone {name:?}{}", play.path(entity), did_you_mean(name, names));
        play.turn.work += MISSING_BONE_COST;
        return Ok(Err(why));
    }
    play.turn.work += 10 * nodes.len() as u64;
    found.map_or_else(|| play.socket(model, name), Ok).map(Ok)
}

fn cue(play: &Play, entity: EntityId, (fade, loops, speed): Manner) -> Result<Cue> {
    let usual = Animator::default();
    Ok(Cue {
        frames_per_second: play
            .world
            .get::<Animator>(entity)
            .map_or(usual.frames_per_second, |it| it.frames_per_second),
        fade: not_negative("fade", fade.unwrap_or(usual.fade))?,
        loops: loops.unwrap_or(true),
        speed: finite("speed", speed.unwrap_or(1.0))?,
        ..Cue::from(&usual)
    })
}

fn range(start: f64, end: f64) -> Result<[f64; 2]> {
    if finite("the end frame", end)? < not_negative("the start frame", start)? {
        refuse!("the end frame, {end}, is before the start frame, {start}");
    }
    // An end of 0 would be the clip's.
    Ok([start, end.max(f64::MIN_POSITIVE)])
}

fn animate(play: &mut Play, entity: EntityId, cue: Cue) -> Result<()> {
    if let Some(Err(why)) = model(play, entity)?.1.map(|model| find_clip(model, &cue.clip)) {
        refuse!("{} cannot be animated: {why}", play.path(entity));
    }
    play.ask(Direction::Animate(entity, cue))
}

/// An option such as `offset = {1, 2}` or `scale = 2`, where `offset_u` and `offset_v` give one part alone.
fn pair(options: &Options, name: &str) -> Result<[Option<f64>; 2]> {
    let part = |table: &Table, index: i32, names: [&str; 2]| {
        let parts = [table.raw_get::<Option<f64>>(index)?, table.raw_get(names[0])?, table.raw_get(names[1])?];
        parts.into_iter().flatten().next().map(|number| finite(name, number)).transpose()
    };
    let [u, v] = match options.get(name)? {
        Some(Value::Table(table)) => [part(&table, 1, ["u", "x"])?, part(&table, 2, ["v", "y"])?],
        _ => [options.number(name)?; 2],
    };
    Ok([options.number(&format!("{name}_u"))?.or(u), options.number(&format!("{name}_v"))?.or(v)])
}
