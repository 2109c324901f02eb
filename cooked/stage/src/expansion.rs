//! The entities that a scene's instances bring, and the opinions that bear on any entity.
//!
//! As in USD, the scene's layers are strongest, and then each prefab from the outermost in. A prefab's variants are
//! stronger than its root layer. An instance is expanded whole, so that costs as much as its prefab is large.

use std::collections::{BTreeSet, HashMap, HashSet};

use smallvec::SmallVec;
use weft_format::{EntityId, LayerId, Order, Place, is_reserved, prim_name};

use crate::{Content, Layer, Loading, Source};

#[derive(Clone, Debug)]
pub(crate) struct Expansion {
    pub(crate) scene: LayerId,
    /// The scene's own layers in effect, strongest first.
    pub(crate) stack: Vec<Layer>,
    /// Whether payloads that are marked as unloaded are expanded all the same.
    loads_everything: bool,
    instances: HashMap<EntityId, Instance>,
    parts: HashMap<EntityId, Part>,
    /// Each prefab, with every instance of it at any depth.
    users: BTreeSet<(LayerId, EntityId)>,
}

#[derive(Clone, Debug)]
struct Instance {
    /// The prefab as written, and the one that this shows.
    prefabs: SmallVec<[LayerId; 2]>,
    /// The prefab's layers in effect, strongest first. None if it is not expanded.
    stack: Vec<Layer>,
    is_unloaded: bool,
    /// Those of its own prefab. A nested instance lists its own.
    parts: Vec<EntityId>,
}

/// An entity that a prefab defines, in one instance.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) instance: EntityId,
    pub(crate) prefab: LayerId,
    pub(crate) place: Place,
    /// Whether its path ends in the id that it has in the prefab.
    pub(crate) is_suffixed: bool,
    /// The variant that defines it, if the instance has chosen another. It is there all the same, hidden, so that
    /// paths and added children do not depend on the choice.
    pub(crate) unchosen: Option<Layer>,
}

/// An entity that a scene or prefab defines, among its siblings.
pub(crate) struct Child {
    /// The id that it has where it is defined.
    pub(crate) source: EntityId,
    pub(crate) place: Place,
    pub(crate) is_suffixed: bool,
}

impl Expansion {
    pub(crate) fn new(scene: LayerId, stack: Vec<Layer>, loads_everything: bool) -> Self {
        let (instances, parts, users) = Default::default();
        Self { scene, stack, loads_everything, instances, parts, users }
    }

    pub(crate) fn part(&self, entity: EntityId) -> Option<&Part> {
        self.parts.get(&entity)
    }

    pub(crate) fn is_instance(&self, entity: EntityId) -> bool {
        self.instances.contains_key(&entity)
    }

    pub(crate) fn is_unloaded(&self, entity: EntityId) -> bool {
        self.instances.get(&entity).is_some_and(|instance| instance.is_unloaded)
    }

    /// The layers of an instance's prefab that are in effect, strongest first.
    pub(crate) fn stack_of(&self, instance: EntityId) -> &[Layer] {
        self.instances.get(&instance).map_or(&[], |instance| &instance.stack)
    }

    /// The instance that the scene itself defines, of which the entity is a part. Otherwise the entity.
    pub(crate) fn outermost(&self, entity: EntityId) -> EntityId {
        self.owners(entity).last().unwrap_or(entity)
    }

    pub(crate) fn users(&self, prefab: LayerId) -> impl Iterator<Item = EntityId> {
        let range = (prefab, EntityId::default())..=(prefab, EntityId([u8::MAX; 8]));
        self.users.range(range).map(|&(_, instance)| instance)
    }

    /// All that an instance brings, at any depth.
    pub(crate) fn parts_of(&self, instance: EntityId) -> Vec<EntityId> {
        let own = |instance| self.instances.get(&instance).map_or(&[][..], |instance| &instance.parts);
        let (mut found, mut next) = (own(instance).to_vec(), 0);
        while let Some(&part) = found.get(next) {
            found.extend(own(part));
            next += 1;
        }
        found
    }

