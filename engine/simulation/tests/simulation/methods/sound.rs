//! These listen to what the mixer gives.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use weft_audio::Mixer;
use weft_format::{Asset, Cooked, Edit, Sound, Soundscape};

use crate::game::{Game, asset, expect_one};

const FILE: &str = "Assets/Tone.wav";
const RATE: u32 = 6000;
const FRAMES_PER_TICK: usize = RATE as usize / 60;

/// One second that rises from a quarter to a half of full scale, so that a sample tells how far in it is.
fn tone() -> Cooked {
    let samples = (0..RATE).flat_map(|frame| ((8192 + 8192 * frame / RATE) as i16).to_le_bytes());
    let words = [16, 0x0001_0001, RATE, 2 * RATE, 0x0010_0002].map(u32::to_le_bytes);
    let sizes = [36 + 2 * RATE, 2 * RATE].map(u32::to_le_bytes);
    let mut file = [b"RIFF", &sizes[0][..], b"WAVEfmt ", words.as_flattened(), b"data", &sizes[1]].concat();
    file.extend(samples);
    Cooked::Sound(Arc::new(Sound { file, frames: RATE.into(), rate: RATE, channels: 1, peaks: Vec::new() }))
}

/// A game with a camera at the origin.
struct Listener {
    game: Game,
    mixer: Mixer,
}

impl Listener {
    fn new() -> Self {
        let mut game = Game::new(&json!({"Ears": {"Camera": {}}}));
        game.load(FILE, tone());
        Self { game, mixer: Mixer::new(RATE) }
    }

    fn to(at: [f64; 3], mut source: Json) -> Self {
        let mut listener = Self::new();
        source["asset"] = json!(asset(FILE));
        listener.game.add("Bell", &json!({"at": at, "AudioSource": source}));
        listener
    }

    fn run(&mut self, body: &str) -> &mut Self {
        self.game.run(body);
        self
    }

    /// The next sixtieth of a second.
    fn mix(&mut self, is_paused: bool) -> [[f32; 2]; FRAMES_PER_TICK] {
        let (simulation, mut frames) = (&self.game.simulation, [[0.0; 2]; FRAMES_PER_TICK]);
        self.mixer
            .follow(&Soundscape { voices: simulation.voices(), paused_at: is_paused.then(|| simulation.ticks()) });
        self.mixer.render(&mut frames);
        frames
    }

    /// Checks the left and right of the last frame of some more ticks.
    #[track_caller]
    fn hears(&mut self, ticks: usize, wanted: [f32; 2]) -> &mut Self {
        let mut found = [0.0; 2];
        for _ in 0..ticks {
            self.game.tick(1);
            found = self.mix(false)[FRAMES_PER_TICK - 1];
        }
        assert!((0..2).all(|side| (found[side] - wanted[side]).abs() < 0.002), "{found:?} is not {wanted:?}");
        self
    }
}

#[test]
fn volume_pitch_and_the_scenes_mixer_shape_a_source() {
    Listener::to([0.0; 3], json!({})).hears(30, [0.375; 2]);
    Listener::to([0.0; 3], json!({"pitch": 2, "volume": 0.5})).hears(15, [0.1875; 2]);
    let mut listener = Listener::to([0.0; 3], json!({"bus": "music"}));
    listener.game.add("Desk", &json!({"AudioMixer": {"master": 0.5, "music": 0.4, "effects": 0}}));
    listener.hears(30, [0.075; 2]);
}

#[test]
fn a_source_is_heard_on_its_side_of_the_camera_and_fades_with_distance() {
    Listener::to([3.0, 0.0, 0.0], json!({})).hears(30, [0.0, 0.375]);
    Listener::to([3.0, 0.0, 0.0], json!({"spatial": false})).hears(30, [0.375; 2]);
    Listener::to([0.0, 0.0, -15.0], json!({"range": 25, "falloff": "linear"})).hears(30, [0.1875; 2]);
    Listener::to([0.0, 0.0, -15.0], json!({"range": 25})).hears(30, [0.0625; 2]);
    Listener::to([0.0, 0.0, -60.0], json!({})).hears(30, [0.0; 2]);
    let mut turned = Listener::to([3.0, 0.0, 0.0], json!({}));
    turned.game.set("Ears", "Transform.rotation", &json!([0, 180, 0]));
    turned.hears(30, [0.375, 0.0]);
}

#[test]
fn a_paused_game_is_silent_but_for_its_steps_and_goes_on_from_there() {
    let mut listener = Listener::to([0.0; 3], json!({}));
    listener.hears(14, [0.3083; 2]);
    assert!((0..20).all(|_| listener.mix(true) == [[0.0; 2]; FRAMES_PER_TICK]));
    listener.game.tick(1);
    assert!(listener.mix(true).iter().all(|frame| frame[0] > 0.3));
    assert_eq!(listener.mix(true), [[0.0; 2]; FRAMES_PER_TICK]);
    listener.hears(15, [0.375; 2]);
}

#[test]
fn play_sound_plays_once_and_the_voice_limit_keeps_the_loudest() {
    Listener::new()
        .run("world:play_sound('Tone', 0.5) refuses('play_sound', 'Tune')")
        .hears(30, [0.1875; 2])
        .hears(32, [0.0; 2]);
    let mut listener = Listener::new();
    listener.game.add("Desk", &json!({"AudioMixer": {"voices": 2}}));
    listener
        .run("for _, volume in ipairs({ 0.1, 0.6, 0.2, 0.4 }) do world:play_sound('Tone', volume) end")
        .hears(30, [0.375; 2]);
}

#[test]
fn set_loop_sound_starts_adjusts_and_stops_a_loop() {
    let mut listener = Listener::new();
    listener.run("world:set_loop_sound('hum', 'Tone')").hears(90, [0.375; 2]);
    listener.run("world:set_loop_sound('hum', 'Tone', true, 0.5)").hears(60, [0.1875; 2]);
    listener.run("world:set_loop_sound('hum', 'Tone', false)").hears(2, [0.0; 2]);
}

#[test]
fn play_audio_stop_audio_and_is_audio_playing_work_a_source() {
    let mut listener = Listener::to([0.0; 3], json!({"autoplay": false}));
    listener.hears(5, [0.0; 2]).run("world:play_audio(Bell)").hears(30, [0.375; 2]);
    listener.run("assert(world:is_audio_playing(Bell)) world:stop_audio(Bell)").hears(2, [0.0; 2]);
    listener.run("world:play_audio(Bell) near(select(2, await('sound.finished', Bell)), 61, 1) assert(not world:is_audio_playing(Bell))");
}

#[test]
fn set_bus_volume_bus_volume_set_muted_and_is_muted_are_the_players_settings() {
    let mut listener = Listener::to([0.0; 3], json!({}));
    listener.run("world:set_bus_volume('effects', 0.5) refuses('set_bus_volume', 'efects', 1)").hears(30, [0.1875; 2]);
    listener.run("equal(world:bus_volume('effects'), 0.5) world:set_muted(true)").hears(2, [0.0; 2]);
    listener.run("assert(world:is_muted())");
}

#[test]
fn a_sound_that_never_loads_is_named_and_the_game_goes_on() {
    let (mut game, id) = (Game::empty(), asset(FILE));
    game.apply(&Edit::Asset { id, asset: Some(Asset { path: FILE.into(), ..Asset::default() }) });
    expect_one(&game.add("Bell", &json!({"AudioSource": {"asset": id}})).errors_in(300), FILE, "cannot be played");
}
