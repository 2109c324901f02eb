//! An editor's flat marks in the scene, such as a navmesh.

use std::sync::Arc;

use weft_format::{Topology, WorldVertex};

use crate::{
    Gpu,
    program::{Blend, Depth, Layouts, Program, Recipe, Target, Variant},
};

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<WorldVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4],
})];

pub(crate) struct Decals {
    program: Program,
    /// The triangles, and then the lines.
    uploaded: Option<(Arc<weft_format::Decals>, wgpu::Buffer)>,
}

impl Decals {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (sources, groups) = (&[include_str!("decals.wgsl")], &[Some(&layouts.camera)]);
        let recipe = Recipe { fragment: "decals", vertex: |_| ("vertex", BUFFERS), sources, groups };
        Self { program: Program::new(gpu, recipe), uploaded: None }
    }

    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        target: Target,
        decals: Option<&Arc<weft_format::Decals>>,
    ) {
        self.uploaded.take_if(|(uploaded, _)| decals.is_none_or(|decals| !Arc::ptr_eq(uploaded, decals)));
        let Some(decals) = decals.filter(|decals| !decals.triangles.is_empty()) else { return };
        let (_, buffer) = self.uploaded.get_or_insert_with(|| {
            let vertices = [&decals.triangles[..], &decals.lines].concat();
            (decals.clone(), gpu.buffer_of("decals", wgpu::BufferUsages::VERTEX, &vertices))
        });
        pass.set_vertex_buffer(0, buffer.slice(..));
        let (split, end) = (decals.triangles.len() as u32, (decals.triangles.len() + decals.lines.len()) as u32);
        for (topology, vertices) in [(Topology::Triangles, 0..split), (Topology::Lines, split..end)] {
            let variant = Variant { target, topology, depth: Depth::Test, blend: Blend::Flat, ..Variant::default() };
            self.program.bind(pass, variant);
            pass.draw(vertices, 0..1);
        }
    }
}
