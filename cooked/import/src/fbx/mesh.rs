//! The faces of one material as indexed triangles, in their node's space.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};
use weft_format::Mesh;

use super::{deform::Deformers, math::vector};
use crate::{
    error::{Problem, Result, lookup},
    limits::Budget,
    rig,
};

/// The bits of a position, a normal, two UVs and a colour, and the point if it bends by itself.
type Key = ([u32; 3], [u32; 3], [[u32; 2]; 2], [u32; 4], u32);

/// One of the file's meshes, as a node has it.
pub(super) struct Geometry<'a> {
    pub(super) source: &'a ufbx::Mesh,
    pub(super) name: &'a str,
    /// The geometric transform, which moves a node's mesh but not its children.
    pub(super) matrix: DAffine3,
    pub(super) deformers: Deformers,
}

impl Geometry<'_> {
    pub(super) fn cook(&self, part: &ufbx::MeshPart, memory: &Budget) -> Result<Mesh> {
        memory.reserve::<[u32; 3]>(part.num_triangles)?;
        let source = self.source;
        let normal_matrix = self.matrix.matrix3.inverse().transpose();
        let normal = |corner: usize| {
            let normal = at(&source.vertex_normal.values, &source.vertex_normal.indices, corner)?;
            (normal_matrix * vector(normal)).try_normalize()
        };
        let order = if self.matrix.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let mut welder =
            Welder { geometry: self, memory, mesh: Mesh::default(), points: Vec::new(), known: HashMap::new() };
        let mut corners: Vec<u32> = Vec::new();
        for &index in &part.face_indices {
            let face = *lookup::<ufbx::Face>(&source.faces, "face", index as usize)?;
            if face.num_indices < 3 || source.face_hole.get(index as usize) == Some(&true) {
                continue;
            }
            // ufbx triangulates without checking the face's indices.
            for corner in 0..face.num_indices as usize {
                self.position(face.index_begin as usize + corner)?;
            }
            corners.resize(3 * (face.num_indices as usize - 2), 0);
            let count = source.triangulate_face(&mut corners, face) as usize;
            for triangle in corners.as_chunks::<3>().0.iter().take(count) {
                let triangle = order.map(|place| triangle[place] as usize);
                let [first, second, third] = triangle.map(|corner| self.position(corner));
                let positions = [first?, second?, third?];
                let flat = (positions[1] - positions[0]).cross(positions[2] - positions[0]).normalize_or(DVec3::Y);
                for (corner, position) in triangle.into_iter().zip(positions) {
                    welder.add(corner, position.as_vec3(), normal(corner).unwrap_or(flat).as_vec3())?;
                }
            }
        }
        Ok(Mesh { morphs: rig::morphs(&self.deformers.targets, &welder.points, memory)?, ..welder.mesh })
    }

    fn position(&self, corner: usize) -> Result<DVec3> {
        let Some(position) = at(&self.source.vertices, &self.source.vertex_indices, corner) else {
            return Err(Problem::Malformed(format!("a face of {:?} has a vertex that is out of range", self.name)));
        };
        Ok(self.matrix.transform_point3(vector(position)))
    }
}

/// Gives corners that are alike in everything one vertex.
struct Welder<'a> {
    geometry: &'a Geometry<'a>,
    memory: &'a Budget,
    mesh: Mesh,
    /// The point that each vertex was made from.
    points: Vec<usize>,
    known: HashMap<Key, u32>,
}

impl Welder<'_> {
    fn add(&mut self, corner: usize, position: Vec3, normal: Vec3) -> Result<()> {
        let Geometry { source, name, deformers: Deformers { influences, targets }, .. } = self.geometry;
        let sets = [Some(&source.vertex_uv), source.uv_sets.get(1).map(|set| &set.vertex_uv)];
        let sets = sets.map(|set| set.filter(|set| set.exists));
        let uvs = sets.map(|set| {
            let uv = set.and_then(|set| at(&set.values, &set.indices, corner));
            uv.map_or([0.0, 1.0], |uv| [uv.x as f32, (1.0 - uv.y) as f32])
        });
        let colors = &source.vertex_color;
        let color = at(&colors.values, &colors.indices, corner).map_or([1.0; 4], linear);
        if !position.is_finite() || !uvs.into_iter().flatten().chain(color).all(f32::is_finite) {
            return Err(Problem::NotFinite(format!("the mesh {name:?}")));
        }
        let bends = !influences.is_empty() || !targets.is_empty();
        let point = if bends { *lookup::<u32>(&source.vertex_indices, "corner", corner)? } else { 0 };
        let key = (bits(position.to_array()), bits(normal.to_array()), uvs.map(bits), bits(color), point);
        let next = self.mesh.positions.len() as u32;
        let index = *self.known.entry(key).or_insert(next);
        if index == next {
            // Once in the mesh, and once in the table.
            self.memory.reserve::<Key>(2)?;
            self.mesh.positions.push(position);
            self.mesh.normals.push(normal);
            self.mesh.uvs.extend(sets[0].map(|_| uvs[0]));
            self.mesh.second_uvs.extend(sets[1].map(|_| uvs[1]));
            self.mesh.colors.extend(colors.exists.then_some(color));
            self.mesh.influences.extend(influences.get(point as usize));
            self.points.push(point as usize);
        }
        self.mesh.indices.push(index);
        Ok(())
    }
}

fn at<T: Copy>(values: &ufbx::List<T>, indices: &ufbx::List<u32>, corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// Adding zero makes negative zero positive, so that the two weld.
fn bits<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}

/// Neither format states the space of its vertex colours. Blender and scanners write sRGB.
fn linear(color: ufbx::Vec4) -> [f32; 4] {
    let decode = |value: f64| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    [decode(color.x), decode(color.y), decode(color.z), color.w].map(|channel| channel.clamp(0.0, 1.0) as f32)
}
