//! Taking files in as a new asset, or as the next version of one.
//!
//! Files are cooked before anything is stored, and while edits go on, so an import that fails or is cancelled changes
//! nothing.

use std::{collections::VecDeque, path::Path, sync::Arc};

use weft_doc::Attachment;
use weft_format::{
    Asset, AssetId, AssetKind, Cooked, SourceFile,
    schema::{FieldId, Value},
};
use weft_import::{Outcome, Progress, Sources};
use weft_stage::Catalog;

use super::Project;
use crate::{
    Editor, Error, ErrorCode, Location, Result, Target,
    commands::Imported,
    transaction::{Applied, Arrival, Drafting, ImportOp, Op, Transaction, check_folder, find_asset},
};

/// What to make of some files.
#[derive(Clone, Default)]
pub(crate) struct Intent {
    /// For a new asset.
    pub(crate) folder: String,
    /// The asset that they are the next version of.
    pub(crate) replace: Option<AssetId>,
    /// Import settings and credit.
    pub(crate) values: Vec<(FieldId, Value)>,
}

impl Project {
    /// Adds an asset, unless the project has the same one, and has `place` use it in the same change.
    pub(crate) fn import(
        &self,
        location: Location,
        sources: &Sources,
        intent: &Intent,
        progress: &Progress,
        place: impl Fn(&mut Drafting<'_>, AssetId, &Cooked) -> Result<()>,
    ) -> Result<Imported> {
        let arrival = self.prepare(location, sources, intent, progress)?;
        let (mut asset, mut path) = (AssetId::default(), String::new());
        let mut edit = |drafting: &mut Drafting<'_>| {
            asset = drafting.add_import(&arrival)?;
            path = drafting.catalog().asset_path(asset).unwrap_or_default();
            place(drafting, asset, &arrival.cooked)
        };

        // The bytes are durable before a change names them, and not stored at all if the change would be refused.
        self.editor()?.rehearse(location, &mut edit)?;
        let check = || match progress.is_cancelled() {
            true => {
                Err(Error::new(ErrorCode::Cancelled, format!("the import of {} was cancelled", arrival.wanted.path)))
            }
            false => Ok(()),
        };
        check()?;
        let _importing = self.importing.read();
        self.store(&arrival, sources)?;
        check()?;
        let again = arrival.replaced.as_ref().map(|(old, _)| format!("Import {} again", old.path));
        let label = again.unwrap_or_else(|| format!("Import {}", arrival.name()));
        let Applied { revision, warnings, added } = self.editor()?.edit(location, label, edit)?;
        let animations = arrival.cooked.model().map_or(0, |model| model.clips.len());
        Ok(Imported { asset, path, entity: added.first().copied(), revision, warnings, animations })
    }

