//! A scene at one moment, prepared for tracing.

use weft_format::{Drawable, EntityId, Environment, Loaded, schema::Fog};

use crate::{Film, lamps::Lamps, path, scene::Scene, sky::Dome};

/// How many times brighter than white, or than the sky if that is more, one sample of indirect light may be.
const FIREFLY: f32 = 10.0;

/// It shares meshes and images with the [`Loaded`] that it was made from, and borrows nothing.
pub struct Tracer {
    pub(crate) scene: Scene,
    pub(crate) lamps: Lamps,
    pub(crate) dome: Dome,
    pub(crate) fog: Option<Fog>,
    pub(crate) brightest_indirect: f32,
}

impl Tracer {
    /// The order of `drawables` makes no difference to the picture.
    pub fn new(drawables: &[(EntityId, Drawable)], loaded: &Loaded, environment: &Environment) -> Self {
        let mut sorted = Vec::from_iter(drawables);
        sorted.sort_by_key(|(entity, _)| *entity);
        let drawables = sorted.iter().map(|(_, drawable)| drawable);
        let dome = Dome::new(environment.sky, loaded);
        let white = (-environment.finish.exposure).exp2() as f32;
        Self {
            scene: Scene::new(drawables.clone(), loaded),
            lamps: Lamps::new(drawables, &environment.sky),
            fog: environment.fog,
            brightest_indirect: FIREFLY * white.max(dome.brightness()),
            dome,
        }
    }

    /// Adds one sample to each pixel, on all cores. The result does not depend on how many there are.
    pub fn expose(&self, film: &mut Film) {
        film.add(|ray, sampler| path::follow(self, ray, sampler));
    }
}
