//! One file for each pass, beside its shader.

mod backdrop;
mod bloom;
mod canvas;
mod decals;
mod filter;
mod finishing;
mod grid;
mod images;
mod occlusion;
mod openings;
mod outline;
mod panels;
mod shadow_fit;
mod shadows;
mod sky;
mod sky_light;
mod sprites;
mod surfaces;
mod traced;
mod triangles;

pub(crate) use self::{
    backdrop::Backdrop,
    bloom::Bloom,
    canvas::Canvas,
    decals::Decals,
    filter::Filter,
    finishing::Finishing,
    grid::Grid,
    occlusion::Occlusion,
    openings::{Opening, Openings},
    outline::Outline,
    panels::Panels,
    shadows::{MOST_SHADOWS, ShadowMaps, Shadows},
    sky::Sky,
    sky_light::{FilteredSky, SkyLight},
    sprites::Sprites,
    surfaces::Surfaces,
    traced::Traced,
    triangles::Triangles,
};
use crate::{
    Gpu,
    attachments::{Attachment, Attachments},
    camera::{Camera, View},
    preset::Preset,
    program::{Layouts, Program, Recipe},
    scene::vertex_stage,
};

const MESH_SOURCE: &str = concat!(include_str!("../shaders/mesh.wgsl"), include_str!("../shaders/material.wgsl"));
const LIGHTING_SOURCE: &str = include_str!("../shaders/lighting.wgsl");
const PANORAMA_SOURCE: &str = include_str!("../shaders/panorama.wgsl");

/// A frame while its passes are being recorded.
pub(crate) struct Recording<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) encoder: wgpu::CommandEncoder,
    pub(crate) attachments: &'a mut Attachments,
    pub(crate) camera: &'a Camera,
    pub(crate) view: View,
    pub(crate) preset: Preset,
}

impl Recording<'_> {
    fn attachment(&mut self, wanted: Attachment) -> wgpu::TextureView {
        self.attachments.get(self.gpu, wanted)
    }

    /// Begins a pass, with the camera bound.
    fn pass(
        &mut self,
        label: &str,
        color: Option<wgpu::RenderPassColorAttachment<'_>>,
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    ) -> wgpu::RenderPass<'_> {
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: color.map(Some).as_slice(),
            depth_stencil_attachment: depth,
            ..Default::default()
        });
        self.camera.bind(&mut pass);
        pass
    }
}

/// A program that draws meshes without lighting them. Its entry point is in `silhouettes.wgsl`.
fn silhouette_program(gpu: &Gpu, layouts: &Layouts, fragment: &'static str) -> Program {
    let groups = &[Some(&layouts.camera), Some(&layouts.material), Some(&layouts.deformation)];
    let sources = &[MESH_SOURCE, include_str!("geometry.wgsl"), include_str!("silhouettes.wgsl")];
    Program::new(gpu, Recipe { fragment, vertex: vertex_stage, sources, groups })
}

fn cleared_color(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn cleared_depth(view: &wgpu::TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let farthest = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store };
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(farthest), stencil_ops: None }
}
