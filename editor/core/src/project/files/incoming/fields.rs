//! The fields that an edited description changes.

use blake3::Hash;
use weft_format::{
    AssetId, AssetKind, did_you_mean,
    schema::{FieldId, Value},
};

use super::{Fields, Reader};
use crate::{
    commands::Finding,
    project::files::{
        description::{Description, Setting, subject},
        record::Entry,
    },
};

impl Reader<'_> {
    /// Takes in how a file differs from its last version. One that describes no asset is left alone.
    pub(super) fn describe(&mut self, file: &str) -> Result<(), Finding> {
        let last = self.state.record.descriptions.get(file);
        let by_path = || Some(self.assets.get(&subject(file)?.to_lowercase())?.0);
        let Some(asset) = last.map(|last| last.asset).or_else(by_path) else { return Ok(()) };
        let (description, hash) = Description::load(&self.project.folder, file)?;
        let base = last.and_then(|last| Description::parse(file, last.text.clone()).ok()).unwrap_or_default();
        let values = self.values(file, &description, &base)?;
        self.incoming.seen.extend(last.map(|last| (asset, last.heads())));
        self.set(asset, values, (file, hash), description);
        Ok(())
    }

    pub(super) fn values(&self, file: &str, description: &Description, base: &Description) -> Result<Fields, Finding> {
        let resolve = |(field, setting): (FieldId, Option<&Setting>)| {
            let refuse = |why| Finding { line: Some(description.line_of(field)), ..Finding::about(file, why) };
            let value = match setting {
                None => None,
                Some(Setting::Value(value)) => Some(value.clone()),
                Some(Setting::Image(path)) => Some(Value::Asset(Some(self.image(path).map_err(refuse)?))),
            };
            Ok((field, value))
        };
        description.differences(base).map(resolve).collect()
    }

    pub(super) fn set(&mut self, asset: AssetId, values: Fields, (file, hash): (&str, Hash), description: Description) {
        let incoming = &mut self.incoming;
        incoming.fields.push((asset, values));
        incoming.subjects.push(file.to_owned());
        incoming.entries.push((file.to_owned(), Entry::description(hash)));
        incoming.descriptions.push((file.to_owned(), asset, description.text));
    }

    fn image(&self, path: &str) -> Result<AssetId, String> {
        if let Some(&(image, AssetKind::Image)) = self.assets.get(&path.to_lowercase()) {
            return Ok(image);
        }
        let images = self.catalog.each_asset().filter(|(_, asset)| asset.kind() == AssetKind::Image);
        Err(format!("there is no image {path:?}{}", did_you_mean(path, images.map(|(_, image)| &image.path))))
    }
}
