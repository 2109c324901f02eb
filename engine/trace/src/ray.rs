//! Rays are in doubles, so that a small thing far from the origin is as sharp as any other.

use glam::{DAffine3, DVec3, Vec3};

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// Of unit length in the world.
    pub direction: DVec3,
    pub near: f64,
    pub far: f64,
    /// Whether it passes through the back of a one-sided surface.
    pub culls: bool,
}

impl Ray {
    pub(crate) fn endless(origin: DVec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.as_dvec3(), near: 0.0, far: f64::INFINITY, culls: false }
    }

    pub(crate) fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The direction stretches with the space, so distances stay those of the world.
    pub(crate) fn transformed(&self, matrix: &DAffine3) -> Self {
        let (origin, direction) = (matrix.transform_point3(self.origin), matrix.transform_vector3(self.direction));
        Self { origin, direction, ..*self }
    }
}
