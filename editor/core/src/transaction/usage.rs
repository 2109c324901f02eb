//! What uses an asset.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{AssetId, Components, EntityId, LayerId, schema::Value};
use weft_stage::{Content, EntityField, Layer, Opinion, Outline};

/// An entity or a material that would lose something if an asset were deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AssetUse {
    /// The entity's path, or the material's.
    pub label: String,
    pub file: String,
    pub scene: Option<LayerId>,
    pub entity: Option<EntityId>,
    pub asset: Option<AssetId>,
}

impl fmt::Display for AssetUse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.label)?;
        self.entity.map_or(Ok(()), |_| write!(formatter, " in {}", self.file))
    }
}

/// In every scene, prefab and material. The instances of a model's `prefab` count, and that prefab's own nodes do not.
pub(crate) fn uses(content: &Content, asset: AssetId, prefab: Option<LayerId>) -> Vec<AssetUse> {
    let catalog = content.catalog();
    let mut uses = Vec::new();
    for (scene, _) in catalog.scenes().filter(|&(scene, _)| Some(scene) != prefab) {
        let is_prefab = |written| prefab.is_some() && (Some(written) == prefab || catalog.prefab(written) == prefab);
        let instances = content.instances(scene).filter(|&(_, written)| is_prefab(written));
        let instances = instances.map(|(it, _)| (it, Layer { scene, inner: content.record(scene, it).home }));
        let naming = opinions(content, scene).filter(|(.., opinion)| names(opinion, asset));
        let users: BTreeMap<_, _> = naming.map(|(layer, entity, _)| (entity, layer)).chain(instances).collect();
        if !users.is_empty() {
            uses.extend(in_scene(content, scene, &users));
        }
    }
    let materials = catalog.each_asset().filter(|(_, other)| named_assets(&other.components).any(|it| it == asset));
    uses.extend(materials.map(|(id, material)| AssetUse {
        label: material.path.clone(),
        file: material.path.clone(),
        scene: None,
        entity: None,
        asset: Some(id),
    }));
    uses
}

/// The assets that an entity's fields name, or a material's.
pub(crate) fn named_assets(components: &Components) -> impl Iterator<Item = AssetId> {
    components.explicit_values().filter_map(|(_, value)| if let Value::Asset(asset) = *value { asset } else { None })
}

/// A scene's root layer, and then its sublayers or variants, whether or not they are in effect.
pub(super) fn all_layers(content: &Content, scene: LayerId) -> impl Iterator<Item = Layer> {
    let inner = content.catalog().layers(scene).iter().map(|inner| Some(inner.id));
    [None].into_iter().chain(inner).map(move |inner| Layer { scene, inner })
}

/// All that a scene's layers say, of deleted entities too.
pub(super) fn opinions(content: &Content, scene: LayerId) -> impl Iterator<Item = (Layer, EntityId, &Opinion)> {
    let of_layer = move |layer| {
        let subjects = content.subjects(layer).into_iter();
        subjects.filter_map(move |entity| Some((layer, entity, content.source(layer, entity)?.opinion)))
    };
    all_layers(content, scene).flat_map(of_layer)
}

fn names(opinion: &Opinion, asset: AssetId) -> bool {
    opinion.fields().any(|field| {
        matches!(field, EntityField::Field(field)
            if opinion.value(field) == Some(&Value::Asset(Some(asset))) && opinion.has(field.component()) == Some(true))
    })
}

/// Those of `users` that are not deleted, with their paths.
fn in_scene(content: &Content, scene: LayerId, users: &BTreeMap<EntityId, Layer>) -> Vec<AssetUse> {
    let outline = Outline::new(content, scene);
    let (mut lineage, mut uses) = (Vec::new(), Vec::new());
    for node in outline.nodes() {
        lineage.truncate(node.depth);
        lineage.push(node.segment.as_str());
        uses.extend(users.get(&node.id).map(|&layer| AssetUse {
            label: format!("/{}", lineage.join("/")),
            file: content.catalog().file(layer),
            scene: Some(scene),
            entity: Some(node.id),
            asset: None,
        }));
    }
    uses
}
