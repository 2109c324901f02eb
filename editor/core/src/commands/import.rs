//! Adding a model, an image, a sound or a font to the project.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{AssetId, EntityId, Revision, schema::ComponentId};
use weft_import::{Progress, Sources};

use crate::{
    Error, command,
    project::Intent,
    transaction::{Fields, check_folder, checked_values, find_asset},
};

#[derive(Default, Serialize, Deserialize, TS)]
pub struct Import {
    /// An absolute path.
    pub file: PathBuf,
    /// The path of a new entity that shows the model, or of an entity to put one under.
    #[ts(optional = nullable)]
    pub at: Option<String>,
    /// Under `Assets/`, for a new asset.
    #[ts(optional = nullable)]
    pub folder: Option<String>,
    /// An asset that the file is the next version of.
    #[ts(optional = nullable)]
    pub replace: Option<String>,
    /// Fields of `ImportSettings`.
    #[serde(default)]
    #[ts(optional, as = "Option<BTreeMap<String, Json>>")]
    pub settings: Fields,
    /// Fields of `Credit`.
    #[serde(default)]
    #[ts(optional, as = "Option<BTreeMap<String, Json>>")]
    pub credit: Fields,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Imported {
    pub asset: AssetId,
    /// Where the asset shows in the project folder.
    pub path: String,
    pub entity: Option<EntityId>,
    pub revision: Revision,
    pub warnings: Vec<String>,
    /// How many clips a model has.
    pub animations: usize,
}

command!("import": Import => Imported, |Import { file, at, folder, replace, settings, credit }, project, target| {
    let (location, intent) = project.at(target, |editor, location| {
        editor.check_writable(location.workspace)?;
        let catalog = editor.catalog(location.workspace)?;
        let replace = replace.map(|asset| find_asset(catalog, &asset, None)).transpose().map_err(Error::not_found)?;
        let mut values = checked_values(catalog, ComponentId::ImportSettings, &settings, "settings")?;
        values.extend(checked_values(catalog, ComponentId::Credit, &credit, "credit")?);
        Ok((location, Intent { folder: check_folder(folder.as_deref().unwrap_or_default())?, replace, values }))
    })?;
    let progress = Progress::default();
    project.import(location, &Sources::obtain(&file, &progress)?, &intent, &progress, |drafting, asset, cooked| {
        at.as_deref().map_or(Ok(()), |at| drafting.show_at(at, asset, cooked))
    })
});
