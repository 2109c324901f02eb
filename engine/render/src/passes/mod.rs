//! One file for each pass, beside its shader.
//!
//! Only the shadow map and the outline's mask have render passes of their own. The rest share one, and tone-map as they
//! go, so the picture is resolved once and never read back in.

mod grid;
mod outline;
mod shadow;
mod sky;
mod surfaces;
mod triangles;

pub(crate) use grid::Grid;
pub(crate) use outline::Outline;
pub(crate) use shadow::ShadowMap;
pub(crate) use sky::Sky;
pub(crate) use surfaces::Surfaces;
pub(crate) use triangles::Triangles;

const MESH_SOURCE: &str = include_str!("../shaders/mesh.wgsl");
const ENVIRONMENT_SOURCE: &str = include_str!("../shaders/environment.wgsl");

pub(crate) fn cleared_color(view: &wgpu::TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

pub(crate) fn cleared_depth(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let farthest = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store };
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(farthest), stencil_ops: None }
}
