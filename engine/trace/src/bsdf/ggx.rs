//! Reflection from GGX microfacets with height-correlated Smith shadowing, before any Fresnel term.
//!
//! It samples the visible normals, less most of those that reflect into the surface (Eto and Tokuyoshi, "Bounded VNDF
//! Sampling for Smith-GGX Reflections").

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::sampler::on_cap;

/// Keeps the eye above a surface whose normal leans away from it.
const LEAST_COSINE: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Ggx {
    pub normal: Vec3,
    pub roughness: f32,
    /// Between the normal and the eye.
    pub cosine: f32,
    to_eye: Vec3,
}

#[derive(Default)]
pub(super) struct Reflection {
    /// With the cosine of the light.
    pub value: f32,
    pub density: f32,
    /// Schlick's weight, from 0 head on to 1.
    pub grazing: f32,
}

impl Ggx {
    pub(super) fn new(normal: Vec3, roughness: f32, to_eye: Vec3) -> Self {
        let normal = (normal + to_eye * (LEAST_COSINE - normal.dot(to_eye)).max(0.0)).normalize_or(to_eye);
        Self { normal, roughness, cosine: normal.dot(to_eye).min(1.0), to_eye }
    }

    pub(super) fn reflection(&self, to_light: Vec3) -> Reflection {
        let cosine = self.normal.dot(to_light);
        if cosine <= 0.0 {
            return Reflection::default();
        }
        let (half, alpha_squared) = ((self.to_eye + to_light).normalize_or(self.normal), self.roughness.powi(4));
        // The cross product keeps a small sine that one minus the squared cosine would round away.
        let spread = self.normal.cross(half).length_squared() + alpha_squared * self.normal.dot(half).powi(2);
        let facets = alpha_squared / (PI * spread * spread);
        let stretched = |cosine: f32| (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt();
        Reflection {
            value: facets * cosine / (2.0 * (cosine * stretched(self.cosine) + self.cosine * stretched(cosine))),
            density: facets / (2.0 * (self.bound() * self.cosine + stretched(self.cosine))),
            grazing: (1.0 - half.dot(self.to_eye)).max(0.0).powi(5),
        }
    }

    /// `None` if the facet reflects into the surface.
    pub(super) fn sample(&self, random: Vec2) -> Option<Vec3> {
        let alpha = self.roughness.powi(2);
        let squeeze = |vector: Vec3| vector * alpha + self.normal * (vector.dot(self.normal) * (1.0 - alpha));
        let eye = squeeze(self.to_eye).normalize_or(self.normal);
        let light = on_cap(self.normal, -self.bound() * eye.dot(self.normal), random);
        let direction = (-self.to_eye).reflect(squeeze(eye + light).normalize_or(self.normal));
        (direction.dot(self.normal) > 0.0).then_some(direction)
    }

    /// How much of the cap below the horizon can reflect to above it.
    fn bound(&self) -> f32 {
        let (alpha_squared, cosine_squared) = (self.roughness.powi(4), self.cosine.powi(2));
        let reach = (1.0 + (1.0 - cosine_squared).sqrt()).powi(2);
        (1.0 - alpha_squared) * reach / (reach + alpha_squared * cosine_squared)
    }
}
