//! Which sounds are playing, and how loud each is in each ear.
//!
//! They go by ticks and not by the time scale, so music and clicks carry on while a script holds time still.

use std::{
    collections::BTreeMap,
    f64::consts::{FRAC_PI_4, SQRT_2},
    mem,
    sync::Arc,
};

use glam::DVec3;
use serde::{Deserialize, Serialize};
use weft_format::{
    AssetId, EntityId, Voice, did_you_mean,
    schema::{AudioMixer, AudioSource, Bus, ComponentId, Falloff},
};
use weft_runtime::{Problems, TICKS_PER_SECOND, Watch, World};

use super::Play;

const MAX_SOUNDS: usize = 1024;
/// A sound that is played once is dropped if it has not been loaded after this many ticks.
const PATIENCE: u32 = 120;

/// What a playing sound is known by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Slot {
    Source(EntityId),
    Loop(Arc<str>),
    /// Each gets a number of its own, whatever it is asked for with.
    Once(u64),
}

/// How a sound is to be played.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sounding {
    pub(crate) asset: AssetId,
    pub(crate) volume: f64,
    pub(crate) pitch: f64,
    pub(crate) loops: bool,
    pub(crate) bus: Bus,
    /// For one that has no source.
    pub(crate) position: Option<DVec3>,
}

/// A volume that the player can set. After the first they are in the order of the buses.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Fader {
    Master,
    Effects,
    Music,
    Voice,
    Ui,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sounds {
    playing: BTreeMap<Slot, Playing>,
    started: u64,
    /// By [`Fader`]. They last from scene to scene, and multiply a scene's `AudioMixer`.
    pub(crate) levels: [f64; 5],
    pub(crate) is_muted: bool,
    /// The enabled ones, as they were when last obeyed.
    sources: BTreeMap<EntityId, AudioSource>,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub(super) problems: Problems,
}

#[derive(Serialize, Deserialize)]
struct Playing {
    id: u64,
    sounding: Sounding,
    seconds: f64,
    /// For its asset, in ticks.
    waited: u32,
}

impl Fader {
    pub(crate) const LOUDEST: f64 = 2.0;

    pub(crate) fn find(name: &str) -> Result<Self, String> {
        let all = [
            ("master", Self::Master),
            ("effects", Self::Effects),
            ("music", Self::Music),
            ("voice", Self::Voice),
            ("ui", Self::Ui),
        ];
        let unknown = || format!("there is no bus {name:?}{}", did_you_mean(name, all.map(|(name, _)| name)));
        all.into_iter().find(|&(known, _)| known == name).map(|(_, fader)| fader).ok_or_else(unknown)
    }

    pub(crate) fn bus(self) -> Bus {
        [Bus::Effects, Bus::Effects, Bus::Music, Bus::Voice, Bus::Ui][self as usize]
    }
}

impl Sounding {
    pub(crate) fn of(asset: AssetId, volume: f64) -> Self {
        Self { asset, volume, pitch: 1.0, loops: false, bus: Bus::Effects, position: None }
    }

    fn of_source(&AudioSource { asset, volume, pitch, loops, bus, .. }: &AudioSource) -> Option<Self> {
        Some(Self { asset: asset?, volume, pitch, loops, bus, position: None })
    }
}

impl Default for Sounds {
    fn default() -> Self {
        let (playing, sources, watch, problems) = Default::default();
        Self { playing, started: 0, levels: [1.0; 5], is_muted: false, sources, watch, problems }
    }
}

impl Sounds {
    /// The sound that a slot has goes on, as it is now asked for. `None` stops it.
    pub(crate) fn set(&mut self, slot: Slot, sounding: Option<Sounding>) {
        let slot = if let Slot::Once(_) = slot { Slot::Once(self.started) } else { slot };
        let (before, Some(sounding)) = (self.playing.remove(&slot), sounding) else { return };
        if self.playing.len() >= MAX_SOUNDS {
            return self.problems.note(format!("a game can play {MAX_SOUNDS} sounds at once; the rest are left out"));
        }
        let playing = before.filter(|it| it.sounding.asset == sounding.asset).unwrap_or_else(|| {
            self.started += 1;
            Playing { id: self.started, sounding, seconds: 0.0, waited: 0 }
        });
        self.playing.insert(slot, Playing { sounding, ..playing });
    }

    /// From its start, unless it is a loop that is playing.
    pub(super) fn play_source(&mut self, world: &World, entity: EntityId) {
        let sounding = world.get(entity).filter(|_| world.is_enabled(entity)).as_ref().and_then(Sounding::of_source);
        if sounding.is_some_and(|it| !it.loops) {
            self.playing.remove(&Slot::Source(entity));
        }
        self.set(Slot::Source(entity), sounding);
    }

    /// With the same volumes, and nothing playing.
    pub(crate) fn silenced(&self) -> Self {
        Self { levels: self.levels, is_muted: self.is_muted, started: self.started, ..Self::default() }
    }

    /// Each with a number that tells it from an earlier one in its slot.
    pub(crate) fn playing(&self) -> impl Iterator<Item = (Slot, (u64, Sounding))> {
        self.playing.iter().map(|(slot, playing)| (slot.clone(), (playing.id, playing.sounding)))
    }

