//! Getting round the scene: gliding, flying, and looking through its cameras.

mod orbit;
mod protocol;

use std::time::Duration;

use glam::{DVec2, DVec3};
use weft_format::{Bounds, EntityId, Viewpoint, schema::ComponentId};

pub(super) use self::orbit::Orbit;
pub use self::protocol::*;
use super::{
    View,
    pointer::{Gesture, Hover},
    sketch::{Sketch, translucent},
};
use crate::{Error, Result};

const GLIDE: Duration = Duration::from_millis(280);
const FRAME: Duration = Duration::from_millis(15);
/// How much of the viewport a scene camera's picture fills.
const GATE: f64 = 0.88;
/// In metres. Framed whole, a scene with a larger radius shows a person as a speck.
const WIDE: f64 = 25.0;

#[derive(Default)]
pub(super) struct Travel {
    glide: Option<Glide>,
    /// Right, up and forward, in cruising speeds.
    thrust: DVec3,
    /// The wheel's turns while flying, in pixels.
    throttle: f64,
    /// The scene's camera that is looked through.
    pub(super) through: Option<EntityId>,
}

struct Glide {
    from: Orbit,
    to: Orbit,
    elapsed: Duration,
}

impl View {
    pub(super) fn navigate(&mut self, navigation: Navigation) -> Result<()> {
        match navigation {
            Navigation::All => self.frame_bounds(self.overview()),
            Navigation::Side { side } => {
                let goal = self.steer().from(side);
                self.glide_to(goal);
            }
            Navigation::Projection => self.steer().toggle_projection(),
            Navigation::Camera if self.scene_viewpoint().is_some() => self.travel.through = None,
            Navigation::Camera => {
                let selected = self.selection.active().filter(|&it| self.world.has(it, ComponentId::Camera));
                let any = || self.world.with_component(ComponentId::Camera).next();
                let camera = selected.or_else(|| self.world.game_camera()).or_else(any);
                self.steer();
                self.travel.through = Some(camera.ok_or_else(|| Error::refused("This scene has no camera. Add one."))?);
            }
            Navigation::Orbit { by } => self.steer().turn(DVec2::from(by).clamp_length_max(1e4)),
            Navigation::Fly { thrust, fast } => {
                self.travel.thrust = DVec3::from(thrust).normalize_or_zero() * if fast { 4.0 } else { 1.0 };
            }
            Navigation::Follow { teammate } => self.follow(teammate)?,
        }
        Ok(())
    }

    /// The camera, for this person to move. It stops gliding and following, and leaves a scene's camera where that is.
    pub(super) fn steer(&mut self) -> &mut Orbit {
        if let Some(viewpoint) = self.scene_viewpoint() {
            self.camera = self.camera.taking_over(&viewpoint);
        }
        (self.travel.glide, self.travel.through, self.presence.followed) = (None, None, None);
        self.hover = Hover::Nothing;
        &mut self.camera
    }

    pub(super) fn wheel(&mut self, pixels: f64) {
        match self.gesture {
            Some(Gesture::Look { .. }) => self.travel.throttle = (self.travel.throttle - pixels).clamp(-2000.0, 2000.0),
            _ => self.steer().dolly(pixels),
        }
    }

    pub(super) fn frame(&mut self) {
        let bounds = |root: EntityId| {
            let origin = self.world.matrix(Some(root)).translation;
            self.world.bounds(Some(root), &self.loaded).unwrap_or(Bounds { min: origin, max: origin })
        };
        let selected = self.selection.roots(self.world.tree()).into_iter().map(bounds).reduce(Bounds::union);
        self.frame_bounds(selected.or_else(|| self.overview()));
    }

    /// For a scene that has just been opened. A wide one is seen from where its game starts.
    pub(super) fn frame_scene(&mut self) {
        self.travel = Travel::default();
        let bounds = self.overview();
        if bounds.is_some_and(|bounds| bounds.radius() > WIDE)
            && let Some(start) = self.world.game_camera().and_then(|camera| self.world.viewpoint(camera))
            && start.height == 0.0
            && let camera = Orbit::default().taking_over(&start)
            && camera.is_sound()
        {
            self.camera = camera;
            return;
        }
        self.camera = self.camera.framing(bounds, self.size.x / self.size.y);
        // One small thing needs room around it to build in.
        if bounds.is_none_or(|bounds| bounds.max.y - bounds.min.y > 0.7 * bounds.radius()) {
            self.camera.dolly(300.0);
        }
    }

    pub(super) fn glide_to(&mut self, to: Orbit) {
        self.travel.glide = (to != self.camera).then_some(Glide { from: self.camera, to, elapsed: Duration::ZERO });
    }

