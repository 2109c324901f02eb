//! Moving a shape through the scene by casting it: along walls and ramps, up ledges and down to the ground.
//!
//! The shape hovers [`HOVER`] above its ground and keeps [`MARGIN`], which is less, from walls. So a cast across does
//! not graze the floor, and a cast up or down, which has no margin, does not graze a wall.

use glam::Vec3;
use rapier3d::{
    geometry::{ColliderHandle, Ray, Shape},
    math::Pose,
    parry::query::ShapeCastOptions,
    pipeline::{QueryFilter, QueryFilterFlags, QueryPipeline},
};

use super::Gait;
use crate::{cast::cast, query::gaps};

const HOVER: f32 = 0.01;
const MARGIN: f32 = 0.005;
/// Shorter distances are within the error of a cast.
const SLACK: f32 = 0.002;
/// How far to the side of a contact to look for ground.
const ASIDE: f32 = 0.03;
/// The share of a deflected motion that is turned away from the surface, so that rounding does not hit it again.
const REBOUND: f32 = 1e-3;
const MAX_DEFLECTIONS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) collider: ColliderHandle,
    pub(super) point: Vec3,
    /// Towards the shape.
    pub(super) normal: Vec3,
    distance: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Sweeper<'a> {
    queries: QueryPipeline<'a>,
    shape: &'a dyn Shape,
    /// Of the shape, when the character is at the origin.
    pose: Pose,
    /// From the character's position to the shape's lowest point.
    bottom: f32,
    gait: Gait,
}

impl<'a> Sweeper<'a> {
    pub(super) fn new(queries: QueryPipeline<'a>, shape: &'a dyn Shape, pose: Pose, gait: Gait) -> Self {
        Self { queries, shape, pose, bottom: shape.compute_aabb(&pose).mins.y, gait }
    }

    pub(super) fn without(self, collider: ColliderHandle) -> Self {
        Self { queries: self.queries.with_filter(self.queries.filter.exclude_collider(collider)), ..self }
    }

    /// The nearest position that overlaps nothing. Dynamic bodies do not count, because the solver moves those.
    pub(super) fn free(&self, mut position: Vec3) -> Vec3 {
        let flags = self.queries.filter.flags | QueryFilterFlags::EXCLUDE_DYNAMIC;
        let queries = self.queries.with_filter(QueryFilter { flags, ..self.queries.filter });
        for _ in 0..MAX_DEFLECTIONS {
            let overlaps = gaps(&queries, self.shape, &self.at(position), 0.0);
            let Some(deepest) = overlaps.iter().min_by(|one, other| one.width.total_cmp(&other.width)) else { break };
            position += deepest.normal * (MARGIN - deepest.width);
        }
        position
    }

    /// Moves along whatever it meets.
    pub(super) fn slide(&self, from: Vec3, motion: Vec3) -> Vec3 {
        self.deflect(from, motion, |touch, left| left.reject_from_normalized(touch.normal))
    }

    /// Moves across, and returns the wall that stopped it. Standing at some height, it steps up ledges too.
    pub(super) fn walk(&self, from: Vec3, motion: Vec3, stands_at: Option<f32>) -> (Vec3, Option<Touch>) {
        let (end, wall) = self.cross(from, motion);
        let gains = |stepped: &Vec3| (*stepped - end).dot(motion) > 0.05 * motion.length_squared();
        let stepped = stands_at.filter(|_| wall.is_some()).and_then(|height| self.step_up(from, motion, height));
        stepped.filter(gains).map_or((end, wall), |stepped| (stepped, None))
    }

    /// Rises or falls, and returns the ground that it ends on. What stood before is drawn down to ground nearby.
    pub(super) fn settle(&self, from: Vec3, rise: f32, has_stood: bool) -> (Vec3, Option<Touch>) {
        let reach = if has_stood { self.gait.snap.max(-rise) } else { -rise };
        match (rise <= 0.0).then(|| self.land(from, reach)).flatten() {
            Some((end, ground)) => (end, Some(ground)),
            None => (self.slide(from, Vec3::Y * rise), None),
        }
    }

