//! Which assets a person means by some files and folders.

use std::{
    collections::HashSet,
    fs::{self, DirEntry},
    io,
    path::{Path, PathBuf},
};

use crate::{
    ImportError, Sources,
    error::{Problem, Result, importing},
    is_blend, is_model, is_standalone,
    limits::{Budget, MAX_FILES},
    sources::file_name,
};

/// The assets among some files and under some folders, without the layers, buffers and textures that came
/// along for a model. With none at all it is the first file, whose import says what is wrong.
pub fn roots(paths: Vec<PathBuf>) -> Result<Vec<PathBuf>, ImportError> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => files.extend(importing(&file_name(&path), || assets_under(&path))?),
            false => files.push(path),
        }
    }
    let assets: Vec<&PathBuf> = files.iter().filter(|file| is_asset(file)).collect();
    let may_depend = assets.len() > 1 && assets.iter().any(|file| is_model(file));
    let hashes = |asset: &&PathBuf| {
        let sources = may_depend.then(|| Sources::gather(asset).ok()).flatten().unwrap_or_default();
        sources.files.iter().map(|(_, bytes)| blake3::hash(bytes)).collect::<Vec<_>>()
    };
    let contents: Vec<_> = assets.iter().map(hashes).collect();
    let needed: HashSet<_> = contents.iter().flat_map(|files| files.iter().skip(1)).collect();
    let roots = assets.iter().zip(&contents).filter(|(_, files)| files.first().is_none_or(|own| !needed.contains(own)));
    let roots: Vec<PathBuf> = roots.map(|(&asset, _)| asset.clone()).collect();
    Ok(if roots.is_empty() { Vec::from_iter(assets.first().copied().or(files.first()).cloned()) } else { roots })
}

fn is_asset(file: &Path) -> bool {
    is_model(file) || is_blend(file) || is_standalone(file)
}

/// Leaves out what is hidden, and follows no link to a folder.
fn assets_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let budget = Budget::new(MAX_FILES, "files in a folder");
    let (mut waiting, mut assets) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = waiting.pop() {
        let unreadable = |error: io::Error| Problem::reading(&file_name(&folder), &error);
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            budget.spend(1)?;
            if is_hidden(&entry) {
                continue;
            }
            match entry.file_type().map_err(unreadable)?.is_dir() {
                true => waiting.push(entry.path()),
                false => assets.extend(Some(entry.path()).filter(|file| is_asset(file))),
            }
        }
    }
    assets.sort();
    if assets.is_empty() { Err(Problem::NoAssets) } else { Ok(assets) }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}
