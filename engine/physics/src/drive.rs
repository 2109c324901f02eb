//! What a game does to a body.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::World;

use crate::{
    Motion, Movement, Physics, PhysicsError,
    body::Velocity,
    error::{check_number, check_vector},
};

/// In metres each second, along each axis.
const MAX_SPEED: f64 = 1e4;
/// In degrees each second, about each axis.
const MAX_SPIN: f64 = 1e5;
const MAX_IMPULSE: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Drive {
    /// `None` keeps the velocity along that axis.
    LinearVelocity([Option<f64>; 3]),
    /// In degrees each second.
    AngularVelocity(DVec3),
    /// In N·s.
    Impulse(DVec3),
    /// In N·m·s.
    AngularImpulse(DVec3),
    /// Makes the body a character. A `y` of zero leaves its rise or fall as it is.
    CharacterVelocity(DVec3),
    /// Makes the body a character.
    CharacterMovement(Movement),
}

impl Drive {
    /// Whether its numbers are finite and in range.
    pub fn check(&self) -> Result<(), PhysicsError> {
        match *self {
            Self::LinearVelocity(axes) => {
                axes.into_iter().flatten().try_for_each(|it| check_number("a velocity", it, -MAX_SPEED..=MAX_SPEED))
            }
            Self::CharacterVelocity(velocity) => check_vector("a velocity", velocity, MAX_SPEED),
            Self::AngularVelocity(spin) => check_vector("an angular velocity", spin, MAX_SPIN),
            Self::Impulse(impulse) | Self::AngularImpulse(impulse) => check_vector("an impulse", impulse, MAX_IMPULSE),
            Self::CharacterMovement(movement) => movement.check(),
        }
    }
}

impl Physics {
    /// After an error nothing has changed.
    pub fn drive(&mut self, world: &World, entity: EntityId, drive: Drive) -> Result<(), PhysicsError> {
        drive.check()?;
        let path = || world.tree().path(entity);
        let body = self.bodies.get(&entity).ok_or_else(|| PhysicsError::NoBody(path()))?;
        let (mass, mut gained) = (body.spec.rigid.mass, Velocity::default());
        match (drive, body.motion) {
            (_, Motion::Static) => return Err(PhysicsError::Static(path())),
            (Drive::Impulse(_), Motion::Kinematic)
            | (Drive::AngularImpulse(_), Motion::Kinematic | Motion::Character) => {
                return Err(PhysicsError::NotDynamic(path()));
            }
            (Drive::Impulse(impulse), _) => gained.linear = impulse / mass,
            (Drive::AngularImpulse(impulse), _) => {
                let inverse = self.rapier.bodies[body.handle].mass_properties().effective_world_inv_inertia;
                gained.angular = (inverse * impulse.as_vec3()).as_dvec3();
            }
            (Drive::CharacterVelocity(_), _) => self.steer(entity, Movement::default()),
            (Drive::CharacterMovement(movement), _) => self.steer(entity, movement),
            (Drive::LinearVelocity(_) | Drive::AngularVelocity(_), _) => {}
        }
        self.change_velocity(entity, |Velocity { linear, angular }| match drive {
            Drive::LinearVelocity([x, y, z]) => Velocity {
                linear: DVec3::new(x.unwrap_or(linear.x), y.unwrap_or(linear.y), z.unwrap_or(linear.z)),
                angular,
            },
            Drive::AngularVelocity(spin) => Velocity { linear, angular: spin.map(f64::to_radians) },
            Drive::CharacterVelocity(it) => {
                Velocity { linear: if it.y == 0.0 { it.with_y(linear.y) } else { it }, angular }
            }
            Drive::Impulse(_) | Drive::AngularImpulse(_) | Drive::CharacterMovement(_) => Velocity {
                linear: (linear + gained.linear).clamp_length_max(MAX_SPEED),
                angular: (angular + gained.angular).clamp_length_max(MAX_SPIN.to_radians()),
            },
        });
        Ok(())
    }

    /// Stops a body where it is. Gravity still pulls it.
    pub fn halt(&mut self, entity: EntityId) {
        self.change_velocity(entity, |_| Velocity::default());
    }

    /// `None` for an entity that is not a body. A character that walks into a wall has none to speak of.
    pub fn linear_velocity(&self, entity: EntityId) -> Option<DVec3> {
        Some(self.walkers.get(&entity).map_or(self.seen_velocity(entity)?.linear, |walker| walker.achieved))
    }

    /// In degrees each second.
    pub fn angular_velocity(&self, entity: EntityId) -> Option<DVec3> {
        Some(self.seen_velocity(entity)?.angular.map(f64::to_degrees))
    }

    /// A kinematic body that is moved by its pose has the velocity of its last step.
    fn seen_velocity(&self, entity: EntityId) -> Option<Velocity> {
        let body = self.bodies.get(&entity)?;
        let is_posed = body.motion == Motion::Kinematic && !self.gliders.contains(&entity);
        Some(if is_posed { self.solver_velocity(body) } else { self.velocity(body) })
    }

    pub(crate) fn steer(&mut self, entity: EntityId, movement: Movement) {
        let Some(body) = self.bodies.get_mut(&entity) else { return };
        body.steering = Some(movement.or(body.steering.unwrap_or_default()));
        if body.motion != Motion::Character {
            self.configure(entity);
        }
    }
}
