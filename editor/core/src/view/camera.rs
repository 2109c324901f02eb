//! The editor's camera, which turns about a point.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};
use weft_format::{Bounds, Viewpoint};

const RADIANS_PER_PIXEL: f64 = 0.006;
const ZOOM_PER_PIXEL: f64 = 0.0012;

#[derive(Clone, Copy, Debug)]
pub(super) struct Orbit {
    pub(super) target: DVec3,
    distance: f64,
    yaw: f64,
    pitch: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        let back = -Viewpoint::DEFAULT_DIRECTION.normalize();
        Self { target: DVec3::ZERO, distance: 10.0, yaw: back.x.atan2(back.z), pitch: back.y.asin() }
    }
}

impl Orbit {
    pub(super) fn viewpoint(&self) -> Viewpoint {
        let back = DVec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos());
        Viewpoint::looking_at(self.target, -back, self.distance)
    }

    pub(super) fn turn(&mut self, pixels: DVec2) {
        self.yaw -= pixels.x * RADIANS_PER_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_PER_PIXEL).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
    }

    /// Slides the view so that the target follows the pointer.
    pub(super) fn pan(&mut self, pixels: DVec2, size: DVec2) {
        let viewpoint = self.viewpoint();
        let metres = pixels * viewpoint.pixel_size(self.distance, size);
        self.target += viewpoint.world.y_axis * metres.y - viewpoint.world.x_axis * metres.x;
    }

    pub(super) fn dolly(&mut self, pixels: f64) {
        self.set_distance(self.distance * (pixels * ZOOM_PER_PIXEL).exp());
    }

    pub(super) fn frame(&mut self, bounds: Option<Bounds>, aspect: f64) {
        let (target, distance) = Viewpoint::fit(bounds, aspect);
        self.target = target;
        self.set_distance(distance);
    }

    fn set_distance(&mut self, distance: f64) {
        self.distance = distance.clamp(0.01, 1e7);
    }
}
