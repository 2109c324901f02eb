//! Skins and morphs, in textures that the vertex stage reads: bind group 2 of the shaders that draw meshes.
//!
//! WebGL2 has no storage buffers. One texture holds every instance's pose, so bent instances batch like any others:
//! a header, three rows for each joint, and an index and a weight for each morph that is in use. Each mesh has another
//! texture, with an offset of position and one of normal for each vertex of each morph.

use std::{
    collections::{BTreeSet, HashMap},
    iter, mem,
};

use glam::{Mat4, Vec3, Vec4};
use weft_format::{Deformation, Mesh};

use super::batch::runs;
use crate::{Gpu, gpu::binding, texture};

/// `ROW` in `mesh.wgsl`.
const ROW: usize = 2048;
/// Room for about 350,000 joints. An instance that finds none is drawn at rest.
const POSE_ROWS: usize = 512;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

pub(crate) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    gpu.layout("deformation", wgpu::ShaderStages::VERTEX, [binding::TEXELS; 2])
}

/// The texels of one pose.
pub(super) struct Run {
    start: usize,
    len: usize,
}

impl Run {
    pub(super) fn start(&self) -> usize {
        self.start
    }
}

pub(super) struct Poses {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    blank: wgpu::TextureView,
    /// For the meshes that do not bend.
    rigid: wgpu::BindGroup,
    /// Made when a mesh first needs it.
    texture: Option<wgpu::TextureView>,
    /// Whole rows. The first texel is no pose's, so that 0 can mean none.
    texels: Vec<Vec4>,
    used: usize,
    /// The starts of free runs, by their length.
    free: HashMap<usize, Vec<usize>>,
    dirty_rows: BTreeSet<usize>,
}

impl Poses {
    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let blank = texture::empty(gpu, "no pose", [1, 1], FORMAT);
        let rigid = gpu.bind(layout, [&blank; 2].map(wgpu::BindingResource::TextureView));
        let (texels, free, dirty_rows) = Default::default();
        Self {
            gpu: gpu.clone(),
            layout: layout.clone(),
            blank,
            rigid,
            texture: None,
            texels,
            used: 1,
            free,
            dirty_rows,
        }
    }

    /// A mesh's bind group, and whether that holds morphs.
    pub(super) fn bind(&mut self, mesh: &Mesh) -> (wgpu::BindGroup, bool) {
        if mesh.influences.is_empty() && mesh.morphs.is_empty() {
            return (self.rigid.clone(), false);
        }
        let morphs = upload_morphs(&self.gpu, mesh);
        let create = || texture::empty(&self.gpu, "poses", [ROW as u32, POSE_ROWS as u32], FORMAT);
        let views = [self.texture.get_or_insert_with(create), morphs.as_ref().unwrap_or(&self.blank)];
        (self.gpu.bind(&self.layout, views.map(wgpu::BindingResource::TextureView)), morphs.is_some())
    }

    pub(super) fn store(&mut self, Deformation { weights, joints }: &Deformation, vertices: usize) -> Option<Run> {
        let run = self.allocate(1 + 3 * joints.len() + weights.len())?;
        let rows = joints.iter().flat_map(|&joint| [0, 1, 2].map(|row| Mat4::from(joint).row(row)));
        let in_use = (0..).zip(weights).filter(|(_, weight)| **weight != 0.0);
        let in_use: Vec<Vec4> =
            in_use.map(|(index, &weight): (u32, _)| Vec4::new(index as f32, weight, 0.0, 0.0)).collect();
        let header = Vec4::new((1 + 3 * joints.len()) as f32, in_use.len() as f32, vertices as f32, 0.0);
        let values = iter::once(header).chain(rows).chain(in_use);
        self.texels[run.start..].iter_mut().zip(values).for_each(|(texel, value)| *texel = value);
        self.dirty_rows.extend(run.start / ROW..(run.start + run.len).div_ceil(ROW));
        Some(run)
    }

    pub(super) fn free(&mut self, run: Run) {
        self.free.entry(run.len).or_default().push(run.start);
    }

    pub(super) fn upload(&mut self) {
        let Some(view) = &self.texture else { return };
        for rows in runs(&Vec::from_iter(mem::take(&mut self.dirty_rows))) {
            let origin = wgpu::Origin3d { x: 0, y: rows.start as u32, z: 0 };
            let destination = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
            let bytes = bytemuck::cast_slice(&self.texels[rows.start * ROW..rows.end * ROW]);
            texture::write(&self.gpu, destination, [ROW as u32, rows.len() as u32], bytes);
        }
    }

    fn allocate(&mut self, len: usize) -> Option<Run> {
        let start = self.free.get_mut(&len).and_then(Vec::pop).or_else(|| {
            let end = Some(self.used + len).filter(|&end| end <= ROW * POSE_ROWS)?;
            self.texels.resize(end.next_multiple_of(ROW), Vec4::ZERO);
            Some(mem::replace(&mut self.used, end))
        })?;
        Some(Run { start, len })
    }
}

/// `None` if the mesh has none, or more than a texture can hold.
fn upload_morphs(gpu: &Gpu, mesh: &Mesh) -> Option<wgpu::TextureView> {
    let rows = Some((2 * mesh.morphs.len() * mesh.positions.len()).div_ceil(ROW)).filter(|&rows| rows > 0)?;
    if rows > gpu.device.limits().max_texture_dimension_2d as usize {
        tracing::warn!("the {} morphs of a mesh are too large for the graphics device", mesh.morphs.len());
        return None;
    }
    let offset = |offsets: &[Vec3], vertex: usize| offsets.get(vertex).map_or(Vec4::ZERO, |it| it.extend(0.0));
    let vertices = mesh.morphs.iter().flat_map(|morph| (0..mesh.positions.len()).map(move |vertex| (morph, vertex)));
    let texels =
        vertices.flat_map(|(morph, vertex)| [offset(&morph.positions, vertex), offset(&morph.normals, vertex)]);
    let texels: Vec<Vec4> = texels.chain(iter::repeat(Vec4::ZERO)).take(rows * ROW).collect();
    let size = [ROW as u32, rows as u32];
    let view = texture::empty(gpu, "morphs", size, FORMAT);
    texture::write(gpu, view.texture().as_image_copy(), size, bytemuck::cast_slice(&texels));
    Some(view)
}
