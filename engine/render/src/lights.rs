//! Chooses the lights that a frame is shaded with.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};
use weft_format::schema::{Light, LightKind};

/// The length of `Lighting::lights` in `surfaces.wgsl`.
pub(crate) const MAX_LIGHTS: usize = 32;

/// The part of a spot's angle that is at full strength.
const SPOT_CORE: f64 = 0.75;

/// `Light` in `surfaces.wgsl`. One formula serves every kind, so that shading never branches.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuLight {
    position: Vec3,
    is_local: f32,
    color: Vec3,
    inverse_range_squared: f32,
    cone_axis: Vec3,
    cone_offset: f32,
}

pub(crate) struct Lights {
    pub(crate) chosen: Vec<GpuLight>,
    /// The way that the first of `chosen` shines, if it casts shadows.
    pub(crate) shadow_direction: Option<DVec3>,
}

impl Lights {
    /// Takes the shadow caster, then the other suns, then whichever are brightest at `eye`. Ties keep their order.
    pub(crate) fn choose<'a>(lights: impl Iterator<Item = &'a (Light, DAffine3)>, eye: DVec3) -> Self {
        let mut sources: Vec<_> = lights.map(|(light, world)| Source::new(*light, world, eye)).collect();
        if sources.is_empty() {
            sources.push(Source::default_sun());
        }
        sources.retain(|source| source.strength() > 0.0 && source.offset.as_vec3().is_finite());
        sources.sort_by(|a, b| b.is_sun().cmp(&a.is_sun()).then(b.strength().total_cmp(&a.strength())));

        let caster = sources.iter().position(|source| source.is_sun() && source.light.shadows);
        if let Some(index) = caster {
            sources[..=index].rotate_right(1);
        }
        Self {
            chosen: sources.iter().take(MAX_LIGHTS).map(Source::pack).collect(),
            shadow_direction: caster.map(|_| sources[0].direction),
        }
    }
}

struct Source {
    light: Light,
    /// From the eye.
    offset: DVec3,
    direction: DVec3,
}

impl Source {
    fn new(light: Light, world: &DAffine3, eye: DVec3) -> Self {
        Self { light, offset: world.translation - eye, direction: (-world.z_axis).normalize_or(DVec3::NEG_Z) }
    }

    /// From above and to the left of the default view, so that each side of a box has a shade of its own.
    fn default_sun() -> Self {
        let light = Light {
            kind: LightKind::Directional,
            color: DVec3::new(1.0, 0.94, 0.84),
            intensity: 1.1,
            range: f64::INFINITY,
            angle: 0.0,
            shadows: true,
        };
        Self { light, offset: DVec3::ZERO, direction: DVec3::new(0.35, -0.8, -0.5).normalize() }
    }

    fn is_sun(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    fn strength(&self) -> f64 {
        let luminance = self.light.color.dot(DVec3::new(0.2126, 0.7152, 0.0722)) * self.light.intensity;
        if self.is_sun() { luminance } else { luminance / (1.0 + self.offset.length_squared()) }
    }

    fn pack(&self) -> GpuLight {
        let point = GpuLight {
            position: self.offset.as_vec3(),
            is_local: 1.0,
            color: (self.light.color * self.light.intensity).as_vec3(),
            inverse_range_squared: self.light.range.powi(-2) as f32,
            cone_axis: Vec3::ZERO,
            cone_offset: 1.0,
        };
        match self.light.kind {
            LightKind::Point => point,
            // A sun is a point light that stays 1 m from whatever it lights.
            LightKind::Directional => {
                GpuLight { position: -self.direction.as_vec3(), is_local: 0.0, inverse_range_squared: 0.0, ..point }
            }
            LightKind::Spot => {
                let angle = self.light.angle.to_radians();
                let (edge, core) = (angle.cos(), (angle * SPOT_CORE).cos());
                let scale = 1.0 / (core - edge).max(1e-6);
                let cone_axis = (-self.direction * scale).as_vec3();
                GpuLight { cone_axis, cone_offset: (-edge * scale) as f32, ..point }
            }
        }
    }
}
