//! What a camera or a light can see, and how finely.

use glam::{DMat4, DVec3, DVec4};
use weft_format::Bounds;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    None,
    Part,
    Whole,
}

pub(crate) struct Sight {
    /// Each faces inwards.
    planes: [DVec4; 6],
    eye: DVec3,
    /// How many metres of error go unseen at the eye, and how many more with each metre from it.
    tolerance: [f64; 2],
}

impl Sight {
    pub(crate) fn new(clip_from_world: DMat4, eye: DVec3, tolerance: [f64; 2]) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z], eye, tolerance }
    }

    pub(crate) fn overlap(&self, bounds: Bounds) -> Overlap {
        let (center, half) = (bounds.center().extend(1.0), (bounds.max - bounds.min) / 2.0);
        let mut overlap = Overlap::Whole;
        for plane in self.planes {
            let (height, reach) = (plane.dot(center), plane.truncate().abs().dot(half));
            if height < -reach {
                return Overlap::None;
            } else if height < reach {
                overlap = Overlap::Part;
            }
        }
        overlap
    }

    pub(crate) fn sees(&self, bounds: Bounds) -> bool {
        self.overlap(bounds) != Overlap::None
    }

    /// The error that goes unseen at the nearest point of a box, and at its farthest.
    pub(crate) fn tolerances(&self, Bounds { min, max }: Bounds) -> [f64; 2] {
        let nearest = self.eye.distance(self.eye.max(min).min(max));
        let farthest = (self.eye - min).abs().max((self.eye - max).abs()).length();
        [nearest, farthest].map(|distance| self.tolerance[0] + self.tolerance[1] * distance)
    }

    pub(crate) fn distance_squared(&self, bounds: Bounds) -> f64 {
        bounds.center().distance_squared(self.eye)
    }
}
