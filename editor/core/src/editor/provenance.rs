//! Where an entity and each of its values come from.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{
    EntityId, LayerId,
    schema::{ComponentId, Property},
};
use weft_stage::{EntityField, Layer, Loading, Severed, Source, Stage, Tag};

use super::{Editor, Location};
use crate::Result;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub defined_in: SourceReport,
    /// Each component and field that any layer sets.
    pub fields: Vec<FieldSources>,
    /// If the entity is itself an instance.
    pub instance: Option<InstanceReport>,
    /// If it is a part of an instance, the outermost one: the one that this scene defines.
    pub part_of: Option<EntityId>,
    /// Whether there is anything to apply to the prefab or to revert.
    pub overridden: bool,
    /// Its children that are hidden, which the `activate` op shows again.
    pub hidden: Vec<HiddenEntity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FieldSources {
    /// `Component.field`, or a component's name for whether the entity has it.
    pub field: String,
    /// Strongest first, so the first is the one that shows.
    pub sources: Vec<SourceReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SourceReport {
    /// An op's `layer` takes this, unless the layer is a prefab's.
    pub layer: LayerId,
    /// A variant goes by `Set=Name`.
    pub name: String,
    /// The prefab that the layer belongs to, unless it is one of the open scene's own.
    pub prefab: Option<LayerId>,
    pub value: Json,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct InstanceReport {
    /// Null if it is missing.
    pub prefab: Option<LayerId>,
    pub name: String,
    pub loading: Loading,
    /// Why it shows nothing of its prefab.
    pub problem: Option<String>,
    pub variants: Vec<VariantSetReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct VariantSetReport {
    pub set: String,
    pub options: Vec<String>,
    pub chosen: String,
    /// Whether one of this scene's layers makes the choice.
    pub overridden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HiddenEntity {
    pub id: EntityId,
    pub name: String,
}

impl Editor {
    pub fn provenance(&mut self, location: Location, entity: EntityId) -> Result<Provenance> {
        Ok(Provenance::of(self.stage(location)?, entity))
    }
}

impl Provenance {
    pub(crate) fn of(stage: Stage<'_>, entity: EntityId) -> Self {
        let sources: Vec<Source<'_>> = stage.sources(entity).collect();
        let report = |layer: Layer, value| SourceReport {
            layer: layer.inner.unwrap_or(layer.scene),
            name: stage.catalog().layer_name(layer),
            prefab: Some(layer.scene).filter(|&scene| scene != stage.id()),
            value,
        };
        let of_field = |field: EntityField| {
            let value = |source: &Source<'_>| match field {
                EntityField::Field(field) => source.opinion.value(field).map(|value| field.kind().to_json(value)),
                EntityField::Property(name) => source.opinion.property(name).map(Property::to_json),
                EntityField::Component(component) => source.opinion.has(component).map(Json::from),
                _ => None,
            };
            let sources: Vec<_> =
                sources.iter().filter_map(|source| Some(report(source.layer, value(source)?))).collect();
            (!sources.is_empty()).then(|| FieldSources { field: field.to_string(), sources })
        };
        let fields = ComponentId::all()
            .flat_map(|it| [EntityField::Component(it)].into_iter().chain(it.fields().map(EntityField::Field)));
        let set =
            sources.iter().flat_map(|it| it.opinion.fields().take_while(|it| !matches!(it, EntityField::Cell(_))));
        let properties: BTreeSet<_> = set.filter(|field| matches!(field, EntityField::Property(_))).collect();
        Self {
            defined_in: report(Layer { scene: stage.origin(entity).0, inner: stage.record(entity).home }, Json::Null),
            fields: fields.chain(properties).filter_map(of_field).collect(),
            instance: instance(stage, entity),
            part_of: stage.instance_around(entity),
            overridden: is_overridden(stage, entity),
            hidden: stage
                .hidden_children(entity)
                .map(|id| HiddenEntity { id, name: stage.name(id).to_string() })
                .collect(),
        }
    }
}

fn instance(stage: Stage<'_>, entity: EntityId) -> Option<InstanceReport> {
    let (record, catalog) = (stage.record(entity), stage.catalog());
    let (written, prefab) = (record.prefab?, catalog.prefab(record.prefab?));
    let sets = prefab.into_iter().flat_map(|prefab| catalog.variant_sets(prefab)).zip(stage.stack_of(entity));
    let variants = sets.map(|((set, variants), &chosen)| VariantSetReport {
        set: set.to_owned(),
        options: variants.iter().map(|variant| variant.name.clone()).collect(),
        chosen: catalog.inner(chosen).map(|variant| variant.name.clone()).unwrap_or_default(),
        overridden: stage
            .sources(entity)
            .any(|it| it.layer.scene == stage.id() && it.opinion.variant(Tag::of(set)).is_some()),
    });
    let severed = stage.content().link(stage.origin(entity).0, written).err();
    Some(InstanceReport {
        prefab,
        name: catalog.scene_name(prefab.unwrap_or(written)).to_owned(),
        loading: record.loading,
        problem: severed.map(|severed| explain(severed, &catalog.file(written.into()))),
        variants: variants.collect(),
    })
}

/// Why an instance of the prefab in `file` is empty.
pub(crate) fn explain(severed: Severed, file: &str) -> String {
    match severed {
        Severed::Missing => format!("the prefab {file} is missing"),
        Severed::Cycle => format!("the prefab {file} contains itself through this instance"),
        Severed::TooLarge => format!("the prefab {file} is nested too deeply here, or holds too many instances"),
    }
}

fn is_overridden(stage: Stage<'_>, entity: EntityId) -> bool {
    let own =
        |entity| stage.sources(entity).filter(|it| it.layer.scene == stage.id()).flat_map(|it| it.opinion.fields());
    if stage.instance_around(entity).is_some() {
        return own(entity).next().is_some();
    }
    !stage.stack_of(entity).is_empty()
        && (own(entity).any(|field| !field.belongs_to_the_instance())
            || stage.content().children(stage.id(), Some(entity)).next().is_some()
            || stage.parts_of(entity).into_iter().any(|part| own(part).next().is_some()))
}
