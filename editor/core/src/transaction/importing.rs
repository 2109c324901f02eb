//! Making an asset of files that have been cooked.

use weft_doc::Attachment;
use weft_format::{Asset, AssetId, Cooked};
use weft_stage::{AssetField, file_name};

use super::{
    Drafting, ImportOp,
    fault::{At, Checked, refuse},
    neighbours,
};
use crate::{Error, Result, project::Intent};

/// Files that are ready to become an asset.
pub(crate) struct Arrival {
    pub(crate) intent: Intent,
    pub(crate) files: Vec<Attachment>,
    /// With its first file's path for its own.
    pub(crate) wanted: Asset,
    pub(crate) cooked: Cooked,
    /// The asset that it is the next version of, and that one cooked.
    pub(crate) replaced: Option<(Asset, Option<Cooked>)>,
    pub(crate) warnings: Vec<String>,
}

impl Arrival {
    pub(crate) fn name(&self) -> String {
        stem(&self.wanted.path)
    }
}

impl Drafting<'_> {
    pub(super) fn import(&mut self, ImportOp { at, .. }: &ImportOp) -> Checked {
        let Some(arrival) = self.arrivals.pop_front() else { return refuse("file", "nothing can be imported here") };
        let asset = self.add_import(&arrival).at("file")?;
        at.as_deref().map_or(Ok(()), |at| self.show_at(at, asset, &arrival.cooked).at("at"))
    }

    /// Adds an asset, unless the project has the same one.
    pub(crate) fn add_import(&mut self, arrival: &Arrival) -> Result<AssetId> {
        let Arrival { intent, files, wanted, cooked, replaced, warnings } = arrival;
        warnings.iter().for_each(|warning| self.warn(warning.clone()));
        let asset = match intent.replace.zip(replaced.as_ref()) {
            Some((id, (replaced, _))) => self.replace_files(id, replaced, files)?,
            None => self.find_or_add(wanted, (&intent.folder, &arrival.name()), files),
        };
        self.set_asset(asset, intent.values.iter().map(|(field, value)| (*field, Some(value.clone()))))?;
        match (cooked.model(), replaced) {
            (Some(model), Some((_, old))) => {
                self.follow_model(asset, old.as_ref().and_then(Cooked::model).map(|old| &***old), model);
            }
            (Some(model), None) => _ = self.provide_prefab(asset, model),
            (None, _) => {}
        }
        Ok(asset)
    }

    /// `path` is that of a new entity, or of one to put it under.
    pub(crate) fn show_at(&mut self, path: &str, asset: AssetId, cooked: &Cooked) -> Result<()> {
        let model = cooked.model().ok_or_else(|| Error::refused("only a model can be placed at a path"))?;
        match self.scene().tree().find(path) {
            Ok(parent) => self.place(asset, Some(model), parent, None),
            Err(_) => self.place_as(path.to_owned(), asset, Some(model), None),
        }
    }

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

/// A file's name without its folders and extension, as an asset's name.
fn stem(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    file_name(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}
