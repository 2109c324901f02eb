//! What the prims of an edited file say of their entities.

use std::collections::BTreeMap;

use weft_doc::{Key, Value};
use weft_format::{
    AssetId, AssetKind, EntityId, LayerId, Tile,
    schema::{self, ComponentId, FieldId, FieldKind, Property},
};
use weft_stage::{EntityField, Layer, decode_field, encode_field, encode_id, encode_property, encode_tile};
use weft_usd::{Fact, Spec, caution, kept_selection, read_tile};

use super::{Found, Job, Standing, matching::differences};
use crate::transaction::{
    Drafting,
    fields::given,
    find_asset,
    variants::{choice, find_variant},
};

static NOTHING: BTreeMap<Fact, Value> = BTreeMap::new();

/// Whether a fact bears on which prims there are below, and so must be known before them.
fn is_link(fact: &Fact) -> bool {
    matches!(fact, Fact::Name | Fact::Prefab | Fact::Loading | Fact::Active | Fact::Choice(_))
}

/// Whether a prim gives a component, and lists this field of it as unset.
fn is_copied(spec: &Spec, fact: &Fact) -> bool {
    let is_listed = |name: &str| spec.unset.iter().any(|unset| unset == name);
    matches!(fact, Fact::Field(field) if is_listed(&field.to_string()) && !is_listed(field.component().name()))
}

impl Job {
    fn changed(&self, index: usize, found: Found) -> impl Iterator<Item = (&Fact, Value)> {
        let (before, after) = (self.earlier(index).map_or(&NOTHING, |it| &it.facts), &self.after.specs[index].facts);
        // A `def` over an entity that is defined elsewhere cannot say what it is.
        let is_own = found.standing == Standing::New || self.earlier(index).is_some();
        let counts = move |fact: &Fact| is_own || !matches!(fact, Fact::Name | Fact::Prefab | Fact::Loading);
        differences(before, after).filter(move |(fact, _)| found.standing != Standing::Known && counts(fact))
    }
}

