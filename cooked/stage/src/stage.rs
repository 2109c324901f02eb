//! One scene, composed and cooked incrementally.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use weft_doc::{ChangeHash, Key, Value};
use weft_format::{Components, Edit, Entity, EntityId, LayerId, Patch, Revision, Scene};

use crate::{Catalog, EntityField, Register, decode_field, decode_place, hierarchy::Hierarchy};

/// The revision of a workspace whose latest changes are `heads`, which are sorted.
pub fn revision(heads: &[ChangeHash]) -> Revision {
    let mut hasher = blake3::Hasher::new_derive_key("weft revision v1");
    for head in heads {
        hasher.update(&head.0);
    }
    let mut revision = Revision::default();
    hasher.finalize_xof().fill(&mut revision.0);
    revision
}

/// What people wrote about an entity, whether or not it shows.
#[derive(Clone, Debug, Default)]
struct Authored {
    name: Option<Arc<str>>,
    components: Components,
}

#[derive(Clone, Debug)]
pub struct Stage {
    layer: LayerId,
    catalog: Catalog,
    authored: HashMap<EntityId, Authored>,
    hierarchy: Hierarchy,
    /// Values that break the schema. They stay in the document, and read as the default.
    problems: BTreeMap<Key, String>,
    /// Every parent and identifier that two children have ever had at once.
    shared_names: BTreeSet<(Option<EntityId>, String)>,
    scene: Scene,
}

impl Stage {
    /// Composes the scene whose root layer is `layer`, from all of a document's registers.
    pub fn compose(layer: LayerId, revision: Revision, registers: impl IntoIterator<Item = (Key, Value)>) -> Self {
        let mut stage = Self {
            layer,
            catalog: Catalog::default(),
            authored: HashMap::new(),
            hierarchy: Hierarchy::default(),
            problems: BTreeMap::new(),
            shared_names: BTreeSet::new(),
            scene: Scene::default(),
        };
        stage.reveal(EntityId::WORLD, &mut Vec::new());
        stage.advance(revision, registers);
        stage
    }

    pub fn layer(&self) -> LayerId {
        self.layer
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn problems(&self) -> &BTreeMap<Key, String> {
        &self.problems
    }

    /// An entity's name, even if it does not show.
    pub fn name(&self, entity: EntityId) -> Arc<str> {
        let written = self.authored.get(&entity).and_then(|authored| authored.name.clone());
        written.unwrap_or_else(|| if entity == EntityId::WORLD { "World" } else { "Entity" }.into())
    }

    /// The parent that was written for an entity, even if it does not show or hangs elsewhere to break a cycle.
    pub fn written_parent(&self, entity: EntityId) -> Option<EntityId> {
        self.hierarchy.written_parent(entity)
    }

    /// The entities that hang under the world in place of their written parent, because it is inside them.
    pub fn cycle_breakers(&self) -> impl Iterator<Item = EntityId> {
        self.hierarchy.breakers().filter(|&entity| self.scene.tree().contains(entity))
    }

    /// Written parents from the nearest up, stopping before any would come round again.
    pub fn written_ancestors(&self, entity: EntityId) -> Vec<EntityId> {
        let mut seen = HashSet::from([entity]);
        std::iter::successors(self.written_parent(entity), |&above| self.written_parent(above))
            .take_while(|&above| seen.insert(above))
            .collect()
    }

    /// Whether anything was ever written about an entity here.
    pub fn knows(&self, entity: EntityId) -> bool {
        entity == EntityId::WORLD
            || self.hierarchy.written_parent(entity).is_some()
            || self.scene.tree().contains(entity)
    }

    /// Each sibling that shares a name with the one before it, and that one.
    pub fn namesakes(&self) -> Vec<[EntityId; 2]> {
        let tree = self.scene.tree();
        let group = |(parent, name): &(Option<EntityId>, String)| tree.namesakes(*parent, name).collect::<Vec<_>>();
        self.shared_names
            .iter()
            .map(group)
            .flat_map(|group| group.array_windows().copied().collect::<Vec<_>>())
            .collect()
    }

    pub fn is_deleted(&self, entity: EntityId) -> bool {
        self.hierarchy.is_deleted(entity)
    }

    /// Whether a key is a field of a component that its entity lacks. A copy of the entity leaves those behind.
    pub fn is_dormant(&self, key: &Key) -> bool {
        let Some(Register::Entity(entity, _, EntityField::Field(field))) = Register::parse(key) else { return false };
        self.scene.components(entity).is_some_and(|components| !components.has(field.component()))
    }

    /// The descendants that show only while `entity` does.
    pub fn dependents(&self, entity: EntityId) -> Vec<EntityId> {
        let mut found: Vec<EntityId> = self.hierarchy.children(entity).collect();
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            found.extend(self.hierarchy.children(parent));
            next += 1;
        }
        found
    }

    /// Moves on to a new revision, given the registers that differ there.
    pub fn advance(&mut self, revision: Revision, registers: impl IntoIterator<Item = (Key, Value)>) -> Patch {
        let edits = self.update(registers);
        Patch::new(std::mem::replace(&mut self.scene.revision, revision), revision, edits)
    }

