//! One particle: how it is born, and how it looks at any age.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{DAffine3, DVec3, Mat3, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use weft_format::{
    Sprite,
    schema::{EmitterShape, ParticleEmitter, ParticleSpace},
};

/// In its emitter's space, or in the world's.
#[derive(Serialize, Deserialize)]
pub(crate) struct Particle {
    origin: DVec3,
    velocity: Vec3,
    /// By its emitter's clock.
    born: f64,
    pub(crate) dies: f64,
    /// Multiplies its emitter's sizes.
    size: f32,
    angle: f32,
    /// From -1 to 1.
    spin: f32,
}

/// What all of an emitter's particles share in a frame.
pub(crate) struct Look {
    /// Is taken from each origin, and `axes` then gives the world's.
    center: DVec3,
    axes: Mat3,
    gravity: Vec3,
    drag: f32,
    sizes: [f32; 2],
    colors: [Vec4; 2],
    fade_in: f32,
    spin: f32,
}

impl Look {
    pub(crate) fn new(settings: &ParticleEmitter, matrix: &DAffine3) -> Self {
        let (center, axes) = match settings.space {
            ParticleSpace::World => (matrix.translation, Mat3::IDENTITY),
            ParticleSpace::Local => (DVec3::ZERO, matrix.matrix3.as_mat3()),
        };
        let colors = [(settings.color, settings.opacity), (settings.end_color, settings.end_opacity)];
        Self {
            center,
            axes,
            gravity: settings.gravity.as_vec3(),
            drag: settings.drag as f32,
            sizes: [settings.size as f32, settings.end_size as f32],
            colors: colors.map(|(color, opacity)| (color * settings.intensity).extend(opacity).as_vec4()),
            fade_in: settings.fade_in as f32,
            spin: settings.spin.to_radians() as f32,
        }
    }
}

impl Particle {
    /// `place` is the emitter's, in the particle's space.
    pub(crate) fn new(settings: &ParticleEmitter, place: &DAffine3, born: f64, random: &mut Rng) -> Self {
        let offset = point_in(settings.shape, random).as_dvec3() * settings.extent / 2.0;
        let heading = heading(settings.spread.to_radians().cos() as f32, random);
        let [speed, lifetime, size] = [(); 3].map(|()| 1.0 - settings.variation * random.f64());
        Self {
            origin: place.transform_point3(offset),
            velocity: (place.transform_vector3(heading.as_dvec3()).normalize_or_zero() * settings.speed * speed)
                .as_vec3(),
            born,
            dies: born + settings.lifetime * lifetime,
            size: size as f32,
            angle: random.f32() * TAU,
            spin: random.f32() * 2.0 - 1.0,
        }
    }

    /// `None` if it is not alive then.
    pub(crate) fn sprite(&self, look: &Look, time: f64) -> Option<Sprite> {
        let age = (self.born..self.dies).contains(&time).then_some((time - self.born) as f32)?;
        let life = age / (self.dies - self.born) as f32;
        // How far a speed of 1 and an acceleration of 1 have each carried it, against the drag.
        let (coasted, fallen) = match look.drag * age {
            slowing if slowing < 1e-2 => (age, age * age / 2.0),
            slowing => {
                let coasted = -(-slowing).exp_m1() / look.drag;
                (coasted, (age - coasted) / look.drag)
            }
        };
        let color = look.colors[0].lerp(look.colors[1], life);
        Some(Sprite {
            position: look.axes * ((self.origin - look.center).as_vec3() + self.velocity * coasted)
                + look.gravity * fallen,
            size: (look.sizes[0] + (look.sizes[1] - look.sizes[0]) * life) * self.size,
            color: color.with_w(if life < look.fade_in { color.w * life / look.fade_in } else { color.w }).into(),
            angle: if look.spin > 0.0 { self.angle + self.spin * look.spin * age } else { 0.0 },
        })
    }
}

/// Of a shape that is 2 across.
fn point_in(shape: EmitterShape, random: &mut Rng) -> Vec3 {
    let flat = |radius: f32, random: &mut Rng| {
        let Vec2 { x, y } = Vec2::from_angle(random.f32() * TAU) * radius;
        Vec3::new(x, 0.0, y)
    };
    match shape {
        EmitterShape::Point => Vec3::ZERO,
        EmitterShape::Sphere => heading(-1.0, random) * random.f32().cbrt(),
        EmitterShape::Box => Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0)),
        EmitterShape::Disc => flat(random.f32().sqrt(), random),
        EmitterShape::Ring => flat(1.0, random),
    }
}

/// Any direction whose Y is at least `lowest`, each as likely.
fn heading(lowest: f32, random: &mut Rng) -> Vec3 {
    let y = 1.0 - random.f32() * (1.0 - lowest);
    let around = Vec2::from_angle(random.f32() * TAU) * (1.0 - y * y).max(0.0).sqrt();
    Vec3::new(around.x, y, around.y)
}
