//! Taking files in as a new asset, or as the next version of one.
//!
//! Files are cooked before anything is stored, and while edits go on, so an import that fails or is cancelled changes
//! nothing.

use weft_doc::Attachment;
use weft_format::{
    Asset, AssetId, AssetKind, Cooked, SourceFile,
    schema::{FieldId, Value},
};
use weft_import::{Outcome, Progress, Sources};
use weft_stage::{AssetField, Catalog, file_name};

use super::Project;
use crate::{
    Error, ErrorCode, Location, Result,
    commands::Imported,
    transaction::{Drafting, neighbours},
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
        let files = attachments(sources);
        let mut editor = self.editor()?;
        editor.check_writable(location.workspace)?;
        let (wanted, replaced) = intent.resolve(editor.catalog(location.workspace)?, &files)?;
        drop(editor);

        let Outcome { cooked, mut warnings } = self.library.cook(&wanted, sources, progress)?;
        // Under the new settings, so that the two cooks differ only as their files do.
        let old = replaced
            .as_ref()
            .filter(|_| wanted.kind() == AssetKind::Model)
            .and_then(|old| self.library.load(&Asset { components: wanted.components.clone(), ..old.clone() })?.ok());
        let name = stem(&wanted.path);
        let (mut asset, mut path) = (AssetId::default(), String::new());
        let mut edit = |drafting: &mut Drafting<'_>| {
            asset = match intent.replace.zip(replaced.as_ref()) {
                Some((id, replaced)) => drafting.replace_files(id, replaced, &files)?,
                None => drafting.find_or_add(&wanted, (&intent.folder, &name), &files),
            };
            drafting.set_asset(asset, intent.values.iter().map(|(field, value)| (*field, Some(value.clone()))))?;
            match cooked.model() {
                Some(model) if replaced.is_some() => {
                    drafting.follow_model(asset, old.as_ref().and_then(Cooked::model).map(|old| &***old), model);
                }
                Some(model) => _ = drafting.provide_prefab(asset, model),
                None => {}
            }
            path = drafting.catalog().asset_path(asset).unwrap_or_default();
            place(drafting, asset, &cooked)
        };

        // The bytes are durable before a change names them, and not stored at all if the change would be refused.
        self.editor()?.rehearse(location, &mut edit)?;
        let check = || match progress.is_cancelled() {
            true => Err(Error::new(ErrorCode::Cancelled, format!("the import of {} was cancelled", wanted.path))),
            false => Ok(()),
        };
        check()?;
        let _importing = self.importing.read();
        let blobs = self.replica.lock().blobs().clone();
        sources.files.iter().try_for_each(|(_, bytes)| blobs.insert(bytes).map(drop))?;
        self.library.insert(&wanted, cooked.clone());
        check()?;
        let label = replaced.as_ref().map_or(format!("Import {name}"), |old| format!("Import {} again", old.path));
        let applied = self.editor()?.edit(location, label, edit)?;
        warnings.extend(applied.warnings);
        let animations = cooked.model().map_or(0, |model| model.clips.len());
        Ok(Imported {
            asset,
            path,
            entity: applied.added.first().copied(),
            revision: applied.revision,
            warnings,
            animations,
        })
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

impl Drafting<'_> {
    fn replace_files(&mut self, id: AssetId, replaced: &Asset, files: &[Attachment]) -> Result<AssetId> {
        if self.catalog().asset(id).is_none_or(|now| now.digest() != replaced.digest()) {
            return Err(Error::refused(format!("someone changed {} meanwhile; import it again", replaced.path)));
        }
        self.write(vec![(AssetField::Files.key(id), Attachment::encode(files))]);
        Ok(id)
    }

    fn find_or_add(&mut self, wanted: &Asset, (folder, name): (&str, &str), files: &[Attachment]) -> AssetId {
        let (catalog, lower_case) = (self.catalog(), name.to_lowercase());
        let same = catalog.each_asset().find(|(_, it)| it.files == wanted.files && it.digest() == wanted.digest());
        if let Some((id, same)) = same {
            if !folder.is_empty() && catalog.asset_folder(id).to_lowercase() != folder.to_lowercase() {
                self.warn(format!("{} is in the project already, and stays at {}", wanted.path, same.path));
            }
            return id;
        }
        let namesake = neighbours(catalog, folder, wanted.kind()).find(|(_, other)| *other == lower_case);
        let (namesake, id) = (namesake.and_then(|(other, _)| catalog.asset_path(other)), self.new_asset());
        self.add_asset(id, (folder, name), files);
        if let Some(other) = namesake {
            let own = self.catalog().asset_path(id).unwrap_or_default();
            self.warn(format!(
                "{other} is another asset, so this one is {own}; to update that one instead, undo this and import \
                 into it: Re-import in the editor, or --replace {other:?}"
            ));
        }
        id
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

/// A file's name without its folders and extension, as an asset's name.
fn stem(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    file_name(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}
