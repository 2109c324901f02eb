//! One primitive into one mesh, holding only the vertices that are drawn.

use glam::{DVec3, Vec3};
use weft_format::{Mesh, Topology};

use super::{
    Input,
    accessor::Accessor,
    geometry::Geometry,
    json::{self, Primitive},
    materials::UvSets,
    mode::Mode,
    morph, skin,
};
use crate::{error::Result, limits::Budget, vertices::rearranged, warnings::Warnings};

/// `None` if the primitive draws nothing. The mesh has no material yet.
pub(super) fn cook(
    input: &Input,
    owner: &json::Mesh,
    primitive: &Primitive,
    UvSets([first_set, second_set]): UvSets,
    warnings: &mut Warnings,
) -> Result<Option<Mesh>> {
    let mode = Mode::from_code(primitive.mode)?;
    let topology = mode.topology();
    if topology != Topology::Triangles && primitive.extensions.draco.is_some() {
        warnings.add("points and lines in Draco data are left out, because glTF allows only triangles there");
        return Ok(None);
    }
    let (geometry, decoded_corners) = Geometry::open(input, primitive)?;
    let attribute = |name: &str, widths| geometry.attribute(name, widths);
    let Some(positions) = attribute("POSITION", 3..=3)? else {
        warnings.add("a primitive without positions is left out");
        return Ok(None);
    };

    let mut indices = match (decoded_corners, primitive.indices) {
        (Some(corners), _) => corners,
        (None, Some(indices)) => mode.list(Accessor::open(input, indices, 1..=1)?.indices()?, &input.memory)?,
        (None, None) => {
            input.memory.reserve::<u32>(positions.count() as usize)?;
            mode.list((0..positions.count()).collect(), &input.memory)?
        }
    };
    if indices.is_empty() {
        return Ok(None);
    }
    let vertices = compact(&mut indices);
    let normals = attribute("NORMAL", 3..=3)?;
    // Tangents mean nothing without the normals that they were made for.
    let tangents = if normals.is_some() { attribute("TANGENT", 3..=4)? } else { None };
    let mut mesh = Mesh {
        topology,
        positions: positions.select::<3, _>(&vertices)?,
        normals: select::<3, _>(normals, &vertices)?,
        tangents: select::<4, _>(tangents, &vertices)?,
        uvs: select::<2, _>(attribute(&format!("TEXCOORD_{first_set}"), 2..=2)?, &vertices)?,
        second_uvs: select::<2, _>(attribute(&format!("TEXCOORD_{second_set}"), 2..=2)?, &vertices)?,
        colors: select::<4, _>(attribute("COLOR_0", 3..=4)?, &vertices)?,
        influences: skin::influences(&geometry, &vertices, warnings)?,
        morphs: morph::cook(input, owner, primitive, &vertices, warnings)?,
        indices,
        ..Mesh::default()
    };
    normalize(&mut mesh);
    let is_flat = mesh.normals.is_empty() && topology == Topology::Triangles;
    Ok(Some(if is_flat { faceted(&mesh, &input.memory)? } else { mesh }))
}

fn select<const N: usize, T: From<[f32; N]>>(accessor: Option<Accessor>, vertices: &[u32]) -> Result<Vec<T>> {
    accessor.map_or(Ok(Vec::new()), |accessor| accessor.select::<N, T>(vertices))
}

/// Renumbers indices to skip the vertices that none of them names. Returns the old number of each that is left.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut vertices = indices.to_vec();
    vertices.sort_unstable();
    vertices.dedup();
    let has_gaps = vertices.last().is_some_and(|&last| last as usize >= vertices.len());
    if has_gaps {
        for index in indices {
            *index = vertices.partition_point(|&vertex| vertex < *index) as u32;
        }
    }
    vertices
}

/// Quantised directions are a little off unit length, and some exporters write zeros.
fn normalize(mesh: &mut Mesh) {
    if mesh.tangents.iter().all(|tangent| Vec3::from_slice(tangent) == Vec3::ZERO) {
        mesh.tangents = Vec::new();
    }
    for normal in &mut mesh.normals {
        *normal = normal.normalize_or(Vec3::Y);
    }
    for (tangent, normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
        let along = Vec3::from_slice(tangent).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        *tangent = along.extend(if tangent[3] < 0.0 { -1.0 } else { 1.0 }).into();
    }
}

/// Gives each triangle vertices of its own, with its flat normal at rest and in each morph.
fn faceted(mesh: &Mesh, memory: &Budget) -> Result<Mesh> {
    let count = mesh.indices.len();
    memory.reserve::<(Vec3, u32)>(count)?;
    let mut flat = rearranged(mesh, &mesh.indices, (0..count as u32).collect(), memory)?;
    let triangles = flat.positions.as_chunks::<3>().0;
    flat.normals = triangles.iter().flat_map(|triangle| [facing(triangle.map(|it| it.as_dvec3())); 3]).collect();
    for morph in &mut flat.morphs {
        memory.reserve::<Vec3>(morph.positions.len())?;
        let moved = triangles.iter().zip(morph.positions.as_chunks::<3>().0).map(|(triangle, offsets)| {
            facing(std::array::from_fn(|corner| triangle[corner].as_dvec3() + offsets[corner].as_dvec3()))
        });
        morph.normals = moved.flat_map(|normal| [normal; 3]).zip(&flat.normals).map(|(to, from)| to - from).collect();
    }
    Ok(flat)
}

fn facing([first, second, third]: [DVec3; 3]) -> Vec3 {
    (second - first).cross(third - first).normalize_or(DVec3::Y).as_vec3()
}
