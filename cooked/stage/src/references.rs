//! Values that name a script or an entity: what they mean where they show, and how they are stored.

use weft_doc::Value as Stored;
use weft_format::{
    Components, EntityId,
    schema::{ComponentId, FieldId, Property, Value},
};

use crate::{Content, EntityField, Name, Source, encode_field, encode_key, encode_property, module_field};

impl Content {
    /// The components that an entity gets from its opinions, the strongest first. Its module is named as it is now, and
    /// what a prefab says of its own entities is said of those in the same instance.
    pub fn compose<'a>(&self, entity: EntityId, sources: impl DoubleEndedIterator<Item = Source<'a>>) -> Components {
        let mut components = Components::default();
        for source in sources.rev() {
            source.opinion.lay_over(&mut components, |target| target.inside(entity.relative_to(source.entity)));
        }
        if components.has(ComponentId::Script)
            && let Some(Value::Text(stored)) = components.explicit(module_field())
        {
            let module = self.scripts().resolve(stored);
            components.set(module_field(), Some(Value::Text(module)));
        }
        components.in_effect()
    }

    /// The registers that give an entity's field a value that the schema has accepted. Properties and keys that it does
    /// not name are left as they are.
    pub fn store(&self, field: FieldId, value: &Value) -> Vec<(EntityField, Stored)> {
        let property = |name: &str, property: &Property| {
            Some((EntityField::Property(Name::new(name).ok()?), encode_property(property)))
        };
        match value {
            Value::Properties(all) => all.iter().filter_map(|(name, it)| property(name, it)).collect(),
            Value::Keys(all) => {
                all.iter().map(|(&time, &key)| (EntityField::Key(time), encode_key(Some(key)))).collect()
            }
            Value::Text(module) if field == module_field() => {
                vec![(EntityField::Field(field), Stored::from(&*self.scripts().refer(module)))]
            }
            _ => vec![(EntityField::Field(field), encode_field(field, value))],
        }
    }
}
