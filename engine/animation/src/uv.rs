//! Textures that scroll, and tweens of a `UvTransform`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use weft_format::{
    Edit, EntityId,
    schema::{ComponentId::UvTransform as ID, UvTransform, Value},
};
use weft_runtime::{Watch, World};

/// The first fields of a `UvTransform`: offset, scale and rotation.
type Channels<T = f64> = [T; 5];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct UvTween {
    /// U and V of the offset, U and V of the scale, and the rotation. `None` stays as it is.
    pub goal: Channels<Option<f64>>,
    pub duration: f64,
    /// Whether the goal is added to what there is, or for a scale multiplies it.
    pub is_relative: bool,
}

#[derive(Serialize, Deserialize)]
struct Running {
    tween: UvTween,
    from: Channels,
    /// As it was before the first tween.
    original: Channels,
    elapsed: f64,
    is_playing: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct UvMotions {
    tweens: BTreeMap<EntityId, Running>,
    #[serde(skip)]
    scrolling: Vec<EntityId>,
    #[serde(skip)]
    watch: Watch,
}

impl UvMotions {
    /// Gives the entity a `UvTransform` if need be. The tween that is playing carries on.
    pub fn start(&mut self, world: &mut World, entity: EntityId, tween: UvTween) {
        let running = self.tweens.get(&entity);
        if running.is_some_and(|it| it.is_playing && it.tween == tween) {
            return;
        }
        if !world.has(entity, ID) && world.apply(&Edit::Component { entity, component: ID, present: true }).is_err() {
            return;
        }
        let from = channels(world.get(entity).unwrap_or_default());
        let original = running.map_or(from, |it| it.original);
        self.tweens.insert(entity, Running { tween, from, original, elapsed: 0.0, is_playing: true });
    }

    pub fn stop(&mut self, world: &mut World, entity: EntityId, resets: bool) {
        let Some(running) = self.tweens.get_mut(&entity) else { return };
        running.is_playing = false;
        if resets {
            running.elapsed = 0.0;
            write(world, entity, running.original.map(Some));
        }
    }

    /// The seconds that have passed of the entity's last tween, its duration, and whether it is playing.
    pub fn progress(&self, entity: EntityId) -> Option<(f64, f64, bool)> {
        self.tweens.get(&entity).map(|it| (it.elapsed, it.tween.duration, it.is_playing))
    }

    pub fn advance(&mut self, world: &mut World, dt: f64) {
        if self.watch.has_news(world, &[ID]) {
            self.tweens.retain(|&entity, _| world.has(entity, ID));
            let scrolling =
                world.enabled_with::<UvTransform>().filter(|(_, it)| [it.scroll_u, it.scroll_v] != [0.0; 2]);
            self.scrolling = scrolling.map(|(entity, _)| entity).collect();
        }
        for &entity in &self.scrolling {
            let UvTransform { offset_u, offset_v, scroll_u, scroll_v, .. } = world.get(entity).unwrap_or_default();
            // A whole number of repeats is no offset, and 32 bits could not hold an hour of them.
            let [u, v] = [offset_u + scroll_u * dt, offset_v + scroll_v * dt].map(|offset| Some(offset % 2.0));
            write(world, entity, [u, v, None, None, None]);
        }
        for (&entity, running) in &mut self.tweens {
            if running.is_playing && world.is_enabled(entity) {
                write(world, entity, running.advance(dt));
            }
        }
    }
}

impl Running {
    fn advance(&mut self, dt: f64) -> Channels<Option<f64>> {
        let UvTween { goal, duration, is_relative } = self.tween;
        self.is_playing = self.elapsed + dt < duration - 1e-7;
        self.elapsed = if self.is_playing { self.elapsed + dt } else { duration };
        let fraction = if self.is_playing { self.elapsed / duration } else { 1.0 };
        std::array::from_fn(|channel| {
            let (from, goal) = (self.from[channel], goal[channel]?);
            let goal = match channel {
                _ if !is_relative => goal,
                2 | 3 => from * goal,
                _ => from + goal,
            };
            Some(from + (goal - from) * fraction)
        })
    }
}

fn channels(UvTransform { offset_u, offset_v, scale_u, scale_v, rotation, .. }: UvTransform) -> Channels {
    [offset_u, offset_v, scale_u, scale_v, rotation]
}

fn write(world: &mut World, entity: EntityId, values: Channels<Option<f64>>) {
    for (field, value) in ID.fields().zip(values).filter_map(|(field, value)| Some((field, value?))) {
        let _ = world.apply(&Edit::Set { entity, field, value: Some(Value::Number(value.clamp(-1e6, 1e6))) });
    }
}
