//! Screen-space triangles, such as gizmos: flat colours, blended in order over everything.

use weft_format::OverlayVertex;

use crate::{
    Gpu,
    program::{Blend, Program, Recipe, Target, Variant},
};

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<OverlayVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Unorm8x4],
})];

pub(crate) struct Triangles(Program);

impl Triangles {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let sources = &[include_str!("triangles.wgsl")];
        Self(Program::new(gpu, Recipe { fragment: "triangles", vertex: |_| ("vertex", BUFFERS), sources, groups: &[] }))
    }

    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        target: Target,
        vertices: &[OverlayVertex],
    ) {
        if vertices.is_empty() {
            return;
        }
        let buffer = gpu.buffer_of("triangles", wgpu::BufferUsages::VERTEX, vertices);
        self.0.bind(pass, Variant { target, blend: Blend::Flat, ..Variant::default() });
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..vertices.len() as u32, 0..1);
    }
}
