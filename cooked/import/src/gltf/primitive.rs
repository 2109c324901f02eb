//! One primitive into one mesh of triangles, holding only the vertices that are drawn.

use glam::{DVec3, Vec3};
use weft_format::Mesh;

use super::{Input, accessor::Accessor, deform::Pose, geometry::Geometry, json::Primitive};
use crate::{
    error::{Problem, Result},
    limits::Budget,
    warnings::Warnings,
};

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// `None` if the primitive draws no triangle. The mesh has no material yet.
pub(super) fn cook(input: &Input, primitive: &Primitive, pose: &Pose, warnings: &mut Warnings) -> Result<Option<Mesh>> {
    let topology = match primitive.mode {
        Some(0..=3) => {
            warnings.add("points and lines are not imported yet");
            return Ok(None);
        }
        Some(4) | None => Topology::List,
        Some(5) => Topology::Strip,
        Some(6) => Topology::Fan,
        Some(mode) => return Err(Problem::Malformed(format!("a primitive has the unknown mode {mode}"))),
    };
    let (geometry, decoded_corners) = Geometry::open(input, primitive)?;
    let attribute = |name: &str, widths| geometry.attribute(name, widths);
    let Some(positions) = attribute("POSITION", 3..=3)? else {
        warnings.add("a primitive without positions is left out");
        return Ok(None);
    };
    if primitive.attributes.contains_key("TEXCOORD_1") {
        warnings.add("a second UV set (TEXCOORD_1) is not imported yet");
    }

    let mut indices = match (decoded_corners, primitive.indices) {
        (Some(corners), _) => corners,
        (None, Some(indices)) => {
            triangulate(topology, Accessor::open(input, indices, 1..=1)?.indices()?, &input.memory)?
        }
        (None, None) => {
            input.memory.reserve::<u32>(positions.count() as usize)?;
            triangulate(topology, (0..positions.count()).collect(), &input.memory)?
        }
    };
    if indices.is_empty() {
        return Ok(None);
    }
    let vertices = compact(&mut indices);
    let mut mesh = Mesh {
        positions: positions.select::<3, _>(&vertices)?,
        normals: select::<3, _>(attribute("NORMAL", 3..=3)?, &vertices)?,
        uvs: select::<2, _>(attribute("TEXCOORD_0", 2..=2)?, &vertices)?,
        colors: select::<4, _>(attribute("COLOR_0", 3..=4)?, &vertices)?,
        indices,
        material: None,
    };
    pose.apply(&geometry, &vertices, &mut mesh)?;
    if !mesh.positions.iter().all(|position| position.is_finite()) {
        return Err(Problem::NotFinite("a morphed or skinned mesh".to_owned()));
    }
    for normal in &mut mesh.normals {
        *normal = normal.normalize_or(Vec3::Y);
    }
    Ok(Some(if mesh.normals.is_empty() { faceted(&mesh, &input.memory)? } else { mesh }))
}

fn select<const N: usize, T: From<[f32; N]>>(accessor: Option<Accessor>, vertices: &[u32]) -> Result<Vec<T>> {
    accessor.map_or(Ok(Vec::new()), |accessor| accessor.select::<N, T>(vertices))
}

fn triangulate(topology: Topology, mut corners: Vec<u32>, memory: &Budget) -> Result<Vec<u32>> {
    let triangle: fn(usize) -> [usize; 3] = match topology {
        Topology::List => {
            corners.truncate(corners.len() / 3 * 3);
            return Ok(corners);
        }
        Topology::Strip => |first: usize| [first, first + 1 + first % 2, first + 2 - first % 2],
        Topology::Fan => |first: usize| [first + 1, first + 2, 0],
    };
    let count = corners.len().saturating_sub(2);
    memory.reserve::<[u32; 3]>(count)?;
    Ok((0..count).flat_map(triangle).map(|corner| corners[corner]).collect())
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

/// Gives each triangle vertices of its own, with its flat normal.
fn faceted(mesh: &Mesh, memory: &Budget) -> Result<Mesh> {
    let normal = |triangle: [Vec3; 3]| {
        let [first, second, third] = triangle.map(|corner| corner.as_dvec3());
        (second - first).cross(third - first).normalize_or(DVec3::Y).as_vec3()
    };
    memory.reserve::<(Vec3, u32)>(mesh.indices.len())?;
    Ok(Mesh {
        positions: unweld(&mesh.positions, &mesh.indices, memory)?,
        normals: mesh.triangles().flat_map(|triangle| [normal(triangle); 3]).collect(),
        uvs: unweld(&mesh.uvs, &mesh.indices, memory)?,
        colors: unweld(&mesh.colors, &mesh.indices, memory)?,
        indices: (0..mesh.indices.len() as u32).collect(),
        material: mesh.material,
    })
}

fn unweld<T: Copy>(values: &[T], indices: &[u32], memory: &Budget) -> Result<Vec<T>> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    memory.reserve::<T>(indices.len())?;
    Ok(indices.iter().map(|&index| values[index as usize]).collect())
}
