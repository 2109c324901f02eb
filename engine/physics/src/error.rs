//! What a caller can get wrong, and the checks that keep it out of the solver.

use std::ops::RangeInclusive;

use glam::DVec3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PhysicsError {
    #[error("{0} must be finite, and this is NaN or infinite")]
    NotFinite(&'static str),
    #[error("{what} must be from {min} to {max}")]
    OutOfRange { what: &'static str, min: f64, max: f64 },
    #[error("{0} must not be zero")]
    Zero(&'static str),
    #[error("{0} has no body to move; give it a RigidBody or a Character, and enable it")]
    NoBody(String),
    #[error("{0} is static, so it cannot move; make its RigidBody dynamic or kinematic")]
    Static(String),
    #[error("{0} is not dynamic, so it takes no such impulse; set its velocity instead")]
    NotDynamic(String),
}

pub(crate) fn check_number(what: &'static str, number: f64, range: RangeInclusive<f64>) -> Result<(), PhysicsError> {
    if !number.is_finite() {
        Err(PhysicsError::NotFinite(what))
    } else if !range.contains(&number) {
        Err(PhysicsError::OutOfRange { what, min: *range.start(), max: *range.end() })
    } else {
        Ok(())
    }
}

pub(crate) fn check_vector(what: &'static str, vector: DVec3, limit: f64) -> Result<(), PhysicsError> {
    vector.to_array().into_iter().try_for_each(|number| check_number(what, number, -limit..=limit))
}
