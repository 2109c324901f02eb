//! One scene, composed and cooked incrementally.

use std::{collections::BTreeSet, sync::Arc};

use weft_format::{
    AssetId, Components, Edit, Entity, EntityId, LayerId, Place, Revision, Scene, ScriptId, schema::ComponentId,
};

use crate::{Changes, Content, Layer, expansion::Expansion, hierarchy::Hierarchy};

#[derive(Clone, Debug)]
pub(crate) struct Composition {
    /// The scene or prefab, with a variant to show in place of the prefab's own choice.
    pub(crate) subject: Layer,
    pub(crate) expansion: Expansion,
    /// The scene's entities and its instances' parts together. What does not show counts as deleted.
    pub(crate) hierarchy: Hierarchy,
    /// Every parent and identifier that two children have ever had at once.
    pub(crate) shared_names: BTreeSet<(Option<EntityId>, String)>,
    /// In a prefab, the entities that have a suffix in every instance, even while their namesakes are hidden.
    suffixed: BTreeSet<EntityId>,
    /// Every entity that has ever had a Script. Its module follows the name of its script.
    scripted: BTreeSet<EntityId>,
    pub(crate) scene: Scene,
}

impl Composition {
    pub(crate) fn new(content: &Content, subject: Layer, revision: Revision) -> Self {
        let mut composition = Self {
            subject,
            expansion: Expansion::new(subject.scene, content.stack(subject.scene, |_| subject.inner), false),
            hierarchy: Hierarchy::default(),
            shared_names: BTreeSet::new(),
            suffixed: BTreeSet::new(),
            scripted: BTreeSet::new(),
            scene: Scene::default(),
        };
        composition.scene.revision = revision;
        let mut edits = Vec::new();
        composition.cook_assets(content, &mut edits);
        composition.cook_scripts(content, &mut edits);
        composition.cook_settings(content, &mut edits);
        let mut entities: BTreeSet<EntityId> = content.entities(subject.scene).chain([EntityId::WORLD]).collect();
        composition.expand(content, &mut entities);
        composition.cook_structure(content, entities, &mut edits);
        composition
    }

    pub(crate) fn update(&mut self, content: &Content, changes: &Changes) -> Vec<Edit> {
        let mut edits = Vec::new();
        if changes.catalog {
            self.cook_assets(content, &mut edits);
        }
        for &asset in &changes.assets {
            self.cook_asset(content, asset, &mut edits);
        }
        let (mut reshaped, mut touched) = (BTreeSet::new(), BTreeSet::new());
        if changes.modules {
            self.cook_scripts(content, &mut edits);
            touched.extend(&self.scripted);
        }
        for &script in &changes.scripts {
            self.cook_script(content, script, &mut edits);
        }
        if changes.settings {
            self.cook_settings(content, &mut edits);
        }
        for (&scene, changes) in &changes.scenes {
            if scene == self.subject.scene {
                reshaped.extend(&changes.reshaped);
                touched.extend(&changes.touched);
            }
            for instance in self.expansion.users(scene) {
                reshaped.extend((!changes.reshaped.is_empty()).then_some(instance));
                touched.extend(changes.touched.iter().map(|entity| entity.inside(instance)));
            }
        }
        if changes.catalog || reshaped.contains(&EntityId::WORLD) {
            self.restack(content, &mut reshaped);
        }
        if !reshaped.is_empty() {
            self.expand(content, &mut reshaped);
            touched.extend(reshaped.iter().filter(|&&entity| self.scene.tree().contains(entity)));
            self.cook_structure(content, reshaped, &mut edits);
        }
        for entity in touched {
            self.cook_fields(content, entity, &mut edits);
        }
        edits
    }

    /// An entity's name, even if it does not show.
    pub(crate) fn name(&self, content: &Content, entity: EntityId) -> Arc<str> {
        let (scene, source) = self.origin(entity);
        content.name(scene, source)
    }

    /// The scene or prefab that defines an entity, and the id that it has there.
    pub(crate) fn origin(&self, entity: EntityId) -> (LayerId, EntityId) {
        let part = self.expansion.part(entity);
        part.map_or((self.subject.scene, entity), |part| (part.prefab, entity.relative_to(part.instance)))
    }

