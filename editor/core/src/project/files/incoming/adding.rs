//! Arrivals as assets.

use std::path::Path;

use blake3::Hash;
use weft_doc::{Attachment, Value};
use weft_format::{Asset, AssetId, AssetKind, Cooked, SourceFile};
use weft_import::{Outcome, Sources};
use weft_stage::{AssetField, folder_name};

use super::{Reader, Survey};
use crate::{
    ErrorCode, Result,
    commands::Finding,
    project::{
        files::{arrivals::Arrival, description::Description},
        import::attachments,
    },
};

/// An asset whose file has gone from its place, and may be among the arrivals.
struct Missing {
    id: AssetId,
    hashes: Vec<Hash>,
}

impl Reader<'_> {
    pub(super) fn add(&mut self, survey: &Survey<'_>, arrivals: &[Arrival], is_new: bool) -> Result<()> {
        let mut missing = self.missing();
        for arrival in arrivals {
            let known = self.state.scanner.broken.get(&arrival.file).filter(|(digest, _)| *digest == survey.digest);
            if let Some((_, finding)) = known {
                self.incoming.refused.push(finding.clone());
            } else if arrival.kind() == AssetKind::Material {
                let refusal = self.add_material(arrival, &mut missing).err();
                self.incoming.refused.extend(refusal);
            } else if let Some(older) = self.predecessor(arrival) {
                self.incoming.successors.push((older, arrival.file.clone()));
            } else {
                match self.add_files(survey, arrival, is_new, &mut missing) {
                    Err(error) if matches!(error.code, ErrorCode::BadAsset | ErrorCode::Cancelled) => {
                        let finding = Finding::about(&arrival.file, error);
                        self.state.scanner.broken.insert(arrival.file.clone(), (survey.digest, finding.clone()));
                        self.incoming.refused.push(finding);
                    }
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    /// A project that `is_new` takes what was an asset before even if it is broken, so that what names it still does.
    fn add_files(
        &mut self,
        survey: &Survey<'_>,
        arrival: &Arrival,
        is_new: bool,
        missing: &mut Vec<Missing>,
    ) -> Result<()> {
        let (project, root) = (self.project, self.project.folder.root());
        let sources = Sources::gather_within(&root.join(&arrival.file), root)?;
        let files = attachments(&sources);
        let hashes: Vec<Hash> = files.iter().map(|file| file.hash).collect();
        if self.take_moved(arrival, &hashes, missing).is_none() {
            let is_trusted = is_new && (arrival.is_laid_out || arrival.kind() != AssetKind::Model);
            let cooked = (!is_trusted).then(|| self.cook(arrival, &sources, &files)).transpose()?;
            let blobs = project.replica.lock().blobs().clone();
            sources.files.iter().try_for_each(|(_, bytes)| blobs.insert(bytes).map(drop))?;
            let seed: Vec<u8> = hashes.iter().flat_map(Hash::as_bytes).copied().collect();
            let id = self.create(arrival, &seed, (AssetField::Files, Attachment::encode(&files)));
            // A model from a project's folder may come with its prefab, and otherwise gets one when it is placed.
            let model = cooked.as_ref().and_then(Cooked::model).filter(|_| !is_new && !arrival.is_laid_out);
            self.incoming.models.extend(model.map(|model| (id, model.clone())));
        }
        self.incoming.subjects.push(arrival.file.clone());
        self.incoming.entries.extend(survey.strays.entries(&arrival.file, &sources));
        Ok(())
    }

    /// It tells whether the files are whole.
    fn cook(&mut self, arrival: &Arrival, sources: &Sources, files: &[Attachment]) -> Result<Cooked> {
        let named = files.iter().map(|file| SourceFile { path: file.path.clone(), hash: file.hash });
        let asset = Asset { path: arrival.file.clone(), files: named.collect(), ..Asset::default() };
        let library = &self.project.library;
        let Outcome { cooked, warnings } = library.importing(&arrival.file, |it| library.cook(&asset, sources, it))?;
        library.insert(&asset, cooked.clone());
        self.incoming.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", arrival.file)));
        Ok(cooked)
    }

    fn add_material(&mut self, arrival: &Arrival, missing: &mut Vec<Missing>) -> Result<(), Finding> {
        let (description, hash) = Description::load(&self.project.folder, &arrival.file)?;
        let (asset, values) = if let Some(moved) = self.take_moved(arrival, &[hash], missing) {
            (moved, Vec::new())
        } else {
            let values = self.values(&arrival.file, &description, &Description::default())?;
            let seed: String = description.text.split_whitespace().collect();
            (self.create(arrival, seed.as_bytes(), (AssetField::Material, Value::Bool(true))), values)
        };
        self.set(asset, values, (&arrival.file, hash), description);
        Ok(())
    }

    /// The id follows from the path and the contents. A deleted asset that had it comes back, with nothing set.
    fn create(&mut self, arrival: &Arrival, contents: &[u8], substance: (AssetField, Value)) -> AssetId {
        let mut ids = blake3::Hasher::new().update(arrival.file.as_bytes()).update(contents).finalize_xof();
        let mut id = AssetId::default();
        ids.fill(&mut id.0);
        while self.catalog.asset(id).is_some() && !self.is_called(id, arrival) {
            ids.fill(&mut id.0);
        }
        let fields = arrival.kind().components().iter().flat_map(|component| component.fields()).map(AssetField::Field);
        let cleared = fields.chain([AssetField::Deleted]).filter(|_| self.catalog.asset(id).is_none());
        let values = cleared.map(|field| (field, Value::Null)).chain([substance]);
        self.incoming.writes.extend(values.map(|(field, value)| (field.key(id), value)));
        self.name(id, arrival);
        id
    }

    fn name(&mut self, id: AssetId, arrival: &Arrival) {
        let folder = if arrival.folder.is_empty() { Value::Null } else { folder_name(&arrival.folder).as_str().into() };
        let name = arrival.name.as_str().into();
        self.incoming.writes.extend([(AssetField::Name.key(id), name), (AssetField::Folder.key(id), folder)]);
        self.assets.insert(arrival.file.to_lowercase(), (id, arrival.kind()));
    }

    fn is_called(&self, id: AssetId, arrival: &Arrival) -> bool {
        self.catalog.asset_name(id) == arrival.name && self.catalog.asset_folder(id) == arrival.folder
    }

    fn missing(&self) -> Vec<Missing> {
        let missing = |(id, asset): (AssetId, &Asset)| {
            let own = self.state.record.files.get(&asset.path)?.hash;
            let hashes = [own].into_iter().chain(asset.files.iter().skip(1).map(|file| file.hash)).collect();
            (!self.project.folder.root().join(&asset.path).exists()).then_some(Missing { id, hashes })
        };
        self.catalog.each_asset().filter_map(missing).collect()
    }

    /// Gives the arrival's name and folder to the asset that it is, if that has only been moved or renamed.
    fn take_moved(&mut self, arrival: &Arrival, hashes: &[Hash], missing: &mut Vec<Missing>) -> Option<AssetId> {
        let same = missing.iter().enumerate().filter(|(_, missing)| missing.hashes == hashes);
        let (index, _) = same.min_by_key(|(_, missing)| self.catalog.asset_name(missing.id) != arrival.name)?;
        let id = missing.remove(index).id;
        self.name(id, arrival);
        Some(id)
    }

    /// The model that was exported to the same place before, and has since been given a folder of its own.
    fn predecessor(&self, arrival: &Arrival) -> Option<AssetId> {
        let is_older = |(id, asset): &(AssetId, &Asset)| {
            asset.files.len() > 1
                && self.is_called(*id, arrival)
                && Path::new(&asset.path).extension() == Path::new(&arrival.file).extension()
        };
        self.catalog.each_asset().find(is_older).map(|(id, _)| id)
    }
}