    /// Returns whether the camera has moved.
    pub(super) fn advance_camera(&mut self, elapsed: Duration) -> bool {
        if self.is_flying() {
            let speed = self.camera.distance.clamp(3.0, 60.0) * 0.7 * (self.travel.throttle / 500.0).exp();
            let step = self.travel.thrust * speed * elapsed.as_secs_f64().min(0.1);
            let camera = self.steer();
            camera.target += camera.rotation() * DVec3::new(step.x, 0.0, -step.z) + DVec3::Y * step.y;
            if let Some(Gesture::Look { pressed_at, .. }) = &mut self.gesture {
                *pressed_at = None;
            }
            return true;
        }
        let Some(glide) = &mut self.travel.glide else { return false };
        glide.elapsed = glide.elapsed.saturating_add(elapsed);
        let left = 1.0 - glide.elapsed.div_duration_f64(GLIDE);
        self.camera = if left > 0.0 { glide.from.towards(glide.to, 1.0 - left.powi(3)) } else { glide.to };
        self.travel.glide.take_if(|_| left <= 0.0);
        true
    }

    pub(super) fn until_camera_moves(&self) -> Option<Duration> {
        (self.is_flying() || self.travel.glide.is_some()).then_some(FRAME)
    }

    /// What the picture is seen from.
    pub(super) fn viewpoint(&self) -> Viewpoint {
        let widened = |camera: Viewpoint| camera.widened(self.size.y / self.gate().y);
        self.game_viewpoint().or_else(|| self.scene_viewpoint().map(widened)).unwrap_or_else(|| self.camera.viewpoint())
    }

    pub(super) fn scene_viewpoint(&self) -> Option<Viewpoint> {
        self.world.viewpoint(self.travel.through?)
    }

    pub(super) fn camera_report(&self) -> CameraReport {
        let (seen, through) = (self.viewpoint(), self.scene_viewpoint().and(self.travel.through));
        CameraReport {
            axes: seen.world.matrix3.transpose().to_cols_array_2d().map(|axis| super::to_millimetres(axis.into())),
            side: self.camera.side().filter(|_| through.is_none()),
            orthographic: seen.height > 0.0,
            through: through.and_then(|camera| self.world.tree().name(camera)).map(ToString::to_string),
        }
    }

    /// Dims what a game would not show through the scene's camera.
    pub(super) fn draw_gate(&self, sketch: &mut Sketch) {
        if self.scene_viewpoint().is_none() {
            return;
        }
        let corner = sketch.snapped((self.size - self.gate()) / 2.0);
        let [inner, outer] = [corner, DVec2::splat(-2.0)].map(|it| super::sketch::rectangle(it, self.size - it));
        sketch.band((&inner, [10, 11, 14, 170]), (&outer, [10, 11, 14, 170]));
        sketch.outline(&inner, 1.0, translucent([255; 4], 150));
    }

    /// Seen from a side, the ground's grid is edge on. This one faces the viewer.
    pub(super) fn draw_wall_grid(&self, sketch: &mut Sketch) {
        let is_level = self.camera.side().is_some_and(|side| !matches!(side, ViewSide::Top | ViewSide::Bottom));
        if !is_level || !self.camera.is_orthographic() || self.scene_viewpoint().is_some() {
            return;
        }
        let seen = self.camera.rotation().inverse() * self.camera.target;
        let metres = self.viewpoint().pixel_size(0.0, self.size);
        let origin = self.size / 2.0 - DVec2::new(seen.x, -seen.y) / metres;
        let spacing = 10_f64.powf((12.0 * metres).log10().ceil()) / metres;
        for axis in 0..2 {
            let first = (-origin[axis] / spacing).ceil();
            for line in (0..=(self.size[axis] / spacing) as u32).map(|index| first + f64::from(index)) {
                let (mut from, mut to) = (DVec2::ZERO, self.size);
                (from[axis], to[axis]) = (origin[axis] + line * spacing, origin[axis] + line * spacing);
                let alpha = if line == 0.0 {
                    150
                } else if line % 10.0 == 0.0 {
                    80
                } else {
                    36
                };
                sketch.line(from, to, 1.0, [110, 114, 124, alpha]);
            }
        }
    }

    fn is_flying(&self) -> bool {
        self.travel.thrust != DVec3::ZERO && matches!(self.gesture, Some(Gesture::Look { .. }))
    }

    /// The size in pixels of a scene camera's picture.
    pub(crate) fn gate(&self) -> DVec2 {
        let aspect = self.appearance.aspect.ratio();
        DVec2::new(aspect, 1.0) * (self.size.x / aspect).min(self.size.y) * GATE
    }

    fn overview(&self) -> Option<Bounds> {
        let isolated = self.veils.isolated().filter_map(|root| self.world.bounds(Some(root), &self.loaded));
        isolated.reduce(Bounds::union).or_else(|| self.world.overview(&self.loaded))
    }

    fn frame_bounds(&mut self, bounds: Option<Bounds>) {
        let aspect = self.size.x / self.size.y;
        let goal = self.steer().framing(bounds, aspect);
        self.glide_to(goal);
    }
}
