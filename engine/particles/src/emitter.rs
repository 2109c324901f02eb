//! When one emitter's particles are born.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use fastrand::Rng;
use glam::DAffine3;
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Loaded, Spray,
    schema::{ParticleBlend, ParticleEmitter, ParticleSpace},
};

use crate::particle::{Look, Particle};

#[derive(Serialize, Deserialize)]
pub(crate) struct Emitter {
    settings: ParticleEmitter,
    #[serde(with = "seed")]
    random: Rng,
    /// Up to a quarter may be dead, so that a tick need not visit them all.
    particles: Vec<Particle>,
    /// When each that is alive dies, as bits, which are in the order of the times.
    deaths: BinaryHeap<Reverse<u64>>,
    /// As of the last advance.
    matrix: DAffine3,
    /// Seconds since it came.
    clock: f64,
    /// The part of a particle that the stream has not given yet.
    carry: f64,
    /// Those that scripts have asked for.
    pub(crate) owed: f64,
    /// `None` once the only burst is over.
    next_burst: Option<f64>,
    /// Whether it shows just what [`Emitter::show_off`] left.
    is_still: bool,
}

/// A generator's whole state is its seed.
mod seed {
    use super::{Deserialize, Rng, Serialize};

    pub(super) fn serialize<S: serde::Serializer>(random: &Rng, serializer: S) -> Result<S::Ok, S::Error> {
        random.get_seed().serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Rng, D::Error> {
        u64::deserialize(deserializer).map(Rng::with_seed)
    }
}

impl Emitter {
    pub(crate) fn new(entity: EntityId, settings: ParticleEmitter, matrix: DAffine3) -> Self {
        let (random, particles) = (random(entity, &settings), Vec::new());
        Self {
            settings,
            random,
            particles,
            deaths: BinaryHeap::new(),
            matrix,
            clock: 0.0,
            carry: 0.0,
            owed: 0.0,
            next_burst: Some(0.0),
            is_still: false,
        }
    }

    /// Its particles follow from this and its past.
    pub(crate) fn digest(&self) -> impl Serialize {
        (self.random.get_seed(), self.count(), self.clock, self.carry, self.owed, self.next_burst)
    }

    pub(crate) fn count(&self) -> usize {
        self.deaths.len()
    }

    pub(crate) fn is_new(&self) -> bool {
        self.clock == 0.0
    }

    pub(crate) fn is_still_at(&self, matrix: DAffine3) -> bool {
        self.is_still && self.matrix == matrix
    }

    /// The particles that are out take on the new look.
    pub(crate) fn change(&mut self, entity: EntityId, settings: ParticleEmitter) {
        let before = mem::replace(&mut self.settings, settings);
        self.is_still &= before == settings;
        if before.seed != settings.seed {
            self.random = random(entity, &settings);
        }
        if before.space != settings.space {
            self.particles.clear();
            self.deaths.clear();
        }
        if (settings.emitting && !before.emitting) || before.burst_interval != settings.burst_interval {
            self.next_burst = Some(self.clock);
        }
    }

    /// It ends with at most `room` particles, and returns whether that is all it wanted.
    pub(crate) fn advance(&mut self, matrix: DAffine3, dt: f64, room: usize) -> bool {
        let ParticleEmitter { emitting, rate, burst, burst_interval, .. } = self.settings;
        let (start, from) = (self.clock, mem::replace(&mut self.matrix, matrix).translation);
        self.clock += dt;
        self.is_still = false;
        self.bury();

        let due = self.carry + if emitting { rate * dt } else { 0.0 };
        let streamed = (due + 1e-9).floor();
        let stream = (1..=streamed as usize).map(|number| start + ((number as f64 - self.carry) / rate).clamp(0.0, dt));
        let mut bursts = vec![(start, mem::take(&mut self.owed))];
        while let Some(time) = self.next_burst.filter(|&time| emitting && time < self.clock - 1e-9) {
            bursts.push((time.max(start), burst.round()));
            self.next_burst = (burst_interval > 0.0).then(|| time + burst_interval.max(1.0 / 60.0));
        }
        let mut births =
            bursts.into_iter().flat_map(|(time, count)| std::iter::repeat_n(time, count as usize)).chain(stream);
        for born in births.by_ref().take(room.saturating_sub(self.count())) {
            let translation = from.lerp(matrix.translation, if dt > 0.0 { (born - start) / dt } else { 1.0 });
            let place = match self.settings.space {
                ParticleSpace::World => DAffine3 { translation, ..matrix },
                ParticleSpace::Local => DAffine3::IDENTITY,
            };
            let particle = Particle::new(&self.settings, &place, born, &mut self.random);
            self.deaths.push(Reverse(particle.dies.to_bits()));
            self.particles.push(particle);
        }
        let is_all = births.next().is_none();
        self.carry = due - streamed;
        is_all
    }

    fn bury(&mut self) {
        while self.deaths.peek().is_some_and(|&Reverse(dies)| f64::from_bits(dies) <= self.clock) {
            self.deaths.pop();
        }
        if 4 * self.count() < 3 * self.particles.len() {
            self.particles.retain(|particle| particle.dies > self.clock);
        }
    }

    /// Starts again, and goes to where a stream is full or a burst has opened.
    pub(crate) fn show_off(&mut self, entity: EntityId, matrix: DAffine3, room: usize) -> bool {
        let ParticleEmitter { lifetime, rate, .. } = self.settings;
        *self = Self::new(entity, self.settings, matrix);
        let is_all = self.advance(matrix, if rate > 0.0 { lifetime } else { lifetime / 3.0 }, room);
        self.is_still = true;
        is_all
    }

    /// Like [`Emitter::advance`], but one that waits for a script or has only one burst shows that again and again.
    pub(crate) fn rehearse(&mut self, matrix: DAffine3, dt: f64, room: usize) -> bool {
        if self.count() == 0 && self.next_burst.is_none_or(|time| time < self.clock) {
            self.next_burst = Some(self.clock);
        }
        let emitting = mem::replace(&mut self.settings.emitting, true);
        let is_all = self.advance(matrix, dt, room);
        self.settings.emitting = emitting;
        is_all
    }

    pub(crate) fn spray(&self, loaded: &Loaded, behind: f64) -> Spray {
        let look = Look::new(&self.settings, &self.matrix);
        let mut sprites = Vec::with_capacity(self.count());
        sprites.extend(self.particles.iter().filter_map(|particle| particle.sprite(&look, self.clock - behind)));
        Spray {
            origin: self.matrix.translation,
            sprites,
            texture: self.settings.texture.and_then(|image| loaded.get(image)?.image().cloned()),
            is_additive: self.settings.blend == ParticleBlend::Additive,
        }
    }
}

fn random(entity: EntityId, settings: &ParticleEmitter) -> Rng {
    Rng::with_seed(if settings.seed >= 1.0 { settings.seed as u64 } else { u64::from_be_bytes(entity.0) })
}