    fn restack(&mut self, content: &Content, reshaped: &mut BTreeSet<EntityId>) {
        let Layer { scene, inner } = self.subject;
        let old = std::mem::replace(&mut self.expansion.stack, content.stack(scene, |_| inner));
        let new = &self.expansion.stack;
        let shared =
            |one: &[Layer], other: &[Layer]| Vec::from_iter(one.iter().copied().filter(|it| other.contains(it)));
        let is_reordered = shared(&old, new) != shared(new, &old);
        let affected = old.iter().chain(new).filter(|it| is_reordered || old.contains(it) != new.contains(it));
        reshaped.extend(affected.filter_map(|layer| layer.inner).flat_map(|inner| content.mentions(scene, inner)));
    }

    /// Expands again each instance that `reshaped` bears on, and adds all that this may change.
    fn expand(&mut self, content: &Content, reshaped: &mut BTreeSet<EntityId>) {
        let scene = self.subject.scene;
        let is_instance =
            |&entity: &_| self.expansion.is_instance(entity) || content.record(scene, entity).prefab.is_some();
        let instances: BTreeSet<_> =
            reshaped.iter().map(|&it| self.expansion.outermost(it)).filter(is_instance).collect();
        for instance in instances {
            reshaped.extend(self.expansion.collapse(instance));
            self.expansion.expand(content, instance);
            reshaped.extend(self.expansion.parts_of(instance));
            reshaped.extend(content.children(scene, Some(instance)).chain([instance]));
        }

        let has_hidden_namesakes = content.catalog().is_prefab(scene) && content.may_hide(scene);
        let parents = if has_hidden_namesakes { content.subtree(scene, EntityId::WORLD) } else { Vec::new() };
        let children = parents
            .into_iter()
            .flat_map(|it| self.expansion.children(content, (scene, EntityId::WORLD), Some(it), |_| true));
        let suffixed = children.filter(|child| child.is_suffixed).map(|child| child.source).collect();
        reshaped.extend(self.suffixed.symmetric_difference(&suffixed));
        self.suffixed = suffixed;
    }

    fn cook_assets(&mut self, content: &Content, edits: &mut Vec<Edit>) {
        let listed = content.catalog().each_asset().map(|(id, _)| id);
        for id in listed.chain(self.scene.assets().keys().copied()).collect::<BTreeSet<_>>() {
            self.cook_asset(content, id, edits);
        }
    }

    fn cook_asset(&mut self, content: &Content, id: AssetId, edits: &mut Vec<Edit>) {
        let asset = content.catalog().asset(id);
        if asset != self.scene.assets().get(&id) {
            self.emit(Edit::Asset { id, asset: asset.cloned() }, edits);
        }
    }

    /// Those that go come first, so that a module is free for the script that takes it.
    fn cook_scripts(&mut self, content: &Content, edits: &mut Vec<Edit>) {
        let gone = self.scene.gameplay().scripts.keys().copied().filter(|&id| !content.scripts().is_live(id));
        for id in gone.chain(content.scripts().each().map(|(id, _)| id)).collect::<Vec<_>>() {
            self.cook_script(content, id, edits);
        }
    }

    fn cook_script(&mut self, content: &Content, id: ScriptId, edits: &mut Vec<Edit>) {
        let script = content.scripts().source(id);
        if script.as_ref() != self.scene.gameplay().scripts.get(&id) {
            self.emit(Edit::Script { id, script }, edits);
        }
    }

    fn cook_settings(&mut self, content: &Content, edits: &mut Vec<Edit>) {
        if *content.settings() != self.scene.gameplay().settings {
            self.emit(Edit::Settings(content.settings().clone()), edits);
        }
    }

