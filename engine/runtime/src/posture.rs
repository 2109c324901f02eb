//! What animation does to a world.

use std::sync::Arc;

use weft_format::{
    EntityId, Model, Posture,
    schema::{ComponentId, MeshAsset, MorphWeight},
};

use crate::{LocalPose, World};

impl World {
    /// The entity that draws a model whole, or stands for its origin, when `entity` is that, a node of it, or above it.
    pub fn model_of(&self, entity: EntityId) -> Option<EntityId> {
        let is_model = |&it: &EntityId| {
            self.typed::<MeshAsset>(it).is_some_and(|it| it.asset.is_some() && matches!(&*it.node, "" | Model::ORIGIN))
        };
        let below = || self.tree().walk(Some(entity)).map(|(below, _)| below).find(is_model);
        self.model_origin(entity).or_else(below)
    }

    /// The entities that stand for a model's origin and nodes, each with its node's name.
    pub fn model_nodes(&self, origin: EntityId) -> impl Iterator<Item = (Arc<str>, EntityId)> {
        let asset = self.typed::<MeshAsset>(origin).and_then(|model| model.asset);
        let node_of =
            move |entity| self.typed::<MeshAsset>(entity).filter(|it| it.asset == asset && !it.node.is_empty());
        let is_own = move |entity| entity == origin || node_of(entity).is_none_or(|it| &*it.node != Model::ORIGIN);
        let own = self.tree().walk_where(Some(origin), is_own).filter(move |&(entity, _)| is_own(entity));
        own.filter_map(move |(entity, _)| Some((node_of(entity)?.node.clone(), entity)))
    }

    /// Poses a model's nodes all at once. `None` for the posture says that nothing animates the model any more.
    pub fn pose_model(
        &mut self,
        model: EntityId,
        nodes: impl IntoIterator<Item = (EntityId, LocalPose)>,
        posture: Option<Posture>,
    ) {
        let Some(handle) = self.handle(model) else { return };
        for (entity, pose) in nodes.into_iter().filter(|(_, pose)| pose.is_finite()) {
            if let Some(handle) = self.handle(entity) {
                self.nodes[handle].pose = pose;
            }
        }
        match posture {
            Some(posture) => self.postures.insert(model, Arc::new(posture)),
            None => self.postures.remove(&model),
        };
        self.mark(model, handle);
        self.hand_down(model, handle);
    }

    /// Says whether an entity stands for a node that has no mesh. Unless it has more to it, no renderer hears of it.
    pub fn set_bare(&mut self, entity: EntityId, is_bare: bool) {
        let is_only_a_node = self.components(entity).is_some_and(|it| it.present().count() == 2);
        if let Some(handle) = self.handle(entity) {
            self.nodes[handle].is_bare = is_bare && is_only_a_node;
            self.mark(entity, handle);
        }
    }

    pub fn is_bare(&self, entity: EntityId) -> bool {
        self.node(entity).is_some_and(|node| node.is_bare)
    }

    pub fn posture(&self, model: EntityId) -> Option<&Posture> {
        self.postures.get(&model).map(|posture| &**posture)
    }

    pub fn is_animated(&self, model: EntityId) -> bool {
        !self.postures.is_empty() && self.postures.contains_key(&model)
    }

    /// The outermost animated model that it is inside.
    pub fn animated_around(&self, entity: EntityId) -> Option<EntityId> {
        let above = self.tree().lineage(entity).skip(1).take_while(|_| !self.postures.is_empty());
        above.filter(|above| self.postures.contains_key(above)).last()
    }

    /// What the entity and its children say of morphs.
    pub(crate) fn morphs_at(&self, entity: EntityId) -> impl Iterator<Item = (Arc<str>, f32)> {
        let is_any = self.with_component(ComponentId::MorphWeight).len() > 0;
        let helpers = self.tree().children(Some(entity)).filter(|&child| !self.has(child, ComponentId::MeshAsset));
        let holders = is_any.then(|| [entity].into_iter().chain(helpers)).into_iter().flatten();
        let weights = holders.filter(|&holder| self.is_enabled(holder)).filter_map(|holder| self.get(holder));
        weights.map(|MorphWeight { morph, weight }| (morph, weight as f32))
    }

    /// Call it before and after a change to an entity that may have a `MorphWeight`.
    pub(crate) fn mark_morphed(&mut self, entity: EntityId) {
        if self.has(entity, ComponentId::MorphWeight) {
            let model =
                if self.has(entity, ComponentId::MeshAsset) { Some(entity) } else { self.tree().parent(entity) };
            let below = model.into_iter().flat_map(|model| self.tree().walk(Some(model)));
            for (entity, handle) in below.filter_map(|(it, _)| Some((it, self.handle(it)?))).collect::<Vec<_>>() {
                self.mark(entity, handle);
            }
        }
    }
}
