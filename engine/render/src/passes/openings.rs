//! Portals' openings. Each shows the part of a finished picture that it covers on the screen.

use glam::{DVec3, Vec3};

use crate::{
    Gpu,
    gpu::binding,
    program::{Depth, Layouts, Program, Recipe, Target, Variant},
};

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Vec3>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
})];

pub(crate) struct Opening {
    /// As a strip.
    pub(crate) corners: [DVec3; 4],
    pub(crate) picture: wgpu::TextureView,
}

pub(crate) struct Openings {
    program: Program,
    layout: wgpu::BindGroupLayout,
}

impl Openings {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let layout = gpu.layout("opening", wgpu::ShaderStages::FRAGMENT, [binding::TEXTURE]);
        let (sources, groups) = (&[include_str!("openings.wgsl")], &[Some(&layouts.camera), Some(&layout)]);
        let program =
            Program::new(gpu, Recipe { fragment: "openings", vertex: |_| ("vertex", BUFFERS), sources, groups });
        Self { program, layout }
    }

    pub(crate) fn draw(
        &mut self,
        (gpu, eye): (&Gpu, DVec3),
        pass: &mut wgpu::RenderPass<'_>,
        target: Target,
        openings: &[Opening],
    ) {
        for Opening { corners, picture } in openings {
            let vertices = [0, 1, 2, 2, 1, 3].map(|corner| (corners[corner] - eye).as_vec3());
            self.program.bind(pass, Variant { target, depth: Depth::Write, ..Variant::default() });
            pass.set_bind_group(1, &gpu.bind(&self.layout, [wgpu::BindingResource::TextureView(picture)]), &[]);
            pass.set_vertex_buffer(0, gpu.buffer_of("opening", wgpu::BufferUsages::VERTEX, &vertices).slice(..));
            pass.draw(0..6, 0..1);
        }
    }
}
