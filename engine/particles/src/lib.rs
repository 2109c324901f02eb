//! Particle emitters.
//!
//! A particle keeps only how it was born. Where it is at any age has a closed form, so a tick costs what is born and
//! dies in it, a frame can fall between two ticks, and an editor can show an emitter without running it.

mod emitter;
mod particle;

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Loaded, Spray,
    schema::{ComponentId, ParticleEmitter},
};
use weft_runtime::{Problems, Watch, World};

use self::emitter::Emitter;

/// Alive at once, in a whole scene.
pub const MAX_PARTICLES: usize = 250_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Emitters {
    emitters: BTreeMap<EntityId, Emitter>,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub problems: Problems,
}

impl Emitters {
    pub fn is_empty(&self) -> bool {
        self.emitters.is_empty()
    }

    /// What a state hash covers: enough to tell two runs apart, without visiting each particle.
    pub fn digest(&self) -> impl Serialize {
        Vec::from_iter(self.emitters.iter().map(|(entity, emitter)| (entity, emitter.digest())))
    }

    /// How many of an entity's are alive.
    pub fn count(&self, entity: EntityId) -> usize {
        self.emitters.get(&entity).map_or(0, Emitter::count)
    }

    /// They come out in the next advance.
    pub fn emit(&mut self, world: &World, entity: EntityId, count: usize) {
        self.follow(world);
        self.emitters.entry(entity).and_modify(|emitter| emitter.owed += count as f64);
    }

    pub fn advance(&mut self, world: &World, dt: f64) {
        self.follow(world);
        self.each(world, |entity, emitter, room| emitter.advance(world.matrix(Some(entity)), dt, room));
    }

    /// For a world that is not being played. The emitters that `runs` go on, and start over when they are spent. The
    /// others stand still at a moment that shows what they do. Returns whether any looks different.
    pub fn preview(&mut self, world: &World, dt: f64, runs: impl Fn(EntityId) -> bool) -> bool {
        let mut has_changed = self.follow(world);
        self.each(world, |entity, emitter, room| {
            let (matrix, runs) = (world.matrix(Some(entity)), runs(entity));
            if emitter.is_new() || (!runs && !emitter.is_still_at(matrix)) {
                has_changed = true;
                return emitter.show_off(entity, matrix, room);
            }
            has_changed |= runs && dt > 0.0;
            !(runs && dt > 0.0) || emitter.rehearse(matrix, dt, room)
        });
        has_changed
    }

    /// `behind` is how many seconds before the last advance the picture is of.
    pub fn sprays(&self, loaded: &Loaded, behind: f64, shows: impl Fn(EntityId) -> bool) -> Option<Arc<[Spray]>> {
        let shown = self.emitters.iter().filter(|&(&entity, emitter)| emitter.count() > 0 && shows(entity));
        let sprays = Vec::from_iter(shown.map(|(_, emitter)| emitter.spray(loaded, behind)));
        (!sprays.is_empty()).then(|| sprays.into())
    }

    /// `step` is given how many more particles there is room for, and returns whether that was enough.
    fn each(&mut self, world: &World, mut step: impl FnMut(EntityId, &mut Emitter, usize) -> bool) {
        let mut total: usize = self.emitters.values().map(Emitter::count).sum();
        for (&entity, emitter) in &mut self.emitters {
            total -= emitter.count();
            if !step(entity, emitter, MAX_PARTICLES.saturating_sub(total)) {
                let path = world.tree().path(entity);
                self.problems
                    .note(format!("{path} emits too much: a scene can have {MAX_PARTICLES} particles at once"));
            }
            total += emitter.count();
        }
    }

    fn follow(&mut self, world: &World) -> bool {
        let has_news = self.watch.has_news(world, &[ComponentId::ParticleEmitter]);
        if has_news {
            let mut before = std::mem::take(&mut self.emitters);
            for (entity, settings) in world.enabled_with::<ParticleEmitter>() {
                let fresh = || Emitter::new(entity, settings, world.matrix(Some(entity)));
                let emitter = self.emitters.entry(entity).or_insert(before.remove(&entity).unwrap_or_else(fresh));
                emitter.change(entity, settings);
            }
        }
        has_news
    }
}
