//! A transaction in progress.
//!
//! Each op must see the ones before it, so writes go to the stage at once. They are always taken back: the document
//! is untouched until the change is durable, and then the change reaches the stage the way a peer's does.

use std::collections::{BTreeMap, HashSet};

use weft_doc::{Document, Key, Value, Write};
use weft_format::{Edit, EntityId, Scene};
use weft_stage::{EntityField, Register, Stage};

use crate::editor::Detour;

pub(crate) struct Drafting<'a> {
    stage: &'a mut Stage,
    document: &'a Document,
    pub(crate) random: fastrand::Rng,
    pending: BTreeMap<Key, Pending>,
    /// Entities made here, which the document need not be asked about.
    fresh: HashSet<EntityId>,
    edits: Vec<Edit>,
    pub(super) warnings: Vec<String>,
    pub(super) added: Vec<EntityId>,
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
    pub(crate) fn new(stage: &'a mut Stage, document: &'a Document, seed: u64) -> Self {
        Self {
            stage,
            document,
            random: fastrand::Rng::with_seed(seed),
            pending: BTreeMap::new(),
            fresh: HashSet::new(),
            edits: Vec::new(),
            warnings: Vec::new(),
            added: Vec::new(),
        }
    }

    pub(crate) fn stage(&self) -> &Stage {
        self.stage
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.stage.scene()
    }

    pub(super) fn pending_writes(&self) -> usize {
        self.pending.len()
    }

    pub(super) fn new_entity(&mut self) -> EntityId {
        let entity = EntityId(self.random.u64(1 << 32..).to_be_bytes());
        self.fresh.insert(entity);
        entity
    }

    pub(crate) fn key(&self, entity: EntityId, field: EntityField) -> Key {
        Register::Entity(entity, self.stage.layer(), field).key()
    }

    pub(crate) fn write(&mut self, values: Vec<(Key, Value)>) {
        for (key, value) in &values {
            let is_fresh = key.subject().parse().is_ok_and(|entity| self.fresh.contains(&entity));
            let pending = self.pending.entry(key.clone()).or_insert_with(|| {
                let mut versions = if is_fresh { Default::default() } else { self.document.versions(key) };
                let replaces = versions.iter().map(|version| version.op).collect();
                let before = versions.pop().map(|version| version.value).unwrap_or_default();
                Pending { write: Write { key: key.clone(), value: Value::Null, replaces }, before }
            });
            pending.write.value = value.clone();
        }
        self.edits.extend(self.stage.update(values));
    }

    /// All that is set on an entity in this scene, by field, whether or not this version knows the field.
    pub(super) fn registers(&self, entity: EntityId) -> BTreeMap<String, Value> {
        let (subject, layer) = (entity.to_string(), self.stage.layer().to_string());
        let pending = self.pending.range(Key::new(&subject, "", "")..).take_while(|(key, _)| key.subject() == subject);
        let pending = pending.map(|(key, pending)| (key.clone(), pending.write.value.clone()));
        let in_layer = self
            .document
            .subject(&subject)
            .chain(pending)
            .filter(|(key, _)| key.layer() == layer && !self.stage.is_dormant(key));
        let mut registers: BTreeMap<_, _> = in_layer.map(|(key, value)| (key.field().to_owned(), value)).collect();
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
        self.stage.update(self.pending.iter().map(|(key, pending)| (key.clone(), pending.before.clone())))
    }
}

impl Drop for Drafting<'_> {
    fn drop(&mut self) {
        self.take_back();
    }
}
