//! A cooked model as a USD layer, so that other tools show what Weft draws, whatever format it was imported from.

mod materials;
mod meshes;
mod nodes;
mod statements;
#[cfg(test)]
mod tests;
mod textures;

use std::collections::BTreeSet;

use weft_format::Model;

use self::{
    materials::Look,
    meshes::Meshes,
    statements::{define, text},
};
use crate::syntax::{ListOp, Metadatum, Printer, Value};

/// The default prim.
const ROOT: &str = "Model";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DerivedModel {
    /// The text of a `.usda` file.
    pub layer: String,
    /// Each PNG's file name and bytes.
    pub textures: Vec<(String, Vec<u8>)>,
}

/// The layer looks for its textures in the folder `textures` beside it. The same model always gives the same bytes.
///
/// The model's indices must be in range, as [`Model::decode`] makes sure.
pub fn derive_model(model: &Model, textures: &str) -> DerivedModel {
    let header = [
        ("defaultPrim", text(ROOT)),
        ("doc", text("Weft derives this file from an imported model, and overwrites any edits to it.")),
        ("metersPerUnit", Value::Number(1.0)),
        ("upAxis", text("Y")),
    ];
    let mut printer = Printer::layer(&header.map(|(name, value)| Metadatum::new(ListOp::Set, name, value)));
    let meshes = Meshes::of(model);
    let looks: BTreeSet<Look> = meshes.drawn().map(|mesh| Look::of(model, mesh)).collect();

    printer.open_prim(&define("Xform", ROOT, Vec::new()));
    materials::print(&mut printer, model, &looks, textures);
    nodes::print(&mut printer, model, &meshes);
    printer.close_to(0);
    meshes.print_shared(&mut printer);

    let images: BTreeSet<usize> = looks.iter().flat_map(|look| look.images(model)).collect();
    let files = images.into_iter().map(|index| (textures::file_name(index), textures::png(&model.images[index])));
    DerivedModel { layer: printer.finish(), textures: files.collect() }
}
