//! The steps that every model takes once its format has been read.

mod collision;
mod levels;
mod names;
mod scale;
mod tangents;
mod textures;

use weft_format::{Alpha, Model, Topology, schema::ImportSettings};

pub(crate) use self::{collision::Spelling, textures::shrink};
use crate::{
    Progress,
    cook::Cooked,
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES},
    warnings::Warnings,
};

pub(crate) fn model(
    read: Cooked,
    spelling: Spelling,
    settings: &ImportSettings,
    progress: &Progress,
) -> Result<Cooked> {
    let Cooked { mut model, warnings: earlier } = read;
    // Everything below, some of it C++, trusts the indices.
    if !model.is_whole() {
        return Err(Problem::Malformed("its nodes, meshes, skins and clips do not fit together".to_owned()));
    }
    let mut warnings = Warnings::default();
    earlier.into_iter().for_each(|warning| warnings.add(warning));
    model.collider = settings.collider;
    collision::mark(&mut model.nodes, spelling);
    names::make_unique(&mut model);
    scale::apply(&mut model, settings.scale)?;
    textures::shrink_all(&mut model, settings, &progress.step(0.0..0.2), &mut warnings)?;
    meshes(&mut model, &progress.step(0.2..1.0))?;
    Ok(Cooked { model, warnings: warnings.into_list() })
}

fn meshes(Model { meshes, materials, .. }: &mut Model, progress: &Progress) -> Result<()> {
    let memory = Budget::new(MAX_DECODED_BYTES, "bytes to work out tangents");
    let (mut done, total) = (0, meshes.iter().map(|mesh| mesh.indices.len()).sum::<usize>());
    for mesh in meshes.iter_mut().filter(|mesh| mesh.topology == Topology::Triangles) {
        progress.advance(done as f32 / total as f32)?;
        done += mesh.indices.len();
        let material = mesh.material.map(|material| &materials[material]);
        if let Some(material) = material {
            tangents::supply(mesh, material, &memory)?;
        }
        let is_blended = material.is_some_and(|material| material.alpha == Alpha::Blend);
        levels::generate(mesh, is_blended, progress)?;
    }
    Ok(())
}
