//! All that people have written, whether or not it shows.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock},
};

use weft_doc::{Key, Value};
use weft_format::{AssetId, EntityId, GameSettings, LayerId, ScriptId};

use crate::{
    AssetField, Catalog, EntityField, Layer, Record, Register, Scripts, Seat, Severed, Source, Tag,
    authored::Authored,
    encode_tile,
    hierarchy::Hierarchy,
    nesting::{Nesting, Uses},
    settings::{read_binding, read_package, read_tunable},
};

#[derive(Clone, Debug, Default)]
pub struct Content {
    catalog: Catalog,
    scenes: BTreeMap<LayerId, Authored>,
    nesting: Nesting,
    scripts: Scripts,
    settings: Arc<GameSettings>,
    /// Values that break the schema. They stay in the document, and read as no opinion.
    problems: BTreeMap<Key, String>,
}

/// What an update did.
#[derive(Debug, Default)]
pub struct Changes {
    pub(crate) scenes: BTreeMap<LayerId, SceneChanges>,
    /// Whether the list of scenes, layers or assets changed. The value of an asset's field does not count.
    pub catalog: bool,
    /// Assets that may differ in their components.
    pub(crate) assets: BTreeSet<AssetId>,
    /// Whether a script was made, renamed or deleted.
    pub modules: bool,
    /// Scripts that may differ in their text.
    pub(crate) scripts: BTreeSet<ScriptId>,
    pub(crate) settings: bool,
}

#[derive(Debug, Default)]
pub(crate) struct SceneChanges {
    /// Entities that may differ in name, place, presence or contents.
    pub(crate) reshaped: BTreeSet<EntityId>,
    /// Entities that may differ in their components.
    pub(crate) touched: BTreeSet<EntityId>,
}

impl Changes {
    /// The scenes and prefabs that were written to.
    pub fn scenes(&self) -> impl Iterator<Item = LayerId> {
        self.scenes.keys().copied()
    }

    fn reshape(&mut self, scene: LayerId, entities: impl IntoIterator<Item = EntityId>) {
        self.scenes.entry(scene).or_default().reshaped.extend(entities);
    }
}

impl Content {
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    pub fn settings(&self) -> &Arc<GameSettings> {
        &self.settings
    }

    pub fn problems(&self) -> &BTreeMap<Key, String> {
        &self.problems
    }

    pub fn record(&self, scene: LayerId, entity: EntityId) -> &Record {
        static BLANK: LazyLock<Record> = LazyLock::new(Record::default);
        self.authored(scene).records.get(&entity).map_or(&BLANK, Arc::as_ref)
    }

    /// Quicker than its record for what is no instance, as most entities are.
    pub(crate) fn instance_record(&self, scene: LayerId, entity: EntityId) -> Option<&Record> {
        self.authored(scene).instances.contains(&entity).then(|| self.record(scene, entity))
    }

    pub fn name(&self, scene: LayerId, entity: EntityId) -> Arc<str> {
        self.record(scene, entity).name.clone().unwrap_or_else(|| match entity {
            EntityId::WORLD if self.catalog.is_prefab(scene) => self.catalog.scene_name(scene).into(),
            EntityId::WORLD => "World".into(),
            _ => "Entity".into(),
        })
    }

    /// Whether the scene defines the entity, or did until it was deleted.
    pub fn defines(&self, scene: LayerId, entity: EntityId) -> bool {
        self.hierarchy(scene).holds(entity)
    }

    /// Whether the scene defines the entity, and neither it nor an ancestor is deleted.
    pub fn is_live(&self, scene: LayerId, entity: EntityId) -> bool {
        self.hierarchy(scene).is_live(entity)
    }

    /// Where an entity hangs once cycles are broken. `None` if the scene does not define it, or it is deleted.
    pub fn seat(&self, scene: LayerId, entity: EntityId) -> Option<Seat> {
        let hierarchy = self.hierarchy(scene);
        let part = self.record(scene, entity).part.filter(|_| !hierarchy.is_breaker(entity));
        Some(Seat { place: hierarchy.place(entity)?, part })
    }

