//! One path from the eye. At each surface it gathers the lamps and the sky, and then goes on the way that the material
//! picks, until Russian roulette ends it.
//!
//! The sky is reached both ways, so the two are weighed by the power heuristic (multiple importance sampling).

use glam::Vec3;

use crate::{
    Tracer,
    bsdf::{Bsdf, Detail, Sample},
    lamps::Receiver,
    ray::Ray,
    sampler::Sampler,
    scene::{Blockers, Hit, Place},
};

/// With those that it passes straight through.
const MOST_SURFACES: usize = 64;
/// Roulette starts after this many turns.
const SAFE_TURNS: u32 = 2;
/// Ends paths in a white room too.
const BEST_ODDS: f32 = 0.95;
/// How many points and spots light a surface that the eye sees. Later surfaces get one.
const FIRST_PICKS: usize = 4;
/// A turn whose direction is less likely than this, for each steradian, blurs what the path meets later.
const SCATTERED: f32 = 2.0;

struct Path<'a> {
    tracer: &'a Tracer,
    ray: Ray,
    /// The last surface that this ray went straight through.
    passed: Option<Hit>,
    /// How much of the light along the ray gets to the eye.
    throughput: Vec3,
    turns: u32,
    /// Of the last turn's direction. `None` if a sample of the sky could not have stood in for it.
    density: Option<f32>,
    detail: Detail,
    light: Vec3,
}

/// The light that comes back along a ray from the eye.
pub(crate) fn follow(tracer: &Tracer, ray: Ray, sampler: &mut Sampler) -> Vec3 {
    let (throughput, light) = (Vec3::ONE, Vec3::ZERO);
    let mut path = Path { tracer, ray, passed: None, throughput, turns: 0, density: None, detail: Detail::Full, light };
    for _ in 0..MOST_SURFACES {
        if !path.advance(sampler) {
            break;
        }
    }
    path.light
}

impl Path<'_> {
    /// Returns whether it goes on.
    fn advance(&mut self, sampler: &mut Sampler) -> bool {
        let scene = &self.tracer.scene;
        let hit = scene.nearest(self.ray, self.passed);
        self.cross_fog(hit.map_or(f64::INFINITY, |hit| hit.distance()));
        let Some(hit) = hit else {
            self.escape();
            return false;
        };
        let spot = scene.spot(&hit);
        let place = Place::new(&spot);
        let substance = spot.instance.paint.substance(&spot, &place);
        self.gather(substance.emission * substance.opacity, self.turns > 1);

        let bsdf = Bsdf::new(&substance, -self.ray.direction.as_vec3(), self.detail);
        if bsdf.scatters() {
            let receiver = Receiver { scene, place: &place, bsdf: &bsdf };
            let lamps = self.tracer.lamps.light(&receiver, if self.turns == 0 { FIRST_PICKS } else { 1 }, sampler);
            self.gather(lamps + self.sample_sky(&place, &bsdf, sampler), self.turns > 0);
        }
        match bsdf.sample(sampler.pair()) {
            None => false,
            Some(Sample::Straight { weight }) => {
                self.throughput *= weight;
                self.passed = Some(hit);
                true
            }
            Some(Sample::Turned { weight, direction, density, passes_through }) => {
                self.throughput *= weight;
                self.turn(&place, direction, density, passes_through);
                self.survives(sampler)
            }
        }
    }

    fn gather(&mut self, light: Vec3, is_clamped: bool) {
        let light = self.throughput * light;
        let excess = if is_clamped { light.max_element() / self.tracer.brightest_indirect } else { 0.0 };
        self.light += light / excess.max(1.0);
    }

    /// Only what the eye looks at, if need be through glass, is fogged. Those are the rays that cull.
    fn cross_fog(&mut self, end: f64) {
        let Some(fog) = self.tracer.fog.filter(|_| self.ray.culls) else { return };
        let start = self.passed.map_or(0.0, |passed| passed.distance());
        let opacity = fog.opacity(self.ray.at(start).as_vec3(), self.ray.direction.as_vec3(), (end - start) as f32);
        self.gather(fog.color.as_vec3() * opacity, false);
        self.throughput *= 1.0 - opacity;
    }

    fn escape(&mut self) {
        let (dome, direction) = (&self.tracer.dome, self.ray.direction.as_vec3());
        if self.turns == 0 {
            return self.gather(dome.backdrop(direction) + self.tracer.lamps.glare(direction), false);
        }
        let (light, rival) = dome.light(direction);
        let weight = self.density.map_or(1.0, |density| power_heuristic(density, rival));
        self.gather(light * weight, self.turns > 1 || self.density.is_none());
    }

    fn sample_sky(&self, place: &Place, bsdf: &Bsdf, sampler: &mut Sampler) -> Vec3 {
        let Some((direction, light, density)) = self.tracer.dome.sample(sampler.pair()) else { return Vec3::ZERO };
        let passes_through = place.flat.dot(direction) < 0.0;
        let (value, rival) = bsdf.value(direction, passes_through);
        if value == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let left = self.tracer.scene.transmittance(self.leaving(place, direction, passes_through), Blockers::All);
        value * light * left * (power_heuristic(density, rival) / density)
    }

    fn turn(&mut self, place: &Place, direction: Vec3, density: f32, passes_through: bool) {
        // A leaning normal can send a path to the wrong side of its triangle. Folding it back keeps its energy.
        let is_folded = (place.flat.dot(direction) < 0.0) != passes_through;
        let direction = if is_folded { direction.reflect(place.flat) } else { direction };
        self.ray = self.leaving(place, direction.normalize(), passes_through);
        self.passed = None;
        self.turns += 1;
        self.density = (!is_folded).then_some(density);
        self.detail = if density < SCATTERED || self.detail == Detail::Soft { Detail::Soft } else { Detail::Clear };
    }

    fn leaving(&self, place: &Place, direction: Vec3, passes_through: bool) -> Ray {
        Ray { culls: self.ray.culls && passes_through, ..Ray::endless(place.exit(passes_through), direction) }
    }

    fn survives(&mut self, sampler: &mut Sampler) -> bool {
        if self.turns <= SAFE_TURNS {
            return true;
        }
        let odds = self.throughput.max_element().min(BEST_ODDS);
        self.throughput /= odds;
        sampler.number() < odds
    }
}

fn power_heuristic(own: f32, rival: f32) -> f32 {
    (1.0 + (rival / own).powi(2)).recip()
}
