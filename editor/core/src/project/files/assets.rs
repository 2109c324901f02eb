//! `Assets/`: each original, with a derived USD layer beside a model so that other tools can show it.

use std::path::Path;

use blake3::Hash;
use weft_doc::Attachment;
use weft_format::{Asset, AssetId, Model};
use weft_import::{Sources, is_model};
use weft_stage::{Catalog, file_name};
use weft_usd::{derive_model, derived_layer};

use super::{record::Entry, scan::names, writing::Pass};
use crate::{Project, Result, commands::attachments};

pub(super) fn write(project: &Project, catalog: &Catalog, pass: &mut Pass<'_>) -> Result<()> {
    let blobs = project.replica.lock().blobs().clone();
    for asset in catalog.assets().values() {
        for (file, hash) in originals(asset).filter(|(_, hash)| blobs.contains(hash)) {
            pass.put(file, Entry { hash, source: None }, || blobs.read(&hash))?;
        }
        let is_here = project.library.has_sources(asset);
        pass.is_complete &= is_here;
        let source = Some(format!("{} {} {is_here}", asset.path, asset.digest()));
        if !pass.carry(|entry| entry.source == source) {
            // An empty layer stands in for a model that cannot be had, so that references to it hold.
            let model = project.library.load(asset).and_then(Result::ok).unwrap_or_default();
            for (file, bytes) in derived_files(asset, &model) {
                pass.put(file, Entry { hash: blake3::hash(&bytes), source: source.clone() }, || Ok(bytes))?;
            }
        }
    }
    Ok(())
}

/// A model's derived layer and its textures, by their paths in the project.
pub(crate) fn derived_files(asset: &Asset, model: &Model) -> Vec<(String, Vec<u8>)> {
    let folder = format!("{}.textures", asset.path);
    let derived = derive_model(model, folder.rsplit('/').next().unwrap_or_default());
    let textures = derived.textures.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes));
    [(derived_layer(&asset.path), derived.layer.into_bytes())].into_iter().chain(textures).collect()
}

/// Where each of an asset's files shows. The names come from peers, so every part is made safe.
pub(super) fn originals(asset: &Asset) -> impl Iterator<Item = (String, Hash)> {
    let folder = asset.path.split('/').take(2).collect::<Vec<_>>().join("/");
    asset.files.iter().enumerate().map(move |(index, file)| {
        let inner = || file.path.split('/').map(file_name).fold(folder.clone(), |path, part| path + "/" + &part);
        (if index == 0 { asset.path.clone() } else { inner() }, file.hash)
    })
}

/// Stores the models under `Assets/` whose paths are wanted, and returns each one's id, name and files. The id follows
/// from the rest, so two peers that take in the same model have it once.
pub(super) fn gather(
    project: &Project,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(AssetId, String, Vec<Attachment>)>> {
    let (root, blobs) = (project.folder.root(), project.replica.lock().blobs().clone());
    let mut assets = Vec::new();
    for top in names(&root.join("Assets")) {
        let path = root.join("Assets").join(&top);
        let mut models = Vec::new();
        find_models(&path, 0, &mut models);
        // Where Weft laid the folder out, the derived layer tells the model from the layers that it refers to.
        let derived = |model: &Path| Path::new(&derived_layer(&model.to_string_lossy())).is_file();
        let is_laid_out = path.is_dir() && models.iter().any(|model| derived(model));
        let in_project = |model: &Path| model.strip_prefix(root).unwrap_or(model).to_string_lossy().replace('\\', "/");
        for model in models.iter().filter(|model| (!is_laid_out || derived(model)) && is_wanted(&in_project(model))) {
            let name =
                if is_laid_out { top.clone() } else { model.file_stem().unwrap_or_default().display().to_string() };
            match Sources::gather_within(model, root) {
                Ok(sources) => {
                    sources.files.iter().try_for_each(|(_, bytes)| blobs.insert(bytes).map(drop))?;
                    let (files, mut id) = (attachments(&sources), AssetId::default());
                    let mut hasher = blake3::Hasher::new();
                    files
                        .iter()
                        .fold(hasher.update(name.as_bytes()), |hasher, file| hasher.update(file.hash.as_bytes()));
                    hasher.finalize_xof().fill(&mut id.0);
                    assets.push((id, name, files));
                }
                Err(error) => tracing::warn!("{error}"),
            }
        }
    }
    Ok(assets)
}

fn find_models(path: &Path, depth: usize, found: &mut Vec<std::path::PathBuf>) {
    const DEEPEST: usize = 16;
    let is_derived = path.extension().is_some_and(|it| it == "usda") && is_model(&path.with_extension(""));
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() && depth < DEEPEST => {
            names(path).into_iter().for_each(|name| find_models(&path.join(name), depth + 1, found));
        }
        Ok(metadata) if metadata.is_file() && is_model(path) && !is_derived => found.push(path.to_owned()),
        _ => {}
    }
}
