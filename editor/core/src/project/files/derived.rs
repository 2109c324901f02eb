//! The USD layers and textures through which other tools show models and materials.

use std::{path::Path, sync::Arc};

use weft_format::{Asset, AssetId, LoadedModel};
use weft_import::is_model;
use weft_usd::{derive_material, derive_model, derived_layer, relative};

use super::description::is_material;

const TEXTURES: &str = ".textures";

/// A model's layer and its textures, by their paths in the project.
pub(crate) fn model_files(asset: &Asset, model: &Arc<LoadedModel>) -> Vec<(String, Vec<u8>)> {
    let folder = textures_folder(asset);
    let derived = derive_model(model, folder.rsplit('/').next().unwrap_or_default());
    let textures = derived.textures.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes));
    [(derived_layer(&asset.path), derived.layer.into_bytes())].into_iter().chain(textures).collect()
}

/// A material's layer, by its path in the project. So is each image that `image_file` gives.
pub(crate) fn material_file(asset: &Asset, image_file: impl Fn(AssetId) -> Option<String>) -> (String, Vec<u8>) {
    let file = derived_layer(&asset.path);
    let layer = derive_material(&asset.get(), |image| Some(relative(&file, &image_file(image)?)));
    (file, layer.into_bytes())
}

pub(crate) fn textures_folder(asset: &Asset) -> String {
    format!("{}{TEXTURES}", asset.path)
}

/// Whether a file or folder has the name of a derived one.
pub(super) fn is_derived(name: &str) -> bool {
    let origin = name.strip_suffix(&derived_layer("")).or_else(|| name.strip_suffix(TEXTURES));
    origin.is_some_and(|origin| is_model(Path::new(origin)) || is_material(origin))
}
