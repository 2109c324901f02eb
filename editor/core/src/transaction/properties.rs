//! A script's properties, which are each a register of their own.

use serde_json::Value as Json;
use weft_doc::{Key, Value as Stored};
use weft_format::{
    EntityId,
    schema::{FieldId, MAX_PROPERTIES, Property},
};
use weft_stage::{EntityField, Layer, Name, encode_property, properties_field};

use super::{
    Drafting,
    fault::{At, Checked, refuse},
};
use crate::{Error, Result};

impl Drafting<'_> {
    /// Only those that are named are written, and null clears one.
    pub(super) fn property_values(
        &self,
        (entity, layer): (EntityId, Layer),
        json: &Json,
        part: &str,
    ) -> Checked<Vec<(Key, Stored)>> {
        let named =
            json.as_object().ok_or_else(|| Error::invalid("expected an object of names and values")).at(part)?;
        let is_kept =
            |field: &EntityField| matches!(field, EntityField::Property(it) if !named.contains_key(it.as_str()));
        let kept = self.with_properties(entity, layer, [EntityField::Field(properties_field())]);
        if kept.into_iter().filter(is_kept).count() + named.values().filter(|it| !it.is_null()).count() > MAX_PROPERTIES
        {
            return refuse(part, format_args!("an entity can have at most {MAX_PROPERTIES} properties"));
        }
        let stored = |name: &str, json| -> Result<_> {
            let field = EntityField::Property(Name::new(name).map_err(Error::invalid)?);
            Ok((field.key(entity, layer), self.property(json)?.as_ref().map_or(Stored::Null, encode_property)))
        };
        named.iter().map(|(name, json)| stored(name, json).at(format_args!("{part}.{name}"))).collect()
    }

    /// `None` for null. An entity or an asset may go by its path.
    pub(super) fn property(&self, json: &Json) -> Result<Option<Property>> {
        let only = json.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.iter().next());
        Ok(match only.map(|(kind, reference)| (kind.as_str(), reference)) {
            Some(("entity" | "asset", Json::Null)) => None,
            Some(("entity", Json::String(reference))) => Some(Property::Entity(self.scene().tree().find(reference)?)),
            Some(("asset", Json::String(reference))) => {
                Some(Property::Asset(self.find_asset(reference).map_err(Error::not_found)?))
            }
            _ if json.is_null() => None,
            _ => Some(Property::from_json(json).map_err(Error::invalid)?),
        })
    }

    /// The registers of some fields: `properties` and `keys` stand for each one that the layer sets.
    pub(super) fn with_properties(
        &self,
        entity: EntityId,
        layer: Layer,
        fields: impl IntoIterator<Item = EntityField>,
    ) -> Vec<EntityField> {
        let mut fields = Vec::from_iter(fields);
        for whole in [properties_field(), FieldId::KEYS] {
            if let Some(index) = fields.iter().position(|&field| field == EntityField::Field(whole)) {
                let own = self.content().source(layer, entity).into_iter().flat_map(|source| source.opinion.fields());
                fields.splice(index..=index, own.filter(|field| field.field() == Some(whole)));
            }
        }
        fields
    }
}
