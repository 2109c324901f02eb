//! The editor's camera, which turns about a point.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use weft_format::{Bounds, Viewpoint};

use super::ViewSide;

const RADIANS_PER_PIXEL: f64 = 0.006;
const ZOOM_PER_PIXEL: f64 = 0.0012;
const NEAREST: f64 = 0.01;
const FARTHEST: f64 = 1e7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::view) struct Orbit {
    pub(in crate::view) target: DVec3,
    pub(in crate::view) distance: f64,
    yaw: f64,
    pitch: f64,
    optics: Optics,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Optics {
    Perspective,
    Orthographic,
    /// Orthographic until the view is turned, as in Blender.
    AlongAxis,
}

impl Default for Orbit {
    fn default() -> Self {
        Self::facing(DVec3::ZERO, Viewpoint::DEFAULT_DIRECTION, 10.0)
    }
}

impl Orbit {
    fn facing(target: DVec3, direction: DVec3, distance: f64) -> Self {
        let back = -direction.normalize();
        Self { target, distance, yaw: back.x.atan2(back.z), pitch: back.y.asin(), optics: Optics::Perspective }
    }

    /// Stands where `viewpoint` does and faces its way, upright.
    pub(super) fn taking_over(self, viewpoint: &Viewpoint) -> Self {
        Self::facing(viewpoint.position() + viewpoint.forward() * self.distance, viewpoint.forward(), self.distance)
    }

    /// Whether it can be shown, as one from a peer may not be.
    pub(in crate::view) fn is_sound(&self) -> bool {
        self.target.abs().cmplt(DVec3::splat(1e12)).all()
            && (NEAREST..=FARTHEST).contains(&self.distance)
            && self.yaw.is_finite()
            && self.pitch.abs() <= FRAC_PI_2
    }

    pub(in crate::view) fn is_orthographic(&self) -> bool {
        self.optics != Optics::Perspective
    }

    pub(in crate::view) fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    /// Where it would stand in perspective.
    pub(in crate::view) fn pose(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation(), self.target + self.rotation() * DVec3::Z * self.distance)
    }

    pub(in crate::view) fn viewpoint(&self) -> Viewpoint {
        let lens = Viewpoint::looking_at(self.target, DVec3::NEG_Z, self.distance);
        let mut viewpoint = Viewpoint { world: self.pose(), ..lens };
        if self.is_orthographic() {
            // It stands well back, so that zooming in cuts nothing off.
            let back = 3.0 * self.distance + 100.0;
            viewpoint.world.translation -= viewpoint.forward() * back;
            (viewpoint.fov, viewpoint.height) = (0.0, 2.0 * self.distance * lens.half_heights()[1]);
            viewpoint.far = 3.0 * back;
        }
        viewpoint
    }

    /// The side that it looks straight from, if any.
    pub(in crate::view) fn side(&self) -> Option<ViewSide> {
        ViewSide::ALL.into_iter().find(|&side| self.from(side).rotation().angle_between(self.rotation()) < 1e-6)
    }

    pub(super) fn from(self, side: ViewSide) -> Self {
        let (yaw, pitch) = match side {
            ViewSide::Front => (0.0, 0.0),
            ViewSide::Back => (PI, 0.0),
            ViewSide::Right => (FRAC_PI_2, 0.0),
            ViewSide::Left => (-FRAC_PI_2, 0.0),
            ViewSide::Top => (0.0, FRAC_PI_2),
            ViewSide::Bottom => (0.0, -FRAC_PI_2),
        };
        let optics = if self.optics == Optics::Perspective { Optics::AlongAxis } else { self.optics };
        Self { yaw, pitch, optics, ..self }
    }

    pub(super) fn toggle_projection(&mut self) {
        self.optics = if self.is_orthographic() { Optics::Perspective } else { Optics::Orthographic };
    }

    pub(in crate::view) fn turn(&mut self, pixels: DVec2) {
        self.yaw -= pixels.x * RADIANS_PER_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_PER_PIXEL).clamp(-FRAC_PI_2, FRAC_PI_2);
        if self.optics == Optics::AlongAxis && pixels != DVec2::ZERO {
            self.optics = Optics::Perspective;
        }
    }

    /// Turns about the eye.
    pub(in crate::view) fn look(&mut self, pixels: DVec2) {
        let eye = self.pose().translation;
        self.turn(pixels * 0.6);
        self.target += eye - self.pose().translation;
    }

    /// Slides the view so that the target follows the pointer.
    pub(in crate::view) fn pan(&mut self, pixels: DVec2, size: DVec2) {
        let metres = pixels * self.viewpoint().pixel_size(self.distance, size);
        self.target += self.rotation() * DVec3::new(-metres.x, metres.y, 0.0);
    }

    pub(in crate::view) fn dolly(&mut self, pixels: f64) {
        self.distance = (self.distance * (pixels * ZOOM_PER_PIXEL).exp()).clamp(NEAREST, FARTHEST);
    }

    /// As near as shows every corner of `bounds` with a margin, from the way that it faces.
    pub(in crate::view) fn framing(self, bounds: Option<Bounds>, aspect: f64) -> Self {
        const MARGIN: f64 = 1.2;
        let (target, roomy) = Viewpoint::fit(bounds, aspect);
        let slope = (Viewpoint::DEFAULT_FOV / 2.0).tan() / MARGIN;
        let needs = |corner: DVec3| {
            let seen = self.rotation().inverse() * (corner - target);
            (seen.x.abs() / aspect).max(seen.y.abs()) / slope + if self.is_orthographic() { 0.0 } else { seen.z }
        };
        let tight = bounds.into_iter().flat_map(|bounds| bounds.corners()).map(needs).fold(0.0, f64::max);
        let distance = if tight > 0.0 && tight.is_finite() { tight } else { roomy };
        Self { target, distance: distance.clamp(NEAREST, FARTHEST), ..self }
    }

    /// A part of the way to another, turning the shorter way round.
    pub(super) fn towards(self, end: Self, part: f64) -> Self {
        let turn = (end.yaw - self.yaw + PI).rem_euclid(TAU) - PI;
        Self {
            target: self.target.lerp(end.target, part),
            distance: self.distance * (end.distance / self.distance).powf(part),
            yaw: self.yaw + turn * part,
            pitch: self.pitch + (end.pitch - self.pitch) * part,
            optics: if end.is_orthographic() { self.optics } else { end.optics },
        }
    }
}
