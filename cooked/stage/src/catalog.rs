//! A project's scenes and assets, and where each shows in the project folder.

use std::collections::{BTreeMap, HashSet};

use weft_doc::{Attachment, Value};
use weft_format::{Asset, AssetId, LayerId, SourceFile};

use crate::{AssetField, Register, SceneField};

const MAX_FILE_NAME_BYTES: usize = 160;

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    scenes: BTreeMap<LayerId, SceneEntry>,
    assets: BTreeMap<AssetId, AssetEntry>,
    main_scene: Option<LayerId>,
    project_name: Option<String>,
}

#[derive(Clone, Debug, Default)]
struct SceneEntry {
    name: Option<String>,
    deleted: bool,
}

#[derive(Clone, Debug, Default)]
struct AssetEntry {
    name: Option<String>,
    files: Vec<Attachment>,
}

impl Catalog {
    /// Takes in a register, and returns whether it is one of the catalog's.
    pub fn update(&mut self, register: Register, value: &Value) -> bool {
        let text = || value.as_text().map(str::to_owned);
        match register {
            Register::Entity(..) => return false,
            Register::Asset(asset, AssetField::Name) => self.assets.entry(asset).or_default().name = text(),
            Register::Asset(asset, AssetField::Files) => {
                self.assets.entry(asset).or_default().files = Attachment::decode(value).unwrap_or_default();
            }
            Register::Scene(layer, SceneField::Name) => self.scenes.entry(layer).or_default().name = text(),
            Register::Scene(layer, SceneField::Deleted) => {
                self.scenes.entry(layer).or_default().deleted = *value == Value::Bool(true);
            }
            Register::MainScene => self.main_scene = value.as_text().and_then(|text| text.parse().ok()),
            Register::ProjectName => self.project_name = text(),
        }
        true
    }

    pub fn project_name(&self) -> &str {
        self.project_name.as_deref().unwrap_or("Untitled")
    }

    /// Each scene's file, such as `Scenes/Main.usda`.
    ///
    /// There is always one. If two people each deleted the scene that the other kept, the first is shown again.
    pub fn scenes(&self) -> BTreeMap<LayerId, String> {
        let named =
            || self.scenes.iter().filter_map(|(&layer, scene)| Some((layer, scene.name.as_deref()?, scene.deleted)));
        let mut scenes: Vec<_> = named().filter(|(.., deleted)| !deleted).collect();
        if scenes.is_empty() {
            scenes.push(named().next().unwrap_or((LayerId::default(), "Main", false)));
        }
        let mut taken = HashSet::new();
        let file = |(layer, name, _)| (layer, format!("Scenes/{}", claim(&mut taken, name, layer, ".usda")));
        scenes.into_iter().map(file).collect()
    }

    /// What a scene was called, even if it has been deleted.
    pub fn scene_name(&self, layer: LayerId) -> &str {
        self.scenes.get(&layer).and_then(|scene| scene.name.as_deref()).unwrap_or("Main")
    }

    pub fn main_scene(&self) -> LayerId {
        let scenes = self.scenes();
        self.main_scene.filter(|main| scenes.contains_key(main)).or(scenes.into_keys().next()).unwrap_or_default()
    }

    /// An asset of one file shows as `Assets/Name.glb`, and one of several as `Assets/Name/Name.gltf`.
    pub fn assets(&self) -> BTreeMap<AssetId, Asset> {
        let mut taken = HashSet::new();
        let asset = |(&id, entry): (&AssetId, &AssetEntry)| {
            let (name, first) = (entry.name.as_deref()?, entry.files.first()?);
            let first = file_name(&first.path);
            let path = match entry.files.len() {
                1 => claim(&mut taken, name, id, first.rfind('.').map_or("", |dot| &first[dot..])),
                _ => format!("{}/{first}", claim(&mut taken, name, id, "")),
            };
            let files = entry.files.iter().map(|file| SourceFile { path: file.path.clone(), hash: file.hash });
            Some((id, Asset { path: format!("Assets/{path}"), files: files.collect() }))
        };
        self.assets.iter().filter_map(asset).collect()
    }

    pub fn asset_name(&self, asset: AssetId) -> &str {
        self.assets.get(&asset).and_then(|entry| entry.name.as_deref()).unwrap_or_default()
    }
}

/// A file name that no earlier claim has, whatever the letter case.
fn claim(taken: &mut HashSet<String>, name: &str, id: impl std::fmt::Display, extension: &str) -> String {
    let mut stem = file_name(name);
    while !taken.insert(format!("{stem}{extension}").to_lowercase()) {
        stem = format!("{stem}_{id}");
    }
    stem + extension
}

/// Anyone's text as one part of a path, which is safe on every system and cannot leave its folder.
pub fn file_name(text: &str) -> String {
    let safe =
        |character: char| if character.is_control() || r#"/\:*?"<>|"#.contains(character) { '_' } else { character };
    let name: String = text.chars().map(safe).collect();
    let name = name[..name.floor_char_boundary(MAX_FILE_NAME_BYTES)].trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let device = stem.trim_end_matches(|character: char| character.is_ascii_digit());
    let reserved = matches!(stem.as_str(), "" | "CON" | "PRN" | "AUX" | "NUL")
        || (matches!(device, "COM" | "LPT") && stem.len() == 4);
    if reserved { format!("_{name}") } else { name.to_owned() }
}
