//! Morph targets.

use glam::Vec3;
use weft_format::Morph;

use super::{
    Input,
    accessor::Accessor,
    json::{Attributes, Mesh, Primitive},
};
use crate::{error::Result, warnings::Warnings};

/// The offsets of these vertices, for each of a primitive's targets.
pub(super) fn cook(
    input: &Input,
    mesh: &Mesh,
    primitive: &Primitive,
    vertices: &[u32],
    warnings: &mut Warnings,
) -> Result<Vec<Morph>> {
    let mut morphs = Vec::new();
    for (index, target) in primitive.targets.iter().enumerate() {
        input.progress.check()?;
        if target.keys().any(|name| name.starts_with("TEXCOORD_") || name.starts_with("COLOR_")) {
            warnings.add("morph targets move vertices only; their changes to UVs and colours are left out");
        }
        // The specification has no place for names, and this is the one that exporters agree on.
        let name = mesh.extras["targetNames"][index].as_str().filter(|name| !name.is_empty());
        input.memory.reserve::<u8>(name.map_or(0, str::len))?;
        morphs.push(Morph {
            name: name.map_or_else(|| format!("Morph {}", index + 1), str::to_owned),
            positions: offsets(input, target, "POSITION", vertices)?,
            normals: offsets(input, target, "NORMAL", vertices)?,
        });
    }
    Ok(morphs)
}

/// Empty if nothing moves, as with most targets of a face on its teeth.
fn offsets(input: &Input, target: &Attributes, name: &str, vertices: &[u32]) -> Result<Vec<Vec3>> {
    let Some(&index) = target.get(name) else { return Ok(Vec::new()) };
    let offsets = Accessor::open_for_selection(input, index, 3..=3)?.select::<3, Vec3>(vertices)?;
    Ok(if offsets.iter().all(|&offset| offset == Vec3::ZERO) { Vec::new() } else { offsets })
}
