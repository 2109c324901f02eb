//! Meshes on the device, and the vertex data that places them.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};
use weft_format::{Bounds, Material, Mesh, Model, schema::MaterialBinding};

use crate::{
    Gpu,
    material::{GpuMaterial, Materials},
    program::VertexBuffers,
};

pub(crate) const BUFFERS: VertexBuffers = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3,
            8 => Float32x3, 9 => Float32x3, 10 => Float32x3,
        ],
    }),
];

/// `Vertex` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: [f32; 2],
    color: [f32; 4],
}

/// `Instance` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Instance {
    pub(crate) columns: [Vec3; 4],
    tint: Vec3,
    emissive: Vec3,
    metallic: f32,
    roughness: f32,
    /// 1 if the three fields above replace the material's, and 0 if not.
    refinished: f32,
}

impl Instance {
    /// `None` if `world` is beyond what 32 bits can hold.
    pub(crate) fn new(world: &DAffine3, color: DVec3, binding: Option<MaterialBinding>) -> Option<Self> {
        let columns = world.to_cols_array_2d().map(|column| DVec3::from_array(column).as_vec3());
        let plain = Self { columns, tint: color.as_vec3(), ..Self::zeroed() };
        let instance = binding.map_or(plain, |binding| Self {
            columns,
            tint: (color * binding.tint).as_vec3(),
            emissive: binding.emissive.as_vec3(),
            metallic: binding.metallic as f32,
            roughness: binding.roughness as f32,
            refinished: 1.0,
        });
        columns.iter().all(|column| column.is_finite()).then_some(instance)
    }
}

pub(crate) struct GpuMesh {
    pub(crate) vertices: wgpu::Buffer,
    pub(crate) indices: wgpu::Buffer,
    pub(crate) index_count: u32,
    pub(crate) material: GpuMaterial,
    pub(crate) bounds: Bounds,
}

impl GpuMesh {
    /// `None` if there is nothing that the device can draw.
    pub(crate) fn upload(gpu: &Gpu, mesh: &Mesh, material: GpuMaterial) -> Option<Arc<Self>> {
        let bounds = mesh.bounds(&DAffine3::IDENTITY).filter(|bounds| bounds.radius().is_finite())?;
        let index_count = u32::try_from(mesh.indices.len()).ok().filter(|&count| count > 0)?;
        let bytes = (mesh.positions.len() * size_of::<Vertex>()).max(size_of_val(mesh.indices.as_slice()));
        if bytes as u64 > gpu.device.limits().max_buffer_size {
            tracing::warn!("a mesh of {} triangles is too large for the graphics device", index_count / 3);
            return None;
        }

        let vertex = |(index, (&position, &normal)): (usize, (&Vec3, &Vec3))| Vertex {
            position,
            normal,
            uv: mesh.uvs.get(index).copied().unwrap_or_default(),
            color: mesh.colors.get(index).copied().unwrap_or([1.0; 4]),
        };
        let vertices: Vec<_> = mesh.positions.iter().zip(&mesh.normals).enumerate().map(vertex).collect();
        Some(Arc::new(Self {
            vertices: gpu.buffer_of("vertices", wgpu::BufferUsages::VERTEX, &vertices),
            indices: gpu.buffer_of("indices", wgpu::BufferUsages::INDEX, &mesh.indices),
            index_count,
            material,
            bounds,
        }))
    }
}

/// One of a model's meshes, in its place in the model.
pub(crate) struct Placement {
    /// In [`Model::meshes`].
    pub(crate) index: usize,
    pub(crate) mesh: Arc<GpuMesh>,
    pub(crate) matrix: DAffine3,
}

pub(crate) fn upload_model(gpu: &Gpu, materials: &mut Materials, model: &Model) -> Vec<Placement> {
    let plain = materials.untextured(&Material::default());
    let materials = materials.upload(&model.materials, &model.images);
    let upload = |mesh: &Mesh| {
        let material = mesh.material.map_or(&plain, |index| &materials[index]);
        GpuMesh::upload(gpu, mesh, material.clone())
    };
    let meshes: Vec<_> = model.meshes.iter().map(upload).collect();
    let place = |(index, matrix): (usize, DAffine3)| Some(Placement { index, mesh: meshes[index].clone()?, matrix });
    model.placements().into_iter().filter_map(place).collect()
}
