//! Joints. Each is a frame that two bodies share when it is made, with some of its axes left free.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DQuat, DVec3};
use rapier3d::{
    dynamics::{
        GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, RigidBodyBuilder, RigidBodyHandle, SpringJoint,
    },
    math::Pose,
    pipeline::PhysicsWorld,
};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId,
    schema::{ComponentId, Joint, JointKind},
};
use weft_runtime::World;

use crate::{
    Physics,
    space::{is_in_reach, relative_to},
    spec::body_of,
    warnings::{Aspect, Flaw},
};

/// So high that only its force limits how soon a motor reaches its speed.
const MOTOR_GAIN: f32 = 1e5;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Joints {
    links: BTreeMap<EntityId, Link>,
    /// The target of each `Joint`, joined or not. One to the world has its own entity.
    targets: BTreeMap<EntityId, EntityId>,
    /// The same, as a target and then its joint.
    aimed_at: BTreeSet<(EntityId, EntityId)>,
    /// The bodies of each joint whose motor runs.
    motors: BTreeMap<EntityId, [RigidBodyHandle; 2]>,
    /// What a joint to the world holds on to.
    ground: Option<RigidBodyHandle>,
    /// The count of steps when one was last made.
    pub(crate) made_at: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Link {
    handle: ImpulseJointHandle,
    joint: Joint,
    /// The target's, and then the entity's own.
    bodies: [RigidBodyHandle; 2],
    frames: [Pose; 2],
}

impl Joints {
    /// The joints that are on these entities, or aim at them.
    pub(crate) fn affected_by(&self, world: &World, stale: &BTreeSet<EntityId>) -> BTreeSet<EntityId> {
        let mut affected = BTreeSet::new();
        for &entity in stale {
            let aiming = self.aimed_at.range((entity, EntityId::default())..).take_while(|it| it.0 == entity);
            affected.extend(aiming.map(|&(_, joint)| joint));
            if world.has(entity, ComponentId::Joint) || self.targets.contains_key(&entity) {
                affected.insert(entity);
            }
        }
        affected
    }

    /// Rapier does not save its list of the joints that it has yet to take in, and this makes it look at each.
    pub(crate) fn touch_all(&self, rapier: &mut PhysicsWorld) {
        self.links.values().for_each(|link| _ = rapier.impulse_joints.get_mut(link.handle, false));
    }

    /// A slow motor's body would be taken for one at rest.
    pub(crate) fn keep_motors_awake(&self, rapier: &mut PhysicsWorld) {
        self.motors.values().flatten().for_each(|&body| rapier.wake_up(body, true));
    }

    fn aim(&mut self, entity: EntityId, joint: Option<&Joint>) {
        if let Some(former) = self.targets.remove(&entity) {
            self.aimed_at.remove(&(former, entity));
        }
        if let Some(target) = joint.map(|joint| joint.target.unwrap_or(entity)) {
            self.targets.insert(entity, target);
            self.aimed_at.insert((target, entity));
        }
    }
}

impl Physics {
    pub(crate) fn refresh_joint(&mut self, world: &World, entity: EntityId) {
        let joint = world.get::<Joint>(entity);
        self.joints.aim(entity, joint.as_ref());
        let former = self.joints.links.remove(&entity);
        let outcome = joint.map_or(Ok(None), |joint| self.plan_joint(world, entity, joint, former.as_ref()));
        let planned = self.warnings.note(world, entity, Aspect::Joint, outcome);
        if let Some(former) = former {
            if planned.as_ref().is_some_and(|link| link.joint == former.joint && link.bodies == former.bodies) {
                self.joints.links.insert(entity, former);
                return;
            }
            self.rapier.remove_impulse_joint(former.handle);
            self.joints.motors.remove(&entity);
        }
        if let Some(mut link) = planned {
            let [target, own] = link.bodies;
            link.handle = self.rapier.insert_impulse_joint(target, own, constraint(&link));
            self.joints.made_at = Some(self.steps);
            if link.joint.motor_force > 0.0 && link.joint.motor_speed != 0.0 {
                self.joints.motors.insert(entity, link.bodies);
            }
            self.joints.links.insert(entity, link);
        }
    }

    /// `None` while either end is disabled, and once its target is destroyed.
    fn plan_joint(
        &mut self,
        world: &World,
        entity: EntityId,
        joint: Joint,
        former: Option<&Link>,
    ) -> Result<Option<Link>, Flaw> {
        if former.is_none() && world.is_enabled(entity) && joint.target.is_some_and(|it| !world.tree().contains(it)) {
            return Err(Flaw::NoTarget);
        }
        if !joint.target.into_iter().chain([entity]).all(|end| world.is_enabled(end)) {
            return Ok(None);
        }
        let own = body_of(world, entity).ok_or(Flaw::Bodiless)?;
        let target = joint.target.and_then(|target| body_of(world, target));
        if target == Some(own) {
            return Err(Flaw::OwnTarget);
        }
        if joint.limited && joint.min > joint.max {
            return Err(Flaw::Backwards);
        }
        let ground = *self.joints.ground.get_or_insert_with(|| self.rapier.insert_body(RigidBodyBuilder::fixed()));
        let handle = |body: EntityId| self.bodies.get(&body).map(|body| body.handle);
        let Some(bodies) = target.map_or(Some(ground), handle).zip(handle(own)).map(<[_; 2]>::from) else {
            return Ok(None);
        };

        // A new limit or motor keeps the pose that the joint counts from.
        let geometry = |it: &Joint| (it.kind, it.target, it.anchor, it.axis, it.target_anchor);
        let frames = match former.filter(|it| it.bodies == bodies && geometry(&it.joint) == geometry(&joint)) {
            Some(former) => former.frames,
            None => {
                let Anchors { ends, axis } = Anchors::of(world, entity, &joint)?;
                let turn = DQuat::from_rotation_arc(DVec3::X, axis);
                [relative_to(world, target, ends[0], turn), relative_to(world, Some(own), ends[1], turn)]
            }
        };
        Ok(Some(Link { handle: ImpulseJointHandle::invalid(), joint, bodies, frames }))
    }
}

/// Where a joint is in the world.
pub(crate) struct Anchors {
    /// The target's, and then the entity's own. Only a spring's differ.
    pub(crate) ends: [DVec3; 2],
    pub(crate) axis: DVec3,
}

impl Anchors {
    pub(crate) fn of(world: &World, entity: EntityId, joint: &Joint) -> Result<Self, Flaw> {
        let matrix = world.matrix(Some(entity));
        let own = matrix.transform_point3(joint.anchor);
        let far_end = world.matrix(joint.target).transform_point3(joint.target_anchor);
        let ends = [if joint.kind == JointKind::Spring { far_end } else { own }, own];
        if !ends.into_iter().all(is_in_reach) {
            return Err(Flaw::FarAnchor);
        }
        let along = matrix.transform_vector3(joint.axis).try_normalize().ok_or(Flaw::NoAxis);
        // In a mirror, things turn the other way.
        let about = along.map(|axis| axis * matrix.matrix3.determinant().signum());
        let axis = match joint.kind {
            JointKind::Slider => along?,
            JointKind::Hinge => about?,
            JointKind::Fixed | JointKind::Ball | JointKind::Spring => about.unwrap_or(DVec3::Y),
        };
        Ok(Self { ends, axis })
    }
}

fn constraint(Link { joint, frames, .. }: &Link) -> GenericJoint {
    use JointAxis::{AngX, AngY, AngZ, LinX};

    let (mut constraint, free): (GenericJoint, &[JointAxis]) = match joint.kind {
        JointKind::Fixed => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), &[]),
        JointKind::Hinge => (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), &[AngX]),
        JointKind::Slider => (GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES), &[LinX]),
        JointKind::Ball => (GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES), &[AngX, AngY, AngZ]),
        JointKind::Spring => {
            (SpringJoint::new(joint.length as f32, joint.stiffness as f32, joint.damping as f32).data, &[])
        }
    };
    let unit = |number: f64| if joint.kind == JointKind::Slider { number as f32 } else { number.to_radians() as f32 };
    for &axis in free.iter().filter(|_| joint.limited) {
        constraint.set_limits(axis, [joint.min, joint.max].map(unit));
    }
    if let Some(&axis) = free.first().filter(|_| joint.motor_force > 0.0) {
        constraint.set_motor_velocity(axis, unit(joint.motor_speed), MOTOR_GAIN);
        constraint.set_motor_max_force(axis, joint.motor_force as f32);
    }
    *constraint.set_local_frame1(frames[0]).set_local_frame2(frames[1]).set_contacts_enabled(joint.collide)
}
