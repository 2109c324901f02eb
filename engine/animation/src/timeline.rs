//! Timelines: what their tracks say at a time, and where each has got to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use weft_format::{
    Edit, EntityId,
    schema::{ComponentId, KeyTime, KeyValue, Keyed, Timeline, Track, value_at},
};
use weft_runtime::{Problems, Watch, World};

/// What a timeline's tracks say at one time.
#[derive(Default)]
pub struct Moment {
    /// For the fields that do not have their values yet.
    pub edits: Vec<Edit>,
    /// The one that the last cut went to.
    pub camera: Option<EntityId>,
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Playhead {
    pub seconds: f64,
    pub is_playing: bool,
    /// In place of the timeline's own.
    speed: Option<f64>,
    /// Whether it has been moved, and the scene has yet to show that.
    is_due: bool,
    /// The camera that it has cut to.
    camera: Option<EntityId>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Timelines {
    playheads: BTreeMap<EntityId, Playhead>,
    /// Those that have been started for their `autoplay`.
    started: BTreeSet<EntityId>,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub problems: Problems,
}

impl Moment {
    pub fn of(world: &World, timeline: EntityId, seconds: f64) -> Self {
        let (mut moment, mut last_cut) = (Self::default(), None);
        for entity in world.tree().children(Some(timeline)).filter(|&child| world.is_enabled(child)) {
            let Some(Track { target: Some(target), field, keys }) = world.get(entity) else { continue };
            // A game may have destroyed it.
            let Some((components, name)) = world.components(target).zip(world.tree().name(target)) else { continue };
            let keyed = Keyed::find(&field).and_then(|keyed| keyed.refusal(&components, name).map_or(Ok(keyed), Err));
            match keyed {
                Ok(Keyed::Field(field)) => {
                    let value = value_at(&keys, field.kind(), seconds);
                    let is_news = |value: &_| components.value(field) != *value;
                    moment.edits.extend(value.filter(is_news).map(|it| Edit::Set {
                        entity: target,
                        field,
                        value: Some(it),
                    }));
                }
                Ok(Keyed::Cut) => {
                    let cut = keys.range(..=KeyTime::reached_at(seconds)).next_back();
                    last_cut = last_cut
                        .max(cut.map(|(&time, key)| (time, (key.value != KeyValue::Number(0.0)).then_some(target))));
                }
                Err(why) => moment.problems.push(format!("the track {} is left out: {why}", world.tree().path(entity))),
            }
        }
        Self { camera: last_cut.and_then(|(_, camera)| camera), ..moment }
    }
}

impl Timelines {
    /// It goes on from where it is, or starts again if it is at its end.
    pub fn play(&mut self, world: &World, entity: EntityId, speed: Option<f64>) {
        let Some((timeline, playhead)) = self.find(world, entity) else { return };
        let is_backwards = speed.unwrap_or(timeline.speed) < 0.0;
        let [start, end] = if is_backwards { [timeline.duration, 0.0] } else { [0.0, timeline.duration] };
        if !playhead.is_playing && playhead.seconds.min(timeline.duration) == end {
            playhead.seconds = start;
        }
        (playhead.is_playing, playhead.speed) = (true, speed);
    }

    pub fn pause(&mut self, world: &World, entity: EntityId) {
        self.find(world, entity).into_iter().for_each(|(_, playhead)| playhead.is_playing = false);
    }

    /// Fields keep the values that it gave them, and the camera goes back to the game.
    pub fn stop(&mut self, world: &World, entity: EntityId) {
        self.follow(world);
        self.playheads.remove(&entity);
    }

    pub fn seek(&mut self, world: &World, entity: EntityId, seconds: f64) {
        if let Some((timeline, playhead)) = self.find(world, entity) {
            (playhead.seconds, playhead.is_due) = (seconds.clamp(0.0, timeline.duration), true);
        }
    }

    pub fn playhead(&self, entity: EntityId) -> Playhead {
        self.playheads.get(&entity).copied().unwrap_or_default()
    }

    /// The one that a timeline has cut to.
    pub fn camera(&self) -> Option<EntityId> {
        self.playheads.values().find_map(|playhead| playhead.camera)
    }

    /// Returns those that have come to their ends.
    pub fn advance(&mut self, world: &mut World, dt: f64) -> Vec<EntityId> {
        self.follow(world);
        let mut ended = Vec::new();
        for (&entity, playhead) in self.playheads.iter_mut().filter(|(_, it)| it.is_playing || it.is_due) {
            let Some(timeline) = world.get::<Timeline>(entity) else { continue };
            let has_ended = playhead.is_playing && playhead.advance(timeline, dt);
            let Moment { edits, camera, problems } = Moment::of(world, entity, playhead.seconds);
            edits.iter().for_each(|edit| _ = world.apply(edit));
            problems.into_iter().for_each(|problem| self.problems.note(problem));
            (playhead.camera, playhead.is_due) = (camera.filter(|_| !has_ended), false);
            ended.extend(has_ended.then_some(entity));
        }
        ended
    }

    fn find(&mut self, world: &World, entity: EntityId) -> Option<(Timeline, &mut Playhead)> {
        self.follow(world);
        Some((world.get(entity).filter(|_| world.is_enabled(entity))?, self.playheads.entry(entity).or_default()))
    }

    fn follow(&mut self, world: &World) {
        if !self.watch.has_news(world, &[ComponentId::Timeline]) {
            return;
        }
        self.playheads.retain(|&entity, _| world.is_enabled(entity) && world.has(entity, ComponentId::Timeline));
        let wanted =
            world.enabled_with::<Timeline>().filter(|(_, timeline)| timeline.autoplay).map(|(entity, _)| entity);
        let before = std::mem::replace(&mut self.started, wanted.collect());
        for entity in &self.started - &before {
            self.play(world, entity, None);
        }
    }
}

impl Playhead {
    /// Returns whether it has come to its end.
    fn advance(&mut self, Timeline { duration, loops, speed, .. }: Timeline, dt: f64) -> bool {
        let speed = self.speed.unwrap_or(speed);
        let seconds = self.seconds + speed * dt;
        let end = if speed < 0.0 { 0.0 } else { duration };
        let has_ended = !loops && (end - seconds) * speed.signum() <= 1e-7;
        self.seconds = if has_ended { end } else { seconds.rem_euclid(duration) };
        self.is_playing = !has_ended;
        has_ended
    }
}
