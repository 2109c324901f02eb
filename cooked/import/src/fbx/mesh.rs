//! The faces of one material as indexed triangles, in the pose that the file was saved in.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use weft_format::Mesh;

use crate::{
    error::{Problem, Result, lookup},
    limits::Budget,
};

/// The bits of a position, a normal, a UV and a colour.
type Key = ([u32; 3], [u32; 3], [u32; 2], [u32; 4]);

pub(super) fn cook(source: &ufbx::Mesh, part: &ufbx::MeshPart, name: &str, memory: &Budget) -> Result<Mesh> {
    memory.reserve::<[u32; 3]>(part.num_triangles)?;
    let reader = Reader::new(source, name);
    let mut welder = Welder { source, name, memory, mesh: Mesh::default(), known: HashMap::new() };
    let mut corners: Vec<u32> = Vec::new();
    for &index in &part.face_indices {
        let face = *lookup::<ufbx::Face>(&source.faces, "face", index as usize)?;
        if face.num_indices < 3 || source.face_hole.get(index as usize) == Some(&true) {
            continue;
        }
        // ufbx triangulates without checking the face's indices.
        for corner in 0..face.num_indices as usize {
            reader.position(face.index_begin as usize + corner)?;
        }
        corners.resize(3 * (face.num_indices as usize - 2), 0);
        let count = source.triangulate_face(&mut corners, face) as usize;
        for triangle in corners.as_chunks::<3>().0.iter().take(count) {
            let triangle = triangle.map(|corner| corner as usize);
            let [first, second, third] = triangle.map(|corner| reader.position(corner));
            let positions = [first?, second?, third?];
            let flat = (positions[1] - positions[0]).cross(positions[2] - positions[0]).normalize_or(DVec3::Y);
            for (corner, position) in triangle.into_iter().zip(positions) {
                welder.add(corner, position.as_vec3(), reader.normal(corner).unwrap_or(flat).as_vec3())?;
            }
        }
    }
    Ok(welder.mesh)
}

pub(super) fn affine(matrix: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols(
        DVec3::new(matrix.m00, matrix.m10, matrix.m20),
        DVec3::new(matrix.m01, matrix.m11, matrix.m21),
        DVec3::new(matrix.m02, matrix.m12, matrix.m22),
        DVec3::new(matrix.m03, matrix.m13, matrix.m23),
    )
}

/// Reads posed corners in the mesh's own space.
struct Reader<'a> {
    source: &'a ufbx::Mesh,
    name: &'a str,
    skin: Option<Skin<'a>>,
}

/// ufbx skins into the world's space, and the node would then apply its transform a second time.
struct Skin<'a> {
    deformer: &'a ufbx::SkinDeformer,
    to_world: &'a ufbx::Matrix,
    from_world: DAffine3,
}

impl<'a> Reader<'a> {
    fn new(source: &'a ufbx::Mesh, name: &'a str) -> Self {
        let skin = match (source.skin_deformers.first(), source.element.instances.first()) {
            (Some(deformer), Some(node)) => Some(Skin {
                deformer,
                to_world: &node.geometry_to_world,
                from_world: affine(&node.geometry_to_world).inverse(),
            }),
            _ => None,
        };
        Self { source, name, skin: skin.filter(|skin| skin.from_world.is_finite()) }
    }

    fn position(&self, corner: usize) -> Result<DVec3> {
        let posed = &self.source.skinned_position;
        let Some(position) = at(&posed.values, &posed.indices, corner).map(vector) else {
            return Err(Problem::Malformed(format!("a face of {:?} has a vertex that is out of range", self.name)));
        };
        Ok(self.skin.as_ref().map_or(position, |skin| skin.from_world.transform_point3(position)))
    }

    /// The normals that ufbx gives a posed mesh are its own, and would lose those that the artist made.
    fn normal(&self, corner: usize) -> Option<DVec3> {
        let normals = &self.source.vertex_normal;
        let normal = vector(at(&normals.values, &normals.indices, corner)?);
        let Some(skin) = &self.skin else { return normal.try_normalize() };
        let vertex = *self.source.vertex_indices.get(corner)? as usize;
        if vertex >= skin.deformer.vertices.len() {
            return None;
        }
        let to_world = affine(&ufbx::get_skin_vertex_matrix(skin.deformer, vertex, skin.to_world));
        let pose: DMat3 = skin.from_world.matrix3 * to_world.matrix3;
        (pose.inverse().transpose() * normal).try_normalize()
    }
}

/// Gives corners that are alike in everything one vertex.
struct Welder<'a> {
    source: &'a ufbx::Mesh,
    name: &'a str,
    memory: &'a Budget,
    mesh: Mesh,
    known: HashMap<Key, u32>,
}

impl Welder<'_> {
    fn add(&mut self, corner: usize, position: Vec3, normal: Vec3) -> Result<()> {
        let (uvs, colors) = (&self.source.vertex_uv, &self.source.vertex_color);
        let uv = at(&uvs.values, &uvs.indices, corner).map_or([0.0, 1.0], |uv| [uv.x as f32, (1.0 - uv.y) as f32]);
        let color = at(&colors.values, &colors.indices, corner).map_or([1.0; 4], linear);
        if !position.is_finite() || !uv.into_iter().chain(color).all(f32::is_finite) {
            return Err(Problem::NotFinite(format!("the mesh {:?}", self.name)));
        }
        let key = (bits(position.to_array()), bits(normal.to_array()), bits(uv), bits(color));
        let next = self.mesh.positions.len() as u32;
        let index = *self.known.entry(key).or_insert(next);
        if index == next {
            // Once in the mesh, and once in the table.
            self.memory.reserve::<Key>(2)?;
            self.mesh.positions.push(position);
            self.mesh.normals.push(normal);
            self.mesh.uvs.extend(uvs.exists.then_some(uv));
            self.mesh.colors.extend(colors.exists.then_some(color));
        }
        self.mesh.indices.push(index);
        Ok(())
    }
}

fn at<T: Copy>(values: &ufbx::List<T>, indices: &ufbx::List<u32>, corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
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
