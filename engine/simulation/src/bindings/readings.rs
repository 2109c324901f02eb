//! The read-only components that only a running game has.

use glam::DVec3;
use mlua::{IntoLua, Lua, MetaMethod, Result, UserDataMethods, Value};
use weft_format::{
    EntityId,
    schema::{MeshAsset, UvTransform},
};
use weft_script::Vector;

use super::{Shared, values::Key};
use crate::{aspect::Aspect, play::Play, refuse};

/// An `AnimationPlayback` or a `RuntimeUvAnimation`.
pub(super) struct Reading(pub(super) EntityId, pub(super) Aspect);

pub(super) fn install(lua: &Lua, play: &Shared) -> Result<()> {
    lua.register_userdata_type::<Reading>(|registry| {
        let play = play.clone();
        registry.add_meta_method(MetaMethod::Index, move |lua, &Reading(entity, aspect), Key(field)| {
            play.serve(lua, |play| read(lua, play, entity, aspect, &field))
        });
        registry.add_meta_method(MetaMethod::NewIndex, |_, Reading(_, aspect), ()| -> Result<()> {
            refuse!("{} is read-only; change it with its methods", aspect.name())
        });
        registry.add_meta_method(MetaMethod::ToString, |_, Reading(entity, aspect), ()| {
            Ok(format!("{} {entity}", aspect.name()))
        });
    })
}

/// Nil for an entity that has never played anything.
pub(super) fn read(lua: &Lua, play: &Play, entity: EntityId, aspect: Aspect, field: &str) -> Result<Value> {
    play.turn.access.read(aspect)?;
    let read = if aspect == Aspect::Playback { of_playback } else { of_uv };
    match read(lua, play, play.alive(entity)?, field) {
        Some(value) => value,
        None => refuse!("{} has no field {field:?}", aspect.name()),
    }
}

fn of_playback(lua: &Lua, play: &Play, entity: EntityId, field: &str) -> Option<Result<Value>> {
    let Some(playback) = play.parts.animations.playback(&play.world, entity) else { return Some(Ok(Value::Nil)) };
    let (cue, rate) = (&playback.cue, playback.cue.frames_per_second);
    let first_clip = || {
        let model = play.world.get::<MeshAsset>(play.world.model_of(entity)?)?;
        Some(play.loaded.model(model.asset?)?.clips.first()?.name.as_str())
    };
    Some(match field {
        "clip" if cue.clip.is_empty() => first_clip().unwrap_or_default().into_lua(lua),
        "clip" => (&*cue.clip).into_lua(lua),
        "playing" => playback.is_playing.into_lua(lua),
        "loop" => cue.loops.into_lua(lua),
        "speed" => cue.speed.into_lua(lua),
        "elapsed_seconds" => playback.elapsed.into_lua(lua),
        "start_frame" => (playback.span()[0] * rate).into_lua(lua),
        "end_frame" => (playback.span()[1] * rate).into_lua(lua),
        "frames_per_second" => rate.into_lua(lua),
        "transition_alpha" => playback.weight.into_lua(lua),
        "clip_range_enabled" => (cue.range != [0.0; 2]).into_lua(lua),
        "clip_start_frame" => cue.range[0].into_lua(lua),
        "clip_end_frame" => cue.range[1].into_lua(lua),
        _ => return None,
    })
}

fn of_uv(lua: &Lua, play: &Play, entity: EntityId, field: &str) -> Option<Result<Value>> {
    let Some((elapsed, duration, is_playing)) = play.parts.uv.progress(entity) else { return Some(Ok(Value::Nil)) };
    let uv: UvTransform = play.world.get(entity).unwrap_or_default();
    Some(match field {
        "offset" => Vector(DVec3::new(uv.offset_u, uv.offset_v, 0.0)).into_lua(lua),
        "scale" => Vector(DVec3::new(uv.scale_u, uv.scale_v, 1.0)).into_lua(lua),
        "rotation_degrees" => uv.rotation.into_lua(lua),
        "elapsed_seconds" => elapsed.into_lua(lua),
        "duration_seconds" => duration.into_lua(lua),
        "playing" => is_playing.into_lua(lua),
        _ => return None,
    })
}
