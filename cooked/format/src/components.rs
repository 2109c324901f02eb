//! The components of one entity.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use smallvec::SmallVec;

use crate::{
    Cells, Edit, EntityId,
    schema::{Component, ComponentId, FieldId, Property, Transform, Value},
};

/// Which components an entity has, and the values that someone has set. Every entity has a `Transform`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
pub struct Components {
    /// Sorted, and without `Transform`.
    present: SmallVec<[ComponentId; 8]>,
    /// Sorted. A stage, its snapshots and each world made from them share it until one writes.
    values: Arc<Vec<(FieldId, Value)>>,
    /// Of its `TileLayer`.
    pub cells: Cells,
}

/// Components as a file or a peer has them. The systems rely on the schema's types and ranges, so a value outside
/// them is left out.
#[derive(Deserialize)]
struct Unchecked {
    present: SmallVec<[ComponentId; 8]>,
    values: Vec<(FieldId, Value)>,
    cells: Cells,
}

impl From<Unchecked> for Components {
    fn from(Unchecked { mut present, mut values, cells }: Unchecked) -> Self {
        present.retain(|component| component.is_optional());
        present.sort_unstable();
        present.dedup();
        values.retain(|(field, value)| field.admits(value));
        values.sort_by_key(|(field, _)| *field);
        values.dedup_by_key(|(field, _)| *field);
        Self { present, values: Arc::new(values), cells }
    }
}

impl Components {
    /// From such as `{"Light": {"range": 2}}`, where assets and entities go by their ids.
    pub fn from_json(json: &serde_json::Value) -> Result<Self, String> {
        let mut components = Self::default();
        for (name, fields) in json.as_object().into_iter().flatten() {
            let component = ComponentId::find(name)?;
            components.set_present(component, true);
            for (name, value) in fields.as_object().into_iter().flatten() {
                let field = component.find_field(name)?;
                components.set(field, Some(field.kind().from_json(value)?));
            }
        }
        Ok(components)
    }

    pub fn has(&self, component: ComponentId) -> bool {
        component == ComponentId::Transform || self.present.contains(&component)
    }

    pub fn present(&self) -> impl Iterator<Item = ComponentId> {
        [ComponentId::Transform].into_iter().chain(self.present.iter().copied())
    }

    pub fn get<C: Component>(&self) -> Option<C> {
        self.has(C::ID).then(|| C::read(self))
    }

    pub fn transform(&self) -> Transform {
        Transform::read(self)
    }

    /// The value that someone set, even if it equals the default.
    pub fn explicit(&self, field: FieldId) -> Option<&Value> {
        self.search(field).ok().map(|index| &self.values[index].1)
    }

    pub fn explicit_values(&self) -> impl Iterator<Item = (FieldId, &Value)> {
        self.values.iter().map(|(field, value)| (*field, value))
    }

    /// The value in effect.
    pub fn value(&self, field: FieldId) -> Value {
        self.explicit(field).cloned().unwrap_or_else(|| field.kind().default_value())
    }

    pub fn set_present(&mut self, component: ComponentId, present: bool) {
        match (self.present.binary_search(&component), present) {
            (Err(index), true) if component != ComponentId::Transform => self.present.insert(index, component),
            (Ok(index), false) => drop(self.present.remove(index)),
            _ => {}
        }
    }

    /// Sets a field, or with `None` returns it to its default.
    pub fn set(&mut self, field: FieldId, value: Option<Value>) {
        match (self.search(field), value) {
            (Ok(index), Some(value)) => self.values_mut()[index].1 = value,
            (Ok(index), None) => drop(self.values_mut().remove(index)),
            (Err(index), Some(value)) => self.values_mut().insert(index, (field, value)),
            (Err(_), None) => {}
        }
    }

    /// Leaves out the values of components that are absent.
    pub fn in_effect(&self) -> Self {
        let mut values = Vec::clone(&self.values);
        values.retain(|(field, _)| self.has(field.component()));
        let cells = if self.has(ComponentId::TileLayer) { self.cells.clone() } else { Cells::default() };
        Self { present: self.present.clone(), values: Arc::new(values), cells }
    }