impl Drafting<'_> {
    pub(super) fn take_links(&mut self, job: &Job, index: usize, found: Found, layer: Layer) {
        let links = job.changed(index, found).filter(|(fact, _)| is_link(fact));
        let (choices, rest): (Vec<_>, Vec<_>) = links.partition(|(fact, _)| matches!(fact, Fact::Choice(_)));
        for facts in [rest, choices] {
            self.write_facts(job, job.after.specs[index].line, (found.id, layer), facts);
        }
    }

    pub(super) fn take_facts(&mut self, job: &Job) {
        self.write_facts(job, 1, (EntityId::WORLD, job.layer), differences(&job.before.foreign, &job.after.foreign));
        for (index, spec) in job.after.specs.iter().enumerate() {
            let Some(layer) = self.layer_of(job, &job.after, spec) else { continue };
            let Some(found) = job.found[index] else {
                self.keep_stray(job, index, layer);
                continue;
            };
            let mut facts: BTreeMap<&Fact, Value> =
                job.changed(index, found).filter(|(fact, _)| !is_link(fact)).collect();
            // Defaults are spelt out for other tools. Taken for values, they would hide every weaker layer.
            if job.earlier(index).is_none() {
                let is_plain = found.standing == Standing::New && !spec.facts.contains_key(&Fact::Prefab);
                let is_listed = |name: &str| spec.unset.iter().any(|unset| unset == name);
                facts.retain(|&fact, value| match *fact {
                    Fact::Component(component) => !is_listed(component.name()),
                    _ if fact.component().is_some_and(|it| is_listed(it.name())) => {
                        !fact.field().is_some_and(|field| is_listed(&field.to_string()))
                    }
                    Fact::Field(field) if decode_field(field, value) == Ok(Some(field.kind().default_value())) => {
                        !(is_listed(&field.to_string()) || is_plain && self.is_unset(layer.scene, found.id, field))
                    }
                    Fact::Field(_) => !is_copied(spec, fact),
                    _ => true,
                });
            }
            let albedo = facts.remove(&Fact::Albedo).filter(|color| !color.is_null() && job.earlier(index).is_some());
            let is_tinted = facts
                .keys()
                .any(|fact| matches!(fact, Fact::Field(field) if ["color", "tint"].contains(&field.name())));
            self.write_facts(job, spec.line, (found.id, layer), facts);
            if let Some(albedo) = albedo.filter(|_| !is_tinted) {
                self.take_albedo(found.id, layer, albedo);
            }
        }
    }

    /// A value that a new prim lists as unset was copied from a weaker layer for other tools, unless someone has edited it
    /// since. That shows once every file's other values are in.
    pub(super) fn take_edited_copies(&mut self, job: &Job) {
        for (index, spec) in job.after.specs.iter().enumerate().filter(|&(index, _)| job.earlier(index).is_none()) {
            let Some((found, layer)) = job.found[index].zip(self.layer_of(job, &job.after, spec)) else { continue };
            self.enter(layer);
            let is_edited = |(fact, value): &(&Fact, Value)| {
                let &&Fact::Field(field) = fact else { return false };
                let shown = self.scene().components(found.id).map(|it| it.value(field));
                let is_known = |it| it == field.kind().default_value() || Some(it) == shown;
                is_copied(spec, fact) && !decode_field(field, value).ok().flatten().is_some_and(is_known)
            };
            let edited: Vec<_> = job.changed(index, found).filter(is_edited).collect();
            self.write_facts(job, spec.line, (found.id, layer), edited);
        }
    }

    /// Whether no layer sets a field.
    fn is_unset(&self, scene: LayerId, entity: EntityId, field: FieldId) -> bool {
        let layers = self.catalog().layers(scene).iter().map(|inner| Some(inner.id)).chain([None]);
        let mut opinions = layers.filter_map(|inner| self.content().record(scene, entity).opinion(inner));
        opinions.all(|it| it.value(field).is_none())
    }

    /// The material's colour is the shape's times the tint, so a new one goes to the shape if there is one.
    fn take_albedo(&mut self, entity: EntityId, layer: Layer, albedo: Value) {
        self.enter(layer);
        let has_shape = self.scene().components(entity).is_some_and(|it| it.has(ComponentId::RenderShape));
        let (color, tint) = (ComponentId::RenderShape.field("color"), ComponentId::MaterialBinding.field("tint"));
        let white = tint.filter(|_| has_shape).map(|tint| (tint, encode_field(tint, &tint.kind().default_value())));
        for (field, value) in
            (if has_shape { color } else { tint }).map(|field| (field, albedo)).into_iter().chain(white)
        {
            let value = (EntityField::Field(field).key(entity, layer), value);
            self.write(given(entity, layer, field.component()).into_iter().chain([value]).collect());
        }
    }

    /// An `over` of something that Weft does not have stays with its parent, as it is.
    fn keep_stray(&mut self, job: &Job, index: usize, layer: Layer) {
        let spec = &job.after.specs[index];
        let Some(holder) = spec.parent.map_or(Some(EntityId::WORLD), |parent| Some(job.found[parent]?.id)) else {
            return;
        };
        let fate = if spec.kept.is_some() { "kept" } else { "left out" };
        self.warn(format!(
            "{}:{}: there is no entity {:?} here, so its `over` is {fate}",
            job.file, spec.line, spec.segment
        ));
        self.write(
            spec.kept
                .iter()
                .map(|(tag, text)| (EntityField::Foreign(*tag).key(holder, layer), text.as_str().into()))
                .collect(),
        );
    }

    pub(super) fn write_facts<'f>(
        &mut self,
        job: &Job,
        line: usize,
        at: (EntityId, Layer),
        facts: impl IntoIterator<Item = (&'f Fact, Value)>,
    ) {
        let (mut presences, mut values) = (Vec::new(), Vec::new());
        for (fact, value) in facts {
            if let Some(component) = fact.component().filter(|_| !value.is_null()) {
                presences.extend(given(at.0, at.1, component));
            }
            values.extend(self.register(job, &format!("{}:{line}", job.file), at, fact, value));
        }
        // A property that changes its kind is one fact that goes, and another that comes.
        values.sort_by_key(|(_, value)| !value.is_null());
        if !values.is_empty() {
            self.write([presences, values].concat());
        }
    }

    /// A fact as a register, with ids in place of the names that a file has.
    fn register(
        &mut self,
        job: &Job,
        place: &str,
        (entity, layer): (EntityId, Layer),
        fact: &Fact,
        value: Value,
    ) -> Option<(Key, Value)> {
        let name = value.as_text().filter(|name| !name.is_empty());
        let (field, value) = match *fact {
            Fact::Name if value.is_null() => return None,
            Fact::Name => (EntityField::Name, value),
            Fact::Prefab => (EntityField::Prefab, encode_id(name.map(|file| self.prefab_in(file, place)))),
            Fact::Loading => (EntityField::Loading, value),
            Fact::Active => (EntityField::Active, value),
            Fact::Component(component) => (EntityField::Component(component), value),
            Fact::Foreign(tag) => {
                name.and_then(caution).into_iter().for_each(|caution| self.warn(format!("{place}: {caution}")));
                (EntityField::Foreign(tag), value)
            }
            Fact::Albedo => return None,
            Fact::Field(field) => match (name, field.kind()) {
                (Some(path), &FieldKind::Asset { kind }) => {
                    let asset = self.asset_in(path, Some(kind), place)?;
                    (EntityField::Field(field), encode_field(field, &schema::Value::Asset(Some(asset))))
                }
                (Some(path), FieldKind::Entity) => {
                    let target = self.entity_in(job, path, place)?;
                    (EntityField::Field(field), encode_field(field, &schema::Value::Entity(Some(target))))
                }
                (Some(module), FieldKind::Script) => {
                    (EntityField::Field(field), Value::from(&*self.content().scripts().refer(module)))
                }
                _ => (EntityField::Field(field), value),
            },
            Fact::Cell(cell) => {
                let painted =
                    name.and_then(read_tile).map(|(file, turn)| Tile { prefab: self.prefab_in(file, place), turn });
                (
                    EntityField::Cell(cell),
                    if value.is_null() { value } else { encode_tile(painted.unwrap_or(Tile::ERASED)) },
                )
            }
            Fact::Key(time) => (EntityField::Key(time), value),
            Fact::Property(property) => (EntityField::Property(property), value),
            Fact::EntityProperty(property) | Fact::AssetProperty(property) => {
                let named = match (name, fact) {
                    (None, _) => None,
                    (Some(path), Fact::AssetProperty(_)) => Some(Property::Asset(self.asset_in(path, None, place)?)),
                    (Some(path), _) => Some(Property::Entity(self.entity_in(job, path, place)?)),
                };
                (EntityField::Property(property), named.as_ref().map_or(Value::Null, encode_property))
            }
            Fact::Choice(ref set) => return self.choice(place, (entity, layer), set, name),
        };
        Some((field.key(entity, if field.is_opinion() { layer } else { layer.scene.into() }), value))
    }

    fn asset_in(&mut self, path: &str, kind: Option<AssetKind>, place: &str) -> Option<AssetId> {
        find_asset(self.catalog(), path, kind).map_err(|why| self.warn(format!("{place}: {why}"))).ok()
    }

    fn entity_in(&mut self, job: &Job, path: &str, place: &str) -> Option<EntityId> {
        let found = job.entity_at(self.content(), path);
        if found.is_none() {
            self.warn(format!("{place}: there is no entity at <{path}>, so that relationship is left out"));
        }
        found
    }

    fn choice(
        &mut self,
        place: &str,
        (entity, layer): (EntityId, Layer),
        set: &str,
        name: Option<&str>,
    ) -> Option<(Key, Value)> {
        self.enter(layer);
        let own = self.stage().record(entity).prefab.and_then(|written| self.catalog().prefab(written));
        let prefab = own.or((entity == EntityId::WORLD).then_some(layer.scene));
        let (tag, kept) = kept_selection(set, name.unwrap_or_default())?;
        self.write(vec![(EntityField::Foreign(tag).key(entity, layer), Value::Null)]);
        match name.map(|name| prefab.map(|prefab| find_variant(self.catalog(), prefab, set, name))) {
            None => return Some((choice(set).key(entity, layer), Value::Null)),
            Some(Some(Ok(variant))) => return Some((choice(set).key(entity, layer), encode_id(Some(variant)))),
            Some(Some(Err(error))) => self.warn(format!("{place}: {error}")),
            Some(None) => {}
        }
        Some((EntityField::Foreign(tag).key(entity, layer), Value::Text(kept)))
    }
}