    /// Every opinion on an entity, strongest first.
    pub(crate) fn sources<'a>(&self, content: &'a Content, entity: EntityId) -> SmallVec<[Source<'a>; 4]> {
        let sites = self.stack.iter().map(|&layer| (layer, entity)).chain(self.inherited_sites(entity));
        sites.filter_map(|(layer, entity)| content.source(layer, entity)).collect()
    }

    /// Each layer of a prefab that may speak of an entity, strongest first, with the id that it has there.
    pub(crate) fn inherited_sites(&self, entity: EntityId) -> impl Iterator<Item = (Layer, EntityId)> {
        let instances: SmallVec<[EntityId; 4]> = [entity].into_iter().chain(self.owners(entity)).collect();
        let part = self.part(entity);
        instances.into_iter().rev().filter(|&instance| !self.is_unloaded(instance)).flat_map(move |instance| {
            let unchosen = part.filter(|part| part.instance == instance).and_then(|part| part.unchosen);
            let layers = unchosen.into_iter().chain(self.stack_of(instance).iter().copied());
            layers.map(move |layer| (layer, entity.relative_to(instance)))
        })
    }

    pub(crate) fn is_active(&self, content: &Content, entity: EntityId) -> bool {
        self.sources(content, entity).iter().find_map(|source| source.opinion.active).unwrap_or(true)
    }

    /// Whether the layer that defines one of the scene's own entities is in effect.
    pub(crate) fn is_in_stack(&self, content: &Content, entity: EntityId) -> bool {
        self.stack.contains(&Layer { scene: self.scene, inner: content.record(self.scene, entity).home })
    }

    /// Where an entity of `scene` hangs, as seen in `instance`. The scene itself is the instance [`EntityId::WORLD`].
    pub(crate) fn place(
        &self,
        content: &Content,
        scene: LayerId,
        instance: EntityId,
        source: EntityId,
    ) -> Option<Place> {
        let seat = content.seat(scene, source)?;
        let parent = seat.place.parent.map(|parent| parent.inside(instance));
        let part = seat.part.zip(parent).map(|(part, parent)| part.inside(parent));
        let part = part.filter(|&part| self.owners(part).any(|owner| Some(owner) == parent));
        Some(Place { parent: part.or(parent), order: seat.place.order })
    }

    /// Whether a prefab puts a child of this name under `parent`. USD would take another for the same prim.
    pub(crate) fn has_part_named(&self, content: &Content, parent: EntityId, name: &str) -> bool {
        let mut parts =
            [parent].into_iter().chain(self.owners(parent)).filter_map(|it| self.instances.get(&it)).peekable();
        if parts.peek().is_none() {
            return false;
        }
        let name = prim_name(name);
        parts.flat_map(|instance| &instance.parts).any(|id| {
            self.parts.get(id).is_some_and(|part| {
                part.place.parent == Some(parent)
                    && prim_name(&content.name(part.prefab, id.relative_to(part.instance))) == name
            })
        })
    }

    /// What `scene` defines under `parent` in any of its layers, as seen in `instance`. Of namesakes, one keeps
    /// the plain name: the first that `has_priority`, or else the first.
    pub(crate) fn children(
        &self,
        content: &Content,
        (scene, instance): (LayerId, EntityId),
        parent: Option<EntityId>,
        has_priority: impl Fn(EntityId) -> bool,
    ) -> Vec<Child> {
        let child =
            |source| Some(Child { source, place: self.place(content, scene, instance, source)?, is_suffixed: false });
        let mut children: Vec<Child> = content.children(scene, parent).filter_map(child).collect();
        children.retain(|child| content.has_home(scene, child.source));
        children.sort_by_cached_key(|child| (!has_priority(child.source), child.place.order.clone(), child.source));

        let mut names = HashSet::new();
        for Child { source, place, is_suffixed } in &mut children {
            let name = prim_name(&content.name(scene, *source));
            let is_taken = is_reserved(&name) || place.parent.is_some_and(|it| self.has_part_named(content, it, &name));
            *is_suffixed = is_taken || !names.insert((place.parent, name));
        }
        children
    }

    /// Forgets what an instance brought, and returns it.
    pub(crate) fn collapse(&mut self, instance: EntityId) -> Vec<EntityId> {
        let parts = self.parts_of(instance);
        for &entity in parts.iter().chain([&instance]) {
            self.parts.remove(&entity);
            for prefab in self.instances.remove(&entity).into_iter().flat_map(|instance| instance.prefabs) {
                self.users.remove(&(prefab, entity));
            }
        }
        parts
    }

    /// Expands one of the scene's own entities, if it is an instance.
    pub(crate) fn expand(&mut self, content: &Content, entity: EntityId) {
        if content.defines(self.scene, entity) && !self.parts.contains_key(&entity) {
            self.expand_at(content, (self.scene, entity), entity, 1);
        }
    }

    /// It recurses once for each level of nesting, which [`Content::link`] bounds.
    fn expand_at(&mut self, content: &Content, (scene, source): (LayerId, EntityId), id: EntityId, depth: usize) {
        let record = content.record(scene, source);
        let Some(written) = record.prefab else { return };
        let is_unloaded = record.loading == Loading::Unloaded && !self.loads_everything;
        // A nested payload is expanded all the same, so that children added under its parts are hidden with them.
        let prefab = content.link(scene, written).ok().filter(|_| !is_unloaded || depth > 1);
        let sources = self.sources(content, id);
        let chosen = |set| sources.iter().filter_map(move |source| source.opinion.variant(set));
        let stack = prefab.map(|prefab| content.stack(prefab, chosen)).unwrap_or_default();
        let prefabs: SmallVec<_> = [written].into_iter().chain(prefab.filter(|&prefab| prefab != written)).collect();
        self.users.extend(prefabs.iter().map(|&prefab| (prefab, id)));
        self.instances.insert(id, Instance { prefabs, stack, is_unloaded, parts: Vec::new() });
        let Some(prefab) = prefab else { return };

        let (mut parts, mut waiting) = (Vec::new(), vec![EntityId::WORLD]);
        while let Some(parent) = waiting.pop() {
            let children = self.children(content, (prefab, id), Some(parent), |_| true);
            for (index, Child { source, place, is_suffixed }) in (0..).zip(children) {
                let part = source.inside(id);
                // Only ids that someone made up to collide can be taken.
                if !self.parts.contains_key(&part) && !content.defines(self.scene, part) {
                    let home = Layer { scene: prefab, inner: content.record(prefab, source).home };
                    let unchosen = Some(home).filter(|home| !self.stack_of(id).contains(home));
                    let place = Place { order: Order::inherited(depth, index), ..place };
                    self.parts.insert(part, Part { instance: id, prefab, place, is_suffixed, unchosen });
                    self.expand_at(content, (prefab, source), part, depth + 1);
                    parts.push(part);
                    waiting.push(source);
                }
            }
        }
        self.instances.entry(id).and_modify(|instance| instance.parts = parts);
    }

    /// The instances that an entity is a part of, from the innermost out.
    fn owners(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        let owner = |entity: &EntityId| self.parts.get(entity).map(|part| part.instance);
        std::iter::successors(owner(&entity), owner)
    }
}