    /// Points each reference to an entity at what `replacement` gives for it, if it gives anything.
    pub fn redirect(&mut self, replacement: impl Fn(EntityId) -> Option<EntityId>) {
        let replace = |target: &mut EntityId| *target = replacement(*target).unwrap_or(*target);
        if !self.values.iter().any(|(_, value)| matches!(value, Value::Entity(_) | Value::Properties(_))) {
            return;
        }
        for (_, value) in self.values_mut() {
            match value {
                Value::Entity(Some(target)) => replace(target),
                Value::Properties(all) if all.values().any(|it| matches!(it, Property::Entity(_))) => {
                    for property in Arc::make_mut(all).values_mut() {
                        if let Property::Entity(target) = property {
                            replace(target);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// The edits that turn these components into `target`.
    pub fn edits_to(&self, entity: EntityId, target: &Self) -> Vec<Edit> {
        let components = ComponentId::all().filter(|&it| self.has(it) != target.has(it));
        let components =
            components.map(|component| Edit::Component { entity, component, present: target.has(component) });
        let cleared = self.explicit_values().filter(|(field, _)| target.explicit(*field).is_none());
        let set = target.explicit_values().filter(|&(field, value)| self.explicit(field) != Some(value));
        let fields =
            cleared.map(|(field, _)| (field, None)).chain(set.map(|(field, value)| (field, Some(value.clone()))));
        let cells = self.cells.changes_to(&target.cells);
        let cells = (!cells.is_empty()).then_some(Edit::Cells { entity, cells });
        components.chain(fields.map(|(field, value)| Edit::Set { entity, field, value })).chain(cells).collect()
    }

    /// Applies the part of an edit that concerns components. A value that the field cannot hold changes nothing.
    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Set { field, value: Some(value), .. } if !field.admits(value) => {}
            Edit::Set { field, value, .. } => self.set(*field, value.clone()),
            Edit::Component { component, present, .. } => self.set_present(*component, *present),
            Edit::Cells { cells, .. } => cells.iter().for_each(|&(cell, tile)| self.cells.set(cell, tile)),
            _ => {}
        }
    }

    /// Every field of every component, defaults included.
    pub fn to_json(&self) -> Map<String, Json> {
        let field = |field: FieldId| (field.name().to_owned(), field.kind().to_json(&self.value(field)));
        self.present().map(|it| (it.name().to_owned(), Json::Object(it.fields().map(field).collect()))).collect()
    }

    /// Only the values that someone has set.
    pub fn to_brief_json(&self) -> Map<String, Json> {
        let field = |field: FieldId| Some((field.name().to_owned(), field.kind().to_json(self.explicit(field)?)));
        self.present().map(|it| (it.name().to_owned(), Json::Object(it.fields().filter_map(field).collect()))).collect()
    }

    fn values_mut(&mut self) -> &mut Vec<(FieldId, Value)> {
        Arc::make_mut(&mut self.values)
    }

    fn search(&self, field: FieldId) -> Result<usize, usize> {
        self.values.binary_search_by_key(&field, |(field, _)| *field)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unfit_values() -> [(FieldId, Value); 5] {
        let light = |name| ComponentId::Light.known_field(name);
        [
            (light("range"), Value::Number(-1.0)),
            (light("range"), Value::Number(f64::NAN)),
            (light("range"), Value::Bool(true)),
            (light("color"), Value::Vector([2.0; 3])),
            (FieldId::SCALE, Value::Vector([f64::INFINITY; 3])),
        ]
    }

    fn through_bytes(components: &Components) -> Components {
        postcard::from_bytes(&postcard::to_stdvec(components).unwrap()).unwrap()
    }

    #[test]
    fn a_value_that_its_field_cannot_hold_is_neither_decoded_nor_applied() {
        let mut sound = Components::from_json(&serde_json::json!({ "Light": { "intensity": 3 } })).unwrap();
        sound.set(FieldId::TRANSLATION, Some(Value::Vector([0.0, -1e30, 0.0])));
        for (field, value) in unfit_values() {
            let (mut doctored, mut edited) = (sound.clone(), sound.clone());
            doctored.set(field, Some(value.clone()));
            assert_eq!(through_bytes(&doctored), sound, "{field}");
            edited.apply(&Edit::Set { entity: EntityId([1; 8]), field, value: Some(value) });
            assert_eq!(edited, sound, "{field}");
        }
    }

    #[test]
    fn decoding_restores_the_order_that_lookups_rely_on() {
        let json = serde_json::json!({ "Camera": {}, "Light": { "intensity": 3, "range": 2 } });
        let sound = Components::from_json(&json).unwrap();
        let present = sound.present().chain(sound.present()).collect();
        let values = Arc::new(sound.values.iter().rev().chain(sound.values.iter()).cloned().collect());
        assert_eq!(through_bytes(&Components { present, values, cells: Cells::default() }), sound);
    }
}
