//! Finding the layers that were edited outside Weft, and the version that each was edited from.

use std::collections::HashMap;

use blake3::Hash;
use weft_doc::{ChangeHash, Key, WorkspaceId};
use weft_format::Revision;
use weft_stage::Layer;
use weft_usd::LayerFile;

use super::{
    State, assets,
    reading::{Sublayers, load, read_layer},
    record::{Entry, Version},
    scan::layer_files,
};
use crate::{
    Error, ErrorCode, Location, Project, Result,
    commands::Finding,
    transaction::{Drafting, Edited, Intake, distance},
};

/// Makes one change of every edit that can be read, and returns why the rest cannot.
pub(super) fn take_in(project: &Project, state: &mut State) -> Result<Vec<Finding>> {
    let (folder, State { record, scanner, .. }) = (&project.folder, &mut *state);
    let hashed = layer_files(folder).into_iter().filter_map(|file| Some((scanner.hash(folder, &file)?, file)));
    let changed: Vec<(Hash, String)> = hashed.filter(|(hash, file)| !record.is_ours(file, *hash)).collect();
    let is_new = project.replica.lock().history().entries().is_empty();
    if changed.is_empty() && !is_new {
        return Ok(Vec::new());
    }
    let mut editor = project.editor()?;
    let workspace = record.workspace.as_ref().and_then(|id| id.parse().ok()).unwrap_or(editor.current());
    let catalog = editor.catalog(workspace)?.clone();
    drop(editor);

    let (mut edits, mut refused) = (Vec::new(), Vec::new());
    let (mut texts, mut bases, mut seen) = (HashMap::new(), HashMap::new(), HashMap::new());
    for (hash, file) in changed {
        let recorded = record.files.get(&file).or(record.pending.get(&file)).and_then(Entry::layer);
        let layer = recorded.or_else(|| catalog.layer_in(&file).filter(|layer| catalog.is_named(layer.scene)));
        // A sublayer counts once a scene names it.
        if layer.is_none() && file.starts_with("Scenes/Layers/") {
            continue;
        }
        let known = scanner.broken.get(&file).filter(|(broken, _)| *broken == hash).map(|(_, finding)| finding.clone());
        match known.map_or_else(|| load(folder, &file, layer.is_some()), Err) {
            Ok((text, after)) => {
                let versions = layer.map_or(&[][..], |layer| record.versions(layer));
                let (base, before) = base_of(project, workspace, versions, (&file, hash, &after))?.unzip();
                seen.extend(layer.zip(base.map(Version::heads)));
                bases.insert(file.clone(), base.map(|base| base.hash));
                texts.insert(file.clone(), text);
                edits.push(Edited { file, after, layer, before });
            }
            Err(finding) => {
                scanner.broken.insert(file, (hash, finding.clone()));
                refused.push(finding);
            }
        }
    }
    if edits.is_empty() && !is_new {
        return Ok(refused);
    }

    let mut disk = Sublayers::new(folder);
    let files: Vec<String> = edits.iter().map(|edit| edit.file.clone()).collect();
    let Committed { taken, heads, revision, warnings } =
        match commit(project, (workspace, is_new), edits, &seen, &mut disk) {
            Err(error) if !is_new && !matches!(error.code, ErrorCode::Io | ErrorCode::DiskFull) => {
                return Ok(refused.into_iter().chain(files.iter().map(|file| Finding::about(file, &error))).collect());
            }
            outcome => outcome?,
        };
    texts.extend(disk.read);
    for Intake { file, layer, ids } in taken {
        let Some(text) = texts.get(&file) else { continue };
        let base = bases.remove(&file).flatten().map(|base: Hash| base.to_string());
        let version = Version { base, ids, ..Version::new(text, heads.clone()) };
        // A sublayer that a new scene copies from another stays that other's file.
        let source = record.files.get(&file).and_then(Entry::layer).unwrap_or(layer);
        record.files.insert(file, Entry { hash: version.hash, source: Some(source.to_string()) });
        record.add_version(folder, layer, version, text)?;
    }
    (record.revision, record.warnings) = (None, Some((revision, warnings)));
    state.mirror.iter_mut().for_each(|mirror| mirror.current.clear());
    state.record.save(folder)?;
    project.notify();
    Ok(refused)
}

struct Committed {
    taken: Vec<Intake>,
    heads: Vec<String>,
    revision: Revision,
    warnings: Vec<String>,
}

/// A project that `is_new` starts from its files. `seen` has the heads that each layer was edited from.
fn commit(
    project: &Project,
    (workspace, is_new): (WorkspaceId, bool),
    edits: Vec<Edited>,
    seen: &HashMap<Layer, Vec<ChangeHash>>,
    disk: &mut Sublayers<'_>,
) -> Result<Committed> {
    let label = match &edits[..] {
        [edit] => format!("Edit {} outside Weft", edit.file),
        _ => format!("Edit {} files outside Weft", edits.len()),
    };
    let (mut taken, models) = (Vec::new(), if is_new { assets::gather(project)? } else { Vec::new() });
    let take_in = |drafting: &mut Drafting<'_>| {
        models.iter().for_each(|(name, files)| _ = drafting.add_asset(name, files));
        taken = drafting.take_in(edits, disk)?;
        Ok::<_, Error>(())
    };
    // A variant is in its prefab's file.
    let seen = |key: &Key| {
        let layer: Layer = key.layer().parse().ok()?;
        seen.get(&layer).or(seen.get(&layer.scene.into())).map(Vec::as_slice)
    };
    let mut editor = project.editor()?;
    let location = Location { workspace, scene: editor.catalog(workspace)?.main_scene() };
    let warnings = match is_new {
        true => editor.start_with(&project.folder.project_name()?, take_in)?,
        false => editor.edit_since(location, label, seen, take_in)?.warnings,
    };
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let heads = editor.heads(workspace).iter().map(ChangeHash::to_string).collect();
    Ok(Committed { taken, heads, revision: editor.revision(workspace), warnings })
}

/// The version that a file was most likely edited from: the nearest, and of those the newest.
fn base_of<'a>(
    project: &Project,
    workspace: WorkspaceId,
    versions: &'a [Version],
    (file, hash, after): (&str, Hash, &LayerFile),
) -> Result<Option<(&'a Version, LayerFile)>> {
    let read = |version: &Version| {
        let mut layer = read_layer(file, &version.text(&project.folder)?, false).ok()?;
        for (&index, &id) in &version.ids {
            layer.specs.get_mut(index)?.id = Some(id);
        }
        Some(layer)
    };
    let distances =
        versions.iter().enumerate().rev().filter_map(|(index, it)| Some((distance(&read(it)?, after), index)));
    let Some((differences, mut nearest)) = distances.min_by_key(|&(differences, _)| differences) else {
        return Ok(None);
    };

    // Nobody saves an old buffer unchanged by accident as often as they take back their own edit by hand.
    if (differences == 0 || versions[nearest].hash == hash)
        && project.editor()?.is_mine_since(workspace, &versions[nearest].heads())
    {
        nearest = versions.len() - 1;
    }
    // A buffer that has been saved since it was that version goes on from the save.
    for (index, later) in versions.iter().enumerate().skip(nearest + 1) {
        if later.base == Some(versions[nearest].hash.to_string()) {
            nearest = index;
        }
    }
    Ok(read(&versions[nearest]).map(|layer| (&versions[nearest], layer)))
}
