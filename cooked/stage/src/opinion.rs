//! What one layer says about one entity, and what several say together.

use weft_doc::Value as Stored;
use weft_format::{
    Components, EntityId, LayerId,
    schema::{ComponentId, FieldId, Value},
};

use crate::{EntityField, Layer, Tag, decode_field, decode_id};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opinion {
    pub active: Option<bool>,
    components: Vec<(ComponentId, bool)>,
    values: Vec<(FieldId, Value)>,
    variants: Vec<(Tag, LayerId)>,
    foreign: Vec<(Tag, String)>,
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
    /// The components that opinions give together, the strongest first.
    pub fn compose<'a>(opinions: impl DoubleEndedIterator<Item = &'a Self>) -> Components {
        let mut components = Components::default();
        for opinion in opinions.rev() {
            opinion.components.iter().for_each(|&(component, present)| components.set_present(component, present));
            opinion.values.iter().for_each(|(field, value)| components.set(*field, Some(value.clone())));
        }
        components.in_effect()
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

    pub fn variant(&self, set: Tag) -> Option<LayerId> {
        get(&self.variants, set).copied()
    }

    pub fn foreign(&self) -> impl Iterator<Item = &str> {
        self.foreign.iter().map(|(_, text)| text.as_str())
    }

    /// All that it has a say on.
    pub fn fields(&self) -> impl Iterator<Item = EntityField> {
        (self.active.map(|_| EntityField::Active).into_iter())
            .chain(self.variants.iter().map(|&(set, _)| EntityField::Variant(set)))
            .chain(self.components.iter().map(|&(component, _)| EntityField::Component(component)))
            .chain(self.values.iter().map(|&(field, _)| EntityField::Field(field)))
            .chain(self.foreign.iter().map(|&(tag, _)| EntityField::Foreign(tag)))
    }

    pub fn covers(&self, field: EntityField) -> bool {
        self.fields().any(|own| own == field)
    }

    /// A value that breaks the schema is an error, and reads as no opinion.
    pub(crate) fn read(&mut self, field: EntityField, stored: &Stored) -> Result<(), String> {
        let flag = if let &Stored::Bool(flag) = stored { Some(flag) } else { None };
        match field {
            EntityField::Active => self.active = flag,
            EntityField::Variant(set) => put(&mut self.variants, set, decode_id(stored)),
            EntityField::Component(component) if component.is_optional() => put(&mut self.components, component, flag),
            EntityField::Foreign(tag) => put(&mut self.foreign, tag, stored.as_text().map(str::to_owned)),
            EntityField::Field(field) => {
                let decoded = decode_field(field, stored);
                put(&mut self.values, field, decoded.clone().unwrap_or_default());
                decoded?;
            }
            _ => {}
        }
        Ok(())
    }
}

// Sorted lists: an opinion holds a handful of things, and there is one for every entity.
fn get<K: Copy + Ord, V>(entries: &[(K, V)], key: K) -> Option<&V> {
    entries.binary_search_by_key(&key, |entry| entry.0).ok().map(|index| &entries[index].1)
}

fn put<K: Copy + Ord, V>(entries: &mut Vec<(K, V)>, key: K, value: Option<V>) {
    match (entries.binary_search_by_key(&key, |entry| entry.0), value) {
        (Ok(index), Some(value)) => entries[index].1 = value,
        (Ok(index), None) => drop(entries.remove(index)),
        (Err(index), Some(value)) => entries.insert(index, (key, value)),
        (Err(_), None) => {}
    }
}
