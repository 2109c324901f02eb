//! A `.blend` under `Assets/` is exported beside itself whenever it changes, and that `.glb` is the asset.

use std::path::Path;

use weft_import::{Sources, is_blend};
use weft_store::write_atomically;

use super::{State, scan::asset_files};
use crate::{Error, Project, Result, commands::Finding};

/// Returns the files under `Assets/` as they then are, and why some exports failed.
pub(super) fn export_changed(project: &Project, state: &mut State) -> Result<(Vec<String>, Vec<Finding>)> {
    let (folder, State { record, scanner, .. }) = (&project.folder, state);
    let (files, mut refused, mut has_changed) = (asset_files(folder), Vec::new(), false);
    for file in files.iter().filter(|file| is_blend(Path::new(file))) {
        let Some(hash) = scanner.hash(folder, file) else { continue };
        let last = record.blends.get(file);
        if last.is_some_and(|last| *last == *hash.to_hex()) {
            continue;
        }
        // At first sight, an export that is there already is someone's own, or came with a clone.
        let blend = folder.root().join(file);
        if last.is_some() || !blend.with_extension("glb").exists() {
            let known = scanner.broken.get(file).filter(|(broken, _)| *broken == hash).map(|(_, it)| it.clone());
            let export = || export(project, file, &blend).map_err(|error| Finding::about(file, error));
            if let Err(finding) = known.map_or_else(export, Err) {
                scanner.broken.insert(file.clone(), (hash, finding.clone()));
                refused.extend((!is_exported_by_hand(&blend)).then_some(finding));
                continue;
            }
        }
        record.blends.insert(file.clone(), hash.to_string());
        has_changed = true;
    }
    if !has_changed {
        return Ok((files, refused));
    }
    record.blends.retain(|file, _| files.contains(file));
    record.save(folder)?;
    Ok((asset_files(folder), refused))
}

fn export(project: &Project, file: &str, blend: &Path) -> Result<()> {
    let Sources { files } = project.library.importing(file, |progress| Sources::obtain(blend, progress))?;
    let glb = blend.with_extension("glb");
    files.first().map_or(Ok(()), |(_, bytes)| write_atomically(&glb, bytes).map_err(|error| Error::io(&glb, error)))
}

fn is_exported_by_hand(blend: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    modified(&blend.with_extension("glb")) >= modified(blend)
}
