//! A shader that runs once for each pixel of its target, on one triangle that covers it.

use super::{Recording, cleared_color};
use crate::{
    Gpu,
    gpu::binding,
    program::{Blend, Layouts, Program, Recipe, Target, Variant},
    switches::Switches,
};

pub(crate) struct Filter {
    label: &'static str,
    program: Program,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

/// What one run reads, and how it writes.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    /// Sampled smoothly.
    pub(super) source: &'a wgpu::TextureView,
    /// Read texel by texel.
    pub(super) texels: &'a wgpu::TextureView,
    /// Whatever the shader makes of it.
    pub(super) number: u32,
    pub(super) switches: Switches,
    pub(super) blend: Blend,
}

impl<'a> From<&'a wgpu::TextureView> for Inputs<'a> {
    fn from(source: &'a wgpu::TextureView) -> Self {
        Self { source, texels: source, number: 0, switches: Switches::NONE, blend: Blend::Replace }
    }
}

impl Filter {
    pub(crate) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        gpu.layout("inputs", wgpu::ShaderStages::FRAGMENT, [binding::TEXTURE, binding::TEXELS, binding::SAMPLER])
    }

    pub(super) fn new(gpu: &Gpu, layouts: &Layouts, fragment: &'static str, sources: &[&'static str]) -> Self {
        let sources = &[&[include_str!("../shaders/filter.wgsl")], sources].concat();
        let groups = &[Some(&layouts.camera), Some(&layouts.inputs)];
        let program = Program::new(gpu, Recipe { fragment, vertex: |_| ("cover", &[]), sources, groups });
        let sampler = gpu.sampler(wgpu::AddressMode::ClampToEdge);
        Self { label: fragment, program, layout: layouts.inputs.clone(), sampler }
    }

    /// For a source whose left and right edges meet.
    pub(super) fn wrapping(self, gpu: &Gpu) -> Self {
        Self { sampler: gpu.sampler(wgpu::AddressMode::Repeat), ..self }
    }

    /// Fills `output` in a pass of its own.
    pub(super) fn run<'a>(
        &mut self,
        recording: &mut Recording<'_>,
        inputs: impl Into<Inputs<'a>>,
        output: &wgpu::TextureView,
    ) {
        let (gpu, inputs, mut color) = (recording.gpu, inputs.into(), cleared_color(output));
        if inputs.blend != Blend::Replace {
            color.ops.load = wgpu::LoadOp::Load;
        }
        self.draw(gpu, &mut recording.pass(self.label, Some(color), None), Target::of(output), inputs);
    }

    pub(super) fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, target: Target, inputs: Inputs<'_>) {
        use wgpu::BindingResource::{Sampler, TextureView};

        let Inputs { source, texels, number, switches, blend } = inputs;
        let group = gpu.bind(&self.layout, [TextureView(source), TextureView(texels), Sampler(&self.sampler)]);
        self.program.bind(pass, Variant { target, blend, switches, ..Variant::default() });
        pass.set_bind_group(1, &group, &[]);
        pass.draw(3 * number..3 * number + 3, 0..1);
    }
}
