//! The sky behind the scene: a gradient or a panorama, on one triangle at the far plane.
//!
//! It follows the opaque surfaces, so the depth test spares it every pixel that they cover.

use weft_format::Environment;

use super::{LIGHTING_SOURCE, PANORAMA_SOURCE, SkyLight};
use crate::{
    Gpu,
    program::{Depth, Layouts, Program, Recipe, Target, Variant},
    switches::Switches,
};

pub(crate) struct Sky {
    gpu: Gpu,
    program: Program,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl Sky {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let sources =
            &[include_str!("../shaders/filter.wgsl"), LIGHTING_SOURCE, PANORAMA_SOURCE, include_str!("sky.wgsl")];
        let groups = &[Some(&layouts.camera), Some(&layouts.inputs), None, Some(&layouts.lighting)];
        Self {
            gpu: gpu.clone(),
            program: Program::new(gpu, Recipe { fragment: "sky", vertex: |_| ("cover", &[]), sources, groups }),
            layout: layouts.inputs.clone(),
            sampler: gpu.sampler(wgpu::AddressMode::Repeat),
        }
    }

    /// The lighting must be bound.
    pub(crate) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        target: Target,
        environment: &Environment,
        light: &SkyLight,
    ) {
        use wgpu::BindingResource::{Sampler, TextureView};

        let Some(sky) = &light.filtered else { return };
        let switches = Switches::PANORAMA.when(sky.is_panorama())
            | Switches::BLURRED.when(environment.sky.blur > 0.0)
            | Switches::FOGGY.when(environment.fog.is_some());
        self.program.bind(pass, Variant { target, depth: Depth::Test, switches, ..Variant::default() });
        let resources = [TextureView(&sky.panorama), TextureView(&sky.panorama), Sampler(&self.sampler)];
        pass.set_bind_group(1, &self.gpu.bind(&self.layout, resources), &[]);
        pass.draw(0..3, 0..1);
    }
}
