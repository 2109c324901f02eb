//! The prefabs, assets and scripts that copied entities rest on.
//!
//! Prefabs and assets keep their ids in every project, so one that is there already is used as it is. A script goes by
//! its name, as `require` does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use weft_doc::{Attachment, Key, Value};
use weft_format::{
    AssetId, EntityId, LayerId, ScriptId, ScriptSource, Tile,
    schema::{self, Property},
};
use weft_stage::{
    AssetField, EntityField, Layer, LayerField, Register, SceneField, decode_field, decode_id, decode_property,
    decode_tile, entity_key, module_field,
};

use super::Clipped;
use crate::transaction::{Drafting, model_prefab, source_of};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Needs {
    prefabs: BTreeMap<LayerId, Registers>,
    assets: BTreeMap<AssetId, Registers>,
    scripts: BTreeMap<ScriptId, ScriptSource>,
}

type Registers = Vec<(String, Value)>;

enum Need {
    Prefab(LayerId),
    Asset(AssetId),
    Script(ScriptId),
}

impl Need {
    fn of(key: &Key, value: &Value) -> Option<Self> {
        match Register::parse(key)? {
            Register::Entity(_, _, EntityField::Prefab) => decode_id(value).map(Self::Prefab),
            Register::Entity(_, _, EntityField::Cell(_)) => {
                decode_tile(value).ok()?.filter(|&tile| tile != Tile::ERASED).map(|tile| Self::Prefab(tile.prefab))
            }
            Register::Entity(_, _, EntityField::Field(field)) if field == module_field() => {
                value.as_text()?.parse().ok().map(Self::Script)
            }
            Register::Entity(_, _, EntityField::Field(field)) | Register::Asset(_, AssetField::Field(field)) => {
                if let schema::Value::Asset(asset) = decode_field(field, value).ok()?? {
                    asset.map(Self::Asset)
                } else {
                    None
                }
            }
            Register::Entity(_, _, EntityField::Property(_)) => {
                if let Property::Asset(asset) = decode_property(value).ok()?? { Some(Self::Asset(asset)) } else { None }
            }
            _ => None,
        }
    }
}

impl Needs {
    pub(super) fn originals(&self) -> impl Iterator<Item = blake3::Hash> {
        let lists = self.assets.values().flatten().filter(|(key, _)| Key::from(&**key).field() == Attachment::FIELD);
        lists.filter_map(|(_, value)| Attachment::decode(value)).flatten().map(|file| file.hash)
    }
}

impl Drafting<'_> {
    pub(super) fn needs_of(&self, entities: &[Clipped], layer: Layer) -> Needs {
        let values = entities.iter().flat_map(|entity| entity.opinions.values()).flatten();
        let named = values.filter_map(|(field, value)| Need::of(&entity_key(EntityId::WORLD, layer, field), value));
        let mut waiting: Vec<Need> =
            named.chain(entities.iter().filter_map(|it| it.prefab.map(Need::Prefab))).collect();
        let (content, mut needs) = (self.content(), Needs::default());
        while let Some(need) = waiting.pop() {
            let mut note = |registers: Vec<(Key, Value)>| -> Registers {
                waiting.extend(registers.iter().filter_map(|(key, value)| Need::of(key, value)));
                registers.into_iter().map(|(key, value)| (key.to_string(), value)).collect()
            };
            match need {
                Need::Prefab(prefab) if content.catalog().has(prefab) && !needs.prefabs.contains_key(&prefab) => {
                    needs.prefabs.insert(prefab, note(self.prefab_registers(prefab)));
                }
                Need::Asset(asset)
                    if content.catalog().asset(asset).is_some() && !needs.assets.contains_key(&asset) =>
                {
                    needs.assets.insert(asset, note(self.stored(AssetField::Name.key(asset).subject()).collect()));
                    waiting.extend(model_prefab(content, asset).map(Need::Prefab));
                }
                Need::Script(script) if content.scripts().is_live(script) && !needs.scripts.contains_key(&script) => {
                    let source = source_of(content.scripts(), script);
                    let required = content.scripts().each().filter(|(_, module)| source.text.contains(&***module));
                    waiting.extend(required.map(|(script, _)| Need::Script(script)));
                    needs.scripts.insert(script, source);
                }
                _ => {}
            }
        }
        needs
    }

    fn prefab_registers(&self, prefab: LayerId) -> Vec<(Key, Value)> {
        let content = self.content();
        let layers = content.catalog().layers(prefab).iter().map(|it| Register::Layer(prefab, it.id, LayerField::Name));
        let listings = layers.chain([Register::Scene(prefab, SceneField::Name)]).map(|register| register.key());
        let mut registers: Vec<_> = listings.flat_map(|key| Vec::from_iter(self.stored(key.subject()))).collect();
        for own in content.subtree(prefab, EntityId::WORLD) {
            for entity in content.possible_parts(prefab, own).into_iter().map(|part| part.inside(own)).chain([own]) {
                let set = self.registers(prefab, entity).into_iter();
                registers.extend(set.map(|((layer, field), value)| (entity_key(entity, layer, &field), value)));
            }
        }
        registers
    }

    /// Adds those that the project lacks, and then `values`, which may refer to them.
    pub(super) fn write_with_needs(&mut self, needs: &Needs, values: Vec<(Key, Value)>) {
        let mut scripts = BTreeMap::new();
        for (&id, ScriptSource { module, text }) in &needs.scripts {
            let known = self.content().scripts();
            let found = known.is_live(id).then_some(id).or_else(|| known.find(module));
            if let Some(name) = ScriptSource::name_of(module).filter(|_| found.is_none()) {
                self.name_script(id, name);
                self.write_text(id, None, text);
            }
            scripts.insert(id, found.unwrap_or(id));
        }

        let catalog = self.catalog();
        let prefabs = needs.prefabs.iter().filter(|&(&id, _)| !catalog.has(id));
        let prefabs = prefabs.map(|(&id, registers)| (Register::Scene(id, SceneField::Deleted).key(), registers));
        let assets = needs.assets.iter().filter(|&(&id, _)| catalog.asset(id).is_none());
        let assets = assets.map(|(&id, registers)| (AssetField::Deleted.key(id), registers));
        let mut all = Vec::new();
        for (deleted, registers) in prefabs.chain(assets) {
            all.extend(registers.iter().map(|(key, value)| (Key::from(&**key), value.clone())));
            all.push((deleted, Value::Null));
        }
        all.extend(values);
        for (key, value) in &mut all {
            if let Some(Need::Script(script)) = Need::of(key, value) {
                *value = Value::Text(scripts.get(&script).unwrap_or(&script).to_string());
            }
        }
        self.write(all);
    }
}
