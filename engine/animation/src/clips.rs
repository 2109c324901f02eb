//! Which clips each model plays, and how far along they are.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Loaded, Model, did_you_mean,
    schema::{Animator, ComponentId, MeshAsset},
};
use weft_runtime::{Problems, Watch, World};

use crate::rig::Rig;

/// Of one model. A change of clip beyond this cuts the oldest fade short.
const MOST_LAYERS: usize = 4;
const MAX_MODELS: usize = 5000;

/// What to play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// Empty is the model's first.
    pub clip: Arc<str>,
    /// In frames. An end of 0 is the clip's.
    pub range: [f64; 2],
    pub frames_per_second: f64,
    pub fade: f64,
    pub loops: bool,
    pub speed: f64,
}

/// One clip of a model, as it now plays.
#[derive(Clone, Serialize, Deserialize)]
pub struct Playback {
    pub cue: Cue,
    /// Seconds from the start of the cue's range.
    pub elapsed: f64,
    /// How far it has faded in, from 0 to 1.
    pub weight: f64,
    pub is_playing: bool,
    /// Of the whole clip, in seconds. `None` until its model has been seen.
    pub duration: Option<f64>,
    has_ended: bool,
}

/// What a model has been told to do, for another machine to do the same.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Recital {
    /// With whether it is playing.
    cue: Option<(Cue, bool)>,
    morphs: BTreeMap<Arc<str>, f32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Animations {
    /// By the entity that draws the model, or stands for its origin.
    players: BTreeMap<EntityId, Player>,
    /// Each as it was when last obeyed, with its model.
    animators: BTreeMap<EntityId, (Animator, EntityId)>,
    /// If set, no other entity's `Animator` counts.
    #[serde(skip)]
    only: Option<EntityId>,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub problems: Problems,
}

#[derive(Serialize, Deserialize)]
struct Player {
    /// The entity that was told to play: the model, or one above it.
    owner: EntityId,
    /// The last is the present one, and fades in over the others.
    layers: Vec<Playback>,
    morphs: BTreeMap<Arc<str>, f32>,
    /// How many advances ago it was last asked for its clip.
    since_asked: u8,
    rig: Option<Rig>,
    is_posed: bool,
}

/// By name, in any letter case if need be.
pub fn find_clip(model: &Model, name: &str) -> Result<usize, String> {
    let names = || model.clips.iter().map(|clip| clip.name.as_str());
    let exact = names().position(|own| own == name || name.is_empty());
    exact.or_else(|| names().position(|own| own.to_lowercase() == name.to_lowercase())).ok_or_else(|| {
        match names().len() {
            0 => "its model has no clips".to_owned(),
            _ => format!("its model has no clip {name:?}{}", did_you_mean(name, names())),
        }
    })
}

impl From<&Animator> for Cue {
    fn from(
        &Animator { ref clip, loops, speed, fade, start_frame, end_frame, frames_per_second, .. }: &Animator,
    ) -> Self {
        Self { clip: clip.clone(), range: [start_frame, end_frame], frames_per_second, fade, loops, speed }
    }
}

impl Playback {
    /// The seconds of the clip that it plays between.
    pub fn span(&self) -> [f64; 2] {
        let duration = self.duration.unwrap_or_default();
        let [start, end] = self.cue.range.map(|frame| (frame / self.cue.frames_per_second).min(duration));
        [start, if self.cue.range[1] > 0.0 { end.max(start) } else { duration }]
    }

    /// Returns whether it has just come to its end.
    fn advance(&mut self, duration: f64, dt: f64) -> bool {
        let is_new = self.duration.replace(duration).is_none();
        let ([start, end], speed) = (self.span(), self.cue.speed);
        let length = end - start;
        if is_new && speed < 0.0 {
            self.elapsed = length;
        }
        if !self.is_playing {
            return false;
        }
        let elapsed = self.elapsed + speed * dt;
        if self.cue.loops {
            self.elapsed = if length > 0.0 { elapsed.rem_euclid(length) } else { 0.0 };
            return false;
        }
        self.has_ended = if speed < 0.0 { elapsed <= 1e-6 } else { elapsed >= length - 1e-6 };
        (self.elapsed, self.is_playing) = (elapsed.clamp(0.0, length), !self.has_ended);
        self.has_ended
    }
}

