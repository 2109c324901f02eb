//! The sky: a gradient on one triangle at the far plane.
//!
//! It follows the opaque surfaces, so the depth test spares it every pixel that they cover.

use super::ENVIRONMENT_SOURCE;
use crate::{
    Gpu,
    program::{Depth, Features, Layouts, Program, Target, Variant},
};

pub(crate) struct Sky(Program);

impl Sky {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self(Program::new(gpu, "sky", &[ENVIRONMENT_SOURCE, include_str!("sky.wgsl")], &[&layouts.camera], &[]))
    }

    pub(crate) fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, target: Target) {
        self.0.bind(pass, Variant { target, depth: Depth::Test, features: Features::default() });
        pass.draw(0..3, 0..1);
    }
}