    /// Shallowest first: by an entity's turn its new ancestors are all in their final places, so no edit makes a
    /// cycle on the way. Removals come last, when whatever stays has been moved out from under them.
    fn cook_structure(&mut self, content: &Content, mut moved: BTreeSet<EntityId>, edits: &mut Vec<Edit>) {
        for &entity in moved.iter().filter(|&&entity| entity != EntityId::WORLD) {
            let place = self.place(content, entity);
            self.hierarchy.set_deleted(entity, place.is_some() && !self.expansion.is_active(content, entity));
            self.hierarchy.set_place(entity, place);
        }
        self.hierarchy.break_cycles(&mut moved);
        let mut depths = self.hierarchy.depths(&moved);
        depths.sort_by_key(|&(depth, _)| depth.unwrap_or(usize::MAX));
        for (depth, entity) in depths {
            match (self.scene.tree().place(entity), depth.and(self.hierarchy.place(entity))) {
                (None, Some(_)) => self.reveal(content, entity, edits),
                (Some(old), Some(place)) if *old != place => self.emit(Edit::Move { entity, place }, edits),
                (Some(_), None) => self.emit(Edit::Remove { entity }, edits),
                _ => {}
            }
        }
    }

    /// `None` for an entity that is not there: deleted, in a layer that is not in effect, or in an unloaded payload.
    fn place(&self, content: &Content, entity: EntityId) -> Option<Place> {
        let expansion = &self.expansion;
        let own = || {
            expansion
                .place(content, self.subject.scene, EntityId::WORLD, entity)
                .filter(|_| expansion.is_in_stack(content, entity))
        };
        let place = expansion.part(entity).map_or_else(own, |part| part.unchosen.is_none().then(|| part.place.clone()));
        place.filter(|place| !place.parent.is_some_and(|parent| expansion.is_unloaded(parent)))
    }

    /// Spawns an entity, and whatever was hidden with it.
    fn reveal(&mut self, content: &Content, root: EntityId, edits: &mut Vec<Edit>) {
        let mut waiting = vec![root];
        while let Some(id) = waiting.pop() {
            let Some(place) = self.hierarchy.place(id).filter(|_| !self.scene.tree().contains(id)) else { continue };
            let ((name, suffix), components) = (self.label(content, id), self.components(content, id));
            self.emit(Edit::Spawn(Entity { id, name, suffix, place, components }), edits);
            waiting.extend(self.hierarchy.children(Some(id)));
        }
    }

    fn cook_fields(&mut self, content: &Content, entity: EntityId, edits: &mut Vec<Edit>) {
        let (tree, Some(cooked)) = (self.scene.tree(), self.scene.components(entity)) else { return };
        let mut differences = cooked.edits_to(entity, &self.components(content, entity));
        let (name, suffix) = self.label(content, entity);
        if (tree.name(entity), tree.suffix(entity)) != (Some(&name), suffix) {
            differences.push(Edit::Rename { entity, name, suffix });
        }
        for edit in differences {
            self.emit(edit, edits);
        }
    }

    fn components(&self, content: &Content, entity: EntityId) -> Components {
        let mut components = content.compose(entity, self.expansion.sources(content, entity).into_iter());
        // Its other values are overrides, which mean little without what they override.
        if self.expansion.is_unloaded(entity) {
            ComponentId::all().for_each(|component| components.set_present(component, false));
            return components.in_effect();
        }
        components
    }

    /// An entity's name, and the suffix that a prefab forces on its path.
    pub(crate) fn label(&self, content: &Content, entity: EntityId) -> (Arc<str>, Option<EntityId>) {
        let name = self.name(content, entity);
        let is_suffixed = self.expansion.part(entity).map(|part| part.is_suffixed).unwrap_or_else(|| {
            let parent = self.hierarchy.written_parent(entity);
            self.suffixed.contains(&entity)
                || parent.is_some_and(|parent| self.expansion.has_part_named(content, parent, &name))
        });
        (name, is_suffixed.then(|| self.origin(entity).1))
    }

    pub(crate) fn emit(&mut self, edit: Edit, edits: &mut Vec<Edit>) {
        self.scene.apply(&edit).expect("the stage orders its edits so that each one fits");
        let tree = self.scene.tree();
        if let Edit::Spawn(Entity { id: entity, .. }) | Edit::Move { entity, .. } | Edit::Rename { entity, .. } = edit
            && let Some(name) = tree.name(entity)
            && tree.namesakes(tree.parent(entity), name).nth(1).is_some()
        {
            self.shared_names.insert((tree.parent(entity), weft_format::prim_name(name)));
        }
        let has_script = |&entity: &_| self.scene.components(entity).is_some_and(|it| it.has(ComponentId::Script));
        self.scripted.extend(edit.entity().filter(has_script));
        edits.push(edit);
    }
}
