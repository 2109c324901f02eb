//! Models whose files under `Assets/` were edited. Each keeps its id, so all that shows it follows.

use std::sync::Arc;

use weft_doc::{Attachment, WorkspaceId};
use weft_format::{Asset, AssetId, SourceFile};
use weft_import::{Cooked, Sources};
use weft_stage::{AssetField, Register};

use super::{State, assets::originals, record::Entry};
use crate::{
    ErrorCode, Location, Project, Result,
    commands::{Finding, attachments},
};

/// Makes a change for each model that can be read, and returns why the rest cannot.
pub(super) fn take_in(project: &Project, State { record, scanner, .. }: &mut State) -> Result<Vec<Finding>> {
    let originals_on_record = record.files.iter().filter(|(_, entry)| entry.source.is_none());
    let found = originals_on_record.filter_map(|(file, _)| {
        Some((file.clone(), scanner.hash(&project.folder, file).filter(|&it| !record.is_ours(file, it))?))
    });
    let edited: Vec<_> = found.collect();
    let Some(workspace) = record.workspace.as_ref().and_then(|id| id.parse().ok()).filter(|_| !edited.is_empty())
    else {
        return Ok(Vec::new());
    };

    let (assets, mut refused) = (project.editor()?.catalog(workspace)?.assets(), Vec::new());
    for (id, asset) in assets {
        let own: Vec<_> = edited.iter().filter(|(file, _)| originals(&asset).any(|(own, _)| own == *file)).collect();
        let Some((first, _)) = own.first() else { continue };
        let state =
            own.iter().fold(&mut blake3::Hasher::new(), |hasher, (_, hash)| hasher.update(hash.as_bytes())).finalize();
        let known = scanner.broken.get(&asset.path).filter(|(broken, _)| *broken == state);
        if let Some((_, finding)) = known {
            refused.push(finding.clone());
            continue;
        }
        match reimport(project, workspace, id, &asset) {
            Ok(warnings) => {
                warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", asset.path));
                record
                    .files
                    .extend(own.into_iter().map(|(file, hash)| (file.clone(), Entry { hash: *hash, source: None })));
                record.revision = None;
                record.save(&project.folder)?;
                project.notify();
            }
            Err(error) if error.code == ErrorCode::DiskFull => return Err(error),
            Err(error) => {
                refused.push(Finding::about(first, &error));
                scanner.broken.insert(asset.path.clone(), (state, Finding::about(first, error)));
            }
        }
    }
    Ok(refused)
}

/// Returns the warnings.
fn reimport(project: &Project, workspace: WorkspaceId, id: AssetId, asset: &Asset) -> Result<Vec<String>> {
    project.editor()?.check_writable(workspace)?;
    let root = project.folder.root();
    let sources = Sources::gather_within(&root.join(&asset.path), root)?;
    let (Cooked { model, warnings }, files) = (weft_import::cook(&sources)?, attachments(&sources));
    let blobs = project.replica.lock().blobs().clone();
    sources.files.iter().try_for_each(|(_, bytes)| blobs.insert(bytes).map(drop))?;
    let named = files.iter().map(|file| SourceFile { path: file.path.clone(), hash: file.hash });
    project.library.insert(&Asset { path: asset.path.clone(), files: named.collect() }, Arc::new(model));

    let mut editor = project.editor()?;
    let location = Location { workspace, scene: editor.catalog(workspace)?.main_scene() };
    editor.edit(location, format!("Import {} again", asset.path), |drafting| {
        drafting.write(vec![(Register::Asset(id, AssetField::Files).key(), Attachment::encode(&files))]);
        Ok(())
    })?;
    Ok(warnings)
}
