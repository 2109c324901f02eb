//! What one layer says about one entity, and what several say together.

use std::{collections::BTreeMap, sync::Arc};

use weft_doc::Value as Stored;
use weft_format::{
    Cells, Components, EntityId, LayerId,
    schema::{ComponentId, FieldId, KeyTime, Keyframe, MAX_KEYS, MAX_PROPERTIES, Properties, Property, Value},
};

use crate::{
    EntityField, Layer, Name, Tag, decode_field, decode_id, decode_key, decode_property, decode_tile, properties_field,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opinion {
    pub active: Option<bool>,
    components: Vec<(ComponentId, bool)>,
    /// With all of its properties as one value, if it has any.
    values: Vec<(FieldId, Value)>,
    cells: Cells,
    /// Never empty.
    rare: Option<Box<Rare>>,
}

/// What few opinions have. Apart, it costs the others nothing.
#[derive(Clone, Debug, Default, PartialEq)]
struct Rare {
    variants: Vec<(Tag, LayerId)>,
    foreign: Vec<(Tag, String)>,
    /// `None` hides a weaker layer's.
    keys: BTreeMap<KeyTime, Option<Keyframe>>,
}

/// An opinion, and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub layer: Layer,
    /// The id that the entity has there.
    pub entity: EntityId,
    pub opinion: &'a Opinion,
}

