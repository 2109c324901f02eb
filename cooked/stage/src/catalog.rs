//! A project's scenes, prefabs, layers and assets, and where each shows in the project folder.

use std::collections::{BTreeMap, HashSet};

use weft_doc::Value;
use weft_format::{Asset, AssetId, LayerId, prim_name};

use crate::{Layer, LayerField, Register, SceneField, assets::Assets, decode_id};

const MAX_FILE_NAME_BYTES: usize = 160;

#[derive(Clone, Debug)]
pub struct Catalog {
    scenes: BTreeMap<LayerId, SceneEntry>,
    layers: BTreeMap<(LayerId, LayerId), LayerEntry>,
    assets: Assets,
    main_scene: Option<LayerId>,
    project_name: Option<String>,
    /// What [`Catalog::settle`] makes of the rest.
    listings: BTreeMap<LayerId, Listing>,
}

/// A sublayer of a scene, or a variant of a prefab.
#[derive(Clone, Debug, PartialEq)]
pub struct InnerLayer {
    pub id: LayerId,
    pub name: String,
    /// A variant's set.
    pub set: Option<String>,
    pub rank: f64,
    pub muted: bool,
    /// A sublayer has a file of its own. A variant is in its prefab's.
    pub file: String,
}

#[derive(Clone, Debug)]
struct Listing {
    file: String,
    layers: Vec<InnerLayer>,
}

#[derive(Clone, Debug, Default)]
struct SceneEntry {
    name: Option<String>,
    is_prefab: bool,
    deleted: bool,
}

#[derive(Clone, Debug, Default)]
struct LayerEntry {
    name: Option<String>,
    set: Option<String>,
    rank: f64,
    muted: bool,
    deleted: bool,
}

impl Default for Catalog {
    fn default() -> Self {
        let (scenes, layers, assets, listings) = Default::default();
        let mut catalog = Self { scenes, layers, assets, main_scene: None, project_name: None, listings };
        catalog.settle();
        catalog
    }
}

impl Catalog {
    /// A value that breaks the schema is an error, and reads as the default.
    pub(crate) fn update(&mut self, register: Register, value: &Value) -> Result<(), String> {
        let (text, flag) = (value.as_text().map(str::to_owned), *value == Value::Bool(true));
        match register {
            Register::Entity(..) | Register::Script(..) | Register::Burst(..) => {}
            Register::Tunable(_) | Register::Binding(_) | Register::Package(_) => {}
            Register::Asset(asset, field) => self.assets.update(asset, field, value)?,
            Register::Scene(scene, field) => {
                let entry = self.scenes.entry(scene).or_default();
                match field {
                    SceneField::Name => entry.name = text,
                    SceneField::Prefab => entry.is_prefab = flag && scene != LayerId::default(),
                    SceneField::Deleted => entry.deleted = flag,
                }
            }
            Register::Layer(scene, layer, field) => {
                let entry = self.layers.entry((scene, layer)).or_default();
                match field {
                    LayerField::Name => entry.name = text,
                    LayerField::Set => entry.set = text,
                    LayerField::Rank => entry.rank = if let &Value::Number(rank) = value { rank } else { 0.0 },
                    LayerField::Muted => entry.muted = flag,
                    LayerField::Deleted => entry.deleted = flag,
                }
            }
            Register::MainScene => self.main_scene = decode_id(value),
            Register::ProjectName => self.project_name = text,
        }
        Ok(())
    }

    /// Gives each scene, prefab, layer and asset its file, after updates.
    ///
    /// There is always a scene. If two people each deleted the one that the other kept, the first is shown again.
    pub(crate) fn settle(&mut self) {
        let named = || self.scenes.iter().filter(|(_, scene)| scene.name.is_some());
        let mut live: Vec<LayerId> = named().filter(|(_, scene)| !scene.deleted).map(|(&id, _)| id).collect();
        if live.iter().all(|&id| self.is_prefab(id)) {
            live.push(named().find(|(_, scene)| !scene.is_prefab).map(|(&id, _)| id).unwrap_or_default());
        }
        let (mut scenes, mut prefabs, mut sublayers) = Default::default();
        let listing = |id: LayerId| {
            let name = self.scene_name(id);
            let listing = if self.is_prefab(id) {
                let file = format!("Prefabs/{}", claim(&mut prefabs, name, id, ".usda"));
                Listing { layers: self.list_variants(id, &file), file }
            } else {
                let file = format!("Scenes/{}", claim(&mut scenes, name, id, ".usda"));
                Listing { layers: self.list_sublayers(id, &mut sublayers), file }
            };
            (id, listing)
        };
        self.listings = live.into_iter().map(listing).collect();
        self.assets.settle();
    }

