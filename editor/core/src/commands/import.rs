//! Adding a model to the project.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use weft_doc::Attachment;
use weft_format::{Asset, AssetId, EntityId, Fixture, Model, Revision, SourceFile};
use weft_import::{Cooked, Sources};
use weft_stage::{AssetField, Register};

use crate::{
    Error, Location, Project, Result, command,
    transaction::{Add, Drafting, MAX_NAME_BYTES},
};

#[derive(Serialize, Deserialize, TS)]
pub struct Import {
    /// An absolute path.
    pub file: PathBuf,
    /// The path of a new entity that shows the model, or of an entity to put one under.
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Imported {
    pub asset: AssetId,
    /// Where the asset shows in the project folder.
    pub path: String,
    pub entity: Option<EntityId>,
    pub revision: Revision,
    pub warnings: Vec<String>,
}

command!("import": Import => Imported, |Import { file, at }, project, target| {
    let location = project.editor()?.locate(target)?;
    project.import(location, &file, |drafting, asset, model| match &at {
        Some(at) => match drafting.scene().tree().find(at) {
            Ok(parent) => drafting.place(asset, Some(model), parent, None),
            Err(_) => drafting.add_model(at.clone(), asset, Some(model), None),
        },
        None => Ok(()),
    })
});

impl Project {
    /// Adds the asset, unless the same files are in the project already, and has `place` use it in the same change.
    pub(crate) fn import(
        &self,
        location: Location,
        file: &Path,
        place: impl Fn(&mut Drafting<'_>, AssetId, &Model) -> Result<()>,
    ) -> Result<Imported> {
        self.editor()?.check_writable(location.workspace)?;
        let sources = Sources::gather(file)?;
        let Cooked { model, mut warnings } = weft_import::cook(&sources)?;
        let attachments = attachments(&sources);
        let files = attachments.iter().map(|file| SourceFile { path: file.path.clone(), hash: file.hash }).collect();
        let original = Asset { path: file.display().to_string(), files };

        let name = file.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        let model = Arc::new(model);
        let (mut asset, mut path) = (AssetId::default(), String::new());
        let mut edit = |drafting: &mut Drafting<'_>| {
            let same = drafting.scene().assets().iter().find(|(_, other)| other.files == original.files);
            let same = same.map(|(&same, _)| same);
            asset = same.unwrap_or_else(|| AssetId(drafting.random.u64(..).to_be_bytes()));
            if same.is_none() {
                drafting.add_asset(asset, name, &attachments);
            }
            path = drafting.scene().assets().get(&asset).map(|asset| asset.path.clone()).unwrap_or_default();
            place(drafting, asset, &model)
        };

        // The bytes are durable before a change names them, and not stored at all if the change would be refused.
        self.editor()?.rehearse(location, &mut edit)?;
        let blobs = self.replica.lock().blobs().clone();
        for (_, bytes) in &sources.files {
            blobs.insert(bytes)?;
        }
        self.library.insert(&original, model.clone());
        let applied = self.editor()?.edit(location, format!("Import {name}"), edit)?;
        warnings.extend(applied.warnings);
        Ok(Imported { asset, path, entity: applied.added.first().copied(), revision: applied.revision, warnings })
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

impl Drafting<'_> {
    pub(crate) fn add_asset(&mut self, asset: AssetId, name: &str, files: &[Attachment]) {
        let catalog = self.stage().catalog();
        let taken: Vec<String> =
            self.scene().assets().keys().map(|&id| catalog.asset_name(id).to_lowercase()).collect();
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
        let name = names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default();

        self.write(vec![
            (Register::Asset(asset, AssetField::Name).key(), name.as_str().into()),
            (Register::Asset(asset, AssetField::Files).key(), Attachment::encode(files)),
        ]);
    }

    /// Adds an entity under `parent` that shows the model and is named after it, with its lights and cameras.
    pub(crate) fn place(
        &mut self,
        asset: AssetId,
        model: Option<&Model>,
        parent: EntityId,
        translation: Option<[f64; 3]>,
    ) -> Result<()> {
        let name = self.free_name(Some(parent), &entity_name(self.catalog().asset_name(asset)));
        self.add_model(format!("{}/{name}", self.scene().tree().path(parent)), asset, model, translation)
    }

    fn add_model(
        &mut self,
        path: String,
        asset: AssetId,
        model: Option<&Model>,
        translation: Option<[f64; 3]>,
    ) -> Result<()> {
        let transform = translation.map(|translation| ("Transform".to_owned(), json!({ "translation": translation })));
        let components = transform.into_iter().chain([("MeshAsset".to_owned(), json!({ "asset": asset }))]).collect();
        let add = |drafting: &mut Self, path, components| {
            drafting
                .run_op(Add { path, components, ..Add::default() })
                .map_err(|error: Error| error.at("cannot place the model"))
        };
        add(self, path, components)?;
        let (placed, count) = (self.added.last().copied(), self.added.len());
        let Some(placed) = placed.filter(|&placed| self.scene().tree().contains(placed)) else { return Ok(()) };
        for Fixture { name, components } in model.iter().flat_map(|model| &model.fixtures) {
            let name = self.free_name(Some(placed), &entity_name(name));
            add(self, format!("{}/{name}", self.scene().tree().path(placed)), components.to_json())?;
        }
        self.added.truncate(count);
        Ok(())
    }
}

/// A name from a file, as one that an entity can have.
fn entity_name(name: &str) -> String {
    let name = name.replace(|it: char| it == '/' || it.is_control(), "_");
    if name.trim().is_empty() {
        "Model".to_owned()
    } else {
        name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
    }
}
