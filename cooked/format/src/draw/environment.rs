//! What surrounds a scene, and how its picture is finished.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::{
    Image, Loaded,
    schema::{Finish, Fog, Sky, SkyKind},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Environment {
    pub sky: Sky,
    pub fog: Option<Fog>,
    pub finish: Finish,
}

impl Sky {
    /// The image that it shows. Until that is loaded, the sky is the gradient.
    pub fn panorama<'a>(&self, loaded: &'a Loaded) -> Option<&'a Image> {
        loaded.image(self.image.filter(|_| self.kind == SkyKind::Image)?)
    }

    /// The light that comes from a direction, where there is no panorama. `height` is its y.
    pub fn gradient(&self, height: f32) -> Vec3 {
        let (far, haze) = if height > 0.0 { (self.zenith, 4) } else { (self.ground, 16) };
        let gradient = far.as_vec3().lerp(self.horizon.as_vec3(), (1.0 - height.abs()).powi(haze));
        self.intensity as f32 * if self.kind == SkyKind::Color { self.horizon.as_vec3() } else { gradient }
    }

    /// Where a panorama shows a direction, from 0 to 1. Unturned, its middle is along -Z.
    pub fn place_of(&self, direction: Vec3) -> Vec2 {
        let around = direction.x.atan2(-direction.z) + self.rotation.to_radians() as f32;
        Vec2::new((around / TAU + 0.5).rem_euclid(1.0), direction.y.clamp(-1.0, 1.0).acos() / PI)
    }

    /// The inverse of [`Self::place_of`].
    pub fn direction_at(&self, place: Vec2) -> Vec3 {
        let (sine, cosine) = ((place.x - 0.5) * TAU - self.rotation.to_radians() as f32).sin_cos();
        let (across, up) = (place.y * PI).sin_cos();
        Vec3::new(sine * across, up, -cosine * across)
    }
}

impl Fog {
    /// How much of what lies `distance` along a unit `direction` from `eye` gives way to the fog's colour. The sky is
    /// infinitely far.
    pub fn opacity(&self, eye: Vec3, direction: Vec3, distance: f32) -> f32 {
        let (distance, height) = (distance.min(1e7), self.height as f32);
        let rise = direction.y * distance / height;
        let mean = if rise.abs() < 1e-3 { 1.0 } else { (1.0 - (-rise).min(40.0).exp()) / rise };
        1.0 - (-self.density_at(eye.y) * distance * mean).exp()
    }

    /// For each metre, at a height.
    pub fn density_at(&self, height: f32) -> f32 {
        self.density as f32 * (-height / self.height as f32).clamp(-40.0, 10.0).exp()
    }
}