    fn live_layers(&self, scene: LayerId) -> impl Iterator<Item = (LayerId, &str, &LayerEntry)> {
        let entries = self.layers.range((scene, LayerId::default())..=(scene, LayerId([u8::MAX; 4])));
        entries.filter(|(_, it)| !it.deleted).filter_map(|(&(_, id), it)| Some((id, it.name.as_deref()?, it)))
    }

    /// Scenes share one folder of sublayers, so a name that an earlier scene has gets this scene's before it.
    fn list_sublayers(&self, scene: LayerId, files: &mut HashSet<String>) -> Vec<InnerLayer> {
        let mut names = HashSet::new();
        let sublayer = |(id, name, entry): (LayerId, &str, &LayerEntry)| {
            let name = claim(&mut names, name, id, "");
            let is_taken = files.contains(&format!("{name}.usda").to_lowercase());
            let stem = if is_taken { format!("{}.{name}", self.scene_name(scene)) } else { name.clone() };
            let file = format!("Scenes/Layers/{}", claim(files, &stem, id, ".usda"));
            InnerLayer { id, name, set: None, rank: entry.rank, muted: entry.muted, file }
        };
        let mut layers: Vec<_> = self.live_layers(scene).map(sublayer).collect();
        layers.sort_by(|left, right| left.rank.total_cmp(&right.rank));
        layers
    }

    fn list_variants(&self, prefab: LayerId, file: &str) -> Vec<InnerLayer> {
        let mut taken = HashSet::new();
        let variant = |(id, name, entry): (LayerId, &str, &LayerEntry)| {
            let (set, mut name) = (prim_name(entry.set.as_deref()?), variant_name(name));
            while !taken.insert((set.clone(), name.clone())) {
                name = format!("{name}_{id}");
            }
            Some(InnerLayer { id, name, set: Some(set), rank: entry.rank, muted: false, file: file.to_owned() })
        };
        let mut layers: Vec<_> = self.live_layers(prefab).filter_map(variant).collect();
        layers.sort_by(|left, right| left.set.cmp(&right.set).then(left.rank.total_cmp(&right.rank)));
        layers
    }

    pub fn project_name(&self) -> &str {
        self.project_name.as_deref().unwrap_or("Untitled")
    }

    /// The file of each scene and prefab, such as `Scenes/Main.usda` and `Prefabs/Crate.usda`.
    pub fn scenes(&self) -> impl Iterator<Item = (LayerId, &str)> {
        self.listings.iter().map(|(&id, listing)| (id, listing.file.as_str()))
    }

    /// Whether a scene or prefab is there, and not deleted.
    pub fn has(&self, scene: LayerId) -> bool {
        self.listings.contains_key(&scene)
    }

    /// Whether anything was ever written about a scene, prefab or layer of this id.
    pub fn knows(&self, id: LayerId) -> bool {
        self.has(id) || self.is_named(id) || self.locate(id).inner.is_some()
    }

    /// Whether a scene or prefab was ever made. A project with none shows an empty one all the same.
    pub fn is_named(&self, scene: LayerId) -> bool {
        self.scenes.get(&scene).is_some_and(|scene| scene.name.is_some())
    }

    pub fn is_prefab(&self, scene: LayerId) -> bool {
        self.scenes.get(&scene).is_some_and(|scene| scene.is_prefab)
    }

    /// What a scene or prefab was called, even if it has been deleted.
    pub fn scene_name(&self, scene: LayerId) -> &str {
        self.scenes.get(&scene).and_then(|scene| scene.name.as_deref()).unwrap_or("Main")
    }

    /// The file that holds a layer, or that did until it was deleted.
    pub fn file(&self, layer: Layer) -> String {
        let is_prefab = self.is_prefab(layer.scene);
        match (self.inner(layer), self.listings.get(&layer.scene)) {
            (Some(inner), _) => inner.file.clone(),
            _ if layer.inner.is_some() && !is_prefab => format!("Scenes/Layers/{}.usda", self.layer_name(layer)),
            (_, Some(listing)) => listing.file.clone(),
            _ => {
                let folder = if is_prefab { "Prefabs" } else { "Scenes" };
                format!("{folder}/{}.usda", file_name(self.scene_name(layer.scene)))
            }
        }
    }

    /// The layer that a file holds, in any letter case.
    pub fn layer_in(&self, file: &str) -> Option<Layer> {
        let file = file.to_lowercase();
        self.listings.iter().find_map(|(&scene, listing)| {
            let inner = || listing.layers.iter().find(|inner| inner.file.to_lowercase() == file).map(|inner| inner.id);
            let inner = if listing.file.to_lowercase() == file { None } else { Some(inner()?) };
            Some(Layer { scene, inner })
        })
    }

