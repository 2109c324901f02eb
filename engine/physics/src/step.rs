//! Letting time pass, and showing the world the result.

use std::mem;

use glam::DQuat;
use weft_format::EntityId;
use weft_runtime::{TICKS_PER_SECOND, World};

use crate::{
    Motion, Physics,
    contacts::Inbox,
    space::{is_in_reach, pose_of, unpack, widen},
    warnings::Flaw,
};

/// A longer step is split into passes of at most a tick each, and one of more passes than this is cut short.
const MAX_PASSES: f64 = 100.0;
/// In seconds. The solver divides by the step.
const SHORTEST: f64 = 1e-6;
/// In metres each pass. What moves farther has been put there: it flings and carries nothing on the way.
pub(crate) const LEAP: f32 = 2.0;

impl Physics {
    /// Advances by `seconds`, and writes the new poses to the world. Call [`Physics::sync`] first.
    pub fn step(&mut self, world: &mut World, seconds: f64) {
        let inbox = Inbox::default();
        self.moved.clear();
        if seconds >= SHORTEST {
            let ticks = (seconds * f64::from(TICKS_PER_SECOND)).min(MAX_PASSES);
            let seconds = ticks / f64::from(TICKS_PER_SECOND);
            let passes = (ticks - 1e-6).ceil().max(1.0);
            let mut strays = self.glide(world, seconds);
            self.rapier.integration_parameters.dt = (seconds / passes) as f32;
            for left in (1..=passes as u32).rev() {
                self.approach_goals(left as f32);
                self.joints.keep_motors_awake(&mut self.rapier);
                self.rapier.step_with_events(&(), &inbox);
                self.release_unstable(world);
                self.walk_characters(seconds / passes);
            }
            self.goals.clear();
            self.steps += 1;
            strays.extend(self.write_back(world));
            self.rebuild(world, strays);
        }
        self.contacts.read(inbox);
    }

    /// Moves kinematic bodies by their velocities. Returns those that are then out of reach.
    fn glide(&mut self, world: &mut World, seconds: f64) -> Vec<EntityId> {
        let mut strays = Vec::new();
        for &entity in &self.gliders {
            let Some((body, (position, rotation))) = self.bodies.get(&entity).zip(world.world_pose(entity)) else {
                continue;
            };
            let turn = DQuat::from_scaled_axis(body.velocity.angular * seconds);
            world.write_back(entity, position + body.velocity.linear * seconds, turn * rotation);
            self.moved.push(entity);
            match pose_of(world, entity) {
                Some(goal) => _ = self.goals.insert(entity, goal),
                None => strays.push(entity),
            }
        }
        strays
    }

    fn approach_goals(&mut self, passes_left: f32) {
        let goals = mem::take(&mut self.goals);
        for (entity, goal) in &goals {
            let Some(handle) = self.bodies.get(entity).map(|body| body.handle) else { continue };
            let body = &mut self.rapier.bodies[handle];
            if body.translation().distance(goal.translation) > LEAP * passes_left {
                self.teleport(handle, *goal);
            } else if passes_left > 1.0 {
                body.set_next_kinematic_position(body.position().lerp(goal, passes_left.recip()));
            } else {
                body.set_next_kinematic_position(*goal);
            }
        }
        self.goals = goals;
    }

    /// Rapier stops and disables a body whose numbers overflow.
    fn release_unstable(&mut self, world: &World) {
        for handle in self.rapier.quarantine().bodies().to_vec() {
            if let Some(body) = self.rapier.bodies.get_mut(handle) {
                body.set_enabled(true);
                self.warnings.tell(world, unpack(body.user_data)[0], Flaw::Unstable);
            }
        }
    }

    /// Returns the bodies that have gone out of reach.
    fn write_back(&mut self, world: &mut World) -> Vec<EntityId> {
        let bodies = &self.rapier.bodies;
        let awake = self.rapier.islands.active_bodies().map(|handle| &bodies[handle]).filter(|it| it.is_dynamic());
        let walked = self.walkers.iter_mut().filter_map(|(it, walker)| mem::take(&mut walker.has_moved).then_some(it));
        let walked = walked.filter_map(|entity| Some(&bodies[self.bodies.get(entity)?.handle]));

        let mut strays = Vec::new();
        for body in awake.chain(walked) {
            let ([entity, _], (position, rotation)) = (unpack(body.user_data), widen(body.position()));
            if !self.nesting.is_nested(entity) {
                world.write_back(entity, position, rotation);
            }
            if !is_in_reach(position) {
                strays.push(entity);
            }
            self.moved.push(entity);
        }
        for entity in self.nesting.disturbed_by(&self.moved) {
            if let Some(body) = self.bodies.get(&entity)
                && matches!(body.motion, Motion::Dynamic | Motion::Character)
            {
                let (position, rotation) = widen(bodies[body.handle].position());
                world.write_back(entity, position, rotation);
            }
        }
        strays
    }
}
