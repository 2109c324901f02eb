//! The ops that change components.

use serde_json::Value as Json;
use weft_doc::{Key, Value as Stored};
use weft_format::{
    EntityId,
    schema::{ComponentId, FieldId, FieldKind, Value},
};
use weft_stage::{Catalog, EntityField, Layer, Opinion, encode_field};

use super::{
    fault::{At, Checked, Fault, refuse},
    *,
};

impl Drafting<'_> {
    pub(super) fn set(&mut self, Set { entity, component, data }: &Set) -> Checked {
        let (entity, component) = (self.find(entity)?, find_component(component)?);
        let layer = self.layer_for(entity, "entity")?;
        if component.is_optional() && self.stage().record(entity).loading == Loading::Unloaded {
            self.warn(format!("{} is not loaded, so the edit does not show", self.stage().name(entity)));
        }
        self.write(self.component_values((entity, layer), component, data, "data")?);
        let fields = data.keys().filter_map(|name| component.field(name)).map(EntityField::Field);
        let is_there = self.scene().components(entity).is_some_and(|components| components.has(component));
        self.warn_if_hidden(entity, layer, fields.chain((!is_there).then_some(EntityField::Component(component))));
        Ok(())
    }

    pub(super) fn clear(&mut self, Clear { entity, component, fields }: &Clear) -> Checked {
        let (entity, component) = (self.find(entity)?, find_component(component)?);
        let (fields, layer) = (find_fields(component, fields.as_deref())?, self.layer_for(entity, "entity")?);
        self.write(
            fields.into_iter().map(|field| (EntityField::Field(field).key(entity, layer), Stored::Null)).collect(),
        );
        self.tidy(entity, layer, component);
        Ok(())
    }

    pub(super) fn remove(&mut self, Remove { entity, component }: &Remove) -> Checked {
        let (entity, component) = (self.find(entity)?, find_component(component)?);
        if component == ComponentId::Transform {
            return refuse("component", "every entity has a Transform; reset it with \"clear\"");
        }
        let (layer, presence) = (self.layer_for(entity, "entity")?, EntityField::Component(component));
        let is_inherited =
            Opinion::compose(self.stage().sources_below(entity, layer).map(|it| it.opinion)).has(component);
        let fields = component.fields().map(|field| (EntityField::Field(field).key(entity, layer), Stored::Null));
        let absent = if is_inherited { Stored::Bool(false) } else { Stored::Null };
        self.write(fields.chain([(presence.key(entity, layer), absent)]).collect());
        if self.scene().components(entity).is_some_and(|components| components.has(component)) {
            self.warn_if_hidden(entity, layer, [presence]);
        }
        Ok(())
    }

    /// A layer gives a component along with any value for it. Once it has no value left and the entity has the
    /// component anyway, it need say nothing.
    pub(super) fn tidy(&mut self, entity: EntityId, layer: Layer, component: ComponentId) {
        let stage = self.stage();
        let Some(own) = self.content().source(layer, entity) else { return };
        let is_bare =
            own.opinion.has(component) == Some(true) && component.fields().all(|it| own.opinion.value(it).is_none());
        let is_home = stage.instance_around(entity).is_none() && stage.record(entity).home == layer.inner;
        let others =
            stage.sources(entity).filter(|it| it.layer != layer && (!is_home || it.layer.scene != layer.scene));
        let is_given = { others }.find_map(|other| other.opinion.has(component)) == Some(true);
        if is_bare && is_given {
            self.write(vec![(EntityField::Component(component).key(entity, layer), Stored::Null)]);
        }
    }

    /// Says so if what a layer has for these fields is not what shows.
    pub(super) fn warn_if_hidden(
        &mut self,
        entity: EntityId,
        layer: Layer,
        fields: impl IntoIterator<Item = EntityField>,
    ) {
        let (stage, catalog) = (self.stage(), self.catalog());
        let Some(position) = stage.stack().iter().position(|&other| other == layer) else {
            return self.warn(format!("the layer {} is muted, so the edit does not show", catalog.layer_name(layer)));
        };
        let hidden = |field: EntityField| {
            let mut stronger = stage.stack()[..position].iter().filter_map(|&it| self.content().source(it, entity));
            let winner = stronger.find(|source| source.opinion.covers(field))?.layer;
            let (kind, name) =
                (if winner.inner.is_some() { "layer" } else { "root layer" }, catalog.layer_name(winner));
            let what = crate::editor::field_label(catalog, field);
            Some(format!(
                "{what} of {} does not show: the stronger {kind} {name} ({}) sets it too",
                stage.name(entity),
                catalog.file(winner)
            ))
        };
        for warning in fields.into_iter().filter_map(hidden).collect::<Vec<_>>() {
            self.warn(warning);
        }
    }

    pub(super) fn component_values(
        &self,
        (entity, layer): (EntityId, Layer),
        component: ComponentId,
        data: &Fields,
        part: &str,
    ) -> Checked<Vec<(Key, Stored)>> {
        let stored = |(field, value)| (EntityField::Field(field).key(entity, layer), encode_field(field, &value));
        let values = field_values(self.catalog(), component, data, part)?.into_iter().map(stored);
        Ok(given(entity, layer, component).into_iter().chain(values).collect())
    }
}

/// A field that takes an asset takes its id, path or name.
pub(super) fn field_values(
    catalog: &Catalog,
    component: ComponentId,
    data: &Fields,
    part: &str,
) -> Checked<Vec<(FieldId, Value)>> {
    let value = |(name, json): (&String, &Json)| {
        let field = component.find_field(name)?;
        let value = match (field.kind(), json) {
            (&FieldKind::Asset { kind }, Json::String(it)) => Value::Asset(Some(find_asset(catalog, it, Some(kind))?)),
            (kind, json) => kind.from_json(json)?,
        };
        Ok::<_, String>((field, value))
    };
    data.iter().map(|it| value(it).map_err(Error::invalid).at(format_args!("{part}.{}", it.0))).collect()
}

/// Like [`field_values`], for what is not an op.
pub(crate) fn checked_values(
    catalog: &Catalog,
    component: ComponentId,
    data: &Fields,
    part: &str,
) -> Result<Vec<(FieldId, Value)>> {
    field_values(catalog, component, data, part).map_err(|Fault(part, error)| error.at(part))
}

/// What a layer writes to give an entity a component, as it must with any value for one.
pub(super) fn given(entity: EntityId, layer: Layer, component: ComponentId) -> Option<(Key, Stored)> {
    component.is_optional().then(|| (EntityField::Component(component).key(entity, layer), Stored::Bool(true)))
}

pub(super) fn find_component(name: &str) -> Checked<ComponentId> {
    ComponentId::find(name).map_err(Error::invalid).at("component")
}

/// Those named, or else all.
pub(super) fn find_fields(component: ComponentId, names: Option<&[String]>) -> Checked<Vec<FieldId>> {
    let find = |(index, name): (usize, &String)| {
        component.find_field(name).map_err(Error::invalid).at(format_args!("fields[{index}]"))
    };
    names.map_or_else(|| Ok(component.fields().collect()), |names| names.iter().enumerate().map(find).collect())
}
