//! A light in its place.

use std::cmp::Ordering;

use glam::{DAffine3, DVec3};

use crate::schema::{Light, LightKind, Sky, SkyKind};

/// The part of a spot's angle that is at full strength.
const SPOT_CORE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub light: Light,
    pub position: DVec3,
    /// The way that a sun or a spot shines.
    pub direction: DVec3,
}

impl Lamp {
    pub fn new(light: Light, world: &DAffine3) -> Self {
        Self { light, position: world.translation, direction: (-world.z_axis).normalize_or(DVec3::NEG_Z) }
    }

    /// Those of a scene's lamps that give any light. A scene that has none at all gets a sun with its gradient sky.
    pub fn shining(lamps: impl IntoIterator<Item = Self>, sky: &Sky) -> Vec<Self> {
        let mut lamps = Vec::from_iter(lamps);
        if lamps.is_empty() && sky.kind == SkyKind::Gradient {
            lamps.push(Self::default_sun());
        }
        lamps.retain(|lamp| lamp.color().max_element() > 0.0 && lamp.position.as_vec3().is_finite());
        lamps
    }

    pub fn is_sun(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    /// What a white matt surface that faces it shows; for a point or a spot, at 1 m.
    pub fn color(&self) -> DVec3 {
        self.light.color * self.light.intensity
    }

    /// The scale and offset that take the cosine from its axis to 0 at the edge of its cone, and to 1 in the core.
    pub fn cone(&self) -> (f64, f64) {
        if self.light.kind != LightKind::Spot {
            return (0.0, 1.0);
        }
        let angle = self.light.angle.to_radians();
        let scale = 1.0 / ((angle * SPOT_CORE).cos() - angle.cos()).max(1e-6);
        (scale, -angle.cos() * scale)
    }

    /// The direction from `point` to it, its distance, and the part of [`Self::color`] that gets there.
    pub fn reach(&self, point: DVec3) -> (DVec3, f64, f64) {
        if self.is_sun() {
            return (-self.direction, f64::INFINITY, 1.0);
        }
        let distance = self.position.distance(point).max(0.01);
        let (toward, (scale, offset)) = ((self.position - point) / distance, self.cone());
        let in_range = (1.0 - (distance / self.light.range).powi(4)).max(0.0);
        let in_cone = (offset - toward.dot(self.direction) * scale).clamp(0.0, 1.0);
        (toward, distance, (in_range * in_cone / distance).powi(2))
    }

    /// What a sun adds to a gradient sky along a unit `direction`: its disc, and a halo. It lights nothing.
    pub fn glare(&self, direction: DVec3) -> DVec3 {
        let away = 1.0 + direction.dot(self.direction);
        let glare = 12.0 * (3.0 - away * 2e4).clamp(0.0, 1.0) + 0.3 / (1.0 + away * 150.0);
        self.color() * glare * (direction.y * 50.0).clamp(0.0, 1.0)
    }

    /// Orders suns: the greatest shows in the sky, and casts the rasteriser's shadows if any does.
    pub fn outshines(&self, other: &Self) -> Ordering {
        self.light.shadows.cmp(&other.light.shadows).then(self.luminance().total_cmp(&other.luminance()))
    }

    pub fn luminance(&self) -> f64 {
        self.color().dot(DVec3::new(0.2126, 0.7152, 0.0722))
    }

    /// From above and to the left of the default view, so that each side of a box has a shade of its own.
    fn default_sun() -> Self {
        let light = Light {
            kind: LightKind::Directional,
            color: DVec3::new(1.0, 0.93, 0.81),
            intensity: 1.0,
            range: f64::INFINITY,
            angle: 0.0,
            shadows: true,
        };
        Self { light, position: DVec3::ZERO, direction: DVec3::new(0.35, -0.8, -0.5).normalize() }
    }
}
