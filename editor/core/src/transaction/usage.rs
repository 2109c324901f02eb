//! What uses an asset or a script.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{
    AssetId, Components, EntityId, LayerId, ScriptId,
    schema::{ComponentId, Property, Value},
};
use weft_stage::{Content, EntityField, Layer, Opinion, Outline, module_field};

use crate::project::SETTINGS_FILE;

const USERS_NAMED: usize = 5;

/// An entity, a material or a tunable that would lose something if an asset or a script were deleted.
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

/// In every scene, prefab and material. The instances and tiles of a model's `prefab` count, and that prefab's own nodes do not.
pub(crate) fn uses(content: &Content, asset: AssetId, prefab: Option<LayerId>) -> Vec<AssetUse> {
    let catalog = content.catalog();
    let mut uses = Vec::new();
    for (scene, _) in catalog.scenes().filter(|&(scene, _)| Some(scene) != prefab) {
        let is_prefab = |written| prefab.is_some() && (Some(written) == prefab || catalog.prefab(written) == prefab);
        let instances = content.instances(scene).filter(|&(_, written)| is_prefab(written));
        let instances = instances.map(|(it, _)| (it, Layer { scene, inner: content.record(scene, it).home }));
        let naming = opinions(content, scene).filter(|(.., opinion)| names(opinion, asset));
        let tiles = content.tiles(scene).into_iter().filter(|&(.., written)| is_prefab(written));
        let placed = instances.chain(tiles.map(|(entity, layer, _)| (entity, layer)));
        let users: BTreeMap<_, _> = naming.map(|(layer, entity, _)| (entity, layer)).chain(placed).collect();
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
    let tunables = content.settings().tunables.iter().filter(|(_, value)| **value == Property::Asset(asset));
    uses.extend(tunables.map(|(name, _)| AssetUse {
        label: format!("the tunable {name}"),
        file: SETTINGS_FILE.to_owned(),
        scene: None,
        entity: None,
        asset: None,
    }));
    uses
}

pub(super) fn script_uses(content: &Content, script: ScriptId) -> Vec<AssetUse> {
    all_script_uses(content).remove(&script).unwrap_or_default()
}

/// The entities that run each script, in every scene and prefab.
pub(crate) fn all_script_uses(content: &Content) -> BTreeMap<ScriptId, Vec<AssetUse>> {
    let (scripts, mut uses) = (content.scripts(), BTreeMap::<_, Vec<_>>::new());
    let script = |opinion: &Opinion| match opinion.value(module_field())? {
        Value::Text(stored) if opinion.has(ComponentId::Script) == Some(true) => scripts.find(&scripts.resolve(stored)),
        _ => None,
    };
    for (scene, _) in content.catalog().scenes() {
        let (mut users, mut run) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (layer, entity, opinion) in opinions(content, scene) {
            let Some(script) = script(opinion) else { continue };
            users.insert(entity, layer);
            run.entry(entity).or_default().push(script);
        }
        for user in if users.is_empty() { Vec::new() } else { in_scene(content, scene, &users) } {
            for script in BTreeSet::from_iter(user.entity.and_then(|it| run.remove(&it)).unwrap_or_default()) {
                uses.entry(script).or_default().push(user.clone());
            }
        }
    }
    uses
}

/// The first few, in words. `None` if there are none.
pub(super) fn listed(uses: &[AssetUse]) -> Option<String> {
    let mut users: Vec<String> = uses.iter().take(USERS_NAMED).map(AssetUse::to_string).collect();
    users.extend((uses.len() > USERS_NAMED).then(|| format!("and {} more", uses.len() - USERS_NAMED)));
    (!users.is_empty()).then(|| users.join(", "))
}

/// The entities that a layer's values name.
pub(crate) fn named_entities(opinion: &Opinion) -> impl Iterator<Item = (EntityField, EntityId)> {
    opinion.fields().filter_map(|field| match field {
        EntityField::Field(id) if let Some(&Value::Entity(Some(target))) = opinion.value(id) => Some((field, target)),
        EntityField::Property(name) if let Some(&Property::Entity(target)) = opinion.property(name) => {
            Some((field, target))
        }
        _ => None,
    })
}

/// The assets that an entity's fields name, or a material's.
pub(crate) fn named_assets(components: &Components) -> impl Iterator<Item = AssetId> {
    components.explicit_values().flat_map(|(_, value)| {
        let properties = if let Value::Properties(properties) = value { Some(properties.values()) } else { None };
        let inner = properties.into_iter().flatten();
        let inner = inner.filter_map(|it| if let Property::Asset(asset) = *it { Some(asset) } else { None });
        inner.chain(if let Value::Asset(asset) = *value { asset } else { None })
    })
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
    let is_it = |&field: &EntityField| match field {
        EntityField::Field(field) => opinion.value(field) == Some(&Value::Asset(Some(asset))),
        EntityField::Property(name) => opinion.property(name) == Some(&Property::Asset(asset)),
        _ => false,
    };
    opinion
        .fields()
        .filter(is_it)
        .filter_map(EntityField::field)
        .any(|field| opinion.has(field.component()) == Some(true))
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
