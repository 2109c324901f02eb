//! Sound and particles.

use mlua::{Error, Result};
use weft_format::{
    AssetKind,
    schema::{AudioSource, ComponentId},
};
use weft_particles::MAX_PARTICLES;

use super::{
    Binder, Needs,
    fields::find_asset,
    handle::Entity,
    values::{Key, Options, not_negative},
};
use crate::{
    play::{Direction, Fader, Play, Slot, Sounding},
    refuse,
};

const LOUDEST: f64 = 10.0;

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Sound and particles",
        "A sound is named by id, path or short name. A source that comes to its end sends `sound.finished`.",
    );
    world.method(
        "play_sound(asset: string, volume?: number, options?: SoundOptions)",
        Needs::Nothing,
        "Plays a sound once.",
        |_, play, (Key(name), volume, options)| {
            let sounding = sounding(play, &name, volume, &options)?;
            play.ask(Direction::Sound(Slot::Once(0), Some(sounding)))
        },
    );
    world.method(
        "set_loop_sound(key: string, asset: string?, playing?: boolean, volume?: number, options?: SoundOptions)",
        Needs::Nothing,
        "Starts, adjusts or stops the loop that a key of yours names. It goes on when another scene is loaded.",
        |_, play, (Key(key), name, is_playing, volume, options): (_, Option<Key>, Option<bool>, _, _)| {
            let name = name.filter(|_| is_playing != Some(false));
            let sounding = name.map(|Key(name)| sounding(play, &name, volume, &options)).transpose()?;
            play.ask(Direction::Sound(Slot::Loop(key), sounding.map(|it| Sounding { loops: true, ..it })))
        },
    );
    let source = |play: &Play, Entity(entity)| play.having(entity, ComponentId::AudioSource);
    world.method(
        "play_audio(entity: Entity)",
        Needs::Nothing,
        "Plays its `AudioSource` from the start. A loop that is playing carries on.",
        move |_, play, entity| {
            let entity = source(play, entity)?;
            if play.world.get::<AudioSource>(entity).is_some_and(|it| it.asset.is_none()) {
                refuse!("the AudioSource of {} has no asset", play.path(entity));
            }
            play.ask(Direction::PlaySource(entity))
        },
    );
    world.method("stop_audio(entity: Entity)", Needs::Nothing, "Stops its `AudioSource`.", move |_, play, entity| {
        play.ask(Direction::Sound(Slot::Source(source(play, entity)?), None))
    });
    world.method(
        "is_audio_playing(entity: Entity) -> boolean",
        Needs::Nothing,
        "Whether its `AudioSource` is playing, heard or not.",
        move |_, play, entity| Ok(play.sounds.is_playing(source(play, entity)?)),
    );
    world.method(
        "set_bus_volume(bus: string, volume: number)",
        Needs::Nothing,
        "Sets `master`, `effects`, `music`, `voice` or `ui`, from 0 to 2. It multiplies the scene's `AudioMixer`, and \
         lasts from scene to scene.",
        |_, play, (Key(bus), volume)| {
            play.ask(Direction::Fade(fader(&bus)?, not_negative("volume", volume)?.min(Fader::LOUDEST)))
        },
    );
    world.method("bus_volume(bus: string) -> number", Needs::Nothing, "As it was set.", |_, play, Key(bus)| {
        Ok(play.sounds.levels[fader(&bus)? as usize])
    });
    world.method(
        "set_muted(on: boolean)",
        Needs::Nothing,
        "Silences the game. Sounds go on unheard.",
        |_, play, is_on| play.ask(Direction::Mute(is_on)),
    );
    world.method("is_muted() -> boolean", Needs::Nothing, "As it was set.", |_, play, ()| Ok(play.sounds.is_muted));

    let emitter = |play: &Play, Entity(entity)| play.having(entity, ComponentId::ParticleEmitter);
    world.method(
        "emit_particles(entity: Entity, count: integer)",
        Needs::Nothing,
        "Has its `ParticleEmitter` throw out this many at once, emitting or not.",
        move |_, play, (entity, count)| {
            if not_negative("count", count)? > MAX_PARTICLES as f64 {
                refuse!("a scene can have {MAX_PARTICLES} particles at once, and so not {count}");
            }
            play.ask(Direction::Emit(emitter(play, entity)?, count as usize))
        },
    );
    world.method(
        "particle_count(entity: Entity) -> integer",
        Needs::Nothing,
        "How many of its particles are alive.",
        move |_, play, entity| Ok(play.parts.emitters.count(emitter(play, entity)?)),
    );
}

fn fader(name: &str) -> Result<Fader> {
    Fader::find(name).map_err(Error::runtime)
}

fn sounding(play: &mut Play, name: &str, volume: Option<f64>, options: &Options) -> Result<Sounding> {
    play.turn.work += 4 * play.world.assets().len() as u64;
    let volume = not_negative("volume", volume.unwrap_or(1.0))?.min(LOUDEST);
    Ok(Sounding {
        pitch: options.amount("pitch")?.unwrap_or(1.0).clamp(0.1, 10.0),
        bus: options.get("bus")?.map_or(Ok(Fader::Effects), |Key(name)| fader(&name))?.bus(),
        position: options.point("position")?,
        ..Sounding::of(find_asset(play, name, Some(AssetKind::Sound))?, volume)
    })
}