impl Animations {
    /// For an editor, which plays one entity's `Animator` and leaves the others at rest.
    pub fn of_only(entity: EntityId) -> Self {
        Self { only: Some(entity), ..Self::default() }
    }

    /// The clip that is playing goes on, at the new speed. So does one that has ended and is asked for on every tick.
    pub fn play(&mut self, world: &World, entity: EntityId, cue: Cue) {
        let Some(player) = self.player(world, entity) else { return };
        let is_insisting = std::mem::take(&mut player.since_asked) <= 1;
        let is_same = |it: &Cue| it.clip.to_lowercase() == cue.clip.to_lowercase() && it.range == cue.range;
        if let Some(present) = player.layers.last_mut().filter(|it| is_same(&it.cue) && (!it.has_ended || is_insisting))
        {
            present.has_ended &= !cue.loops;
            (present.is_playing, present.cue) = (!present.has_ended, cue);
            return;
        }
        if player.layers.len() == MOST_LAYERS {
            player.layers.remove(0);
            player.layers[0].weight = 1.0;
        }
        let weight = if cue.fade > 0.0 && !player.layers.is_empty() { 0.0 } else { 1.0 };
        player.layers.push(Playback { cue, elapsed: 0.0, weight, is_playing: true, duration: None, has_ended: false });
        player.is_posed = false;
    }

    pub fn set_playing(&mut self, world: &World, entity: EntityId, is_playing: bool) {
        for layer in self.existing(world, entity).into_iter().flat_map(|player| &mut player.layers) {
            layer.is_playing = is_playing && !layer.has_ended;
        }
    }

    /// The model holds its pose, or with `resets` goes back to rest.
    pub fn stop(&mut self, world: &World, entity: EntityId, resets: bool) {
        let Some(player) = self.existing(world, entity) else { return };
        player.layers.iter_mut().for_each(|layer| (layer.is_playing, layer.has_ended) = (false, true));
        player.layers.retain(|_| !resets);
        (player.is_posed, player.since_asked) = (false, u8::MAX);
    }

    /// `None` leaves the morph to clips and components again.
    pub fn set_morph(&mut self, world: &World, entity: EntityId, name: Arc<str>, weight: Option<f32>) {
        let Some(player) = self.player(world, entity) else { return };
        player.morphs.remove(&name);
        player.morphs.extend(weight.map(|weight| (name, weight)));
        player.is_posed = false;
    }

    /// Of the entity that was told to play, or of its model.
    pub fn playback(&self, world: &World, entity: EntityId) -> Option<&Playback> {
        let model = (!self.players.is_empty()).then(|| world.model_of(entity))??;
        self.players.get(&model).filter(|player| [player.owner, model].contains(&entity))?.layers.last()
    }

    /// The entities that were told to play.
    pub fn owners(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.players.values().map(|player| player.owner)
    }

    /// By owner, each with the seconds that it has played for.
    pub fn recitals(&self) -> impl Iterator<Item = (EntityId, Recital, f64)> {
        self.players.values().map(|Player { owner, layers, morphs, .. }| {
            let cue = layers.last().map(|layer| (layer.cue.clone(), layer.is_playing));
            (*owner, Recital { cue, morphs: morphs.clone() }, layers.last().map_or(0.0, |layer| layer.elapsed))
        })
    }

    pub fn recite(&mut self, world: &World, (owner, Recital { cue, morphs }, elapsed): (EntityId, Recital, f64)) {
        let Some(player) = self.player(world, owner) else { return };
        (player.morphs, player.since_asked, player.is_posed) = (morphs, 0, false);
        let Some((cue, is_playing)) = cue else { return self.stop(world, owner, true) };
        self.play(world, owner, cue);
        if let Some(layer) = self.existing(world, owner).and_then(|player| player.layers.last_mut()) {
            (layer.elapsed, layer.is_playing, layer.has_ended) = (elapsed, is_playing, !is_playing);
        }
    }

