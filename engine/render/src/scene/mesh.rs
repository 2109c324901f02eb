//! Meshes on the device, and the vertex data that places them.

use std::{iter, ops::Range, sync::OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec3, Vec3, Vec4};
use half::f16;
use weft_format::{Bounds, Deformation, Mesh, Surface, Topology};

use super::poses::{Poses, Run};
use crate::{Gpu, program::VertexStage, switches::Switches};

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Snorm16x4, 4 => Float16x4,
        ],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x3, 10 => Float32x3,
            13 => Float32x4, 14 => Float32x2,
        ],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Influence>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![11 => Uint16x4, 12 => Float32x4],
    }),
];

pub(crate) fn vertex_stage(switches: Switches) -> VertexStage {
    if switches.any(Switches::SKINNED) { ("skinned_vertex", BUFFERS) } else { ("rigid_vertex", &BUFFERS[..2]) }
}

/// `Vertex` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uvs: [[f32; 2]; 2],
    tangent: [i16; 4],
    color: [f16; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Influence {
    joints: [u16; 4],
    weights: [f32; 4],
}

/// `Instance` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    pub(super) rows: [[f32; 4]; 3],
    tint: Vec3,
    /// The texel where its pose starts, or 0.
    pose: f32,
    emissive: Vec3,
    metallic: f32,
    roughness: f32,
    /// 1 if the three fields above replace the material's, and 0 if not.
    refinished: f32,
    /// The columns of the matrix for its texture coordinates.
    uv: [f32; 6],
}

impl Instance {
    pub(super) fn new(surface: &Surface<'_>, pose: Option<&Run>) -> Self {
        let matrix = DMat4::from(surface.world).as_mat4();
        let (rows, pose) = ([0, 1, 2].map(|row| matrix.row(row).into()), pose.map_or(0.0, |run| run.start() as f32));
        let plain = Self { rows, tint: surface.tint, pose, uv: surface.uv.to_cols_array(), ..Self::zeroed() };
        surface.refinish.map_or(plain, |it| Self {
            emissive: it.emissive,
            metallic: it.metallic,
            roughness: it.roughness,
            refinished: 1.0,
            ..plain
        })
    }
}

pub(super) struct GpuMesh {
    pub(super) topology: Topology,
    pub(super) switches: Switches,
    pub(super) vertices: wgpu::Buffer,
    pub(super) influences: Option<wgpu::Buffer>,
    pub(super) indices: wgpu::Buffer,
    /// Each level of detail's error, and where its indices are. The first is the full mesh.
    pub(super) levels: Vec<(f32, Range<u32>)>,
    /// The indices of its edges, once they have been asked for.
    pub(super) edges: OnceLock<Option<wgpu::Buffer>>,
    pub(super) deformation: wgpu::BindGroup,
    pub(super) has_morphs: bool,
    rest: Bounds,
    /// Round the vertices that each joint carries.
    carried: Vec<Option<Bounds>>,
    /// The farthest that each morph moves a vertex along each axis.
    morph_reach: Vec<Vec3>,
}

impl GpuMesh {
    /// `None` if there is nothing that the device can draw.
    pub(super) fn upload(gpu: &Gpu, mesh: &Mesh, poses: &mut Poses) -> Option<Self> {
        let rest = mesh.bounds(&DAffine3::IDENTITY).filter(|it| it.radius().is_finite() && !mesh.indices.is_empty())?;
        let coarser = mesh.levels.iter().map(|level| (level.error, &level.indices));
        let (mut indices, mut levels) = (Vec::<u32>::new(), Vec::new());
        for (error, list) in iter::once((0.0, &mesh.indices)).chain(coarser) {
            levels.push((error, u32::try_from(indices.len()).ok()?..u32::try_from(indices.len() + list.len()).ok()?));
            indices.extend(list);
        }
        if !fits::<Vertex>(gpu, mesh.positions.len()) || !fits::<u32>(gpu, indices.len()) {
            tracing::warn!("a mesh of {} vertices is too large for the graphics device", mesh.positions.len());
            return None;
        }

        let vertices: Vec<_> = (0..mesh.positions.len()).map(|index| Vertex::of(mesh, index)).collect();
        let influences =
            Vec::from_iter(mesh.influences.iter().map(|it| Influence { joints: it.joints, weights: it.weights }));
        let (deformation, has_morphs) = poses.bind(mesh);
        let reach = |offsets: &[Vec3]| offsets.iter().fold(Vec3::ZERO, |reach, offset| reach.max(offset.abs()));
        Some(Self {
            topology: mesh.topology,
            switches: Switches::TANGENTS.when(!mesh.tangents.is_empty())
                | Switches::UNLIT.when(mesh.normals.is_empty()),
            vertices: gpu.buffer_of("vertices", wgpu::BufferUsages::VERTEX, &vertices),
            influences: (!influences.is_empty())
                .then(|| gpu.buffer_of("joints", wgpu::BufferUsages::VERTEX, &influences)),
            indices: gpu.buffer_of("indices", wgpu::BufferUsages::INDEX, &indices),
            levels,
            edges: OnceLock::new(),
            deformation,
            has_morphs,
            rest,
            carried: carried(mesh),
            morph_reach: mesh.morphs.iter().map(|morph| reach(&morph.positions)).collect(),
        })
    }