    /// Keeps its speed across ramps, and takes what is too steep for an upright wall.
    fn cross(&self, from: Vec3, motion: Vec3) -> (Vec3, Option<Touch>) {
        let mut wall = None;
        let end = self.deflect(from, motion, |touch, left| {
            let level = left.with_y(0.0);
            if self.is_walkable(touch.normal) {
                return level.with_y(-level.dot(touch.normal) / touch.normal.y);
            }
            wall.get_or_insert(*touch);
            touch.normal.with_y(0.0).try_normalize().map_or(level, |normal| level.reject_from_normalized(normal))
        });
        (end, wall)
    }

    fn step_up(&self, from: Vec3, motion: Vec3, stands_at: f32) -> Option<Vec3> {
        let base = stands_at.max(from.y + self.bottom - HOVER);
        let wanted = base + self.gait.step + HOVER - (from.y + self.bottom);
        let room = self.cast(from, Vec3::Y, wanted + MARGIN, 0.0).map_or(wanted, |roof| roof.distance - MARGIN);
        let (above, _) = self.cross(from + Vec3::Y * room.max(0.0), motion);
        let (end, ground) = self.land(above, above.y - from.y + SLACK)?;
        (ground.point.y <= base + self.gait.step + SLACK).then_some(end)
    }

    /// Where it would stand, at most `reach` lower.
    fn land(&self, from: Vec3, reach: f32) -> Option<(Vec3, Touch)> {
        let reach = reach + HOVER + SLACK;
        let first = self.cast(from, Vec3::NEG_Y, reach, 0.0)?;
        let ground = if self.bears(from, &first) {
            first
        } else {
            // At the foot of a steep slope, the slope is nearer than the floor.
            let aside = from + first.normal.with_y(0.0).normalize_or_zero() * ASIDE;
            self.cast(aside, Vec3::NEG_Y, first.distance + 2.0 * HOVER, 0.0).filter(|it| self.bears(aside, it))?
        };
        let drop = ground.distance - HOVER;
        Some((if drop.abs() < SLACK { from } else { from - Vec3::Y * drop }, ground))
    }

    /// A round foot touches the edge of a ledge at a steep angle. That bears it if the ledge is low, and its top level.
    fn bears(&self, from: Vec3, touch: &Touch) -> bool {
        if self.is_walkable(touch.normal) {
            return true;
        }
        let above_foot = touch.point.y - (from.y - touch.distance + self.bottom);
        let inwards = -touch.normal.with_y(0.0).normalize_or_zero();
        let ray = Ray::new(touch.point + (inwards + Vec3::Y * 2.0) * ASIDE, Vec3::NEG_Y);
        touch.normal.y > 0.0
            && above_foot <= self.gait.step + HOVER
            && (self.queries.cast_ray_and_get_normal(&ray, 3.0 * ASIDE, true))
                .is_some_and(|(_, top)| top.time_of_impact > 0.0 && self.is_walkable(top.normal))
    }

    /// `turn` gives the motion that is left after a touch. A corner that would turn it back stops it.
    fn deflect(&self, from: Vec3, motion: Vec3, mut turn: impl FnMut(&Touch, Vec3) -> Vec3) -> Vec3 {
        let (mut position, mut left) = (from, motion);
        for _ in 0..MAX_DEFLECTIONS {
            let (direction, length) = left.normalize_and_length();
            if length < 1e-6 || left.dot(motion) <= 0.0 {
                break;
            }
            let Some(touch) = self.cast(position, direction, length, MARGIN) else { return position + left };
            position += direction * touch.distance;
            left = turn(&touch, direction * (length - touch.distance));
            left += touch.normal * left.length() * REBOUND;
        }
        position
    }

    fn cast(&self, from: Vec3, direction: Vec3, length: f32, margin: f32) -> Option<Touch> {
        let options = ShapeCastOptions {
            max_time_of_impact: length,
            target_distance: margin,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        let (collider, hit) = cast(self.queries, (self.shape, &self.at(from)), direction, options)?;
        let normal = hit.normal1.normalize_or(-direction);
        Some(Touch { collider, point: hit.witness1, normal, distance: hit.time_of_impact })
    }

    fn at(&self, position: Vec3) -> Pose {
        Pose::from_parts(position + self.pose.translation, self.pose.rotation)
    }

    fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.gait.steepest
    }
}
