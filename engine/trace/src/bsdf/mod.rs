//! glTF's material as layers, each of which gets the light that those above it leave: a clearcoat, a specular layer,
//! and then diffuse reflection or transmission through a thin sheet. So a white surface loses nothing.
//!
//! A sample picks one lobe by its albedo, and is weighed against all that could have given its direction.

mod albedo;
mod ggx;
mod gloss;

use std::f32::consts::FRAC_1_PI;

use glam::{Vec2, Vec3};

use self::{ggx::Ggx, gloss::Gloss};
use crate::{
    paint::Substance,
    sampler::{BELOW_ONE, on_cap},
};

/// A perfect mirror would show no highlight of a lamp, which has no size.
const POLISHED: f32 = 0.05;
const SOFTENED: f32 = 0.3;
/// Of varnish with an index of refraction of 1.5.
const COAT_REFLECTANCE: f32 = 0.04;
/// Nothing real reflects less head on. Below it the grazing reflection fades too, so that an index of 1 has none.
const LEAST_REFLECTANCE: f32 = 0.02;

/// How closely a material is followed. The albedo is kept in each case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Full,
    /// Rough glass lets light straight through, as it does for shadow rays, which paths must agree with.
    Clear,
    /// Also, nothing is polished, which spreads the sparks of caustics.
    Soft,
}

#[derive(Clone, Copy)]
enum Lobe {
    Diffuse,
    Specular,
    Coat,
    Frosted,
    Straight,
}

pub(crate) struct Bsdf {
    diffuse: Vec3,
    specular: Gloss,
    coat: Gloss,
    /// Transmission is this reflection, mirrored in the surface.
    frosted: Gloss,
    /// What passes unturned, through clear glass or a blend.
    pub straight: Vec3,
    /// By [`Lobe`].
    chances: [f32; Lobe::ALL.len()],
}

pub(crate) enum Sample {
    Straight { weight: Vec3 },
    Turned { weight: Vec3, direction: Vec3, density: f32, passes_through: bool },
}

impl Lobe {
    const ALL: [Self; 5] = [Self::Diffuse, Self::Specular, Self::Coat, Self::Frosted, Self::Straight];
}

impl Bsdf {
    pub(crate) fn new(substance: &Substance, to_eye: Vec3, detail: Detail) -> Self {
        let Substance { color, metallic, roughness, reflectance, transmission, opacity, .. } = *substance;
        let least = if detail == Detail::Soft { SOFTENED } else { POLISHED };
        let gloss = |normal, roughness: f32| Gloss::black(Ggx::new(normal, roughness.max(least), to_eye));

        let lit = if substance.is_lit { opacity } else { 0.0 };
        let coat = gloss(substance.coat_normal, substance.coat_roughness);
        let coat = coat.with(Vec3::splat(COAT_REFLECTANCE), 1.0, substance.coat * lit);
        let under_coat = lit - coat.albedo().x;

        let grazing = (reflectance / LEAST_REFLECTANCE).min(1.0);
        let dielectric = under_coat * (1.0 - metallic);
        let specular = gloss(substance.normal, roughness).with(Vec3::splat(reflectance), grazing, dielectric);
        let body = color * (dielectric - specular.albedo().x).max(0.0);
        let specular = specular.with(color, 1.0, under_coat * metallic);

        // A sheet with the index of air bends nothing, however rough it is.
        let frost = roughness * (2.0 * substance.ior - 2.0).clamp(0.0, 1.0);
        let (blurred, clear) =
            if detail == Detail::Full && frost > POLISHED { (transmission, 0.0) } else { (0.0, transmission) };
        let frosted = gloss(substance.normal, frost).with(Vec3::ONE, 1.0, blurred).scaled(body);
        let (diffuse, straight) = (body * (1.0 - transmission), body * clear + (1.0 - opacity));

        let shares = [diffuse, specular.albedo(), coat.albedo(), frosted.albedo(), straight].map(Vec3::max_element);
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self { diffuse, specular, coat, frosted, straight, chances: shares.map(|share| share / total) }
    }

    /// Whether any light is turned towards the eye.
    pub(crate) fn scatters(&self) -> bool {
        self.chances[..Lobe::Straight as usize].iter().any(|&chance| chance > 0.0)
    }

    /// Whether light from a direction would have to pass through.
    pub(crate) fn is_behind(&self, to_light: Vec3) -> bool {
        self.normal().dot(to_light) < 0.0
    }

    /// A cheap guess at how much light from a direction counts.
    pub(crate) fn facing(&self, to_light: Vec3) -> f32 {
        let cosine = self.normal().dot(to_light);
        if self.chance(Lobe::Frosted) > 0.0 { cosine.abs() } else { cosine.max(0.0) }
    }

    /// What is reflected, or else transmitted, of the light from a direction, with its cosine; and the density of
    /// samples there.
    pub(crate) fn value(&self, to_light: Vec3, passes_through: bool) -> (Vec3, f32) {
        let glossy = |lobe, gloss: &Gloss, to_light| {
            let chance = self.chance(lobe);
            let (value, density) = if chance > 0.0 { gloss.value(to_light) } else { (Vec3::ZERO, 0.0) };
            (value, density * chance)
        };
        if passes_through {
            return glossy(Lobe::Frosted, &self.frosted, to_light.reflect(self.normal()));
        }
        let lambert = self.normal().dot(to_light).max(0.0) * FRAC_1_PI;
        let (specular, specular_density) = glossy(Lobe::Specular, &self.specular, to_light);
        let (coat, coat_density) = glossy(Lobe::Coat, &self.coat, to_light);
        let density = self.chance(Lobe::Diffuse) * lambert + specular_density + coat_density;
        (self.diffuse * lambert + specular + coat, density)
    }

    /// `None` if the path ends here.
    pub(crate) fn sample(&self, random: Vec2) -> Option<Sample> {
        let (lobe, rest) = self.choose(random.x)?;
        let (random, normal) = (random.with_x(rest), self.normal());
        let direction = match lobe {
            Lobe::Diffuse => (normal + on_cap(normal, -1.0, random)).normalize_or(normal),
            Lobe::Specular => self.specular.ggx.sample(random)?,
            Lobe::Coat => self.coat.ggx.sample(random)?,
            Lobe::Frosted => self.frosted.ggx.sample(random)?.reflect(normal),
            Lobe::Straight => return Some(Sample::Straight { weight: self.straight / self.chance(lobe) }),
        };
        let passes_through = matches!(lobe, Lobe::Frosted);
        let (value, density) = self.value(direction, passes_through);
        (density > 0.0).then(|| Sample::Turned { weight: value / density, direction, density, passes_through })
    }

    /// Also stretches what is left of `random`, so that each lobe's samples stay evenly spread.
    fn choose(&self, mut random: f32) -> Option<(Lobe, f32)> {
        for lobe in Lobe::ALL {
            if random < self.chance(lobe) {
                return Some((lobe, (random / self.chance(lobe)).min(BELOW_ONE)));
            }
            random -= self.chance(lobe);
        }
        None
    }

    fn chance(&self, lobe: Lobe) -> f32 {
        self.chances[lobe as usize]
    }

    fn normal(&self) -> Vec3 {
        self.specular.ggx.normal
    }
}