    pub(super) fn upload_edges(&self, gpu: &Gpu, mesh: &Mesh) {
        self.edges.get_or_init(|| {
            let triangles = mesh.indices.as_chunks::<3>().0.iter().filter(|_| mesh.topology == Topology::Triangles);
            let edges = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut edges: Vec<[u32; 2]> = edges.map(|[from, to]| [from.min(to), from.max(to)]).collect();
            edges.sort_unstable();
            edges.dedup();
            let can_draw = !edges.is_empty() && fits::<[u32; 2]>(gpu, edges.len());
            can_draw.then(|| gpu.buffer_of("edges", wgpu::BufferUsages::INDEX, &edges))
        });
    }

    /// At full detail. It is never zero.
    pub(super) fn triangles(&self) -> usize {
        self.levels[0].1.len().div_ceil(3)
    }

    /// The coarsest level that strays no farther than `error`.
    pub(super) fn level_within(&self, error: f32) -> usize {
        self.levels.iter().rposition(|level| level.0 <= error).unwrap_or(0)
    }

    /// A box that holds it when it is bent so. A skinned vertex lies between where each of its joints would take it.
    pub(super) fn bounds(&self, deformation: Option<&Deformation>) -> Bounds {
        let Some(Deformation { weights, joints }) = deformation else { return self.rest };
        let reach: DVec3 = self.morph_reach.iter().zip(weights).map(|(reach, it)| (reach * it.abs()).as_dvec3()).sum();
        let grown = |Bounds { min, max }| Bounds { min: min - reach, max: max + reach };
        let carried = self.carried.iter().zip(joints);
        let moved = carried.filter_map(|(bounds, joint)| Some(grown((*bounds)?).transformed(&joint.as_daffine3())));
        moved.reduce(Bounds::union).unwrap_or(grown(self.rest))
    }
}

impl Vertex {
    fn of(mesh: &Mesh, index: usize) -> Self {
        let tangent = mesh.tangents.get(index).map_or(Vec4::ZERO, |&tangent| tangent.into());
        Self {
            position: mesh.positions[index],
            normal: mesh.normals.get(index).copied().unwrap_or(Vec3::Y),
            uvs: [&mesh.uvs, &mesh.second_uvs].map(|uvs| uvs.get(index).copied().unwrap_or_default()),
            tangent: (tangent * f32::from(i16::MAX)).as_i16vec4().into(),
            color: mesh.colors.get(index).map_or([f16::ONE; 4], |color| color.map(f16::from_f32)),
        }
    }
}

fn fits<T>(gpu: &Gpu, count: usize) -> bool {
    count as u64 * size_of::<T>() as u64 <= gpu.device.limits().max_buffer_size
}

fn carried(mesh: &Mesh) -> Vec<Option<Bounds>> {
    let mut carried: Vec<Option<Bounds>> = vec![None; mesh.joints_needed()];
    for (influence, position) in mesh.influences.iter().zip(&mesh.positions) {
        let point = Bounds { min: position.as_dvec3(), max: position.as_dvec3() };
        for (joint, _) in influence.joints.into_iter().zip(influence.weights).filter(|(_, weight)| *weight != 0.0) {
            let bounds = &mut carried[usize::from(joint)];
            *bounds = Some(bounds.map_or(point, |bounds| bounds.union(point)));
        }
    }
    carried
}