    /// Poses the models, and returns each owner whose clip has ended, with the clip's name.
    pub fn advance(&mut self, world: &mut World, loaded: &Loaded, dt: f64) -> Vec<(EntityId, Arc<str>)> {
        self.follow(world);
        let mut ended = Vec::new();
        for (&entity, player) in &mut self.players {
            let asset = world.get::<MeshAsset>(entity).and_then(|it| it.asset).filter(|_| world.is_enabled(entity));
            let Some(model) = asset.and_then(|asset| loaded.get(asset)?.model()) else { continue };
            player.since_asked = player.since_asked.saturating_add(1);
            player.layers.retain_mut(|layer| {
                let found = find_clip(model, &layer.cue.clip);
                let path = || world.tree().path(player.owner);
                found.inspect_err(|why| self.problems.note(format!("{} cannot be animated: {why}", path()))).is_ok()
            });
            player.rig.take_if(|rig| !rig.claims(model));
            player.is_posed &= player.rig.is_some();
            let rig = player.rig.get_or_insert_with(|| Rig::new(world, entity, model.clone()));
            let (count, mut blend) = (player.layers.len(), Vec::new());
            for (index, layer) in player.layers.iter_mut().enumerate() {
                let clip = find_clip(model, &layer.cue.clip).unwrap_or_default();
                let is_fading = layer.weight < 1.0 && (layer.is_playing || layer.has_ended);
                player.is_posed &= !layer.is_playing && !is_fading;
                if is_fading {
                    layer.weight = (layer.weight + dt / layer.cue.fade.max(1e-9) + 1e-9).min(1.0);
                }
                if layer.advance(model.clips[clip].duration().into(), dt) && index + 1 == count {
                    ended.push((player.owner, model.clips[clip].name.as_str().into()));
                }
                blend.push((clip, layer.span()[0] + layer.elapsed, layer.weight));
            }
            let hidden = player.layers.iter().rposition(|layer| layer.weight == 1.0).unwrap_or(0);
            player.layers.drain(..hidden);
            if !std::mem::replace(&mut player.is_posed, true) {
                rig.pose(world, &blend[hidden..], &player.morphs);
            }
        }
        ended
    }

    /// Puts every model back at rest.
    pub fn release(self, world: &mut World) {
        self.players.into_values().filter_map(|player| player.rig).for_each(|rig| rig.release(world));
    }

    fn follow(&mut self, world: &World) {
        if !self.watch.has_news(world, &[ComponentId::Animator, ComponentId::MeshAsset]) {
            return;
        }
        self.players.retain(|&model, _| world.has(model, ComponentId::MeshAsset));
        self.players.values_mut().for_each(|player| player.rig.iter_mut().for_each(Rig::doubt));
        let (mut before, only) = (std::mem::take(&mut self.animators), self.only);
        for (entity, animator) in world.enabled_with::<Animator>().filter(|it| only.is_none_or(|only| only == it.0)) {
            let Some(model) = world.model_of(entity) else {
                self.problems.note(format!("{} has an Animator, and no model", world.tree().path(entity)));
                continue;
            };
            let now = (animator, model);
            if before.remove(&entity).as_ref() != Some(&now) {
                self.play(world, entity, Cue::from(&now.0));
                self.set_playing(world, entity, now.0.playing);
            }
            self.animators.insert(entity, now);
        }
        before.into_keys().for_each(|entity| self.stop(world, entity, true));
    }

    fn existing(&mut self, world: &World, entity: EntityId) -> Option<&mut Player> {
        self.follow(world);
        self.players.get_mut(&world.model_of(entity)?)
    }

    fn player(&mut self, world: &World, owner: EntityId) -> Option<&mut Player> {
        self.follow(world);
        let model = world.model_of(owner)?;
        if self.players.len() >= MAX_MODELS && !self.players.contains_key(&model) {
            self.problems.note(format!("at most {MAX_MODELS} models can be animated; the rest stay at rest"));
            return None;
        }
        let (layers, morphs) = Default::default();
        let fresh = Player { owner, layers, morphs, since_asked: u8::MAX, rig: None, is_posed: false };
        Some(self.players.entry(model).or_insert(fresh))
    }
}
