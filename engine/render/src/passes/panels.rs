//! Game UI, over the finished picture. Each panel's round edge and border come from its distance field.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use weft_format::{Hud, Image, Panel, Rect};

use super::{Recording, images::Images};
use crate::{
    Gpu,
    program::{Blend, Layouts, Program, Recipe, Target, Variant},
};

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x2,
    ],
})];

/// `Panel` in `panels.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    area: [Vec2; 2],
    clip: [Vec2; 2],
    uvs: [Vec2; 2],
    color: [f32; 4],
    border_color: [f32; 4],
    radius: f32,
    border: f32,
}

pub(crate) struct Panels {
    program: Program,
    images: Images,
    white: Arc<Image>,
}

impl Panels {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (sources, images) = (&[include_str!("panels.wgsl")], Images::new(gpu));
        let groups = &[Some(&layouts.camera), Some(&images.layout)];
        let program =
            Program::new(gpu, Recipe { fragment: "panels", vertex: |_| ("vertex", BUFFERS), sources, groups });
        Self { program, images, white: Arc::new(Image::from_bytes(1, 1, vec![u8::MAX; 4])) }
    }

    pub(crate) fn draw(&mut self, recording: &mut Recording<'_>, hud: Option<&Hud>, output: &wgpu::TextureView) {
        self.images.forget_dropped();
        let Some(Hud { size, panels }) = hud.filter(|hud| !hud.panels.is_empty()) else { return };
        let (gpu, scale) = (recording.gpu, UVec2::from(recording.view.size).as_vec2() / *size);
        let instances = Vec::from_iter(panels.iter().map(|panel| Instance::new(panel, scale)));
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: output, depth_slice: None, resolve_target: None, ops };
        let mut pass = recording.pass("panels", Some(color), None);
        self.program.bind(&mut pass, Variant { target: Target::of(output), blend: Blend::Light, ..Variant::default() });
        pass.set_vertex_buffer(0, gpu.buffer_of("panels", wgpu::BufferUsages::VERTEX, &instances).slice(..));

        let image = |panel: &Panel| panel.image.as_ref().map_or(&self.white, |(image, _)| image).clone();
        let mut first = 0;
        for run in panels.chunk_by(|one, next| Arc::ptr_eq(&image(one), &image(next))) {
            pass.set_bind_group(1, self.images.get(gpu, &image(&run[0])), &[]);
            pass.draw(0..6, first..first + run.len() as u32);
            first += run.len() as u32;
        }
    }
}

impl Instance {
    fn new(panel: &Panel, scale: Vec2) -> Self {
        let corners = |Rect { min, max }: Rect, scale: Vec2| [min * scale, max * scale];
        Self {
            area: corners(panel.area, scale),
            clip: corners(panel.clip, scale),
            uvs: corners(panel.image.as_ref().map_or(Rect::UNIT, |(_, part)| *part), Vec2::ONE),
            color: panel.color.into(),
            border_color: panel.border_color.into(),
            radius: panel.radius * scale.y,
            border: panel.border * scale.y,
        }
    }
}