    /// Takes in new values without moving the revision. Giving the old values afterwards restores the stage exactly.
    pub fn update(&mut self, registers: impl IntoIterator<Item = (Key, Value)>) -> Vec<Edit> {
        let (mut moved, mut touched, mut catalog_changed) = (BTreeSet::new(), BTreeSet::new(), false);
        for (key, value) in registers {
            match Register::parse(&key) {
                Some(Register::Entity(entity, layer, field)) if layer == self.layer => {
                    let is_structural = matches!(field, EntityField::Place | EntityField::Deleted);
                    if is_structural { &mut moved } else { &mut touched }.insert(entity);
                    match self.read(entity, field, &value) {
                        Ok(()) => self.problems.remove(&key),
                        Err(problem) => self.problems.insert(key, problem),
                    };
                }
                Some(register) => catalog_changed |= self.catalog.update(register, &value),
                None => {}
            }
        }

        let mut edits = Vec::new();
        if catalog_changed {
            self.cook_assets(&mut edits);
        }
        if !moved.is_empty() {
            self.cook_structure(moved, &mut edits);
        }
        for entity in touched {
            self.cook_fields(entity, &mut edits);
        }
        edits
    }

    fn read(&mut self, entity: EntityId, field: EntityField, value: &Value) -> Result<(), String> {
        let authored = self.authored.entry(entity).or_default();
        let is_set = *value == Value::Bool(true);
        match field {
            EntityField::Place | EntityField::Deleted if entity == EntityId::WORLD => {}
            EntityField::Place => self.hierarchy.set_place(entity, decode_place(value)),
            EntityField::Deleted => self.hierarchy.set_deleted(entity, is_set),
            EntityField::Name => authored.name = value.as_text().map(Arc::from),
            EntityField::Component(component) => authored.components.set_present(component, is_set),
            EntityField::Field(field) => {
                let decoded = decode_field(field, value);
                authored.components.set(field, decoded.clone().unwrap_or_default());
                decoded?;
            }
        }
        Ok(())
    }

    fn cook_assets(&mut self, edits: &mut Vec<Edit>) {
        let mut assets = self.catalog.assets();
        let ids: BTreeSet<_> = assets.keys().chain(self.scene.assets().keys()).copied().collect();
        for id in ids {
            let asset = assets.remove(&id);
            if asset.as_ref() != self.scene.assets().get(&id) {
                self.emit(Edit::Asset { id, asset }, edits);
            }
        }
    }

    /// Shallowest first: by an entity's turn its new ancestors are all in their final places, so no edit makes a
    /// cycle on the way. Removals come last, when whatever stays has been moved out from under them.
    fn cook_structure(&mut self, mut moved: BTreeSet<EntityId>, edits: &mut Vec<Edit>) {
        self.hierarchy.break_cycles(&mut moved);
        let mut depths = self.hierarchy.depths(&moved);
        depths.sort_by_key(|&(depth, _)| depth.unwrap_or(usize::MAX));
        for (depth, entity) in depths {
            match (self.scene.tree().place(entity), depth.and(self.hierarchy.place(entity))) {
                (None, Some(_)) => self.reveal(entity, edits),
                (Some(old), Some(place)) if *old != place => self.emit(Edit::Move { entity, place }, edits),
                (Some(_), None) => self.emit(Edit::Remove { entity }, edits),
                _ => {}
            }
        }
    }

    /// Spawns an entity, and whatever was hidden with it.
    fn reveal(&mut self, root: EntityId, edits: &mut Vec<Edit>) {
        let mut waiting = vec![root];
        while let Some(id) = waiting.pop() {
            let Some(place) = self.hierarchy.place(id).filter(|_| !self.scene.tree().contains(id)) else { continue };
            let components = self.authored.get(&id).map(|authored| authored.components.in_effect()).unwrap_or_default();
            self.emit(Edit::Spawn(Entity { id, name: self.name(id), place, components }), edits);
            waiting.extend(self.hierarchy.children(id));
        }
    }

    fn cook_fields(&mut self, entity: EntityId, edits: &mut Vec<Edit>) {
        let (Some(cooked), Some(authored)) = (self.scene.components(entity), self.authored.get(&entity)) else {
            return;
        };
        let mut differences = cooked.edits_to(entity, &authored.components.in_effect());
        let name = self.name(entity);
        if self.scene.tree().name(entity) != Some(&name) {
            differences.push(Edit::Rename { entity, name });
        }
        for edit in differences {
            self.emit(edit, edits);
        }
    }

    fn emit(&mut self, edit: Edit, edits: &mut Vec<Edit>) {
        self.scene.apply(&edit).expect("the stage orders its edits so that each one fits");
        let tree = self.scene.tree();
        if let Edit::Spawn(Entity { id: entity, .. }) | Edit::Move { entity, .. } | Edit::Rename { entity, .. } = edit
            && let Some(name) = tree.name(entity)
            && tree.namesakes(tree.parent(entity), name).nth(1).is_some()
        {
            self.shared_names.insert((tree.parent(entity), weft_format::prim_name(name)));
        }
        edits.push(edit);
    }
}