impl Opinion {
    /// The components that opinions give together, the strongest first. Modules and entities are as they are stored:
    /// [`Content::compose`](crate::Content::compose) tells what they mean.
    pub fn compose<'a>(opinions: impl DoubleEndedIterator<Item = &'a Self>) -> Components {
        let mut components = Components::default();
        opinions.rev().for_each(|opinion| opinion.lay_over(&mut components, |entity| entity));
        components.in_effect()
    }

    /// Overrides weaker opinions, with each entity that it refers to replaced. Properties go one by one.
    pub(crate) fn lay_over(&self, components: &mut Components, map: impl Fn(EntityId) -> EntityId) {
        self.components.iter().for_each(|&(component, present)| components.set_present(component, present));
        components.cells.overlay(&self.cells);
        if !self.rare().keys.is_empty() {
            let Value::Keys(weaker) = components.value(FieldId::KEYS) else { return };
            let kept =
                weaker.iter().filter(|(time, _)| !self.rare().keys.contains_key(time)).map(|(&time, &key)| (time, key));
            let own = self.keys().filter_map(|(time, key)| Some((time, key?)));
            components.set(FieldId::KEYS, Some(Value::Keys(Arc::new(own.chain(kept).take(MAX_KEYS).collect()))));
        }
        for (field, value) in &self.values {
            let value = match value {
                Value::Entity(entity) => Value::Entity(entity.map(&map)),
                Value::Properties(own) => {
                    let mut all = as_properties(components.explicit(*field)).cloned().unwrap_or_default();
                    all.extend(own.iter().map(|(name, property)| match *property {
                        Property::Entity(entity) => (name.clone(), Property::Entity(map(entity))),
                        _ => (name.clone(), property.clone()),
                    }));
                    Value::Properties(Arc::new(all.into_iter().take(MAX_PROPERTIES).collect()))
                }
                _ => value.clone(),
            };
            components.set(*field, Some(value));
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has(&self, component: ComponentId) -> Option<bool> {
        get(&self.components, component).copied()
    }

    pub fn value(&self, field: FieldId) -> Option<&Value> {
        get(&self.values, field)
    }

    pub fn property(&self, name: Name) -> Option<&Property> {
        self.properties()?.get(name.as_str())
    }

    fn properties(&self) -> Option<&Properties> {
        as_properties(self.value(properties_field()))
    }

    /// `None` in place of a key hides a weaker layer's.
    pub fn keys(&self) -> impl Iterator<Item = (KeyTime, Option<Keyframe>)> {
        self.rare().keys.iter().map(|(&time, &key)| (time, key))
    }

    pub fn key(&self, time: KeyTime) -> Option<Option<Keyframe>> {
        self.rare().keys.get(&time).copied()
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    pub fn variant(&self, set: Tag) -> Option<LayerId> {
        get(&self.rare().variants, set).copied()
    }

    pub fn foreign(&self) -> impl Iterator<Item = &str> {
        self.rare().foreign.iter().map(|(_, text)| text.as_str())
    }

    /// All that it has a say on. The cells come last.
    pub fn fields(&self) -> impl Iterator<Item = EntityField> {
        let values = self.values.iter().filter(|(_, value)| !matches!(value, Value::Properties(_)));
        let properties = self.properties().into_iter().flat_map(Properties::keys);
        (self.active.map(|_| EntityField::Active).into_iter())
            .chain(self.rare().variants.iter().map(|&(set, _)| EntityField::Variant(set)))
            .chain(self.components.iter().map(|&(component, _)| EntityField::Component(component)))
            .chain(values.map(|&(field, _)| EntityField::Field(field)))
            .chain(properties.filter_map(|name| Name::new(name).ok()).map(EntityField::Property))
            .chain(self.rare().keys.keys().copied().map(EntityField::Key))
            .chain(self.rare().foreign.iter().map(|&(tag, _)| EntityField::Foreign(tag)))
            .chain(self.cells.iter().map(|(cell, _)| EntityField::Cell(cell)))
    }

    pub fn covers(&self, field: EntityField) -> bool {
        match field {
            EntityField::Field(field) => self.value(field).is_some(),
            EntityField::Property(name) => self.property(name).is_some(),
            EntityField::Key(time) => self.rare().keys.contains_key(&time),
            EntityField::Cell(cell) => self.cells.get(cell).is_some(),
            EntityField::Component(component) => self.has(component).is_some(),
            _ => self.fields().any(|own| own == field),
        }
    }

    /// A value that breaks the schema is an error, and reads as no opinion.
    pub(crate) fn read(&mut self, field: EntityField, stored: &Stored) -> Result<(), String> {
        let flag = if let &Stored::Bool(flag) = stored { Some(flag) } else { None };
        match field {
            EntityField::Active => self.active = flag,
            EntityField::Variant(set) => self.edit_rare(|it| put(&mut it.variants, set, decode_id(stored))),
            EntityField::Component(component) if component.is_optional() => put(&mut self.components, component, flag),
            EntityField::Foreign(tag) => {
                self.edit_rare(|it| put(&mut it.foreign, tag, stored.as_text().map(str::to_owned)));
            }
            EntityField::Field(field) => {
                let decoded = decode_field(field, stored);
                put(&mut self.values, field, decoded.clone().unwrap_or_default());
                decoded?;
            }
            EntityField::Cell(cell) => {
                let decoded = decode_tile(stored);
                self.cells.set(cell, decoded.clone().unwrap_or_default());
                decoded?;
            }
            EntityField::Key(time) => {
                let decoded = decode_key(stored);
                self.edit_rare(|it| {
                    it.keys.remove(&time);
                    it.keys.extend(decoded.clone().unwrap_or_default().map(|key| (time, key)));
                });
                decoded?;
            }
            EntityField::Property(name) => {
                let decoded = decode_property(stored);
                self.put_property(name, decoded.clone().unwrap_or_default());
                decoded?;
            }
            _ => {}
        }
        Ok(())
    }

    fn rare(&self) -> &Rare {
        static NONE: Rare = Rare { variants: Vec::new(), foreign: Vec::new(), keys: BTreeMap::new() };
        self.rare.as_deref().unwrap_or(&NONE)
    }

    fn edit_rare(&mut self, edit: impl FnOnce(&mut Rare)) {
        edit(self.rare.get_or_insert_default());
        self.rare.take_if(|rare| **rare == Rare::default());
    }

    fn put_property(&mut self, name: Name, property: Option<Property>) {
        let mut all = match self.values.extract_if(.., |(field, _)| *field == properties_field()).next() {
            Some((_, Value::Properties(all))) => Arc::unwrap_or_clone(all),
            _ => Properties::new(),
        };
        all.remove(name.as_str());
        all.extend(property.map(|property| (name.into(), property)));
        put(&mut self.values, properties_field(), (!all.is_empty()).then(|| Value::Properties(Arc::new(all))));
    }
}

fn as_properties(value: Option<&Value>) -> Option<&Properties> {
    if let Some(Value::Properties(properties)) = value { Some(properties) } else { None }
}

// Sorted lists: an opinion holds a handful of things, and there is one for every entity.
fn get<K: Copy + Ord, V>(entries: &[(K, V)], key: K) -> Option<&V> {
    entries.binary_search_by_key(&key, |entry| entry.0).ok().map(|index| &entries[index].1)
}

fn put<K: Copy + Ord, V>(entries: &mut Vec<(K, V)>, key: K, value: Option<V>) {
    match (entries.binary_search_by_key(&key, |entry| entry.0), value) {
        (Ok(index), Some(value)) => entries[index].1 = value,
        (Ok(index), None) => drop(entries.remove(index)),
        (Err(index), Some(value)) => {
            entries.reserve_exact(1);
            entries.insert(index, (key, value));
        }
        (Err(_), None) => {}
    }
}