    /// The entities that the scene defines under one of its own, or under a part of it, hidden or not.
    pub fn children(&self, scene: LayerId, parent: Option<EntityId>) -> impl Iterator<Item = EntityId> {
        self.hierarchy(scene).children(parent)
    }

    /// An entity that the scene defines, and all that it defines below it, parents first.
    pub fn subtree(&self, scene: LayerId, root: EntityId) -> Vec<EntityId> {
        let (mut found, mut next) = (vec![root], 0);
        while let Some(&parent) = found.get(next) {
            found.extend(self.children(scene, Some(parent)));
            next += 1;
        }
        found
    }

    /// The entities that a layer defines or has an opinion on.
    pub fn subjects(&self, Layer { scene, inner }: Layer) -> Vec<EntityId> {
        let mut subjects: Vec<EntityId> = match inner {
            Some(inner) => self.mentions(scene, inner).collect(),
            None => self.authored(scene).records.keys().copied().collect(),
        };
        subjects.retain(|&entity| {
            let record = self.record(scene, entity);
            record.opinion(inner).is_some() || (record.home == inner && self.seat(scene, entity).is_some())
        });
        subjects.sort();
        subjects
    }

    /// The instances that a scene defines and has not deleted, each with its prefab as written.
    pub fn instances(&self, scene: LayerId) -> impl Iterator<Item = (EntityId, LayerId)> {
        let live = self.authored(scene).instances.iter().filter(move |&&entity| self.is_live(scene, entity));
        live.filter_map(move |&entity| Some((entity, self.record(scene, entity).prefab?)))
    }

    /// The prefabs of a scene's instances and tiles, as written.
    pub fn placed(&self, scene: LayerId) -> BTreeSet<LayerId> {
        let tiles = self.tiles(scene).into_iter().map(|(.., prefab)| prefab);
        self.instances(scene).map(|(_, prefab)| prefab).chain(tiles).collect()
    }

    /// The prefab that an instance in `scene` shows, or why it shows none.
    pub fn link(&self, scene: LayerId, written: LayerId) -> Result<LayerId, Severed> {
        let prefab = self.catalog.prefab(written).ok_or(Severed::Missing)?;
        self.nesting.severed(scene, prefab).map_or(Ok(prefab), Err)
    }

    /// Every part that an instance could have, in any variant and at any depth, by the id that it has in the prefab.
    pub fn possible_parts(&self, scene: LayerId, instance: EntityId) -> Vec<EntityId> {
        let Some(Ok(prefab)) = self.record(scene, instance).prefab.map(|written| self.link(scene, written)) else {
            return Vec::new();
        };
        let with_nested = |own: EntityId| {
            [own].into_iter().chain(self.possible_parts(prefab, own).into_iter().map(move |part| part.inside(own)))
        };
        self.subtree(prefab, EntityId::WORLD).into_iter().skip(1).flat_map(with_nested).collect()
    }

    /// How many entities an instance of a prefab comes to at most, with its root.
    pub fn instance_size(&self, prefab: LayerId) -> usize {
        let size = |own| match self.instance_record(prefab, own).and_then(|it| self.link(prefab, it.prefab?).ok()) {
            Some(nested) => self.instance_size(nested),
            None => 1,
        };
        self.subtree(prefab, EntityId::WORLD).into_iter().map(size).sum()
    }

    /// Whether a key is a field of a component that its layer does not give the entity. A copy leaves those behind.
    pub fn is_dormant(&self, key: &Key) -> bool {
        let Some(Register::Entity(entity, layer, field)) = Register::parse(key) else { return false };
        let Some(component) = field.component() else { return false };
        let is_given = self.source(layer, entity).and_then(|it| it.opinion.has(component));
        component.is_optional() && is_given != Some(true)
    }

