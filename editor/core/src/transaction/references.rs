//! Keeping references to entities right when entities are copied, or move into or out of a prefab.

use weft_doc::{Key, Value};
use weft_format::{
    EntityId, LayerId,
    schema::{self, Property},
};
use weft_stage::{EntityField, Layer, Register, decode_field, decode_property, map_reference};

use super::{
    Drafting,
    fields::given,
    usage::{named_entities, opinions},
};

/// A register that names an entity.
struct Reference {
    holder: EntityId,
    layer: Layer,
    field: EntityField,
    target: EntityId,
}

impl Reference {
    fn read(key: &Key, value: &Value) -> Option<Self> {
        let Register::Entity(holder, layer, field) = Register::parse(key)? else { return None };
        let target = match field {
            EntityField::Field(field) => match decode_field(field, value) {
                Ok(Some(schema::Value::Entity(target))) => target,
                _ => None,
            },
            EntityField::Property(_) => match decode_property(value) {
                Ok(Some(Property::Entity(target))) => Some(target),
                _ => None,
            },
            _ => None,
        };
        Some(Self { holder, layer, field, target: target? })
    }
}

/// Points each reference at what has replaced its target, if anything has.
pub(super) fn redirect(values: &mut [(Key, Value)], replacement: impl Fn(EntityId) -> Option<EntityId>) {
    for (key, value) in values {
        if let Some(Reference { field, .. }) = Reference::read(key, value) {
            *value = map_reference(field, value, |target| replacement(target).unwrap_or(target));
        }
    }
}

impl Drafting<'_> {
    /// Likewise, for all that a scene holds.
    pub(super) fn redirect_scene(&mut self, scene: LayerId, replacement: impl Fn(EntityId) -> Option<EntityId>) {
        let mut values = Vec::new();
        for (layer, holder, opinion) in opinions(self.content(), scene) {
            for (field, target) in named_entities(opinion) {
                let Some(target) = replacement(target) else { continue };
                let value = match field {
                    EntityField::Field(field) => weft_stage::encode_field(field, &schema::Value::Entity(Some(target))),
                    _ => weft_stage::encode_property(&Property::Entity(target)),
                };
                values.push((field.key(holder, layer), value));
            }
        }
        self.write(values);
    }

    /// Gives the references that go into a prefab the ids that `inner` says their targets have there. A prefab cannot
    /// name what is outside it, so such a reference stays in the scene, as an override on the instance.
    pub(super) fn carry_references(
        &self,
        values: Vec<(Key, Value)>,
        (instance, prefab): (EntityId, LayerId),
        inner: impl Fn(EntityId) -> Option<EntityId>,
    ) -> Vec<(Key, Value)> {
        let (home, mut carried, mut overrides) = (self.home(instance), Vec::new(), Vec::new());
        for (key, value) in values {
            let Some(reference) = Reference::read(&key, &value).filter(|it| it.layer.scene == prefab) else {
                carried.push((key, value));
                continue;
            };
            let Reference { field, holder, target, .. } = reference;
            if let Some(target) = inner(target) {
                carried.push((key, map_reference(field, &value, |_| target)));
            } else {
                let part = holder.inside(instance);
                overrides.extend(field.field().and_then(|field| given(part, home, field.component())));
                overrides.push((field.key(part, home), value));
            }
        }
        [carried, overrides].concat()
    }
}
