//! A box along the axes.

use glam::{BVec3, DAffine3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|corner| {
            DVec3::select(BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), self.max, self.min)
        })
    }

    /// The box round this one once `matrix` has moved it.
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        let (center, reach) =
            (matrix.transform_point3(self.center()), matrix.matrix3.abs() * (self.max - self.center()));
        Self { min: center - reach, max: center + reach }
    }

    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }
}
