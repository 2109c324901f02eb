//! The selection outline: silhouettes are drawn into a mask, and a line goes where a blur of the mask is neither full
//! nor empty.
//!
//! The mask ignores depth, so a selection shows through whatever hides it. The blur runs only over the part of the
//! picture that the selection can reach.

use glam::{DVec2, UVec2};
use weft_format::Bounds;

use super::{MESH_SOURCE, cleared_color};
use crate::{
    Gpu,
    batch::Draw,
    bounds,
    camera::{Camera, View},
    gpu::binding,
    mesh,
    program::{Depth, Features, Layouts, MASK_FORMAT, Program, Target, Variant},
};

/// More pixels than the line reaches beyond a silhouette.
const MARGIN: f64 = 4.0;

pub(crate) struct Outline {
    silhouettes: Program,
    edge: Program,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    mask: Option<Mask>,
}

struct Mask {
    size: [u32; 2],
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

/// A rectangle of pixels that is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    corner: UVec2,
    size: UVec2,
}

impl Outline {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let layout = gpu.layout("outline mask", wgpu::ShaderStages::FRAGMENT, [binding::TEXTURE, binding::SAMPLER]);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let sources = [MESH_SOURCE, include_str!("outline_mask.wgsl")];
        let groups = [&layouts.camera, &layouts.material];
        Self {
            silhouettes: Program::new(gpu, "outline mask", &sources, &groups, mesh::BUFFERS),
            edge: Program::new(gpu, "outline", &[include_str!("outline.wgsl")], &[&layouts.camera, &layout], &[]),
            layout,
            sampler,
            mask: None,
        }
    }

    /// Returns the area to draw the edge in, if there is anything to outline.
    pub(crate) fn draw_mask(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        draws: &[Draw<'_>],
        view: &View,
    ) -> Option<Area> {
        let area = Area::around(draws.iter().map(|draw| draw.bounds).reduce(Bounds::union)?, view)?;
        let mask = self.mask.take().filter(|mask| mask.size == view.size);
        let mask = mask.unwrap_or_else(|| self.create_mask(gpu, view.size));
        let mask = self.mask.insert(mask);

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("outline mask"),
            color_attachments: &[Some(cleared_color(&mask.view, wgpu::StoreOp::Store))],
            ..Default::default()
        });
        camera.bind(&mut pass);
        for draw in draws {
            let features = draw.features.silhouette();
            self.silhouettes.bind(&mut pass, Variant { target: Target::Mask, depth: Depth::Ignore, features });
            draw.record(&mut pass);
        }
        Some(area)
    }

    pub(crate) fn draw_edge(&mut self, pass: &mut wgpu::RenderPass<'_>, target: Target, area: Area) {
        let Some(mask) = &self.mask else { return };
        self.edge.bind(pass, Variant { target, depth: Depth::Ignore, features: Features::blended() });
        pass.set_bind_group(1, &mask.group, &[]);
        pass.set_scissor_rect(area.corner.x, area.corner.y, area.size.x, area.size.y);
        pass.draw(0..3, 0..1);
        pass.set_scissor_rect(0, 0, mask.size[0], mask.size[1]);
    }

    fn create_mask(&self, gpu: &Gpu, size: [u32; 2]) -> Mask {
        let view = gpu.attachment("outline mask", size, MASK_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&self.sampler)];
        let group = gpu.bind(&self.layout, resources);
        Mask { size, view, group }
    }
}

impl Area {
    fn around(bounds: Bounds, view: &View) -> Option<Self> {
        let picture = UVec2::from_array(view.size).as_dvec2();
        let nothing = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let projected = bounds::corners(bounds).into_iter().try_fold(nothing, |(min, max), corner| {
            let (pixel, _) = view.viewpoint.project(corner, picture)?;
            Some((min.min(pixel), max.max(pixel)))
        });
        // A box that reaches behind the eye can cover any part of the picture.
        let (min, max) = projected.unwrap_or((DVec2::ZERO, picture));
        let (corner, end) = ((min - MARGIN).max(DVec2::ZERO).as_uvec2(), (max + MARGIN).min(picture).as_uvec2());
        corner.cmplt(end).all().then(|| Self { corner, size: end - corner })
    }
}
