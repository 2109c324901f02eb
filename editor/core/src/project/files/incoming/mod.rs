//! What the files under `Assets/` say that the project does not: new and moved assets, and edited descriptions.
//!
//! Nothing here is random, so two peers that take in the same files write the same registers.

mod adding;
mod fields;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use weft_doc::{ChangeHash, Key, Value, WorkspaceId};
use weft_format::{
    AssetId, AssetKind, LoadedModel,
    schema::{self, FieldId},
};
use weft_stage::{Catalog, Register};

use super::{
    State,
    arrivals::{Arrival, Strays},
    blends, description,
    record::{Described, Entry, Record},
    reimport,
    scan::asset_files,
};
use crate::{ErrorCode, Location, Project, Result, commands::Finding, transaction::Drafting};

/// `None` returns a field to its default.
type Fields = Vec<(FieldId, Option<schema::Value>)>;

/// What is to be taken into one workspace.
#[derive(Default)]
pub(super) struct Incoming {
    pub(super) warnings: Vec<String>,
    pub(super) refused: Vec<Finding>,
    /// What adds and moves assets.
    writes: Vec<(Key, Value)>,
    /// Those that are to get a prefab, if they need one.
    models: Vec<(AssetId, Arc<LoadedModel>)>,
    fields: Vec<(AssetId, Fields)>,
    /// The models, images and descriptions that all this comes from.
    subjects: Vec<String>,
    entries: Vec<(String, Entry)>,
    /// Each description's file, asset and text.
    descriptions: Vec<(String, AssetId, String)>,
    /// The heads that each asset's description was edited from.
    seen: HashMap<AssetId, Vec<ChangeHash>>,
    /// Files that are newer versions of models which Weft has moved into folders of their own.
    successors: Vec<(AssetId, String)>,
}

/// Fills an [`Incoming`].
struct Reader<'a> {
    project: &'a Project,
    state: &'a mut State,
    catalog: Catalog,
    /// By path in lower case: those of the catalog, and those that have arrived.
    assets: HashMap<String, (AssetId, AssetKind)>,
    incoming: Incoming,
}

/// What has been found under `Assets/`.
struct Survey<'a> {
    strays: Strays<'a>,
    /// Changes when any of the strays does.
    digest: blake3::Hash,
    work: BTreeMap<WorkspaceId, Work>,
}

#[derive(Default)]
struct Work {
    arrivals: Vec<Arrival>,
    descriptions: Vec<String>,
    /// Models whose missing textures have come, with their own files.
    completed: Vec<(AssetId, String)>,
}

/// Makes one change for each workspace that the files show, and returns why some cannot be taken in.
pub(super) fn take_in(project: &Project, state: &mut State) -> Result<Vec<Finding>> {
    let (files, mut refused) = blends::export_changed(project, state)?;
    let survey = Survey::new(project, state, files)?;
    for (&workspace, work) in &survey.work {
        if let Err(error) = project.editor()?.check_writable(workspace) {
            let files = work.arrivals.iter().map(|arrival| &arrival.file).chain(&work.descriptions);
            refused.extend(files.map(|file| Finding::about(file, &error)));
            continue;
        }
        let importing = project.importing.read();
        let mut incoming = survey.read(project, state, workspace, false)?;
        match incoming.commit(project, state, workspace) {
            Err(error) if matches!(error.code, ErrorCode::Io | ErrorCode::DiskFull) => return Err(error),
            Err(error) => refused.extend(incoming.subjects.iter().map(|file| Finding::about(file, &error))),
            Ok(()) => {}
        }
        drop(importing);
        for (id, file) in incoming.successors.iter().chain(&work.completed) {
            refused.extend(reimport::attempt(project, state, (workspace, *id), file, survey.digest, Vec::new())?);
        }
        refused.append(&mut incoming.refused);
    }
    Ok(refused)
}

impl Incoming {
    /// All that is under `Assets/`, for the first change of a project that starts from its files.
    pub(super) fn everything(project: &Project, state: &mut State, workspace: WorkspaceId) -> Result<Self> {
        Survey::new(project, state, asset_files(&project.folder))?.read(project, state, workspace, true)
    }

    /// Fields come last, so that a prefab follows its model's scale.
    pub(super) fn apply(&self, drafting: &mut Drafting<'_>) -> Result<()> {
        drafting.write(self.writes.clone());
        for (asset, model) in &self.models {
            drafting.provide_prefab(*asset, model);
        }
        self.fields.iter().try_for_each(|(asset, fields)| drafting.set_asset(*asset, fields.iter().cloned()))
    }