    pub fn main_scene(&self) -> LayerId {
        let mut scenes = self.main_scene.into_iter().chain(self.listings.keys().copied());
        scenes.find(|&scene| self.has(scene) && !self.is_prefab(scene)).unwrap_or_default()
    }

    /// A scene's sublayers, strongest first; or a prefab's variants, by set.
    pub fn layers(&self, scene: LayerId) -> &[InnerLayer] {
        self.listings.get(&scene).map_or(&[], |listing| &listing.layers)
    }

    /// A prefab's variant sets, strongest first, each with its name.
    pub fn variant_sets(&self, prefab: LayerId) -> impl Iterator<Item = (&str, &[InnerLayer])> {
        let sets = self.layers(prefab).chunk_by(|left, right| left.set == right.set);
        sets.filter_map(|variants| Some((variants[0].set.as_deref()?, variants)))
    }

    pub fn inner(&self, layer: Layer) -> Option<&InnerLayer> {
        self.layers(layer.scene).iter().find(|inner| Some(inner.id) == layer.inner)
    }

    /// A root layer goes by its scene's name, and a variant by `Set=Name`. One that was deleted keeps its name.
    pub fn layer_name(&self, layer: Layer) -> String {
        let Some(id) = layer.inner else { return self.scene_name(layer.scene).to_owned() };
        let entry = self.layers.get(&(layer.scene, id));
        let written = || entry.and_then(|it| Some((it.set.as_deref(), it.name.as_deref()?)));
        match self.inner(layer).map(|it| (it.set.as_deref(), it.name.as_str())).or_else(written) {
            Some((Some(set), name)) => format!("{set}={name}"),
            Some((None, name)) => name.to_owned(),
            None => id.to_string(),
        }
    }

    /// The layer of an id, which may be a scene's or that of one of its sublayers or variants.
    pub fn locate(&self, id: LayerId) -> Layer {
        let named = self.layers.iter().filter(|(_, entry)| entry.name.is_some()).map(|(key, _)| key);
        let owner = named.take_while(|_| !self.is_named(id)).find(|(_, inner)| *inner == id);
        owner.map_or(id.into(), |&(scene, _)| Layer { scene, inner: Some(id) })
    }

    /// The prefab that an instance of `written` shows. One that is gone passes its instances to the next of its name.
    pub fn prefab(&self, written: LayerId) -> Option<LayerId> {
        let heir = || self.layer_in(&self.file(written.into())).map(|layer| layer.scene);
        self.is_prefab(written).then(|| if self.has(written) { Some(written) } else { heir() })?
    }

    pub fn deleted_prefabs(&self) -> impl Iterator<Item = LayerId> {
        self.scenes.keys().copied().filter(|&id| self.is_prefab(id) && !self.has(id))
    }

    /// A copy of all that [`Self::each_asset`] gives.
    pub fn assets(&self) -> BTreeMap<AssetId, Asset> {
        self.each_asset().map(|(id, asset)| (id, asset.clone())).collect()
    }

    /// In its folder under `Assets/`, an asset of one file shows as `Name.glb`, one of several as `Name/Name.gltf`,
    /// and a material as `Name.material`.
    pub fn each_asset(&self) -> impl Iterator<Item = (AssetId, &Asset)> + Clone {
        self.assets.listings().iter().map(|(&id, listing)| (id, &listing.asset))
    }

    pub fn asset(&self, asset: AssetId) -> Option<&Asset> {
        Some(&self.assets.listings().get(&asset)?.asset)
    }

    /// What an asset was called, even if it has been deleted.
    pub fn asset_name(&self, asset: AssetId) -> &str {
        self.assets.name(asset).unwrap_or_default()
    }

    /// An asset's path, or the one that it had until it was deleted.
    pub fn asset_path(&self, asset: AssetId) -> Option<String> {
        self.assets.path(asset)
    }

    /// The size of an asset's originals.
    pub fn asset_bytes(&self, asset: AssetId) -> u64 {
        self.assets.bytes(asset)
    }

    /// Such as `Props/Wood`, or empty at the top.
    pub fn asset_folder(&self, asset: AssetId) -> &str {
        self.assets.listings().get(&asset).map_or("", |listing| &listing.folder)
    }

    /// The folder in the project that an asset's files count from, such as `Assets/Props/Crate`.
    pub fn asset_root(&self, asset: AssetId) -> &str {
        self.assets.listings().get(&asset).map_or("", |listing| &listing.root)
    }
}

/// A name as USD allows a variant's: an identifier, which may start with a digit.
pub fn variant_name(name: &str) -> String {
    prim_name(&format!("_{name}")).split_off(usize::from(!name.is_empty()))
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
