//! The meshes: instanced, and forward-shaded with glTF's metallic-roughness model.
//!
//! Each fragment sums GGX and Lambert over the chosen lights, and adds the sky's light from a formula. Blended batches
//! come later than opaque ones, from back to front, and write no depth.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4};

use super::{ENVIRONMENT_SOURCE, MESH_SOURCE, ShadowMap, shadow::Shadow};
use crate::{
    Gpu,
    batch::Draw,
    camera::View,
    gpu::binding,
    lights::{GpuLight, Lights, MAX_LIGHTS},
    mesh,
    program::{Depth, Features, Layouts, Program, Target, Variant},
    scene::Scene,
};

/// `Lighting` in `surfaces.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    shadow_from_relative: Mat4,
    shadow_texel: f32,
    inverse_shadow_reach: f32,
    count: u32,
    padding: u32,
    lights: [GpuLight; MAX_LIGHTS],
}

pub(crate) struct Surfaces {
    program: Program,
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
    shadowed: bool,
}

impl Surfaces {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, shadow_map: &ShadowMap) -> Self {
        let types = [binding::UNIFORM, binding::DEPTH_TEXTURE, binding::DEPTH_SAMPLER];
        let layout = gpu.layout("lighting", wgpu::ShaderStages::FRAGMENT, types);
        let buffer = gpu.buffer("lighting", wgpu::BufferUsages::UNIFORM, size_of::<Uniform>());
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let resources = [
            buffer.as_entire_binding(),
            wgpu::BindingResource::TextureView(&shadow_map.view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let group = gpu.bind(&layout, resources);

        let sources = [MESH_SOURCE, ENVIRONMENT_SOURCE, include_str!("surfaces.wgsl")];
        let groups = [&layouts.camera, &layouts.material, &layout];
        let program = Program::new(gpu, "surfaces", &sources, &groups, mesh::BUFFERS);
        Self { program, buffer, group, shadowed: false }
    }

    pub(crate) fn light(&mut self, gpu: &Gpu, lights: &Lights, shadow: Option<Shadow>, view: &View) {
        let mut uniform = Uniform { count: lights.chosen.len() as u32, ..Uniform::zeroed() };
        uniform.lights[..lights.chosen.len()].copy_from_slice(&lights.chosen);
        if let Some(shadow) = shadow {
            uniform.shadow_from_relative = (shadow.clip_from_world * DMat4::from_translation(view.eye())).as_mat4();
            uniform.shadow_texel = shadow.texel as f32;
            uniform.inverse_shadow_reach = shadow.reach.recip() as f32;
        }
        self.shadowed = shadow.is_some();
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }

    pub(crate) fn draw_opaque(&mut self, pass: &mut wgpu::RenderPass<'_>, target: Target, scene: &Scene) {
        for draw in scene.draws().filter(|draw| !draw.features.blended) {
            self.draw(pass, target, Depth::Write, &draw);
        }
    }

    pub(crate) fn draw_blended(&mut self, pass: &mut wgpu::RenderPass<'_>, target: Target, scene: &Scene, view: &View) {
        let distance = |draw: &Draw<'_>| draw.bounds.center().distance_squared(view.eye());
        let mut draws: Vec<_> = scene.draws().filter(|draw| draw.features.blended).collect();
        draws.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        for draw in &draws {
            self.draw(pass, target, Depth::Test, draw);
        }
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, target: Target, depth: Depth, draw: &Draw<'_>) {
        let features = Features { shadowed: self.shadowed, ..draw.features };
        self.program.bind(pass, Variant { target, depth, features });
        pass.set_bind_group(2, &self.group, &[]);
        draw.record(pass);
    }
}
