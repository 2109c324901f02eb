//! Moving one character while all else stands still, as a room's guest does to predict its own.

use std::mem;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::{TICKS_PER_SECOND, World};

use super::{Movement, Walker};
use crate::{Motion, Physics, body::Velocity, space::widen};

/// All that a body's next step depends on, besides its pose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    velocity: DVec3,
    is_standing: bool,
    steering: Option<Movement>,
}

impl Physics {
    /// `None` unless it is a character or a dynamic body.
    pub fn stance(&self, entity: EntityId) -> Option<Stance> {
        let body =
            self.bodies.get(&entity).filter(|body| matches!(body.motion, Motion::Character | Motion::Dynamic))?;
        let is_standing = self.walkers.get(&entity).is_none_or(Walker::is_standing);
        Some(Stance { velocity: self.velocity(body).linear, is_standing, steering: body.steering })
    }

    /// Makes the body a character. Call [`Physics::sync`] first.
    pub fn take_stance(&mut self, entity: EntityId, Stance { velocity, is_standing, steering }: Stance) {
        self.reach_goals();
        self.steer(entity, steering.filter(|it| it.check().is_ok()).unwrap_or_default());
        self.halt(entity);
        let Some(body) = self.bodies.get(&entity) else { return };
        let footing =
            is_standing.then(|| self.stride(body, None, f64::from(TICKS_PER_SECOND).recip()).footing).flatten();
        self.walkers.entry(entity).and_modify(|walker| walker.footing = footing);
        let linear =
            Some(velocity).filter(|it| it.is_finite()).unwrap_or_default().clamp_length_max(super::FASTEST_FALL);
        self.change_velocity(entity, |_| Velocity { linear, angular: DVec3::ZERO });
    }

    /// Like [`Physics::step`], for one character.
    pub fn step_alone(&mut self, world: &mut World, entity: EntityId, seconds: f64) {
        self.reach_goals();
        let Some(mut walker) = self.walkers.remove(&entity) else { return };
        if seconds > 0.0 {
            self.walk_character(entity, &mut walker, seconds);
        }
        if let Some(body) = self.bodies.get(&entity).filter(|_| mem::take(&mut walker.has_moved)) {
            let (position, rotation) = widen(self.rapier.bodies[body.handle].position());
            world.write_back(entity, position, rotation);
        }
        self.walkers.insert(entity, walker);
    }

    fn reach_goals(&mut self) {
        for (entity, goal) in mem::take(&mut self.goals) {
            self.bodies.get(&entity).map(|body| body.handle).into_iter().for_each(|handle| self.teleport(handle, goal));
        }
    }
}
