//! The ops that change components.

use serde_json::Value as Json;
use weft_doc::{Key, Value as Stored};
use weft_format::{
    EntityId,
    schema::{ComponentId, FieldId, FieldKind, Value},
};
use weft_stage::{Catalog, EntityField, Layer, Name, Opinion, properties_field};

use super::{
    fault::{At, Checked, Fault, refuse},
    scripts::module_of,
    *,
};

/// Of one op's fields or cells.
const HIDDEN_NAMED: usize = 16;

impl Drafting<'_> {
    pub(super) fn set(&mut self, Set { entity, component, data }: &Set) -> Checked {
        let (entity, component) = (self.find(entity)?, find_component(component)?);
        let layer = self.layer_for(entity, "entity")?;
        if component.is_optional() && self.stage().record(entity).loading == Loading::Unloaded {
            self.warn(format!("{} is not loaded, so the edit does not show", self.stage().name(entity)));
        }
        let values = self.component_values((entity, layer), component, data, "data")?;
        let fields = values.iter().filter_map(|(key, _)| EntityField::parse(key.field()));
        let fields: Vec<EntityField> = fields.filter(|field| field.field().is_some()).collect();
        self.write(values);
        let is_there = self.scene().components(entity).is_some_and(|components| components.has(component));
        let presence = (!is_there).then_some(EntityField::Component(component));
        self.warn_if_hidden(entity, layer, fields.into_iter().chain(presence));
        Ok(())
    }

    pub(super) fn clear(&mut self, Clear { entity, component, fields }: &Clear) -> Checked {
        let (entity, component) = (self.find(entity)?, find_component(component)?);
        let (fields, layer) = (find_entity_fields(component, fields.as_deref())?, self.layer_for(entity, "entity")?);
        let fields = self.with_properties(entity, layer, fields);
        self.write(fields.into_iter().map(|field| (field.key(entity, layer), Stored::Null)).collect());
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
        let fields = self.with_properties(entity, layer, component.fields().map(EntityField::Field));
        let cells = self.content().source(layer, entity).into_iter().flat_map(|source| source.opinion.cells().iter());
        let cells = cells.take_while(|_| component == ComponentId::TileLayer).map(|(cell, _)| EntityField::Cell(cell));
        let fields = fields.into_iter().chain(cells).map(|field| (field.key(entity, layer), Stored::Null));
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
        let has_value = own.opinion.fields().any(|field| field.component() == Some(component));
        let is_bare = own.opinion.has(component) == Some(true) && !has_value;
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
        for warning in fields.into_iter().filter_map(hidden).take(HIDDEN_NAMED).collect::<Vec<_>>() {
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
        let mut values = Vec::from_iter(given(entity, layer, component));
        for (name, json) in data {
            let field = component.find_field(name).map_err(Error::invalid).at(format_args!("{part}.{name}"))?;
            if field == properties_field() {
                values.extend(self.property_values((entity, layer), json, &format!("{part}.{name}"))?);
                continue;
            }
            let value = self.field_value(field, json).at(format_args!("{part}.{name}"))?;
            values.extend(self.content().store(field, &value).into_iter().map(|it| (it.0.key(entity, layer), it.1)));
        }
        Ok(values)
    }

    /// An entity may go by its path, and a script by its name or its file.
    fn field_value(&self, field: FieldId, json: &Json) -> Result<Value> {
        match (field.kind(), json) {
            (FieldKind::Entity, Json::String(it)) => Ok(Value::Entity(Some(self.scene().tree().find(it)?))),
            (FieldKind::Script, Json::Null) => Ok(field.kind().default_value()),
            (FieldKind::Script, Json::String(it)) if !it.is_empty() => {
                let scripts = self.content().scripts();
                let known = find_script(scripts, it).ok().and_then(|script| scripts.module(script));
                known.map_or_else(|| check_script_name(it).map(|_| module_of(it).into()), Ok).map(Value::Text)
            }
            _ => plain_value(self.catalog(), field, json).map_err(Error::invalid),
        }
    }
}

/// A field that takes an asset takes its id, path or name.
fn plain_value(catalog: &Catalog, field: FieldId, json: &Json) -> Result<Value, String> {
    match (field.kind(), json) {
        (&FieldKind::Asset { kind }, Json::String(it)) => Ok(Value::Asset(Some(find_asset(catalog, it, Some(kind))?))),
        (kind, json) => kind.from_json(json),
    }
}

/// Of an asset.
pub(super) fn field_values(
    catalog: &Catalog,
    component: ComponentId,
    data: &Fields,
    part: &str,
) -> Checked<Vec<(FieldId, Value)>> {
    let value = |(name, json): (&String, &Json)| {
        let field = component.find_field(name)?;
        plain_value(catalog, field, json).map(|value| (field, value))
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

/// Likewise, where `properties.speed` is one of a script's properties.
pub(super) fn find_entity_fields(component: ComponentId, names: Option<&[String]>) -> Checked<Vec<EntityField>> {
    let find = |name: &str| match name.split_once('.') {
        Some((field, property)) if component.field(field) == Some(properties_field()) => {
            Name::new(property).map(EntityField::Property)
        }
        _ => component.find_field(name).map(EntityField::Field),
    };
    let Some(names) = names else { return Ok(component.fields().map(EntityField::Field).collect()) };
    let named = names.iter().enumerate();
    named.map(|(index, name)| find(name).map_err(Error::invalid).at(format_args!("fields[{index}]"))).collect()
}