    /// Notes that the files have been taken in, by the change that led to `heads`.
    pub(super) fn record(&self, record: &mut Record, workspace: WorkspaceId, heads: &[String]) {
        record.files.extend(self.entries.iter().cloned());
        for (file, asset, text) in &self.descriptions {
            record.descriptions.insert(file.clone(), Described::new(*asset, text.clone(), workspace, heads));
        }
    }

    fn commit(&mut self, project: &Project, state: &mut State, workspace: WorkspaceId) -> Result<()> {
        let label = match &self.subjects[..] {
            [] => return Ok(()),
            [file] => format!("Take in {file}"),
            files => format!("Take in {} files under Assets", files.len()),
        };
        let seen = |key: &Key| match Register::parse(key)? {
            Register::Asset(asset, _) => self.seen.get(&asset).map(Vec::as_slice),
            _ => None,
        };
        let mut editor = project.editor()?;
        let location = Location { workspace, scene: editor.catalog(workspace)?.main_scene() };
        let applied = editor.edit_since(location, label, seen, |drafting| self.apply(drafting))?;
        let heads: Vec<String> = editor.heads(workspace).iter().map(ChangeHash::to_string).collect();
        drop(editor);

        self.record(&mut state.record, workspace, &heads);
        self.warnings.extend(applied.warnings);
        self.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        (state.record.revision, state.record.warnings) = (None, Some((applied.revision, self.warnings.clone())));
        state.record.save(&project.folder)?;
        project.notify();
        Ok(())
    }
}

impl<'a> Survey<'a> {
    fn new(project: &'a Project, State { record, scanner, .. }: &mut State, files: Vec<String>) -> Result<Self> {
        let (folder, mut work) = (&project.folder, BTreeMap::<_, Work>::new());
        let shown = record.workspace.as_ref().and_then(|id| id.parse().ok());
        let shown = || shown.map_or_else(|| project.editor().map(|editor| editor.current()), Ok);

        for file in files.iter().filter(|file| description::subject(file).is_some()) {
            let is_original = record.files.get(file).is_some_and(|entry| entry.source.is_none());
            if !is_original && scanner.hash(folder, file).is_some_and(|hash| !record.is_ours(file, hash)) {
                let own = record.descriptions.get(file).and_then(|described| described.workspace.parse().ok());
                work.entry(own.map_or_else(shown, Ok)?).or_default().descriptions.push(file.clone());
            }
        }

        let strays = Strays::new(folder.root(), files.into_iter().filter(|file| !record.knows(file)).collect());
        let has_candidates = strays.candidates().next().is_some();
        let digest = scanner.digest(folder, strays.files.iter().take_while(|_| has_candidates));
        let arrivals = match scanner.arrivals.take() {
            Some((known, arrivals)) if known == digest => arrivals,
            _ if has_candidates => {
                let workspace = shown()?;
                let catalog = project.editor()?.catalog(workspace)?.clone();
                let mut arrivals = strays.arrivals(&catalog);
                for (model, parts) in strays.completions(&catalog) {
                    arrivals.retain(|arrival| !parts.contains(&arrival.file));
                    work.entry(workspace)
                        .or_default()
                        .completed
                        .extend(catalog.asset_path(model).map(|it| (model, it)));
                }
                arrivals
            }
            _ => Vec::new(),
        };
        if !arrivals.is_empty() {
            let own = work.entry(shown()?).or_default();
            own.descriptions.retain(|file| arrivals.iter().all(|arrival| arrival.file != *file));
            own.arrivals.clone_from(&arrivals);
        }
        scanner.arrivals = Some((digest, arrivals));
        Ok(Self { strays, digest, work })
    }

    fn read(&self, project: &Project, state: &mut State, workspace: WorkspaceId, is_new: bool) -> Result<Incoming> {
        let Some(work) = self.work.get(&workspace) else { return Ok(Incoming::default()) };
        let catalog = project.editor()?.catalog(workspace)?.clone();
        let assets = catalog.each_asset().map(|(id, asset)| (asset.path.to_lowercase(), (id, asset.kind()))).collect();
        let mut reader = Reader { project, state, catalog, assets, incoming: Incoming::default() };
        reader.add(self, &work.arrivals, is_new)?;
        for file in &work.descriptions {
            let refusal = reader.describe(file).err();
            reader.incoming.refused.extend(refusal);
        }
        Ok(reader.incoming)
    }
}
