//! Where the pointer means, once it has snapped, and how a thing rests there.

use glam::{DQuat, DVec2, DVec3};
use weft_format::{Bounds, EntityId};
use weft_runtime::{Hit, Ray};

use super::{Snapping, Tool, stepped};
use crate::view::View;

/// A selection with more stands in as the corners of its box.
const MOST_VERTICES: usize = 50_000;
/// The cosine of the steepest slope that an upright thing stands on. It leans against anything steeper.
const STEEPEST: f64 = 0.5;

/// A point on a surface.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub(super) point: DVec3,
    pub(super) normal: DVec3,
    /// Whether what rests there tilts to the normal.
    tilts: bool,
}

impl Landing {
    pub(super) fn on(Hit { point, normal, .. }: Hit, snapping: Snapping) -> Self {
        Self { point, normal, tilts: snapping.normal }
    }

    /// Where a thing's origin goes, and how it turns. `outline` is its points from that origin, and `up` its own Y.
    pub(super) fn rest(&self, outline: &[DVec3], up: DVec3) -> (DVec3, DQuat) {
        let depth = |up: DVec3| -outline.iter().map(|point| point.dot(up)).reduce(f64::min).unwrap_or_default();
        if self.tilts {
            return (self.point + self.normal * depth(up), DQuat::from_rotation_arc(up, self.normal));
        }
        let away = if self.normal.y > STEEPEST { DVec3::Y } else { self.normal };
        (self.point + away * depth(away), DQuat::IDENTITY)
    }

    /// It stays in the plane of its surface.
    fn on_grid(self, step: f64) -> Self {
        let (mut point, across) = (self.point.map(|number| stepped(number, step)), self.normal.abs().max_position());
        point[across] += (self.point - point).dot(self.normal) / self.normal[across];
        Self { point, ..self }
    }
}

impl View {
    /// On what is drawn at a pixel and `counts`, or else on the ground there.
    pub(super) fn landing(&self, pixel: DVec2, snapping: Snapping, counts: impl Fn(EntityId) -> bool) -> Landing {
        let hit = self.pick(self.ray(pixel), counts);
        let ground = || Landing { point: self.ground_at(pixel), normal: DVec3::Y, tilts: false };
        let landing = hit.map_or_else(ground, |hit| Landing::on(hit, snapping));
        match hit.filter(|_| snapping.vertex).and_then(|hit| self.vertex_near(hit)) {
            Some(point) => Landing { point, ..landing },
            None if snapping.grid => landing.on_grid(snapping.distance),
            None => landing.on_grid(0.001),
        }
    }

    /// Above the horizon, it is as far away as what the camera turns about.
    pub(in crate::view) fn ground_at(&self, pixel: DVec2) -> DVec3 {
        let (ray, target) = (self.ray(pixel), self.camera.target);
        let within_sight = 10.0 * target.distance(ray.origin);
        let ground = ray.meets_plane(DVec3::ZERO, DVec3::Y).filter(|point| point.distance(ray.origin) < within_sight);
        ground.or_else(|| ray.meets_plane(target, self.viewpoint().forward())).unwrap_or(target)
    }

    /// What is under a point, leaving out the selection.
    pub(super) fn floor_under(&self, origin: DVec3) -> Option<Hit> {
        self.pick(Ray { origin, direction: DVec3::NEG_Y }, |entity| !self.is_within_selection(entity))
    }

    /// The vertex that the pointer is nearest to, on something that is not selected.
    pub(super) fn vertex_to_meet(&self, pixel: DVec2) -> Option<DVec3> {
        self.vertex_near(self.pick(self.ray(pixel), |entity| !self.is_within_selection(entity))?)
    }

    /// While snapping to vertices, the selection can be moved by any of its own.
    pub(super) fn vertex_to_grab(&self, pixel: DVec2) -> Option<DVec3> {
        let settings = self.tools.settings;
        (settings.tool == Tool::Move && settings.snapping.vertex).then_some(())?;
        self.gizmo()?.handle_at(pixel).is_none().then_some(())?;
        self.vertex_near(self.pick(self.ray(pixel), |entity| self.is_within_selection(entity))?)
    }

    pub(in crate::view) fn is_within_selection(&self, entity: EntityId) -> bool {
        self.world.tree().lineage(entity).any(|above| self.selection.contains(above))
    }

    /// The vertices of all that these entities draw. One that draws nothing has its origin.
    pub(super) fn outline_of(&self, roots: &[EntityId]) -> Vec<DVec3> {
        let of_root = |&root: &EntityId| {
            let all = self.world.tree().walk(Some(root)).flat_map(|(it, _)| self.world.vertices(it, &self.loaded));
            let mut all = all.peekable();
            let origin = all.peek().is_none().then(|| self.world.matrix(Some(root)).translation);
            all.chain(origin)
        };
        let vertices: Vec<DVec3> = roots.iter().flat_map(of_root).take(MOST_VERTICES + 1).collect();
        if vertices.len() <= MOST_VERTICES {
            return vertices;
        }
        let bounds = roots.iter().filter_map(|&root| self.world.rough_bounds(root, &self.loaded)).reduce(Bounds::union);
        bounds.into_iter().flat_map(|bounds| bounds.corners()).collect()
    }

    fn vertex_near(&self, hit: Hit) -> Option<DVec3> {
        nearest(&self.world.vertices(hit.entity, &self.loaded), hit.point)
    }
}

pub(super) fn nearest(points: &[DVec3], to: DVec3) -> Option<DVec3> {
    points.iter().copied().min_by(|left, right| left.distance_squared(to).total_cmp(&right.distance_squared(to)))
}