    /// The registers of an entity's cells in every layer of a scene. They are not under the entity's own subject.
    pub fn cell_registers(&self, scene: LayerId, entity: EntityId) -> impl Iterator<Item = (Key, Value)> {
        let Record { opinion, inner, .. } = self.record(scene, entity);
        let opinions = inner.iter().map(|(id, opinion)| (Some(*id), opinion)).chain([(None, opinion)]);
        opinions.flat_map(move |(inner, opinion)| {
            let key = move |cell| EntityField::Cell(cell).key(entity, Layer { scene, inner });
            opinion.cells().iter().map(move |(cell, tile)| (key(cell), encode_tile(tile)))
        })
    }

    /// The tile layers that a scene has not deleted, each with a prefab that it has painted there, as written.
    pub fn tiles(&self, scene: LayerId) -> Vec<(EntityId, Layer, LayerId)> {
        let authored = self.authored(scene);
        let records = authored.records.iter().take_while(|_| !authored.tiles.is_empty());
        let mut found = Vec::new();
        for (&entity, record) in records {
            for inner in self.catalog.layers(scene).iter().map(|it| Some(it.id)).chain([None]) {
                let prefabs = record.opinion(inner).map(|opinion| opinion.cells().prefabs()).unwrap_or_default();
                found.extend(prefabs.into_iter().map(|prefab| (entity, Layer { scene, inner }, prefab)));
            }
        }
        found.retain(|&(entity, ..)| !self.defines(scene, entity) || self.is_live(scene, entity));
        found.sort();
        found
    }

    /// The layers in effect, strongest first. A prefab has one variant of each set: the first that is `chosen` for the
    /// set and is there, or else the one that its own root chooses, or else the set's first.
    pub fn stack<I: IntoIterator<Item = LayerId>>(&self, scene: LayerId, chosen: impl Fn(Tag) -> I) -> Vec<Layer> {
        let layer = |id| Layer { scene, inner: Some(id) };
        if !self.catalog.is_prefab(scene) {
            let sublayers = self.catalog.layers(scene).iter().filter(|inner| !inner.muted);
            return [scene.into()].into_iter().chain(sublayers.map(|inner| layer(inner.id))).collect();
        }
        let variants = self.catalog.variant_sets(scene).map(|(set, variants)| {
            let set = Tag::of(set);
            let mut choices = chosen(set).into_iter().chain(self.record(scene, EntityId::WORLD).opinion.variant(set));
            layer(choices.find(|&id| variants.iter().any(|variant| variant.id == id)).unwrap_or(variants[0].id))
        });
        variants.chain([scene.into()]).collect()
    }

