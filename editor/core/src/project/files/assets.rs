//! Writing `Assets/`: each original, and what is derived from it so that other tools can show it.

use std::collections::{HashMap, HashSet};

use blake3::Hash;
use weft_format::{Asset, AssetId, AssetKind};
use weft_stage::{Catalog, file_name};
use weft_usd::derived_layer;

use super::{
    derived::{material_file, model_files},
    record::Entry,
    writing::Pass,
};
use crate::{Project, Result};

pub(super) fn write(project: &Project, catalog: &Catalog, pass: &mut Pass<'_>) -> Result<()> {
    let blobs = project.replica.lock().blobs().clone();
    let mut written: HashMap<String, Vec<String>> = HashMap::new();
    for (file, source) in pass.recorded().filter_map(|(file, entry)| Some((file, entry.source.clone()?))) {
        written.entry(source).or_default().push(file.clone());
    }
    // Asked once, since an original that arrives during the pass must not make it look complete.
    let here: HashSet<AssetId> =
        catalog.each_asset().filter(|(_, asset)| project.library.has_sources(asset)).map(|(id, _)| id).collect();
    let image_file = |id| {
        let image = catalog.asset(id).filter(|image| image.kind() == AssetKind::Image && here.contains(&id))?;
        Some(image.path.clone())
    };

    for (id, asset) in catalog.each_asset() {
        let is_here = here.contains(&id);
        pass.is_complete &= is_here;
        // The last version stays until the next has arrived, as it does in the viewport.
        if !is_here && pass.shown(&asset.path).is_some() {
            let source = pass.shown(&derived_layer(&asset.path)).and_then(|entry| entry.source.as_ref());
            let derived = source.and_then(|source| written.remove(source)).unwrap_or_default();
            pass.carry(originals(catalog, id, asset).map(|(file, _)| file).chain(derived).collect());
            continue;
        }
        for (file, hash) in originals(catalog, id, asset).filter(|(_, hash)| blobs.contains(hash)) {
            pass.put(file, Entry::original(hash), || blobs.read(&hash))?;
        }
        let source = format!("{} {} {is_here}", asset.path, asset.digest());
        let derived = match asset.kind() {
            AssetKind::Material => vec![material_file(asset, image_file)],
            AssetKind::Model if !pass.carry(written.remove(&source).unwrap_or_default()) => {
                // An empty layer stands in for a model that cannot be had, so that references to it hold.
                let model = project.library.load(asset).and_then(|cooked| cooked.ok()?.model().cloned());
                model_files(asset, &model.unwrap_or_default())
            }
            _ => Vec::new(),
        };
        for (file, bytes) in derived {
            pass.put(file, Entry { hash: blake3::hash(&bytes), source: Some(source.clone()) }, || Ok(bytes))?;
        }
    }
    Ok(())
}

/// Where each of an asset's files shows. The names come from peers, so every part is made safe.
pub(super) fn originals(catalog: &Catalog, id: AssetId, asset: &Asset) -> impl Iterator<Item = (String, Hash)> {
    let root = catalog.asset_root(id);
    asset.files.iter().enumerate().map(move |(index, file)| {
        let inner = || file.path.split('/').map(file_name).fold(root.to_owned(), |path, part| path + "/" + &part);
        (if index == 0 { asset.path.clone() } else { inner() }, file.hash)
    })
}
