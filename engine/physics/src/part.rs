//! Colliders: one for each entity that gives a body a shape.

use glam::Vec3;
use rapier3d::{
    dynamics::CoefficientCombineRule,
    geometry::{ActiveCollisionTypes, ColliderBuilder, ColliderHandle, Group, InteractionGroups, InteractionTestMode},
    math::Pose,
    pipeline::ActiveEvents,
};
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::World;

use crate::{
    Physics,
    shape::Solid,
    space::{Stretch, is_in_reach, is_same_pose, pack, relative_to},
    spec::PartSpec,
    warnings::{Aspect, Flaw},
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) spec: PartSpec,
    pub(crate) handle: ColliderHandle,
    stretch: Stretch,
    /// What its shape was made for, which is very nearly `stretch`.
    pub(crate) shaped_for: Stretch,
    /// From the entity's origin to the shape's.
    offset: Vec3,
    /// The count of steps when it was made.
    pub(crate) made_at: u64,
}

impl Physics {
    pub(crate) fn refresh_part(&mut self, world: &World, entity: EntityId) {
        let spec = PartSpec::of(world, &self.loaded, entity).filter(|spec| self.bodies.contains_key(&spec.body));
        if spec.is_some() && self.parts.get(&entity).map(|part| &part.spec) == spec.as_ref() {
            return self.place_part(world, entity);
        }
        self.remove_part(entity);
        let outcome = spec.map_or(Ok(None), |spec| self.insert_part(world, entity, spec));
        self.warnings.note(world, entity, Aspect::Part, outcome);
    }

    /// Follows a change of scale, or a move within its body. A move with its body changes nothing.
    pub(crate) fn place_part(&mut self, world: &World, entity: EntityId) {
        if let Err(flaw) = self.fit_part(world, entity) {
            self.remove_part(entity);
            self.warnings.note::<()>(world, entity, Aspect::Part, Err(flaw));
        }
    }

    pub(crate) fn remove_part(&mut self, entity: EntityId) {
        if let Some(part) = self.parts.remove(&entity) {
            self.rapier.remove_collider(part.handle);
            self.reshaped.insert(part.spec.body);
        }
    }

    /// Shows queries where a collider is now. Rapier would wait for its next step.
    pub(crate) fn publish(&mut self, handle: ColliderHandle) {
        let rapier = &mut self.rapier;
        let collider = &mut rapier.colliders[handle];
        if let Some((body, local)) = collider.parent().zip(collider.position_wrt_parent().copied()) {
            collider.set_position(*rapier.bodies[body].position() * local);
        }
        let bounds = collider.compute_broad_phase_aabb(&rapier.integration_parameters, &rapier.bodies);
        rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, bounds);
    }

    fn insert_part(&mut self, world: &World, entity: EntityId, spec: PartSpec) -> Result<Option<()>, Flaw> {
        let stretch = Stretch::of(world, entity);
        let (shaped_for, solid) = self.solids.get(&self.loaded, spec.form, stretch);
        let Some(Solid { shape, offset }) = solid? else { return Ok(None) };
        let [layers, mask] = [spec.layers, spec.mask].map(Group::from_bits_truncate);
        let unforced = ActiveCollisionTypes::KINEMATIC_KINEMATIC | ActiveCollisionTypes::KINEMATIC_FIXED;
        let collider = ColliderBuilder::new(shape)
            .position(within_body(world, entity, spec.body, offset)?)
            .user_data(pack([entity, if spec.is_sensor { spec.holder } else { spec.body }]))
            .sensor(spec.is_sensor)
            .density(0.0)
            // So that ice is slippery and a ball bounces, whatever they meet.
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction(spec.friction as f32)
            .restitution(spec.restitution as f32)
            .collision_groups(InteractionGroups::new(layers, mask, InteractionTestMode::And))
            .active_collision_types(ActiveCollisionTypes::default() | unforced)
            .active_events(ActiveEvents::COLLISION_EVENTS);
        let handle = self.rapier.insert_collider(collider, self.bodies.get(&spec.body).map(|body| body.handle));
        self.publish(handle);
        self.reshaped.insert(spec.body);
        self.parts.insert(entity, Part { spec, handle, stretch, shaped_for, offset, made_at: self.steps });
        Ok(Some(()))
    }

    fn fit_part(&mut self, world: &World, entity: EntityId) -> Result<(), Flaw> {
        let Some(part) = self.parts.get(&entity) else { return Ok(()) };
        if !part.stretch.is_same(Stretch::of(world, entity)) {
            // A collider that is only given another shape keeps the contacts of its old one.
            let spec = part.spec.clone();
            self.remove_part(entity);
            return self.insert_part(world, entity, spec)?.ok_or(Flaw::Thin);
        }
        let (handle, pose) = (part.handle, within_body(world, entity, part.spec.body, part.offset)?);
        if self.rapier.colliders[handle].position_wrt_parent().is_none_or(|it| !is_same_pose(it, &pose)) {
            self.rapier.colliders[handle].set_position_wrt_parent(pose);
            self.reshaped.insert(part.spec.body);
            self.publish(handle);
        }
        Ok(())
    }
}

fn within_body(world: &World, entity: EntityId, body: EntityId, offset: Vec3) -> Result<Pose, Flaw> {
    if entity == body {
        return Ok(Pose::from_translation(offset));
    }
    let (position, rotation) = world.world_pose(entity).filter(|&(it, _)| is_in_reach(it)).ok_or(Flaw::Far)?;
    Ok(relative_to(world, Some(body), position + rotation * offset.as_dvec3(), rotation))
}
