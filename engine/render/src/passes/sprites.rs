//! Particles: squares that face the eye, unlit, and drawn after the surfaces from the farthest emitter to the nearest.

use std::sync::Arc;

use glam::Vec2;
use weft_format::{Image, Spray, Sprite, Viewpoint};

use super::{LIGHTING_SOURCE, images::Images};
use crate::{
    Gpu,
    program::{Blend, Depth, Layouts, Program, Recipe, Target, Variant},
    switches::Switches,
};

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Sprite>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32],
})];

pub(crate) struct Sprites {
    program: Program,
    images: Images,
    dot: Arc<Image>,
}

impl Sprites {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (sources, images) = (&[LIGHTING_SOURCE, include_str!("sprites.wgsl")], Images::new(gpu));
        let groups = &[Some(&layouts.camera), Some(&images.layout), None, Some(&layouts.lighting)];
        let program =
            Program::new(gpu, Recipe { fragment: "sprites", vertex: |_| ("vertex", BUFFERS), sources, groups });
        Self { program, images, dot: Arc::new(soft_dot()) }
    }

    /// The lighting must be bound, and `lighting` is its switches.
    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        (target, lighting): (Target, Switches),
        sprays: &[Spray],
        viewpoint: &Viewpoint,
    ) {
        self.images.forget_dropped();
        let (eye, forward) = (viewpoint.position(), viewpoint.forward().as_vec3());
        let mut sprays = Vec::from_iter(sprays.iter().filter(|spray| !spray.sprites.is_empty()));
        sprays.sort_by(|one, other| other.origin.distance_squared(eye).total_cmp(&one.origin.distance_squared(eye)));
        for spray in sprays {
            let offset = (spray.origin - eye).as_vec3();
            let relative = spray.sprites.iter().map(|sprite| Sprite { position: sprite.position + offset, ..*sprite });
            let mut sprites = Vec::from_iter(relative);
            if !spray.is_additive {
                sprites.sort_by(|one, other| other.position.dot(forward).total_cmp(&one.position.dot(forward)));
            }
            let blend = if spray.is_additive { Blend::Add } else { Blend::Light };
            let switches =
                Switches::FOGGY.when(lighting.any(Switches::FOGGY)) | Switches::BLENDED.when(!spray.is_additive);
            self.program.bind(pass, Variant { target, depth: Depth::Test, blend, switches, ..Variant::default() });
            pass.set_bind_group(1, self.images.get(gpu, spray.texture.as_ref().unwrap_or(&self.dot)), &[]);
            pass.set_vertex_buffer(0, gpu.buffer_of("sprites", wgpu::BufferUsages::VERTEX, &sprites).slice(..));
            pass.draw(0..6, 0..sprites.len() as u32);
        }
    }
}

fn soft_dot() -> Image {
    const SIDE: u32 = 32;
    let texel = |index: u32| {
        let place = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
        [255, 255, 255, ((1.0 - place.length_squared()).max(0.0).powi(3) * 255.0).round() as u8]
    };
    Image::from_bytes(SIDE, SIDE, (0..SIDE * SIDE).flat_map(texel).collect())
}
