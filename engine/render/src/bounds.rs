//! Arithmetic on boxes.

use std::array;

use glam::{BVec3, DVec3};
use weft_format::Bounds;

pub(crate) fn corners(bounds: Bounds) -> [DVec3; 8] {
    array::from_fn(|corner| {
        let upper = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        DVec3::select(upper, bounds.max, bounds.min)
    })
}

/// The box round `bounds` once `transform` has moved it.
pub(crate) fn transformed(bounds: Bounds, transform: impl Fn(DVec3) -> DVec3) -> Bounds {
    around(corners(bounds).map(transform))
}

pub(crate) fn around(corners: [DVec3; 8]) -> Bounds {
    let first = Bounds { min: corners[0], max: corners[0] };
    corners.into_iter().fold(first, |bounds, point| bounds.union(Bounds { min: point, max: point }))
}

pub(crate) fn intersection(first: Bounds, second: Bounds) -> Option<Bounds> {
    let (min, max) = (first.min.max(second.min), first.max.min(second.max));
    min.cmple(max).all().then_some(Bounds { min, max })
}
