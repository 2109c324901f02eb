//! Models in scenes. One that has parts gets an ordinary prefab with an entity for each, and is placed as an instance.
//!
//! The prefab's id and its entities' follow from the asset's id, so people who import the same file again while apart
//! write the same registers.

mod blueprint;
mod pairing;
mod refit;
mod rescale;

use serde_json::{Map, json};
use weft_doc::{Key, Value as Stored};
use weft_format::{AssetId, Components, Edit, EntityId, LayerId, Model, schema::MeshAsset};
use weft_stage::{Content, EntityField, Layer, Opinion, Register, SceneField, encode_field, file_name};

use self::blueprint::Blueprint;
use super::{Add, Drafting, names::entity_name, numbered};
use crate::Result;

/// The prefab that holds a model's nodes.
pub(crate) fn model_prefab(content: &Content, asset: AssetId) -> Option<LayerId> {
    let (catalog, derived) = (content.catalog(), prefab_id(asset, 0));
    let root = |prefab: LayerId| {
        let model = own_components(content, prefab.into(), EntityId::WORLD).get::<MeshAsset>();
        model.filter(|model| model.asset == Some(asset) && catalog.is_prefab(prefab))
    };
    if catalog.has(derived) && root(derived).is_some() {
        return Some(derived);
    }
    // A project that was started from its files has other ids. Elsewhere, such a prefab is someone's copy.
    let is_namesake = |prefab| catalog.scene_name(prefab) == catalog.asset_name(asset);
    let prefabs = catalog.scenes().map(|(id, _)| id).filter(|&id| is_namesake(id) || !catalog.is_prefab(derived));
    let origins = prefabs.filter(|&id| root(id).is_some_and(|model| &*model.node == Model::ORIGIN));
    origins.min_by_key(|&prefab| !is_namesake(prefab))
}

/// The prefab that was deleted along with a model.
pub(crate) fn deleted_model_prefab(content: &Content, asset: AssetId) -> Option<LayerId> {
    let is_its = |&prefab: &LayerId| {
        let root = own_components(content, prefab.into(), EntityId::WORLD).get::<MeshAsset>();
        root.is_some_and(|it| it.asset == Some(asset) && (prefab == prefab_id(asset, 0) || &*it.node == Model::ORIGIN))
    };
    content.catalog().deleted_prefabs().filter(is_its).min_by_key(|&prefab| prefab != prefab_id(asset, 0))
}

impl Drafting<'_> {
    /// Adds an entity under `parent` that shows the model and is named after it.
    pub(crate) fn place(
        &mut self,
        asset: AssetId,
        model: Option<&Model>,
        parent: EntityId,
        translation: Option<[f64; 3]>,
    ) -> Result<()> {
        let name = self.free_name(Some(parent), &entity_name(self.catalog().asset_name(asset)));
        self.place_as(format!("{}/{name}", self.scene().tree().path(parent)), asset, model, translation)
    }

    /// `model` is `None` while its originals are on their way.
    pub(crate) fn place_as(
        &mut self,
        path: String,
        asset: AssetId,
        model: Option<&Model>,
        translation: Option<[f64; 3]>,
    ) -> Result<()> {
        let prefab = model.map_or(model_prefab(self.content(), asset), |model| self.provide_prefab(asset, model));
        let mut components = Map::new();
        components.extend(translation.map(|it| ("Transform".to_owned(), json!({ "translation": it }))));
        components.extend(prefab.is_none().then(|| ("MeshAsset".to_owned(), json!({ "asset": asset }))));
        let add = Add { path, components, prefab: prefab.map(|prefab| prefab.to_string()), ..Add::default() };
        self.run_op(add).map_err(|error| error.at("cannot place the model"))
    }

    /// Makes a model's prefab, if it needs one and has none.
    pub(crate) fn provide_prefab(&mut self, asset: AssetId, model: &Model) -> Option<LayerId> {
        if let Some(prefab) = model_prefab(self.content(), asset) {
            return Some(prefab);
        }
        let blueprint = Blueprint::new(asset, model);
        if !blueprint.has_nodes && model.nodes.len() > 1 {
            self.warn(format!(
                "{} is drawn whole, with no entity for each node: {}",
                self.catalog().asset_name(asset),
                blueprint::why_whole()
            ));
        }
        if !blueprint.is_needed {
            return None;
        }
        let catalog = self.catalog();
        let is_free = |&id: &LayerId| !catalog.has(id) && (catalog.is_prefab(id) || !catalog.knows(id));
        let prefab = (0..).map(|attempt| prefab_id(asset, attempt)).find(is_free)?;
        let fields = [
            (SceneField::Name, self.prefab_name(prefab, catalog.asset_name(asset))),
            (SceneField::Prefab, Stored::Bool(true)),
            (SceneField::Deleted, Stored::Null),
        ];
        self.write(fields.map(|(field, value)| (Register::Scene(prefab, field).key(), value)).into());
        self.refit((asset, prefab), None, &blueprint);
        Some(prefab)
    }

    /// Brings a model's prefab from its `old` cook, if that can be had, to its new one.
    pub(crate) fn follow_model(&mut self, asset: AssetId, old: Option<&Model>, new: &Model) {
        let old = old.map(|old| Blueprint::new(asset, old));
        match model_prefab(self.content(), asset) {
            Some(prefab) => self.refit((asset, prefab), old.as_ref(), &Blueprint::new(asset, new)),
            // Someone has deleted it.
            None if old.is_some_and(|old| old.is_needed) => {}
            None => _ = self.provide_prefab(asset, new),
        }
    }

    /// `wanted`, or the same with a number that no other prefab has.
    pub(super) fn prefab_name(&self, prefab: LayerId, wanted: &str) -> Stored {
        let holder = |name: &str| self.catalog().layer_in(&format!("Prefabs/{name}.usda"));
        Stored::Text(numbered(&file_name(wanted), |name| holder(name).is_none_or(|holder| holder.scene == prefab)))
    }
}

/// What one layer alone says of an entity.
fn own_components(content: &Content, layer: Layer, entity: EntityId) -> Components {
    Opinion::compose(content.source(layer, entity).map(|source| source.opinion).into_iter())
}

/// What takes an entity from `old` to `new`, and leaves its other fields alone.
fn differences(entity: EntityId, layer: Layer, old: &Components, new: &Components) -> Vec<(Key, Stored)> {
    let stored = |edit| match edit {
        Edit::Component { component, present, .. } => {
            Some((EntityField::Component(component), if present { Stored::Bool(true) } else { Stored::Null }))
        }
        Edit::Set { field, value, .. } => {
            Some((EntityField::Field(field), value.map_or(Stored::Null, |value| encode_field(field, &value))))
        }
        _ => None,
    };
    let fields = old.edits_to(entity, new).into_iter().filter_map(stored);
    fields.map(|(field, value)| (field.key(entity, layer), value)).collect()
}

fn prefab_id(asset: AssetId, attempt: u32) -> LayerId {
    let [first, second, third, fourth] = derive("weft model prefab", asset, "", attempt);
    // Zero is the first scene's.
    LayerId([first | 1, second, third, fourth])
}

fn derive<const BYTES: usize>(context: &str, asset: AssetId, name: &str, attempt: u32) -> [u8; BYTES] {
    let (mut hasher, mut bytes) = (blake3::Hasher::new_derive_key(context), [0; BYTES]);
    hasher.update(&asset.0).update(&attempt.to_le_bytes()).update(name.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}
