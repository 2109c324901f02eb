//! Finding the layers that were edited outside Weft, and the version that each was edited from.

use std::{
    collections::{BTreeMap, HashMap},
    mem::take,
};

use blake3::Hash;
use weft_doc::{ChangeHash, Key, WorkspaceId};
use weft_format::Revision;
use weft_stage::Layer;

use super::{
    State,
    base::base_of,
    incoming::Incoming,
    reading::{Sublayers, load},
    record::{Entry, Version},
    scan::layer_files,
    texts::Texts,
};
use crate::{
    Error, ErrorCode, Location, Project, Result,
    commands::Finding,
    transaction::{Drafting, Edited, Intake},
};

/// Makes one change of every edit that can be read, and returns why the rest cannot. A project that `is_new` starts
/// from its files.
pub(super) fn take_in(project: &Project, state: &mut State, is_new: bool) -> Result<Vec<Finding>> {
    let (folder, State { record, scanner, .. }) = (&project.folder, &mut *state);
    let mut changed: BTreeMap<Option<WorkspaceId>, Vec<(Hash, String)>> =
        is_new.then(Default::default).into_iter().collect();
    for file in layer_files(folder) {
        if let Some(hash) = scanner.hash(folder, &file).filter(|&hash| !record.is_ours(&file, hash)) {
            changed.entry(record.workspace_of(&file)).or_default().push((hash, file));
        }
    }
    let mut refused = Vec::new();
    for (shown, files) in changed {
        let workspace = shown.unwrap_or(project.editor()?.current());
        refused.extend(take_in_files(project, state, (workspace, is_new), files)?);
    }
    Ok(refused)
}

fn take_in_files(
    project: &Project,
    state: &mut State,
    (workspace, is_new): (WorkspaceId, bool),
    changed: Vec<(Hash, String)>,
) -> Result<Vec<Finding>> {
    let mut assets = if is_new { Incoming::everything(project, state, workspace)? } else { Incoming::default() };
    let mut scripts = if is_new { Texts::everything(project, state, workspace)? } else { Texts::default() };
    let (folder, State { record, scanner, .. }) = (&project.folder, &mut *state);
    let catalog = project.editor()?.catalog(workspace)?.clone();
    let (mut edits, mut refused, mut stale) = (Vec::new(), take(&mut assets.refused), Vec::new());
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
            // A file that defines nothing is some other tool's layer, and no scene.
            Ok((_, after))
                if layer.is_none() && after.specs.iter().all(|spec| spec.parent.is_some() || !spec.defines) => {}
            Ok((text, after)) => {
                let versions = layer.map_or(&[][..], |layer| record.versions(layer));
                let base = base_of(folder, versions, (&file, &text, &after));
                if base.as_ref().is_some_and(|base| base.is_only_stale) {
                    stale.push(format!("{file}: this older version was taken for a stale buffer, and changes nothing; to go back, undo or restore from history"));
                }
                let (base, before) = base.map(|base| (base.version, base.layer)).unzip();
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
        match commit(project, (workspace, is_new), (&assets, &mut scripts), edits, &seen, &mut disk) {
            Err(error) if !is_new && !matches!(error.code, ErrorCode::Io | ErrorCode::DiskFull) => {
                let refuse = |file: &String| {
                    Finding::about(file, format!("{error}; delete the file to have Weft's version back"))
                };
                return Ok(refused.into_iter().chain(files.iter().map(refuse)).collect());
            }
            outcome => outcome?,
        };
    assets.record(record, workspace, &heads);
    scripts.record(folder, record, &heads)?;
    refused.append(&mut scripts.refused);
    texts.extend(disk.read);
    for Intake { file, layer, ids } in taken {
        let Some(text) = texts.get(&file) else { continue };
        let base = bases.remove(&file).flatten().map(|base: Hash| base.to_string());
        let version = Version { base, ids, ..Version::new(text, heads.clone()) };
        // A sublayer that a new scene copies from another stays that other's file.
        let source = record.files.get(&file).and_then(Entry::layer).unwrap_or(layer);
        record.files.insert(file, Entry::of_layer(version.hash, source));
        record.add_version(folder, &Entry::of_layer(version.hash, layer), version, text)?;
    }
    let warnings = [assets.warnings, stale, warnings].concat();
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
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

/// `assets` and `scripts` are taken in first. `seen` has the heads that each layer was edited from.
fn commit(
    project: &Project,
    (workspace, is_new): (WorkspaceId, bool),
    (assets, scripts): (&Incoming, &mut Texts),
    edits: Vec<Edited>,
    seen: &HashMap<Layer, Vec<ChangeHash>>,
    disk: &mut Sublayers<'_>,
) -> Result<Committed> {
    let label = match &edits[..] {
        [edit] => format!("Edit {} outside Weft", edit.file),
        _ => format!("Edit {} files outside Weft", edits.len()),
    };
    let mut taken = Vec::new();
    let take_in = |drafting: &mut Drafting<'_>| {
        assets.apply(drafting)?;
        scripts.apply(drafting);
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

    let heads = editor.heads(workspace).iter().map(ChangeHash::to_string).collect();
    Ok(Committed { taken, heads, revision: editor.revision(workspace), warnings })
}
