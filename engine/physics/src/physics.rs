//! The simulation's state, and how it keeps up with a world.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::{math::Pose, pipeline::PhysicsWorld};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId, Loaded,
    schema::{ComponentId, MeshAsset},
};
use weft_runtime::{IdMap, Journal, World};

use crate::{
    Contact, Motion, body::Body, character::Walker, contacts::Contacts, joint::Joints, nesting::Nesting, part::Part,
    shape::Solids, space::pose_of, spec::is_holder, warnings::Warnings,
};

const PHYSICAL: [ComponentId; 5] =
    [ComponentId::RigidBody, ComponentId::Character, ComponentId::Collider, ComponentId::Joint, ComponentId::TileLayer];

/// [`Physics::save`] adds what its own encoding leaves out.
#[derive(Default, Serialize, Deserialize)]
pub struct Physics {
    #[serde(skip)]
    pub(crate) rapier: PhysicsWorld,
    pub(crate) bodies: IdMap<Body>,
    pub(crate) parts: IdMap<Part>,
    pub(crate) joints: Joints,
    pub(crate) walkers: BTreeMap<EntityId, Walker>,
    /// The kinematic bodies that have a velocity of their own.
    pub(crate) gliders: BTreeSet<EntityId>,
    /// Where kinematic bodies are to be after the next step.
    pub(crate) goals: BTreeMap<EntityId, Pose>,
    /// The bodies whose mass has to be spread over their shapes again.
    pub(crate) reshaped: BTreeSet<EntityId>,
    pub(crate) nesting: Nesting,
    pub(crate) contacts: Contacts,
    pub(crate) moved: Vec<EntityId>,
    pub(crate) warnings: Warnings,
    /// How many steps Rapier has taken.
    pub(crate) steps: u64,
    #[serde(skip)]
    pub(crate) solids: Solids,
    #[serde(skip)]
    pub(crate) loaded: Loaded,
}

impl Physics {
    /// Whatever happens to the world from here on must reach [`Physics::sync`] in a journal.
    pub fn new(world: &World, loaded: &Loaded) -> Self {
        let mut physics = Self { loaded: loaded.clone(), ..Self::default() };
        physics.take_gravity(world);
        physics.rebuild(world, PHYSICAL.into_iter().flat_map(|component| world.with_component(component)));
        physics
    }

    /// Catches up with the world, and with models that have come or changed. A body keeps whatever the changes do not
    /// name, such as its velocity.
    pub fn sync(&mut self, world: &World, loaded: &Loaded, journal: &Journal) {
        let mut stale = Stale::default();
        for &entity in &journal.rearranged {
            stale.add(world, entity);
            stale.entities.extend(self.parts.get(&entity).into_iter().flat_map(|it| [it.spec.holder, it.spec.body]));
        }
        for &(entity, component) in &journal.edited {
            let is_drawing = matches!(component, ComponentId::RenderShape | ComponentId::MeshAsset);
            if PHYSICAL.contains(&component) || (is_drawing && is_holder(world, entity)) {
                stale.add_subtree(world, entity);
            }
            if PHYSICAL.contains(&component) || is_drawing {
                stale.add(world, entity);
            }
        }
        self.take_gravity(world);
        self.take_models(world, loaded, &mut stale);
        for &entity in &journal.placed {
            let has_strayed = self.bodies.contains_key(&entity) && pose_of(world, entity).is_none();
            if has_strayed || self.warnings.is_flawed(entity) {
                stale.add_subtree(world, entity);
            }
        }
        self.refresh(world, &stale.entities, &journal.placed);
    }

    /// The bodies that the last step moved. Their descendants moved with them.
    pub fn moved(&self) -> &[EntityId] {
        &self.moved
    }

    /// `None` for an entity that has no body.
    pub fn is_asleep(&self, entity: EntityId) -> Option<bool> {
        Some(self.rapier.bodies[self.bodies.get(&entity)?.handle].is_sleeping())
    }

    /// The entities that touch this one, or are in its sensor.
    pub fn touching(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        self.contacts.touching(entity)
    }

