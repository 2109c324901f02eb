//! A transaction in progress.
//!
//! Each op must see the ones before it, so writes go to the stage at once. They are always taken back: the document
//! is untouched until the change is durable, and then the change reaches the stage the way a peer's does.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    sync::Arc,
};

use super::Arrival;
use weft_doc::{Document, Key, Value, Write};
use weft_format::{Edit, EntityId, LayerId, Scene};
use weft_stage::{Catalog, Composer, Content, Layer, Stage, entity_of};

use crate::editor::{Detour, Reporter};

const MOST_WARNINGS: usize = 100;

pub(crate) struct Drafting<'a> {
    composer: &'a mut Composer,
    document: &'a Document,
    /// What the composer holds in place of the document's values.
    shadow: &'a BTreeMap<Key, Value>,
    pub(crate) random: fastrand::Rng,
    /// The stage that the transaction was made on.
    origin: LayerId,
    /// The stage that ops find their entities on, and the layer that they write to.
    stage: LayerId,
    pub(super) layer: Layer,
    pending: BTreeMap<Key, Pending>,
    /// With each that went to a register that had one already.
    pub(super) write_count: usize,
    /// Entities made here, which the document need not be asked about.
    fresh: HashSet<EntityId>,
    edits: Vec<Edit>,
    warnings: Vec<String>,
    pub(crate) added: Vec<EntityId>,
    /// The cooked files of the `import` ops to come, in their order.
    pub(crate) arrivals: VecDeque<Arc<Arrival>>,
    pub(crate) reporter: Option<Arc<Reporter>>,
}

struct Pending {
    write: Write,
    before: Value,
}

pub(crate) struct Draft {
    pub(crate) writes: Vec<Write>,
    pub(crate) detour: Detour,
    pub(crate) warnings: Vec<String>,
    pub(crate) added: Vec<EntityId>,
}

impl<'a> Drafting<'a> {
    pub(crate) fn new(composer: &'a mut Composer, stage: LayerId, document: &'a Document, seed: u64) -> Self {
        static NO_SHADOW: BTreeMap<Key, Value> = BTreeMap::new();
        Self {
            layer: composer.open(stage).subject(),
            origin: stage,
            stage,
            composer,
            document,
            shadow: &NO_SHADOW,
            random: fastrand::Rng::with_seed(seed),
            pending: BTreeMap::new(),
            write_count: 0,
            fresh: HashSet::new(),
            edits: Vec::new(),
            warnings: Vec::new(),
            added: Vec::new(),
            arrivals: VecDeque::new(),
            reporter: None,
        }
    }

    /// For a composer that has taken in these values since it followed the document.
    pub(crate) fn over(mut self, shadow: &'a BTreeMap<Key, Value>) -> Self {
        self.shadow = shadow;
        self
    }

    pub(crate) fn stage(&self) -> Stage<'_> {
        self.composer.stage(self.stage).expect("a stage is opened before it is entered")
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.stage().scene()
    }

    pub(crate) fn content(&self) -> &Content {
        self.composer.content()
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        self.content().catalog()
    }

    /// Has the ops that follow write to a layer. A variant is edited on a stage that shows it.
    pub(crate) fn enter(&mut self, layer: Layer) {
        let origin = self.composer.open(self.origin).subject();
        self.stage = match layer.inner {
            Some(variant) if self.catalog().is_prefab(layer.scene) => variant,
            _ if layer.scene == origin.scene => self.origin,
            _ => layer.scene,
        };
        self.composer.open(self.stage);
        self.layer = layer;
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn written(&self) -> impl Iterator<Item = (&Key, &Value)> {
        self.pending.iter().map(|(key, pending)| (key, &pending.write.value))
    }

    /// Every register that is set under a subject, as it was before this transaction.
    pub(super) fn stored(&self, subject: &str) -> impl Iterator<Item = (Key, Value)> {
        self.document.subject(subject).filter(|(_, value)| !value.is_null())
    }

    pub(super) fn new_entity(&mut self) -> EntityId {
        let entity = EntityId(self.random.u64(1 << 32..).to_be_bytes());
        self.fresh.insert(entity);
        entity
    }

    pub(crate) fn write(&mut self, values: Vec<(Key, Value)>) {
        self.write_count += values.len();
        for (key, value) in &values {
            let is_fresh = entity_of(key).is_some_and(|entity| self.fresh.contains(&entity));
            let pending = self.pending.entry(key.clone()).or_insert_with(|| {
                let mut versions = if is_fresh { Default::default() } else { self.document.versions(key) };
                let replaces = versions.iter().map(|version| version.op).collect();
                let stored = versions.pop().map(|version| version.value);
                let before = self.shadow.get(key).cloned().or(stored).unwrap_or_default();
                Pending { write: Write { key: key.clone(), value: Value::Null, replaces }, before }
            });
            pending.write.value = value.clone();
        }
        let mut edits = self.composer.update(values.iter().map(|(key, value)| (key, value)));
        self.edits.extend(edits.remove(&self.origin).into_iter().flatten());
    }

    /// All that is set on an entity in any layer of a scene, whether or not this version knows the field.
    pub(super) fn registers(&self, scene: LayerId, entity: EntityId) -> BTreeMap<(Layer, String), Value> {
        let subject = entity.to_string();
        let pending = self.pending.range(Key::new(&subject, "", "")..).take_while(|(key, _)| key.subject() == subject);
        let pending = pending.map(|(key, pending)| (key.clone(), pending.write.value.clone()));
        let shadow = self.shadow.range(Key::new(&subject, "", "")..).take_while(|(key, _)| key.subject() == subject);
        let shadow = shadow.map(|(key, value)| (key.clone(), value.clone()));
        let in_scene = |(key, value): (Key, Value)| {
            let layer = key.layer().parse().ok().filter(|layer: &Layer| layer.scene == scene)?;
            (!self.content().is_dormant(&key)).then(|| ((layer, key.field().to_owned()), value))
        };
        let own = self.document.subject(&subject).chain(shadow).chain(pending);
        let mut registers: BTreeMap<_, _> =
            own.chain(self.content().cell_registers(scene, entity)).filter_map(in_scene).collect();
        registers.retain(|_, value| !value.is_null());
        registers
    }

    pub(crate) fn finish(mut self) -> Draft {
        let back = self.take_back();
        // Writing the value that is there changes nothing, unless it settles a conflict.
        let matters = |Pending { write, before }: &Pending| write.value != *before || write.replaces.len() > 1;
        let writes = std::mem::take(&mut self.pending).into_values().filter(matters).map(|it| it.write).collect();
        Draft {
            writes,
            detour: Detour { there: std::mem::take(&mut self.edits), back },
            warnings: std::mem::take(&mut self.warnings),
            added: std::mem::take(&mut self.added),
        }
    }

    fn take_back(&mut self) -> Vec<Edit> {
        let before = self.pending.iter().map(|(key, pending)| (key, &pending.before));
        self.composer.update(before).remove(&self.origin).unwrap_or_default()
    }
}

impl Drop for Drafting<'_> {
    fn drop(&mut self) {
        self.take_back();
    }
}
