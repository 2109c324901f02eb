//! Vertices, and what bends them.

use glam::{Affine3A, DAffine3, Mat3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::Bounds;

/// Geometry of one material. Each list of vertex data is either empty or has one item for each position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub topology: Topology,
    pub positions: Vec<Vec3>,
    /// Never empty for triangles. Lines and points that have none are drawn unlit.
    pub normals: Vec<Vec3>,
    /// As in glTF: the way that a normal map's red points, and then 1 or -1. Its green points along
    /// `normal × tangent` times that sign.
    pub tangents: Vec<[f32; 4]>,
    pub uvs: Vec<[f32; 2]>,
    pub second_uvs: Vec<[f32; 2]>,
    /// Linear RGBA.
    pub colors: Vec<[f32; 4]>,
    pub influences: Vec<Influence>,
    pub morphs: Vec<Morph>,
    /// Triangles are counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// Ever coarser triangles on the same vertices.
    pub levels: Vec<Level>,
    pub material: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

/// The joints that carry a vertex. The weights add up to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// What is added to each vertex at a weight of 1. Either list may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Morph {
    pub name: String,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

/// A level of detail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// How far it strays from the full mesh, in the mesh's own units.
    pub error: f32,
    pub indices: Vec<u32>,
}

/// How one mesh is bent: first by its morphs, and then by its joints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deformation {
    /// One for each morph of the mesh.
    pub weights: Vec<f32>,
    /// From the mesh's space to where each joint takes it. Empty, or enough for every [`Influence`].
    pub joints: Vec<Affine3A>,
}

impl Topology {
    /// How many indices make one triangle, line or point.
    pub fn corners(self) -> usize {
        3 - self as usize
    }
}

impl Mesh {
    /// None for lines and points.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let indices = if self.topology == Topology::Triangles { self.indices.as_slice() } else { &[] };
        indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| self.positions[index as usize]))
    }

    /// The exact box of the vertices, once moved by `matrix`.
    pub fn bounds(&self, matrix: &DAffine3) -> Option<Bounds> {
        Bounds::around(self.positions.iter().map(|position| matrix.transform_point3(position.as_dvec3())))
    }

    /// The mesh as the renderer's vertex stage bends it.
    pub fn deformed(&self, Deformation { weights, joints }: &Deformation) -> Self {
        let mut mesh = Self { morphs: Vec::new(), influences: Vec::new(), ..self.clone() };
        for (morph, &weight) in self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let vertices = mesh.positions.iter_mut().zip(&morph.positions);
            for (value, offset) in vertices.chain(mesh.normals.iter_mut().zip(&morph.normals)) {
                *value += offset * weight;
            }
        }
        for (index, influence) in self.influences.iter().enumerate().filter(|_| !joints.is_empty()) {
            let matrix = influence.blend(joints);
            mesh.positions[index] = matrix.transform_point3(mesh.positions[index]);
            if let Some(normal) = mesh.normals.get_mut(index) {
                *normal = matrix.transform_vector3(*normal);
            }
            if let Some(tangent) = mesh.tangents.get_mut(index) {
                *tangent = matrix.transform_vector3(Vec3::from_slice(tangent)).extend(tangent[3]).into();
            }
        }
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        mesh
    }

    /// How many joints a skin must have to carry it.
    pub fn joints_needed(&self) -> usize {
        self.influences.iter().flat_map(|it| it.joints).map(|joint| usize::from(joint) + 1).max().unwrap_or(0)
    }

    pub(super) fn is_whole(&self, materials: usize) -> bool {
        let vertices = self.positions.len();
        let own = [self.tangents.len(), self.uvs.len(), self.second_uvs.len(), self.colors.len()];
        let morphs = self.morphs.iter().flat_map(|morph| [morph.positions.len(), morph.normals.len()]);
        let mut counts = own.into_iter().chain([self.normals.len(), self.influences.len()]).chain(morphs);
        let mut lists = self.levels.iter().map(|level| &level.indices).chain([&self.indices]);
        counts.all(|count| count == 0 || count == vertices)
            && (self.normals.len() == vertices || self.topology != Topology::Triangles)
            && lists.all(|indices| {
                indices.len().is_multiple_of(self.topology.corners())
                    && indices.iter().all(|&index| (index as usize) < vertices)
            })
            && self.material.is_none_or(|material| material < materials)
    }
}

impl Influence {
    fn blend(&self, joints: &[Affine3A]) -> Affine3A {
        let (mut matrix3, mut translation) = (Mat3A::ZERO, Vec3A::ZERO);
        for (joint, weight) in self.joints.map(|joint| joints[usize::from(joint)]).into_iter().zip(self.weights) {
            matrix3 += joint.matrix3 * weight;
            translation += joint.translation * weight;
        }
        Affine3A { matrix3, translation }
    }
}