    pub fn source(&self, layer: Layer, entity: EntityId) -> Option<Source<'_>> {
        Some(Source { layer, entity, opinion: self.record(layer.scene, entity).opinion(layer.inner)? })
    }

    /// Takes in new values. Giving the old ones afterwards restores what it says exactly.
    pub fn update<'a>(&mut self, registers: impl IntoIterator<Item = (&'a Key, &'a Value)>) -> Changes {
        let mut changes = Changes::default();
        for (key, value) in registers {
            let read = match Register::parse(key) {
                Some(Register::Entity(entity, layer, field)) => {
                    let SceneChanges { reshaped, touched } = changes.scenes.entry(layer.scene).or_default();
                    let is_value = field.component().is_some()
                        || matches!(field, EntityField::Component(_) | EntityField::Foreign(_));
                    if is_value { touched } else { reshaped }.insert(entity);
                    self.scenes.entry(layer.scene).or_default().read(entity, layer.inner, field, value)
                }
                Some(register @ Register::Asset(asset, AssetField::Field(_))) => {
                    changes.assets.insert(asset);
                    self.catalog.update(register, value)
                }
                Some(Register::Script(script, field)) => {
                    changes.modules = true;
                    self.scripts.update(script, field, value);
                    Ok(())
                }
                Some(Register::Burst(script, burst)) => {
                    changes.scripts.insert(script);
                    self.scripts.update_burst(script, burst, value)
                }
                Some(Register::Tunable(name)) => {
                    changes.settings = true;
                    read_tunable(Arc::make_mut(&mut self.settings), name, value)
                }
                Some(Register::Package(name)) => {
                    changes.settings = true;
                    read_package(Arc::make_mut(&mut self.settings), name, value)
                }
                Some(Register::Binding(action)) => {
                    changes.settings = true;
                    read_binding(Arc::make_mut(&mut self.settings), action, value)
                }
                Some(register) => {
                    changes.catalog = true;
                    if let Register::Scene(scene, _) | Register::Layer(scene, ..) = register {
                        changes.reshape(scene, [EntityId::WORLD]);
                    }
                    self.catalog.update(register, value)
                }
                None => continue,
            };
            match read {
                Ok(()) => self.problems.remove(key),
                Err(problem) => self.problems.insert(key.clone(), problem),
            };
        }
        if changes.modules {
            self.scripts.settle();
        }
        if changes.catalog {
            self.catalog.settle();
            self.catalog.deleted_prefabs().for_each(|prefab| changes.reshape(prefab, [EntityId::WORLD]));
        }
        let mut may_nest = changes.catalog;
        for (scene, SceneChanges { reshaped, .. }) in &mut changes.scenes {
            if let Some(authored) = self.scenes.get_mut(scene).filter(|_| !reshaped.is_empty()) {
                authored.hierarchy.break_cycles(reshaped);
                may_nest |= self.catalog.is_prefab(*scene);
            }
        }
        if may_nest {
            for prefab in self.nesting.update(self.uses()) {
                changes.reshape(prefab, self.authored(prefab).instances.iter().copied());
            }
        }
        changes
    }

    /// The prefabs that any cell holds, as written.
    pub(crate) fn tile_prefabs(&self) -> BTreeSet<LayerId> {
        self.scenes.values().flat_map(|authored| authored.tiles.keys().copied()).collect()
    }

    /// Whether the layer that defines an entity is still there.
    pub(crate) fn has_home(&self, scene: LayerId, entity: EntityId) -> bool {
        let inner = self.record(scene, entity).home;
        inner.is_none() || self.catalog.inner(Layer { scene, inner }).is_some()
    }

    /// Whether any of a scene's own entities can be hidden.
    pub(crate) fn may_hide(&self, scene: LayerId) -> bool {
        !self.catalog.layers(scene).is_empty()
            || self.authored(scene).records.values().any(|it| it.opinion.active.is_some())
    }

    pub(crate) fn hierarchy(&self, scene: LayerId) -> &Hierarchy {
        &self.authored(scene).hierarchy
    }

    pub(crate) fn entities(&self, scene: LayerId) -> impl Iterator<Item = EntityId> {
        self.authored(scene).records.keys().copied()
    }

    pub(crate) fn mentions(&self, scene: LayerId, inner: LayerId) -> impl Iterator<Item = EntityId> {
        let range = (inner, EntityId::default())..=(inner, EntityId([u8::MAX; 8]));
        self.authored(scene).mentions.range(range).map(|&(_, entity)| entity)
    }

    fn authored(&self, scene: LayerId) -> &Authored {
        static BLANK: LazyLock<Authored> = LazyLock::new(Authored::default);
        self.scenes.get(&scene).unwrap_or(&BLANK)
    }

    fn uses(&self) -> Uses {
        let mut uses = Uses::new();
        for (outer, _) in self.catalog.scenes().filter(|&(scene, _)| self.catalog.is_prefab(scene)) {
            for inner in self.instances(outer).filter_map(|(_, written)| self.catalog.prefab(written)) {
                *uses.entry(outer).or_default().entry(inner).or_default() += 1;
            }
        }
        uses
    }
}