    /// What began or ceased to touch in the last step.
    pub fn events(&self) -> &[Contact] {
        self.contacts.events()
    }

    /// How many pairs of shapes are near enough to be checked against each other, which is what a step costs by.
    pub fn pair_count(&self) -> usize {
        let phase = &self.rapier.narrow_phase;
        phase.contact_graph().raw_graph().raw_edges().len() + phase.intersection_graph().raw_graph().raw_edges().len()
    }

    /// What was left out of the simulation since the last call, and why.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.take()
    }

    /// Adds what the world's poses do not show: velocities, sleep, footing and contacts.
    pub fn hash_into(&self, hasher: &mut blake3::Hasher) {
        let mut movable: Vec<_> = self.bodies.iter().filter(|(_, body)| body.motion != Motion::Static).collect();
        movable.sort_by_key(|&(&entity, _)| entity);
        for (entity, body) in movable {
            let (velocity, is_asleep) = (self.velocity(body), self.rapier.bodies[body.handle].is_sleeping());
            let is_standing = self.walkers.get(entity).is_some_and(Walker::is_standing);
            hasher.update(&entity.0).update(&[body.motion as u8, is_asleep.into(), is_standing.into()]);
            for number in velocity.linear.to_array().into_iter().chain(velocity.angular.to_array()) {
                hasher.update(&number.to_le_bytes());
            }
        }
        self.contacts.hash_into(hasher);
    }

    /// Brings these entities and their descendants in line with the world.
    pub(crate) fn rebuild(&mut self, world: &World, roots: impl IntoIterator<Item = EntityId>) {
        let mut stale = Stale::default();
        roots.into_iter().for_each(|root| stale.add_subtree(world, root));
        self.refresh(world, &stale.entities, &[]);
    }

    /// Bodies come before the parts and joints that hang on them.
    fn refresh(&mut self, world: &World, stale: &BTreeSet<EntityId>, placed: &[EntityId]) {
        stale.iter().for_each(|&entity| self.refresh_body(world, entity));
        placed.iter().for_each(|&entity| self.place_body(world, entity));
        stale.iter().for_each(|&entity| self.refresh_part(world, entity));
        placed.iter().for_each(|&entity| self.place_part(world, entity));
        while let Some(entity) = self.reshaped.pop_first() {
            self.weigh(entity);
        }
        for entity in self.joints.affected_by(world, stale) {
            self.refresh_joint(world, entity);
        }
    }

    fn take_gravity(&mut self, world: &World) {
        let gravity = world.gravity().acceleration.as_vec3();
        if std::mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.bodies.iter_mut().for_each(|(_, body)| body.wake_up(true));
        }
    }

    fn take_models(&mut self, world: &World, loaded: &Loaded, stale: &mut Stale) {
        let mut assets = self.loaded.differences(loaded);
        assets.retain(|&asset| self.loaded.model(asset).or(loaded.model(asset)).is_some());
        self.loaded = loaded.clone();
        if assets.is_empty() {
            return;
        }
        self.solids.forget(&assets);
        for entity in world.with_component(ComponentId::MeshAsset) {
            if world.get::<MeshAsset>(entity).and_then(|model| model.asset).is_some_and(|it| assets.contains(&it)) {
                self.remove_part(entity);
                stale.entities.insert(entity);
            }
        }
    }
}

/// The entities to look at again.
#[derive(Default)]
struct Stale {
    entities: BTreeSet<EntityId>,
    /// Those whose descendants are all in.
    walked: BTreeSet<EntityId>,
}

impl Stale {
    /// With the holder above it, whose own shape depends on whether there is any below.
    fn add(&mut self, world: &World, entity: EntityId) {
        self.entities.insert(entity);
        self.entities.extend(world.tree().lineage(entity).skip(1).find(|&above| is_holder(world, above)));
    }

    fn add_subtree(&mut self, world: &World, root: EntityId) {
        let found = world.tree().walk_where(Some(root), |entity| !self.walked.contains(&entity));
        let found: Vec<EntityId> = found.map(|(entity, _)| entity).collect();
        self.entities.extend(&found);
        self.walked.extend(found);
    }
}
