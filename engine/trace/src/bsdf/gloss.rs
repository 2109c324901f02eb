//! A GGX lobe with Schlick's Fresnel term, scaled up by the light that bounces between facets more than once
//! (Turquin, "Practical multiple scattering compensation for microfacet models").

use glam::{Vec2, Vec3};

use super::{albedo::albedo, ggx::Ggx};

#[derive(Clone, Copy)]
pub(super) struct Gloss {
    pub ggx: Ggx,
    parts: Vec2,
    head_on: Vec3,
    grazing: Vec3,
}

impl Gloss {
    /// A lobe of this shape that reflects nothing yet.
    pub(super) fn black(ggx: Ggx) -> Self {
        Self { ggx, parts: albedo(&ggx), head_on: Vec3::ZERO, grazing: Vec3::ZERO }
    }

    /// Adds facets that reflect `head_on` and `grazing`, over a part of the surface.
    pub(super) fn with(self, head_on: Vec3, grazing: f32, part: f32) -> Self {
        let gain = (1.0 + head_on * (self.parts.element_sum().recip() - 1.0)) * part;
        Self { head_on: self.head_on + head_on * gain, grazing: self.grazing + grazing * gain, ..self }
    }

    pub(super) fn scaled(self, factor: Vec3) -> Self {
        Self { head_on: self.head_on * factor, grazing: self.grazing * factor, ..self }
    }

    /// All that it reflects to the eye under an even white sky.
    pub(super) fn albedo(&self) -> Vec3 {
        self.head_on * self.parts.x + self.grazing * self.parts.y
    }

    /// With the density that its samples have there.
    pub(super) fn value(&self, to_light: Vec3) -> (Vec3, f32) {
        let reflection = self.ggx.reflection(to_light);
        (self.head_on.lerp(self.grazing, reflection.grazing) * reflection.value, reflection.density)
    }
}