    pub(crate) fn is_playing(&self, source: EntityId) -> bool {
        self.playing.contains_key(&Slot::Source(source))
    }

    /// What scripts started plays on, so that music can bridge two scenes.
    pub(super) fn leave_scene(&mut self) {
        self.playing.retain(|slot, _| !matches!(slot, Slot::Source(_)));
        self.sources.clear();
    }

    pub(crate) fn follow(&mut self, world: &World) {
        if !self.watch.has_news(world, &[ComponentId::AudioSource]) {
            return;
        }
        let before = mem::replace(&mut self.sources, world.enabled_with().collect());
        self.playing.retain(|slot, _| !matches!(slot, Slot::Source(entity) if !self.sources.contains_key(entity)));
        for (entity, source) in self.sources.clone() {
            let starts =
                source.autoplay && before.get(&entity).is_none_or(|it| !it.autoplay || it.asset != source.asset);
            if starts || self.is_playing(entity) {
                self.set(Slot::Source(entity), Sounding::of_source(&source));
            }
        }
    }
}

impl Play {
    pub(super) fn advance_sounds(&mut self) {
        self.sounds.follow(&self.world);
        self.sounds.playing.retain(|slot, Playing { sounding, seconds, waited, .. }| {
            let Some(sound) = self.loaded.get(sounding.asset).and_then(|it| it.sound()) else {
                self.host.want(sounding.asset, &self.loaded);
                *waited = waited.saturating_add(1);
                if *waited == PATIENCE {
                    let path = self.world.assets().get(&sounding.asset).map_or("a deleted sound", |asset| &asset.path);
                    self.sounds.problems.note(format!("{path} cannot be played: it is damaged, or has not arrived"));
                }
                return sounding.loops || *waited < PATIENCE;
            };
            *seconds += sounding.pitch / f64::from(TICKS_PER_SECOND);
            let goes_on =
                sounding.loops || *seconds < sound.seconds() + sounding.pitch / f64::from(TICKS_PER_SECOND) - 1e-9;
            *seconds %= if sounding.loops { sound.seconds() } else { f64::INFINITY };
            if let (false, &Slot::Source(entity)) = (goes_on, slot) {
                self.events.tell(entity, "sound.finished", None);
            }
            goes_on
        });
    }

    /// The loudest of the sounds, as many as the scene's mixer has voices.
    pub(crate) fn voices(&self) -> Vec<Voice> {
        let Sounds { playing, levels, is_muted, sources, .. } = &self.sounds;
        if playing.is_empty() {
            return Vec::new();
        }
        let mixer: AudioMixer = self.world.enabled_with().next().map(|(_, mixer)| mixer).unwrap_or_default();
        let master = if mixer.muted || *is_muted { 0.0 } else { mixer.master * levels[Fader::Master as usize] };
        let buses = [mixer.effects, mixer.music, mixer.voice, mixer.ui];
        let listener =
            self.world.game_camera().and_then(|camera| self.world.viewpoint(camera)).map(|view| view.world.inverse());
        let voice = |(slot, &Playing { id, sounding, seconds, .. }): (&Slot, &Playing)| {
            let Sounding { asset, volume, pitch, loops, bus, position } = sounding;
            let (source, position) = match slot {
                Slot::Source(entity) => (*sources.get(entity)?, Some(self.world.matrix(Some(*entity)).translation)),
                _ => (AudioSource::default(), position),
            };
            let heard_at =
                position.zip(listener).filter(|_| source.spatial).map(|(at, listener)| listener.transform_point3(at));
            let volume = volume * master * buses[bus as usize] * levels[1 + bus as usize];
            let gains = heard_at.map_or([1.0; 2], |at| ears(&source, at)).map(|gain| (gain * volume) as f32);
            let sound = self.loaded.get(asset)?.sound()?.clone();
            (gains != [0.0; 2]).then_some(Voice {
                id,
                sound,
                seconds,
                pitch,
                loops,
                gains,
                is_mono: heard_at.is_some(),
            })
        };
        let mut voices = Vec::from_iter(playing.iter().filter_map(voice));
        let loudness = |voice: &Voice| voice.gains[0] + voice.gains[1];
        voices.sort_by(|one, other| {
            let by_kind = other.loops.cmp(&one.loops);
            loudness(other).total_cmp(&loudness(one)).then(by_kind).then(other.id.cmp(&one.id))
        });
        voices.truncate(mixer.voices as usize);
        voices
    }
}

/// How much of a source's sound reaches the left and the right ear, from a place in the listener's space.
fn ears(source: &AudioSource, place: DVec3) -> [f64; 2] {
    let distance = place.length();
    let fading = 1.0 - ((distance - source.near) / (source.range - source.near).max(1e-9)).clamp(0.0, 1.0);
    let spreading = if source.falloff == Falloff::Inverse { (source.near / distance).min(1.0) } else { 1.0 };
    // Something that passes through the listener's head must not jump from ear to ear.
    let (right, left) = ((place.x / distance.max(1.0) + 1.0) * FRAC_PI_4).sin_cos();
    [left, right].map(|share| (share * SQRT_2).min(1.0) * fading * spreading)
}
