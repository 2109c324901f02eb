//! Collects the material libraries and textures that lie in a model's folder.

use super::{
    load::{Detail, Loaded, load},
    paths::texture_candidates,
};
use crate::{
    Sources,
    error::{Problem, Result},
    folder::Folder,
    limits::{Budget, MAX_FILES},
};

/// Each file is kept under the model's spelling of its path, so that the reference holds on any file system.
pub(crate) fn gather(root: (String, Vec<u8>), mut folder: Folder, budget: &Budget) -> Result<Sources> {
    let mut sources = Sources::default();
    let Loaded { scene, libraries } = load(&root.0, &root.1, Detail::References, |path| {
        let is_present = fetch(&mut sources, path, &mut folder, budget)?;
        Ok(sources.file(path).filter(|_| is_present).map(<[u8]>::to_vec))
    })?;
    sources.files.insert(0, root);
    Budget::new(MAX_FILES, "files").spend(scene.textures.len() as u64)?;
    for texture in scene.textures.iter().filter(|texture| texture.content.is_empty()) {
        for path in texture_candidates(texture, &libraries.folders) {
            if fetch(&mut sources, &path, &mut folder, budget)? {
                break;
            }
        }
    }
    Ok(sources)
}

/// Whether `sources` now has the file. Cooking warns of one that cannot be had.
fn fetch(sources: &mut Sources, path: &str, folder: &mut Folder, budget: &Budget) -> Result<bool> {
    if sources.file(path).is_none() {
        match folder.read(path, budget) {
            Ok(bytes) => sources.files.push((path.to_owned(), bytes)),
            Err(problem @ Problem::TooLarge { .. }) => return Err(problem),
            Err(_) => return Ok(false),
        }
    }
    Ok(true)
}
