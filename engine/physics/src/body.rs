//! Bodies: making them, changing them, and their velocities.

use glam::{DVec3, Vec3};
use rapier3d::{
    dynamics::{MassProperties, RigidBodyBuilder, RigidBodyHandle, RigidBodyType},
    geometry::Collider,
    math::Pose,
};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId,
    schema::{BodyKind, RigidBody},
};
use weft_runtime::World;

use crate::{
    Movement, Physics,
    shape::THINNEST,
    space::{is_same_place, is_same_pose, pack, pose_of, unpack},
    spec::{BodySpec, declares_body},
    warnings::{Aspect, Flaw},
};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    Static,
    Kinematic,
    Dynamic,
    Character,
}

impl Motion {
    pub(crate) fn of(spec: &BodySpec, is_steered: bool) -> Self {
        match spec.rigid.kind {
            _ if spec.character.is_some() => Self::Character,
            BodyKind::Static => Self::Static,
            _ if is_steered => Self::Character,
            BodyKind::Kinematic => Self::Kinematic,
            BodyKind::Dynamic => Self::Dynamic,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Velocity {
    pub(crate) linear: DVec3,
    /// In radians each second.
    pub(crate) angular: DVec3,
}

impl Velocity {
    fn starting(rigid: &RigidBody) -> Self {
        Self { linear: rigid.velocity, angular: rigid.angular_velocity.map(f64::to_radians) }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) handle: RigidBodyHandle,
    pub(crate) spec: BodySpec,
    pub(crate) motion: Motion,
    /// Of a kinematic body or a character. Rapier keeps a dynamic body's.
    pub(crate) velocity: Velocity,
    /// Set once the game has steered it as a character.
    pub(crate) steering: Option<Movement>,
}

impl Physics {
    /// `None` for an entity that is not itself a body.
    pub fn motion(&self, entity: EntityId) -> Option<Motion> {
        Some(self.bodies.get(&entity)?.motion)
    }

    pub(crate) fn refresh_body(&mut self, world: &World, entity: EntityId) {
        let wanted = BodySpec::of(world, entity).map(|spec| Ok((spec, pose_of(world, entity).ok_or(Flaw::Far)?)));
        let Some((spec, pose)) = self.warnings.note(world, entity, Aspect::Body, wanted.transpose()) else {
            return self.remove_body(entity);
        };
        self.nesting.set(entity, world.tree().lineage(entity).skip(1).find(|&above| declares_body(world, above)));
        let Some(body) = self.bodies.get_mut(&entity) else { return self.insert_body(entity, spec, pose) };
        if body.spec != spec {
            let (old, new) = (Velocity::starting(&body.spec.rigid), Velocity::starting(&spec.rigid));
            body.spec = spec;
            self.configure(entity);
            self.change_velocity(entity, |velocity| Velocity {
                linear: if new.linear == old.linear { velocity.linear } else { new.linear },
                angular: if new.angular == old.angular { velocity.angular } else { new.angular },
            });
        }
    }

    /// Follows a pose that the game or an edit has set.
    pub(crate) fn place_body(&mut self, world: &World, entity: EntityId) {
        let Some(body) = self.bodies.get(&entity) else { return };
        let Some(pose) = pose_of(world, entity) else { return };
        let current = self.rapier.bodies[body.handle].position();
        if is_same_pose(current, &pose) {
            self.goals.remove(&entity);
        } else if body.motion == Motion::Kinematic {
            self.goals.insert(entity, pose);
        } else {
            if let Some(walker) = self.walkers.get_mut(&entity).filter(|_| !is_same_place(current, &pose)) {
                walker.lift();
            }
            self.teleport(body.handle, pose);
        }
    }

    /// Queries see it there at once.
    pub(crate) fn teleport(&mut self, handle: RigidBodyHandle, pose: Pose) {
        let body = &mut self.rapier.bodies[handle];
        body.set_position(pose, true);
        for collider in body.colliders().to_vec() {
            self.publish(collider);
        }
    }

    /// Gives Rapier what the body's spec says. Its pose stays, and so does the velocity of one that goes on moving.
    pub(crate) fn configure(&mut self, entity: EntityId) {
        let Some(velocity) = self.bodies.get(&entity).map(|body| self.velocity(body)) else { return };
        let Some(body) = self.bodies.get_mut(&entity) else { return };
        let (rigid, motion) = (body.spec.rigid, Motion::of(&body.spec, body.steering.is_some()));
        let former = std::mem::replace(&mut body.motion, motion);
        let (handle, body) = (body.handle, &mut self.rapier.bodies[body.handle]);
        let body_type = match motion {
            Motion::Static => RigidBodyType::Fixed,
            Motion::Kinematic | Motion::Character => RigidBodyType::KinematicPositionBased,
            Motion::Dynamic => RigidBodyType::Dynamic,
        };
        body.set_body_type(body_type, true);
        body.set_linear_damping(rigid.linear_damping as f32);
        body.set_angular_damping(rigid.angular_damping as f32);
        body.set_gravity_scale(rigid.gravity_scale as f32, true);
        body.lock_rotations(rigid.lock_rotation, true);
        body.enable_ccd(rigid.continuous);
        self.reshaped.insert(entity);
        if motion == former {
            return;
        }
        if motion == Motion::Character {
            self.walkers.entry(entity).or_default();
        } else {
            self.walkers.remove(&entity);
        }
        if let Some(goal) = self.goals.remove(&entity) {
            self.teleport(handle, goal);
        }
        self.change_velocity(entity, |_| match (former, motion) {
            (Motion::Static, _) | (_, Motion::Kinematic) => Velocity::starting(&rigid),
            (Motion::Dynamic, Motion::Character) => Velocity { angular: DVec3::ZERO, ..velocity },
            _ => velocity,
        });
    }

    /// Spreads a dynamic body's mass evenly over its solid shapes. Without any it turns as a cube would.
    pub(crate) fn weigh(&mut self, entity: EntityId) {
        let Some(body) = self.bodies.get(&entity).filter(|body| body.motion == Motion::Dynamic) else { return };
        let volume: f32 = self.solids_of(body).map(|collider| bounding_half(collider).element_product() * 8.0).sum();
        let shares = self.solids_of(body).map(|collider| share_of_mass(collider, volume.recip()));
        let mut mass = shares
            .reduce(|sum, share| sum + share)
            .unwrap_or_else(|| MassProperties::from_cuboid(1.0, Vec3::splat(0.5)));
        mass.set_mass(body.spec.rigid.mass as f32, true);
        let body = &mut self.rapier.bodies[body.handle];
        body.set_additional_mass_properties(mass, true);
        body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
    }

    /// Its colliders, without the sensors.
    pub(crate) fn solids_of(&self, body: &Body) -> impl Iterator<Item = &Collider> + use<'_> {
        let colliders = self.rapier.bodies[body.handle].colliders().iter();
        colliders.map(|&handle| &self.rapier.colliders[handle]).filter(|collider| !collider.is_sensor())
    }

    /// How it means to move, which for a character is not always how it does.
    pub(crate) fn velocity(&self, body: &Body) -> Velocity {
        if body.motion == Motion::Dynamic { self.solver_velocity(body) } else { body.velocity }
    }

    pub(crate) fn solver_velocity(&self, body: &Body) -> Velocity {
        let body = &self.rapier.bodies[body.handle];
        Velocity { linear: body.linvel().as_dvec3(), angular: body.angvel().as_dvec3() }
    }

    pub(crate) fn change_velocity(&mut self, entity: EntityId, change: impl FnOnce(Velocity) -> Velocity) {
        let Some(velocity) = self.bodies.get(&entity).map(|body| change(self.velocity(body))) else { return };
        let Some(body) = self.bodies.get_mut(&entity) else { return };
        let is_own = matches!(body.motion, Motion::Kinematic | Motion::Character);
        body.velocity = if is_own { velocity } else { Velocity::default() };
        if body.motion == Motion::Dynamic {
            let body = &mut self.rapier.bodies[body.handle];
            body.set_linvel(velocity.linear.as_vec3(), true);
            body.set_angvel(velocity.angular.as_vec3(), true);
        }
        if body.motion == Motion::Kinematic && velocity != Velocity::default() {
            self.gliders.insert(entity);
        } else {
            self.gliders.remove(&entity);
        }
        if let Some(walker) = self.walkers.get_mut(&entity) {
            walker.achieved = velocity.linear;
        }
    }

    fn insert_body(&mut self, entity: EntityId, spec: BodySpec, pose: Pose) {
        let handle = self.rapier.insert_body(RigidBodyBuilder::fixed().pose(pose).user_data(pack([entity; 2])));
        let body = Body { handle, spec, motion: Motion::Static, velocity: Velocity::default(), steering: None };
        self.bodies.insert(entity, body);
        self.configure(entity);
    }

    fn remove_body(&mut self, entity: EntityId) {
        let Some(body) = self.bodies.remove(&entity) else { return };
        for &collider in self.rapier.bodies[body.handle].colliders() {
            let [part, _] = unpack(self.rapier.colliders[collider].user_data);
            self.parts.remove(&part);
        }
        self.rapier.remove_body(body.handle);
        self.walkers.remove(&entity);
        self.gliders.remove(&entity);
        self.goals.remove(&entity);
        self.nesting.set(entity, None);
    }
}

/// A mesh need not be closed, and a hull may be flat, so those weigh as the box around them.
fn share_of_mass(collider: &Collider, density: f32) -> MassProperties {
    let shape = collider.shape();
    let exact = shape.is_convex().then(|| shape.mass_properties(density));
    let boxed = || {
        let middle = Pose::from_translation(shape.compute_local_aabb().center());
        MassProperties::from_cuboid(density, bounding_half(collider)).transform_by(&middle)
    };
    let share = exact.filter(|mass| mass.mass() > 0.0 && mass.local_com.is_finite()).unwrap_or_else(boxed);
    share.transform_by(collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY))
}

fn bounding_half(collider: &Collider) -> Vec3 {
    collider.shape().compute_local_aabb().half_extents().max(Vec3::splat(THINNEST))
}
