//! What a world asks for: which entities are bodies, and which shapes belong to them.
//!
//! A body is an entity with a `RigidBody` or a `Character`, or with a `Collider` and neither of those above it. A part
//! is an entity that gives a body one shape. Its holder is the entity whose components say how it collides: itself, or
//! an ancestor that draws nothing and so collides as what its descendants draw.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Loaded, Model,
    schema::{
        BodyKind, Character, Collider, ColliderKind, ColliderShape, ComponentId, MeshAsset, RenderShape, RigidBody,
        Shape, TileLayer,
    },
};
use weft_runtime::World;

use crate::shape::{Form, ModelForm};

/// In kilograms, for a character without a `RigidBody`.
const CHARACTER_MASS: f64 = 70.0;

pub(crate) fn declares_body(world: &World, entity: EntityId) -> bool {
    world.components(entity).is_some_and(|it| it.has(ComponentId::RigidBody) || it.has(ComponentId::Character))
}

pub(crate) fn is_holder(world: &World, entity: EntityId) -> bool {
    declares_body(world, entity) || has_collider(world, entity)
}

/// A solid tile layer has one without saying so.
fn has_collider(world: &World, entity: EntityId) -> bool {
    let is_solid = |layer: TileLayer| layer.solid;
    world.components(entity).is_some_and(|it| it.has(ComponentId::Collider) || it.get().is_some_and(is_solid))
}

/// The body that an entity is, or moves with.
pub(crate) fn body_of(world: &World, entity: EntityId) -> Option<EntityId> {
    let lineage = || world.tree().lineage(entity);
    let declared = lineage().find(|&above| declares_body(world, above));
    declared.or_else(|| lineage().find(|&above| has_collider(world, above)))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodySpec {
    pub(crate) rigid: RigidBody,
    pub(crate) character: Option<Character>,
}

impl BodySpec {
    pub(crate) fn of(world: &World, entity: EntityId) -> Option<Self> {
        if !world.is_enabled(entity) || !is_holder(world, entity) || body_of(world, entity) != Some(entity) {
            return None;
        }
        let character = world.get::<Character>(entity);
        let implied = || match character {
            Some(_) => RigidBody { kind: BodyKind::Kinematic, mass: CHARACTER_MASS, ..RigidBody::default() },
            None => RigidBody { kind: BodyKind::Static, ..RigidBody::default() },
        };
        Some(Self { rigid: world.get(entity).unwrap_or_else(implied), character })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PartSpec {
    pub(crate) body: EntityId,
    pub(crate) holder: EntityId,
    pub(crate) form: Form,
    pub(crate) is_sensor: bool,
    /// One bit for each layer.
    pub(crate) layers: u32,
    pub(crate) mask: u32,
    pub(crate) friction: f64,
    pub(crate) restitution: f64,
}

impl PartSpec {
    pub(crate) fn of(world: &World, loaded: &Loaded, entity: EntityId) -> Option<Self> {
        let holder = world.tree().lineage(entity).find(|&above| is_holder(world, above))?;
        if !world.is_enabled(entity) || (holder != entity && draws(world, holder)) {
            return None;
        }
        let body = body_of(world, holder)?;
        let BodySpec { rigid, character } = BodySpec::of(world, body)?;
        let collider = world.get::<Collider>(holder).unwrap_or_default();
        let sized = |shape| (holder == entity).then_some(Form::Simple(shape, collider.size, collider.center));
        // A mesh is hollow: it makes a poor body, and a sensor that does not notice what is inside it.
        let needs_inside = rigid.kind == BodyKind::Dynamic || character.is_some() || collider.sensor;
        let form = match collider.shape {
            ColliderShape::None => None,
            ColliderShape::Box => sized(Shape::Box),
            ColliderShape::Sphere => sized(Shape::Sphere),
            ColliderShape::Capsule => sized(Shape::Capsule),
            ColliderShape::Cylinder => sized(Shape::Cylinder),
            ColliderShape::Auto if holder == entity && is_bare(world, entity) => sized(Shape::Box),
            ColliderShape::Auto => drawn(world, loaded, entity, holder, |imported| match imported {
                ColliderKind::Mesh if needs_inside => ColliderKind::Hull,
                kind => kind,
            }),
            ColliderShape::Hull => drawn(world, loaded, entity, holder, |_| ColliderKind::Hull),
            ColliderShape::Mesh => drawn(world, loaded, entity, holder, |_| ColliderKind::Mesh),
        };
        Some(Self {
            body,
            holder,
            form: form?,
            is_sensor: collider.sensor,
            layers: 1 << ((collider.layer.round() as u32).clamp(1, 16) - 1),
            mask: collider.mask.round() as u32,
            friction: rigid.friction,
            restitution: rigid.restitution,
        })
    }
}

/// A model's origin draws nothing itself: its nodes are entities below it.
fn draws(world: &World, entity: EntityId) -> bool {
    let is_drawn = |model: MeshAsset| model.asset.is_some() && &*model.node != Model::ORIGIN;
    world.has(entity, ComponentId::RenderShape) || world.get(entity).is_some_and(is_drawn)
}

/// An unseen wall or trigger: it has a `Collider` or a `Character`, and nothing to take a shape from.
fn is_bare(world: &World, entity: EntityId) -> bool {
    let is_source = |below| draws(world, below) || (below != entity && is_holder(world, below));
    (world.has(entity, ComponentId::Collider) || world.has(entity, ComponentId::Character))
        && !world.has(entity, ComponentId::TileLayer)
        && !world.tree().walk(Some(entity)).any(|(below, _)| is_source(below))
}

/// `choose` is given what the model was imported to collide as.
fn drawn(
    world: &World,
    loaded: &Loaded,
    entity: EntityId,
    holder: EntityId,
    choose: impl Fn(ColliderKind) -> ColliderKind,
) -> Option<Form> {
    let Some(MeshAsset { asset: Some(asset), node, .. }) = world.get(entity) else {
        return world.get(entity).map(|RenderShape { shape, size, .. }| Form::Simple(shape, size, DVec3::ZERO));
    };
    let model = loaded.model(asset)?;
    let node = if node.is_empty() { None } else { Some(model.node(&node)?) };
    let is_wanted = node.is_none_or(|node| holder == entity || model.collides(&model.nodes[node]));
    let kind = choose(model.collider);
    (is_wanted && kind != ColliderKind::None).then_some(Form::Model(ModelForm { asset, node, kind }))
}
