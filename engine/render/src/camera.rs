//! The view that a pass draws from: bind group 0 of every shader.
//!
//! Shaders work relative to the eye, which keeps their numbers small however far it is from the origin.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3};
use weft_format::{Viewpoint, schema::Finish};

use crate::{Gpu, Shot, gpu::binding, sight::Sight};

/// A viewpoint, and the size of the picture that is taken from it.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) viewpoint: Viewpoint,
    pub(crate) size: [u32; 2],
    /// A plane that faces away from the eye. Nothing before it is drawn.
    pub(crate) threshold: Option<DVec4>,
}

impl View {
    pub(crate) fn of(shot: &Shot) -> Self {
        Self { viewpoint: shot.viewpoint, size: shot.size, threshold: None }
    }

    pub(crate) fn eye(&self) -> DVec3 {
        self.viewpoint.position()
    }

    /// From a place on the screen, with x and y from -1 to 1 and z at 1: to where its ray starts, measured from the
    /// eye, and to how far that ray goes for a metre of depth.
    pub(crate) fn rays(&self) -> [DMat3; 2] {
        let [at_eye, per_metre] = self.viewpoint.half_heights();
        let scales = [(at_eye, 0.0), (per_metre, -1.0)].map(|(half, z)| DVec3::new(half * self.aspect(), half, z));
        scales.map(|scale| self.viewpoint.world.matrix3 * DMat3::from_diagonal(scale))
    }

    /// `pixels` is how far a level of detail may stray.
    pub(crate) fn sight(&self, pixels: f64) -> Sight {
        Sight::new(self.viewpoint.clip_from_world(self.aspect()), self.eye(), self.pixel().map(|it| it * pixels))
    }

    /// With a threshold, that is the near plane. Depth then falls just slowly enough to stay above 0 in the corners.
    fn clip_from_relative(&self) -> DMat4 {
        let world = DAffine3 { translation: DVec3::ZERO, ..self.viewpoint.world };
        let plain = Viewpoint { world, ..self.viewpoint }.clip_from_world(self.aspect());
        let Some(plane) = self.threshold else { return plain };
        let relative = plane.with_w(plane.dot(self.eye().extend(1.0)));
        let longest_ray = match self.viewpoint.height > 0.0 {
            true => self.viewpoint.far,
            false => (self.rays()[1] * DVec3::ONE).length(),
        };
        let mut rows = plain.transpose();
        rows.z_axis = rows.w_axis - relative / longest_ray;
        rows.transpose()
    }

    /// How many metres a pixel covers at the eye, and how many more with each metre of depth.
    fn pixel(&self) -> [f64; 2] {
        self.viewpoint.half_heights().map(|half| 2.0 * half / f64::from(self.size[1]))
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
    origin_from_screen: Mat4,
    ray_from_screen: Mat4,
    eye: Vec3,
    far: f32,
    forward: Vec3,
    pixel: f32,
    size: Vec2,
    exposure: f32,
    bloom: f32,
    occlusion: f32,
    occlusion_radius: f32,
    pixel_at_eye: f32,
    padding: f32,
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

    pub(crate) fn look_from(&self, gpu: &Gpu, view: &View, finish: &Finish) {
        let [origin_from_screen, ray_from_screen] = view.rays().map(|matrix| DMat4::from_mat3(matrix).as_mat4());
        let [pixel_at_eye, pixel] = view.pixel().map(|metres| metres as f32);
        let uniform = Uniform {
            clip_from_relative: view.clip_from_relative().as_mat4(),
            origin_from_screen,
            ray_from_screen,
            eye: view.eye().as_vec3(),
            far: view.viewpoint.far as f32,
            forward: view.viewpoint.forward().as_vec3(),
            pixel,
            size: UVec2::from(view.size).as_vec2(),
            exposure: finish.exposure.exp2() as f32,
            bloom: finish.bloom as f32,
            occlusion: finish.occlusion as f32,
            occlusion_radius: finish.occlusion_radius as f32,
            pixel_at_eye,
            padding: 0.0,
        };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }

    /// For a light's projection. `eye` is any point near what it sees.
    pub(crate) fn project(&self, gpu: &Gpu, clip_from_world: DMat4, eye: Vec3) {
        let clip_from_relative = (clip_from_world * DMat4::from_translation(eye.as_dvec3())).as_mat4();
        let uniform = Uniform { clip_from_relative, eye, ..Uniform::zeroed() };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.group, &[]);
    }
}
