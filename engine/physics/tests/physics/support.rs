//! A world and its physics, driven as a game drives them.

use glam::{DQuat, DVec3};
use serde_json::{Value as Json, json};
use weft_format::{Components, Edit, Entity, EntityId, Loaded, Place, schema::ComponentId};
use weft_physics::{Contact, Drive, Hit, Physics};
use weft_runtime::World;

pub(crate) const TICK: f64 = 1.0 / 60.0;

pub(crate) struct Lab {
    pub(crate) world: World,
    pub(crate) physics: Physics,
    pub(crate) loaded: Loaded,
    events: Vec<Contact>,
    spawned: u64,
}

impl Lab {
    pub(crate) fn empty() -> Self {
        let (mut world, loaded) = (World::default(), Loaded::default());
        world.take_journal();
        Self { physics: Physics::new(&world, &loaded), world, loaded, events: Vec::new(), spawned: 0 }
    }

    /// With a floor whose top is at zero.
    pub(crate) fn floored() -> Self {
        let mut lab = Self::empty();
        lab.block([0.0, -0.5, 0.0], [100.0, 1.0, 100.0]);
        lab
    }

    pub(crate) fn block(&mut self, at: [f64; 3], size: [f64; 3]) -> EntityId {
        self.add(at, json!({ "RenderShape": { "size": size }, "RigidBody": { "kind": "static" } }))
    }

    /// A cube of one metre, with these fields of a `RigidBody`.
    pub(crate) fn cube(&mut self, at: [f64; 3], body: Json) -> EntityId {
        self.add(at, json!({ "RenderShape": {}, "RigidBody": body }))
    }

    pub(crate) fn add(&mut self, at: [f64; 3], components: Json) -> EntityId {
        self.add_under(None, at, components)
    }

    /// The entities are called `E1`, `E2` and so on.
    pub(crate) fn add_under(
        &mut self,
        parent: impl Into<Option<EntityId>>,
        at: [f64; 3],
        components: Json,
    ) -> EntityId {
        self.spawned += 1;
        // Out of order, as ids are in a project.
        let id = EntityId(self.spawned.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes());
        let mut all = Components::default();
        let position = json!({ "Transform": { "translation": at } });
        edits(id, &position).iter().chain(&edits(id, &components)).for_each(|edit| all.apply(edit));
        let (name, place) = (format!("E{}", self.spawned).into(), self.world.tree().end_of(parent.into()));
        self.apply(&Edit::Spawn(Entity { id, name, suffix: None, place, components: all }));
        id
    }

    /// A component that is `null` is removed.
    pub(crate) fn set(&mut self, entity: EntityId, components: Json) {
        edits(entity, &components).iter().for_each(|edit| self.world.apply(edit).unwrap());
        self.sync();
    }

    pub(crate) fn remove(&mut self, entity: EntityId) {
        self.apply(&Edit::Remove { entity });
    }

    pub(crate) fn reparent(&mut self, entity: EntityId, parent: Option<EntityId>) {
        self.apply(&Edit::Move { entity, place: Place { parent, ..Place::default() } });
    }

    pub(crate) fn enable(&mut self, entity: EntityId, is_enabled: bool) {
        self.world.set_enabled(entity, is_enabled);
        self.sync();
    }

    /// As a script moves it.
    pub(crate) fn shift(&mut self, entity: EntityId, by: [f64; 3]) {
        self.world.set_world_pose(entity, self.at(entity) + DVec3::from(by), self.rotation(entity));
    }

    pub(crate) fn drive(&mut self, entity: EntityId, drive: Drive) {
        self.physics.drive(&self.world, entity, drive).unwrap();
    }

    pub(crate) fn sync(&mut self) {
        let journal = self.world.take_journal();
        self.physics.sync(&self.world, &self.loaded, &journal);
    }

    pub(crate) fn step(&mut self, seconds: f64) {
        self.sync();
        self.physics.step(&mut self.world, seconds);
        self.events.extend(self.physics.events());
    }

    pub(crate) fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.step(TICK));
    }

    /// Since the last call.
    pub(crate) fn events(&mut self) -> Vec<Contact> {
        std::mem::take(&mut self.events)
    }

    pub(crate) fn at(&self, entity: EntityId) -> DVec3 {
        self.world.world_pose(entity).unwrap().0
    }

    pub(crate) fn rotation(&self, entity: EntityId) -> DQuat {
        self.world.world_pose(entity).unwrap().1
    }

    pub(crate) fn degrees(&self, entity: EntityId) -> DVec3 {
        self.rotation(entity).to_scaled_axis().map(f64::to_degrees)
    }

    pub(crate) fn velocity(&self, entity: EntityId) -> DVec3 {
        self.physics.linear_velocity(entity).unwrap()
    }

    pub(crate) fn spin(&self, entity: EntityId) -> DVec3 {
        self.physics.angular_velocity(entity).unwrap()
    }

    pub(crate) fn is_on_ground(&self, entity: EntityId) -> bool {
        self.physics.is_on_ground(entity, 0.08).unwrap()
    }

    pub(crate) fn ray(&self, origin: [f64; 3], direction: DVec3) -> Option<Hit> {
        self.physics.raycast(origin.into(), direction, f64::INFINITY, None).unwrap()
    }

    /// Of the highest surface there, to the centimetre.
    pub(crate) fn height(&self, x: f64, z: f64) -> Option<f64> {
        self.ray([x, 20.0, z], DVec3::NEG_Y).map(|hit| (hit.position.y * 100.0).round() / 100.0)
    }

    fn apply(&mut self, edit: &Edit) {
        self.world.apply(edit).unwrap();
        self.sync();
    }
}

fn edits(entity: EntityId, components: &Json) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (name, fields) in components.as_object().unwrap() {
        let component = ComponentId::find(name).unwrap();
        edits.push(Edit::Component { entity, component, present: !fields.is_null() });
        for (name, json) in fields.as_object().into_iter().flatten() {
            let field = component.find_field(name).unwrap();
            edits.push(Edit::Set { entity, field, value: Some(field.kind().from_json(json).unwrap()) });
        }
    }
    edits
}

#[track_caller]
pub(crate) fn near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub(crate) fn close(found: DVec3, expected: [f64; 3], tolerance: f64) {
    assert!(found.abs_diff_eq(expected.into(), tolerance), "{found} is not within {tolerance} of {expected:?}");
}