    /// Cooks and stores the files of a transaction's `import` ops, which `gather` reads. Then `commit` is given the
    /// editor, and what runs the transaction.
    pub(crate) fn transact<T>(
        &self,
        target: &Target,
        transaction: &Transaction,
        gather: impl Fn(&Path) -> Result<Sources>,
        commit: impl FnOnce(&mut Editor, Location, &dyn Fn(&mut Drafting<'_>) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        let (mut arrivals, mut all_sources) = (VecDeque::new(), Vec::new());
        for (index, step) in transaction.ops.iter().enumerate() {
            let Op::ImportOp(ImportOp { file, folder, replace, .. }) = &step.op else { continue };
            let at = |part: &str, error: Error| error.at(format_args!("ops[{index}].{part}"));
            let folder = check_folder(folder.as_deref().unwrap_or_default()).map_err(|error| at("folder", error))?;
            let sources = gather(&self.folder.root().join(file)).map_err(|error| at("file", error))?;
            let (location, replace) = self.at(target, |editor, location| {
                let catalog = editor.catalog(location.workspace)?;
                let replace = replace.as_deref().map(|asset| find_asset(catalog, asset, None)).transpose();
                Ok((location, replace.map_err(|why| at("replace", Error::not_found(why)))?))
            })?;
            let intent = Intent { folder, replace, ..Intent::default() };
            let arrival = self.prepare(location, &sources, &intent, &Progress::default());
            arrivals.push_back(Arc::new(arrival.map_err(|error| at("file", error))?));
            all_sources.push(sources);
        }
        let run = |drafting: &mut Drafting<'_>| {
            drafting.arrivals.clone_from(&arrivals);
            drafting.run(transaction)
        };
        let _importing = (!arrivals.is_empty()).then(|| self.importing.read());
        if !arrivals.is_empty() {
            self.at(target, |editor, at| editor.rehearse(at, run))?;
            arrivals.iter().zip(&all_sources).try_for_each(|(arrival, sources)| self.store(arrival, sources))?;
        }
        self.at(target, |editor, at| commit(editor, at, &run))
    }

    fn prepare(&self, location: Location, sources: &Sources, intent: &Intent, progress: &Progress) -> Result<Arrival> {
        let files = attachments(sources);
        let mut editor = self.editor()?;
        editor.check_writable(location.workspace)?;
        let (wanted, replaced) = intent.resolve(editor.catalog(location.workspace)?, &files)?;
        drop(editor);

        let Outcome { cooked, warnings } = self.library.cook(&wanted, sources, progress)?;
        // Under the new settings, so that the two cooks differ only as their files do.
        let recooked =
            |old: &Asset| self.library.load(&Asset { components: wanted.components.clone(), ..old.clone() })?.ok();
        let replaced =
            replaced.map(|old| (old.clone(), (wanted.kind() == AssetKind::Model).then(|| recooked(&old)).flatten()));
        Ok(Arrival { intent: intent.clone(), files, wanted, cooked, replaced, warnings })
    }

    fn store(&self, arrival: &Arrival, sources: &Sources) -> Result<()> {
        let blobs = self.replica.lock().blobs().clone();
        sources.files.iter().try_for_each(|(_, bytes)| blobs.insert(bytes).map(drop))?;
        self.library.insert(&arrival.wanted, arrival.cooked.clone());
        Ok(())
    }
}

impl Intent {
    /// The asset to cook, with its first file's path for its own, and the one that it replaces.
    fn resolve(&self, catalog: &Catalog, files: &[Attachment]) -> Result<(Asset, Option<Asset>)> {
        let path = files.first().ok_or_else(|| Error::invalid("there is no file to import"))?.path.clone();
        let files = files.iter().map(|file| SourceFile { path: file.path.clone(), hash: file.hash }).collect();
        let mut wanted = Asset { path, files, ..Asset::default() };
        let find = |id| catalog.asset(id).ok_or_else(|| Error::not_found(format!("there is no asset {id}")));
        let replaced = self.replace.map(find).transpose()?;
        if let Some(old) = replaced.filter(|old| old.kind() != wanted.kind()) {
            let [old_kind, kind] = [old, &wanted].map(|asset| asset.kind().noun());
            return Err(Error::refused(format!("{} is {old_kind}, and {} is {kind}", old.path, wanted.path)));
        }
        // Files that are here already are cooked as they are here, unless settings come with them.
        let has_settings = self.values.iter().any(|(field, _)| field.component() == wanted.kind().components()[0]);
        let same = catalog.each_asset().map(|(_, asset)| asset).find(|it| !has_settings && it.files == wanted.files);
        wanted.components = replaced.or(same).map(|asset| asset.components.clone()).unwrap_or_default();
        self.values.iter().for_each(|(field, value)| wanted.components.set(*field, Some(value.clone())));
        Ok((wanted, replaced.cloned()))
    }
}

pub(crate) fn attachments(sources: &Sources) -> Vec<Attachment> {
    let attach = |(path, bytes): &(String, Vec<u8>)| Attachment {
        path: path.clone(),
        hash: blake3::hash(bytes),
        size: bytes.len() as u64,
    };
    sources.files.iter().map(attach).collect()
}
