//! Models and images whose files under `Assets/` were edited. Each keeps its id, so all that shows it follows.

use std::collections::HashMap;

use blake3::Hash;
use weft_doc::WorkspaceId;
use weft_format::AssetId;
use weft_import::{Progress, Sources};

use super::{State, arrivals::Strays, assets::originals, record::Entry, scan::asset_files};
use crate::{ErrorCode, Location, Project, Result, commands::Finding, project::Intent};

/// Makes a change for each asset that can be read, and returns why the rest cannot.
pub(super) fn take_in(project: &Project, state: &mut State) -> Result<Vec<Finding>> {
    let (folder, State { record, scanner, .. }) = (&project.folder, &mut *state);
    let originals_on_record = record.files.iter().filter(|(_, entry)| entry.source.is_none());
    let found = originals_on_record.filter_map(|(file, _)| {
        Some((file.clone(), scanner.hash(folder, file).filter(|&it| !record.is_ours(file, it))?))
    });
    let edited: HashMap<String, Hash> = found.collect();
    let Some(workspace) = record.workspace.as_ref().and_then(|id| id.parse().ok()).filter(|_| !edited.is_empty())
    else {
        return Ok(Vec::new());
    };

    let (catalog, mut refused) = (project.editor()?.catalog(workspace)?.clone(), Vec::new());
    // What a broken model lacks may be a file that is yet to come.
    let strays: Vec<String> = asset_files(folder).into_iter().filter(|file| !record.knows(file)).collect();
    for (id, asset) in catalog.each_asset() {
        let own = originals(&catalog, id, asset).filter_map(|(file, _)| Some((*edited.get(&file)?, file)));
        let own: Vec<_> = own.map(|(hash, file)| (file, Entry::original(hash))).collect();
        if !own.is_empty() {
            let near = strays.iter().filter(|file| file.starts_with(catalog.asset_root(id)));
            let digest = state.scanner.digest(folder, own.iter().map(|(file, _)| file).chain(near));
            refused.extend(attempt(project, state, (workspace, id), &asset.path, digest, own)?);
        }
    }
    Ok(refused)
}

/// Imports `file` into an asset, unless that has failed for files of this digest. `edited` is then recorded.
pub(super) fn attempt(
    project: &Project,
    State { record, scanner, .. }: &mut State,
    (workspace, id): (WorkspaceId, AssetId),
    file: &str,
    digest: Hash,
    edited: Vec<(String, Entry)>,
) -> Result<Option<Finding>> {
    if let Some((_, finding)) = scanner.broken.get(file).filter(|(broken, _)| *broken == digest) {
        return Ok(Some(finding.clone()));
    }
    let (folder, root) = (&project.folder, project.folder.root());
    let reimport = || -> Result<_> {
        let location = Location { workspace, scene: project.editor()?.catalog(workspace)?.main_scene() };
        let sources = Sources::gather_within(&root.join(file), root)?;
        let strays = Strays::new(root, asset_files(folder).into_iter().filter(|file| !record.knows(file)).collect());
        let entries = strays.entries(file, &sources);
        let intent = Intent { replace: Some(id), ..Intent::default() };
        let import = |progress: &Progress| project.import(location, &sources, &intent, progress, |_, _, _| Ok(()));
        Ok((entries, project.library.importing(file, import)?))
    };
    match reimport() {
        Ok((entries, imported)) => {
            let warnings: Vec<String> = imported.warnings.iter().map(|warning| format!("{file}: {warning}")).collect();
            warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
            record.files.extend(entries.into_iter().chain(edited));
            (record.revision, record.warnings) = (None, Some((imported.revision, warnings)));
            record.save(folder)?;
            project.notify();
            Ok(None)
        }
        Err(error) if error.code == ErrorCode::DiskFull => Err(error),
        Err(error) => {
            let finding = Finding::about(edited.first().map_or(file, |(first, _)| first), error);
            scanner.broken.insert(file.to_owned(), (digest, finding.clone()));
            Ok(Some(finding))
        }
    }
}
