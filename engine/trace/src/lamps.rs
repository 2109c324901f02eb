//! Next-event estimation for lamps, which no path can meet by chance.
//!
//! Every sun is tried. Among many points and spots, a few are picked by what they would give if nothing shaded them:
//! their shares are laid end to end, and evenly spaced marks fall on some (systematic sampling).

use std::f32::consts::PI;

use glam::Vec3;
use weft_format::{
    Drawable, Lamp,
    schema::{Sky, SkyKind},
};

use crate::{
    bsdf::Bsdf,
    ray::Ray,
    sampler::{Sampler, on_cap},
    scene::{Blockers, Place, Scene},
};

/// The angular radius of a sun: about twice the real one's, which softens its shadows a little.
const SUN_RADIUS: f32 = 0.01;
/// Shadow rays go this part of the way, so that a lamp which lies in a wall is not hidden by it.
const NEARLY: f64 = 0.9999;

pub(crate) struct Lamps {
    suns: Vec<Lamp>,
    bulbs: Vec<Lamp>,
    /// The sun that shows in the sky.
    shown: Option<Lamp>,
}

/// A spot that is being lit.
pub(crate) struct Receiver<'a> {
    pub scene: &'a Scene,
    pub place: &'a Place,
    pub bsdf: &'a Bsdf,
}

impl Lamps {
    pub(crate) fn new<'a>(drawables: impl Iterator<Item = &'a Drawable>, sky: &Sky) -> Self {
        let lamps = drawables.filter_map(|drawable| Some(Lamp::new(*drawable.light.as_deref()?, &drawable.world)));
        let (suns, bulbs): (Vec<_>, _) = Lamp::shining(lamps, sky).into_iter().partition(Lamp::is_sun);
        let shown = suns.iter().copied().rev().max_by(Lamp::outshines).filter(|_| sky.kind == SkyKind::Gradient);
        Self { suns, bulbs, shown }
    }

    /// What the sun adds to the sky behind the scene.
    pub(crate) fn glare(&self, direction: Vec3) -> Vec3 {
        self.shown.map_or(Vec3::ZERO, |sun| sun.glare(direction.as_dvec3()).as_vec3())
    }

    /// What the receiver sends to the eye, from the suns and at most `picks` other lamps.
    pub(crate) fn light(&self, receiver: &Receiver, picks: usize, sampler: &mut Sampler) -> Vec3 {
        let on_disc = sampler.pair();
        let sunlight =
            |sun: &Lamp| receiver.lit_by(sun, on_cap(-sun.direction.as_vec3(), SUN_RADIUS.cos(), on_disc), 1.0);
        self.suns.iter().map(sunlight).sum::<Vec3>() + self.bulb_light(receiver, picks, sampler.number())
    }

    fn bulb_light(&self, receiver: &Receiver, picks: usize, random: f32) -> Vec3 {
        let candidates = self.bulbs.iter().filter_map(|bulb| {
            let (toward, _, reach) = bulb.reach(receiver.place.point);
            let toward = toward.as_vec3().try_normalize()?;
            let share = bulb.color().max_element() * reach * f64::from(receiver.bsdf.facing(toward));
            (share > 0.0).then_some((bulb, toward, reach, share))
        });
        let (count, total) =
            candidates.clone().fold((0, 0.0), |(count, total), (.., share)| (count + 1, total + share));
        if count <= picks {
            return candidates.map(|(bulb, toward, reach, _)| receiver.lit_by(bulb, toward, reach)).sum();
        }
        let spacing = total / picks as f64;
        let (mut to_mark, mut light) = (f64::from(random) * spacing, Vec3::ZERO);
        for (bulb, toward, reach, share) in candidates {
            to_mark -= share;
            if to_mark < 0.0 {
                to_mark = to_mark.rem_euclid(spacing);
                light += receiver.lit_by(bulb, toward, reach / (share / spacing).min(1.0));
            }
        }
        light
    }
}

impl Receiver<'_> {
    /// `part` is how much of the lamp's colour gets here if nothing is in the way.
    fn lit_by(&self, lamp: &Lamp, toward: Vec3, part: f64) -> Vec3 {
        let passes_through = self.bsdf.is_behind(toward);
        // A white matt surface reflects 1/π of its irradiance, and is to show the lamp's colour.
        let light = self.bsdf.value(toward, passes_through).0 * (lamp.color() * part).as_vec3() * PI;
        if light == Vec3::ZERO || !lamp.light.shadows {
            return light;
        }
        let origin = if passes_through { self.place.exit(true) } else { self.place.shadow_exit(toward) };
        let mut ray = Ray::endless(origin, toward);
        if !lamp.is_sun() {
            let (direction, distance) = (lamp.position - origin).normalize_and_length();
            (ray.direction, ray.far) = (direction, distance * NEARLY);
        }
        light * self.scene.transmittance(ray, Blockers::ShadowCasters)
    }
}
