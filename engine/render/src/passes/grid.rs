//! The ground grid: a square on y = 0 that follows the eye, with lines that screen-space derivatives keep a pixel wide.
//!
//! Its corners slide a little towards the eye. That moves nothing on screen, but wins the depth test against a floor.

use crate::{
    Gpu,
    program::{Blend, Depth, Layouts, Program, Recipe, Target, Variant},
};

pub(crate) struct Grid(Program);

impl Grid {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (sources, groups) = (&[include_str!("grid.wgsl")], &[Some(&layouts.camera)]);
        Self(Program::new(gpu, Recipe { fragment: "grid", vertex: |_| ("vertex", &[]), sources, groups }))
    }

    pub(crate) fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, target: Target) {
        self.0.bind(pass, Variant { target, depth: Depth::Test, blend: Blend::Flat, ..Variant::default() });
        pass.draw(0..6, 0..1);
    }
}
