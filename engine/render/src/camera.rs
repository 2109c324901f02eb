//! The view that a pass draws from: bind group 0 of every shader.
//!
//! Shaders work relative to the eye, which keeps their numbers small however far it is from the origin.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat3, DMat4, DVec3, Mat4, Vec3};
use weft_format::Viewpoint;

use crate::{Gpu, gpu::binding};

/// A viewpoint, and the size of the picture that is taken from it.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) viewpoint: Viewpoint,
    pub(crate) size: [u32; 2],
}

impl View {
    pub(crate) fn eye(&self) -> DVec3 {
        self.viewpoint.position()
    }

    /// From a place on the screen, with x and y from -1 to 1 and z at 1, to the ray through it at a depth of 1 m.
    pub(crate) fn ray_from_screen(&self) -> DMat3 {
        let half_height = (self.viewpoint.fov / 2.0).tan();
        self.viewpoint.world.matrix3 * DMat3::from_diagonal(DVec3::new(half_height * self.aspect(), half_height, -1.0))
    }

    fn aspect(&self) -> f64 {
        f64::from(self.size[0]) / f64::from(self.size[1])
    }
}

/// `Camera` in `common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    clip_from_relative: Mat4,
    ray_from_screen: Mat4,
    eye: Vec3,
    far: f32,
}

pub(crate) struct Camera {
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Camera {
    pub(crate) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        gpu.layout("camera", wgpu::ShaderStages::VERTEX_FRAGMENT, [binding::UNIFORM])
    }

    pub(crate) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let buffer = gpu.buffer("camera", wgpu::BufferUsages::UNIFORM, size_of::<Uniform>());
        Self { group: gpu.bind(layout, [buffer.as_entire_binding()]), buffer }
    }

    pub(crate) fn look_from(&self, gpu: &Gpu, view: &View) {
        let world = DAffine3 { translation: DVec3::ZERO, ..view.viewpoint.world };
        let uniform = Uniform {
            clip_from_relative: Viewpoint { world, ..view.viewpoint }.clip_from_world(view.aspect()).as_mat4(),
            ray_from_screen: DMat4::from_mat3(view.ray_from_screen()).as_mat4(),
            eye: view.eye().as_vec3(),
            far: view.viewpoint.far as f32,
        };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }

    /// For a projection that has no eye, such as the sun's.
    pub(crate) fn project(&self, gpu: &Gpu, clip_from_world: DMat4) {
        let uniform = Uniform { clip_from_relative: clip_from_world.as_mat4(), ..Uniform::zeroed() };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.group, &[]);
    }
}
