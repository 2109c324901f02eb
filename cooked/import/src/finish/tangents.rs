//! MikkTSpace tangents, which are the ones that modelling tools bake normal maps against.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::Vec3;
use weft_format::{Map, Material, Mesh};

use crate::{error::Result, limits::Budget, vertices::rearranged};

/// An estimate of what the library and the table of split vertices hold for one corner.
type Workspace = [u8; 96];

/// Gives tangents to triangles that need them and have none. A vertex is split where its corners disagree.
pub(super) fn supply(mesh: &mut Mesh, material: &Material, memory: &Budget) -> Result<()> {
    let Some(bumps) = material.texture(Map::Normal).or(material.texture(Map::ClearcoatNormal)) else { return Ok(()) };
    let uvs = if bumps.second_uvs { &mesh.second_uvs } else { &mesh.uvs };
    if uvs.is_empty() || mesh.indices.is_empty() || !mesh.tangents.is_empty() {
        return Ok(());
    }
    memory.reserve::<Workspace>(mesh.indices.len())?;
    let mut corners = Corners { mesh, uvs, tangents: vec![None; mesh.indices.len()] };
    // A corner that it leaves without a tangent gets one below.
    _ = bevy_mikktspace::generate_tangents(&mut corners);

    let (mut vertices, mut tangents, mut copies) = (Vec::new(), Vec::new(), HashMap::new());
    let indices = mesh.indices.iter().zip(corners.tangents).map(|(&vertex, tangent)| {
        let tangent = tangent.unwrap_or_else(|| any_across(mesh.normals[vertex as usize]));
        *copies.entry((vertex, tangent.map(f32::to_bits))).or_insert_with(|| {
            vertices.push(vertex);
            tangents.push(tangent);
            vertices.len() as u32 - 1
        })
    });
    let indices = indices.collect();
    *mesh = Mesh { tangents, ..rearranged(mesh, &vertices, indices, memory)? };
    Ok(())
}

/// For a corner whose UVs have no area.
fn any_across(normal: Vec3) -> [f32; 4] {
    normal.normalize_or(Vec3::Y).any_orthonormal_vector().extend(1.0).into()
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [[f32; 2]],
    tangents: Vec<Option<[f32; 4]>>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].into()
    }

    /// V runs down the image, and a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [across, down] = self.uvs[self.vertex(face, corner)];
        [across, 1.0 - down]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let normal = self.mesh.normals[self.vertex(face, corner)];
        let is_usable = |space: &TangentSpace| {
            let tangent = Vec3::from_array(space.tangent());
            tangent.is_normalized() && tangent.dot(normal).abs() < 0.5
        };
        self.tangents[3 * face + corner] = space.filter(is_usable).map(|space| space.tangent_encoded());
    }
}
