//! A cooked model or a material as a USD layer, so that other tools show what Weft draws, whatever it was made from.

mod materials;
mod meshes;
mod network;
mod nodes;
mod statements;
#[cfg(test)]
mod tests;
mod textures;

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine2, Vec2};
use weft_format::{AssetId, Cooked, Loaded, LoadedModel, Material, TextureUse, schema};

pub use self::textures::png;
use self::{
    materials::Look,
    meshes::Meshes,
    network::material_prim,
    statements::{define, text},
};
use crate::syntax::{ListOp, Metadatum, Printer, Value};

/// The default prim of a model's layer, and of a material's.
const ROOT: &str = "Model";
const MATERIAL: &str = "Material";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DerivedModel {
    /// The text of a `.usda` file.
    pub layer: String,
    /// Each PNG's file name and bytes.
    pub textures: Vec<(String, Vec<u8>)>,
}

/// The layer looks for its textures in the folder `textures` beside it. The same model always gives the same bytes.
///
/// The model's indices must be in range, as [`Cooked::decode`] makes sure.
pub fn derive_model(model: &Arc<LoadedModel>, textures: &str) -> DerivedModel {
    let mut printer = begin(ROOT, "Weft derives this file from an imported model, and overwrites any edits to it.");
    let loaded = Loaded::from_iter([(meshes::ASSET, Cooked::Model(model.clone()))]);
    let meshes = Meshes::of(model, &loaded);
    let looks: BTreeSet<Look> = meshes.looks().collect();

    printer.open_prim(&define("Xform", ROOT, Vec::new()));
    materials::print(&mut printer, model, &looks, textures);
    nodes::print_tree(&mut printer, model, &meshes);
    printer.close_to(0);
    nodes::print_each(&mut printer, model, &meshes);
    meshes.print(&mut printer);

    let images: BTreeSet<usize> = looks.iter().flat_map(|look| look.images(model)).collect();
    let files = images.into_iter().map(|index| (textures::file_name(index), png(&model.images[index])));
    DerivedModel { layer: printer.finish(), textures: files.collect() }
}

/// The text of a material asset's layer. `image_path` leads from that layer to an image, unless it cannot be had.
pub fn derive_material(asset: &schema::Material, image_path: impl Fn(AssetId) -> Option<String>) -> String {
    let transform = Affine2::from_scale(Vec2::new(asset.tiles_across as f32, asset.tiles_down as f32));
    let (mut material, mut files) = (Material::from(asset), Vec::new());
    for (map, file) in asset.maps().into_iter().filter_map(|(map, image)| Some((map, image_path(image?)?))) {
        material = material.with_texture(map, TextureUse { image: files.len(), transform, ..TextureUse::default() });
        files.push(file);
    }
    let mut printer = begin(MATERIAL, "Weft derives this file from a material, and overwrites any edits to it.");
    printer.open_prim(&material_prim(&format!("/{MATERIAL}"), &material, false, &|image| files[image].clone()));
    printer.finish()
}

fn begin(root: &'static str, doc: &'static str) -> Printer {
    let header =
        [("defaultPrim", text(root)), ("doc", text(doc)), ("metersPerUnit", Value::Number(1.0)), ("upAxis", text("Y"))];
    Printer::layer(&header.map(|(name, value)| Metadatum::new(ListOp::Set, name, value)))
}
