//! Copies a mesh's vertices, for the steps that have to split some.

use weft_format::{Mesh, Morph};

use crate::{error::Result, limits::Budget};

/// The mesh with a copy of each of these vertices in turn, in place of its own, and with `indices` into the copies.
pub(crate) fn rearranged(mesh: &Mesh, vertices: &[u32], indices: Vec<u32>, memory: &Budget) -> Result<Mesh> {
    let morph = |morph: &Morph| -> Result<Morph> {
        Ok(Morph {
            name: morph.name.clone(),
            positions: pick(&morph.positions, vertices, memory)?,
            normals: pick(&morph.normals, vertices, memory)?,
        })
    };
    Ok(Mesh {
        topology: mesh.topology,
        positions: pick(&mesh.positions, vertices, memory)?,
        normals: pick(&mesh.normals, vertices, memory)?,
        tangents: pick(&mesh.tangents, vertices, memory)?,
        uvs: pick(&mesh.uvs, vertices, memory)?,
        second_uvs: pick(&mesh.second_uvs, vertices, memory)?,
        colors: pick(&mesh.colors, vertices, memory)?,
        influences: pick(&mesh.influences, vertices, memory)?,
        morphs: mesh.morphs.iter().map(morph).collect::<Result<_>>()?,
        indices,
        levels: Vec::new(),
        material: mesh.material,
    })
}

fn pick<T: Copy>(values: &[T], vertices: &[u32], memory: &Budget) -> Result<Vec<T>> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    memory.reserve::<T>(vertices.len())?;
    Ok(vertices.iter().map(|&vertex| values[vertex as usize]).collect())
}
