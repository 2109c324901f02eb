//! A composed scene, and where each thing in it comes from.

use std::{collections::HashSet, sync::Arc};

use weft_format::{EntityId, LayerId, Order, Place, Scene, segment};

use crate::{Catalog, Content, Layer, Loading, Record, Seat, Source, composition::Composition};

#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    content: &'a Content,
    composition: &'a Composition,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(content: &'a Content, composition: &'a Composition) -> Self {
        Self { content, composition }
    }

    /// The scene or prefab.
    pub fn id(self) -> LayerId {
        self.composition.subject.scene
    }

    /// The scene or prefab, with the variant that this stage shows it in.
    pub fn subject(self) -> Layer {
        self.composition.subject
    }

    pub fn scene(self) -> &'a Scene {
        &self.composition.scene
    }

    pub fn content(self) -> &'a Content {
        self.content
    }

    pub fn catalog(self) -> &'a Catalog {
        self.content.catalog()
    }

    /// The scene's own layers that are in effect, strongest first.
    pub fn stack(self) -> &'a [Layer] {
        &self.composition.expansion.stack
    }

    /// The layers of an instance's prefab that are in effect, strongest first.
    pub fn stack_of(self, instance: EntityId) -> &'a [Layer] {
        self.composition.expansion.stack_of(instance)
    }

    /// Every opinion on an entity, strongest first.
    pub fn sources(self, entity: EntityId) -> impl DoubleEndedIterator<Item = Source<'a>> {
        self.composition.expansion.sources(self.content, entity).into_iter()
    }

    /// The opinions that are weaker than any that `layer`, which is one of the scene's own, could have.
    pub fn sources_below(self, entity: EntityId, layer: Layer) -> impl DoubleEndedIterator<Item = Source<'a>> {
        let above = self.stack().iter().position(|&it| it == layer).map_or(&[][..], |index| &self.stack()[..=index]);
        self.sources(entity).filter(move |source| !above.contains(&source.layer))
    }

    /// An entity's name, even if it does not show.
    pub fn name(self, entity: EntityId) -> Arc<str> {
        self.composition.name(self.content, entity)
    }

    /// The scene or prefab that defines an entity, and the id that it has there.
    pub fn origin(self, entity: EntityId) -> (LayerId, EntityId) {
        self.composition.origin(entity)
    }

    /// What is said of an entity where it is defined.
    pub fn record(self, entity: EntityId) -> &'a Record {
        let (scene, source) = self.origin(entity);
        self.content.record(scene, source)
    }

    /// `None` unless it is an instance.
    pub fn loading(self, entity: EntityId) -> Option<Loading> {
        let (scene, source) = self.origin(entity);
        self.content
            .instance_record(scene, source)
            .filter(|record| record.prefab.is_some())
            .map(|record| record.loading)
    }

    /// For a part of an instance, the outermost instance: the one that this scene defines.
    pub fn instance_around(self, entity: EntityId) -> Option<EntityId> {
        Some(self.composition.expansion.outermost(entity)).filter(|&instance| instance != entity)
    }

    /// For a part of an instance, the innermost instance.
    pub fn owner(self, entity: EntityId) -> Option<EntityId> {
        self.composition.expansion.part(entity).map(|part| part.instance)
    }

    /// All that an instance brings, at any depth, hidden or not.
    pub fn parts_of(self, instance: EntityId) -> Vec<EntityId> {
        self.composition.expansion.parts_of(instance)
    }

    /// The children that an `active` opinion hides.
    pub fn hidden_children(self, parent: EntityId) -> impl Iterator<Item = EntityId> {
        self.composition.hierarchy.deleted_children(parent)
    }

    /// The child with this path segment or name, even if it is hidden.
    pub fn child(self, parent: Option<EntityId>, name: &str) -> Option<EntityId> {
        let is_named = |&child: &EntityId| {
            let (own, suffix) = self.composition.label(self.content, child);
            *own == *name || segment(&own, suffix) == name
        };
        self.scene().tree().child(parent, name).or_else(|| self.hidden_children(parent?).find(is_named))
    }

    /// How to write a place under `parent`, which may be a part of an instance.
    pub fn seat(self, parent: Option<EntityId>, order: Order) -> Seat {
        let instance = parent.and_then(|parent| self.instance_around(parent));
        let part = parent.zip(instance).map(|(parent, instance)| parent.relative_to(instance));
        Seat { place: Place { parent: instance.or(parent), order }, part }
    }

    /// The seat after the last child of `parent`, whether or not that shows.
    pub fn end_of(self, parent: Option<EntityId>) -> Seat {
        let mut seat = self.seat(parent, self.scene().tree().end_of(parent).order);
        let after_hidden = Order::after(self.content.hierarchy(self.id()).last_order(seat.place.parent));
        seat.place.order = seat.place.order.max(after_hidden);
        seat
    }

    /// The seat just ahead of `sibling`, or `None` if that is a part of an instance: those come before all others.
    pub fn ahead_of(self, sibling: EntityId) -> Option<Seat> {
        let tree = self.scene().tree();
        let place = tree.place(sibling).filter(|_| self.owner(sibling).is_none())?;
        let before = tree.previous(sibling).and_then(|before| tree.place(before));
        Some(self.seat(place.parent, Order::between(before.map(|it| &it.order), Some(&place.order))))
    }

    /// The parent that was written for an entity, even if it does not show or hangs elsewhere to break a cycle. For a
    /// part, its instance.
    pub fn written_parent(self, entity: EntityId) -> Option<EntityId> {
        self.instance_around(entity).or_else(|| self.content.hierarchy(self.id()).written_parent(entity))
    }

    /// The entities that hang under the world in place of their written parent, because it is inside them.
    pub fn cycle_breakers(self) -> impl Iterator<Item = EntityId> {
        self.content.hierarchy(self.id()).breakers().filter(move |&entity| self.scene().tree().contains(entity))
    }

    /// Written parents from the nearest up, stopping before any would come round again.
    pub fn written_ancestors(self, entity: EntityId) -> Vec<EntityId> {
        let mut seen = HashSet::from([entity]);
        std::iter::successors(self.written_parent(entity), |&above| self.written_parent(above))
            .take_while(|&above| seen.insert(above))
            .collect()
    }

    /// Whether the scene or one of its instances has the entity, or had it until it was deleted.
    pub fn knows(self, entity: EntityId) -> bool {
        self.content.defines(self.id(), entity) || self.instance_around(entity).is_some()
    }

    /// Each of the scene's own entities that shares a name with the sibling before it, and that one.
    pub fn namesakes(self) -> Vec<[EntityId; 2]> {
        let tree = self.scene().tree();
        let group = |(parent, name): &(Option<EntityId>, String)| tree.namesakes(*parent, name).collect::<Vec<_>>();
        let groups = self.composition.shared_names.iter().map(group);
        groups.flat_map(|group| group.array_windows().copied().collect::<Vec<_>>()).collect()
    }

    pub fn is_deleted(self, entity: EntityId) -> bool {
        self.content.hierarchy(self.id()).is_deleted(entity)
    }

    /// The descendants that show only while `entity` does.
    pub fn dependents(self, entity: EntityId) -> Vec<EntityId> {
        let defined = self.content.subtree(self.id(), entity);
        defined.iter().flat_map(|&it| self.parts_of(it)).chain(defined[1..].iter().copied()).collect()
    }
}
