//! Characters: bodies that are swept through the scene, and not pushed about by the solver.
//!
//! They move after Rapier's step, when every platform is where it will be drawn. Each is carried by its ground, pushed
//! out of what has moved into it, walked across, and then lifted or dropped.

mod alone;
mod sweep;

use std::mem;

use glam::{DQuat, DVec3, Vec2, Vec3};
use rapier3d::{
    geometry::{Aabb, Collider, ColliderHandle, SharedShape},
    math::Pose,
    parry::bounding_volume::BoundingVolume,
};
use serde::{Deserialize, Serialize};
use weft_format::EntityId;

pub use self::alone::Stance;
use self::sweep::{Sweeper, Touch};
use crate::{Physics, PhysicsError, body::Body, error::check_number, shape::THINNEST, space::is_same_pose, step::LEAP};

/// In metres each second.
const FASTEST_FALL: f64 = 400.0;

/// What a game sets in place of the `Character` component's values. `None` leaves a value as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    pub step_height: Option<f64>,
    pub ground_snap: Option<f64>,
    /// Added to `ground_snap`.
    pub step_down_extra: Option<f64>,
    pub max_slope_degrees: Option<f64>,
}

impl Movement {
    pub(crate) fn check(&self) -> Result<(), PhysicsError> {
        let limits = [
            ("step_height", self.step_height, 10.0),
            ("ground_snap", self.ground_snap, 10.0),
            ("step_down_extra", self.step_down_extra, 10.0),
            ("max_slope_degrees", self.max_slope_degrees, 90.0),
        ];
        limits.into_iter().try_for_each(|(what, number, max)| check_number(what, number.unwrap_or(0.0), 0.0..=max))
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            step_height: self.step_height.or(other.step_height),
            ground_snap: self.ground_snap.or(other.ground_snap),
            step_down_extra: self.step_down_extra.or(other.step_down_extra),
            max_slope_degrees: self.max_slope_degrees.or(other.max_slope_degrees),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Gait {
    step: f32,
    snap: f32,
    /// The least `y` of the normal of ground that it can stand on.
    pub(crate) steepest: f32,
}

impl Body {
    pub(crate) fn gait(&self) -> Gait {
        let (authored, set) = (self.spec.character.unwrap_or_default(), self.steering.unwrap_or_default());
        // With room for rounding, so that a ramp of exactly the limit is climbed.
        let slope = set.max_slope_degrees.unwrap_or(authored.max_slope).min(89.0) + 0.5;
        Gait {
            step: set.step_height.unwrap_or(authored.step_height) as f32,
            snap: (set.ground_snap.unwrap_or(authored.ground_snap) + set.step_down_extra.unwrap_or(0.0)) as f32,
            steepest: Vec2::from_angle(slope.to_radians() as f32).x,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Walker {
    footing: Option<Footing>,
    /// Its velocity over the ground.
    pub(crate) achieved: DVec3,
    /// Since its pose was last written back.
    pub(crate) has_moved: bool,
}

impl Walker {
    pub(crate) fn is_standing(&self) -> bool {
        self.footing.is_some()
    }

    /// Takes it off its ground.
    pub(crate) fn lift(&mut self) {
        self.footing = None;
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Footing {
    ground: ColliderHandle,
    /// Where the ground was.
    pose: Pose,
    /// How high the character touched it.
    height: f32,
}

/// The outcome of one pass for one character.
struct Stride {
    pose: Pose,
    achieved: DVec3,
    footing: Option<Footing>,
    /// What it walked into.
    wall: Option<Touch>,
}

impl Physics {
    pub(crate) fn walk_characters(&mut self, seconds: f64) {
        let mut walkers = mem::take(&mut self.walkers);
        walkers.iter_mut().for_each(|(&entity, walker)| self.walk_character(entity, walker, seconds));
        self.walkers = walkers;
    }

    fn walk_character(&mut self, entity: EntityId, walker: &mut Walker, seconds: f64) {
        let Some(body) = self.bodies.get(&entity) else { return };
        let (handle, stride) = (body.handle, self.stride(body, walker.footing, seconds));
        if !is_same_pose(self.rapier.bodies[handle].position(), &stride.pose) {
            self.teleport(handle, stride.pose);
            walker.has_moved = true;
        }
        if let Some(wall) = &stride.wall {
            self.shove(entity, wall);
        }
        (walker.footing, walker.achieved) = (stride.footing, stride.achieved);
        self.bodies.entry(entity).and_modify(|body| body.velocity.linear.y = stride.achieved.y);
    }

    fn stride(&self, body: &Body, footing: Option<Footing>, seconds: f64) -> Stride {
        let start = self.rapier.bodies[body.handle].position();
        let turn = DQuat::from_scaled_axis(body.velocity.angular * seconds).as_quat();
        let rotation = (turn * start.rotation).normalize();
        let solids: Vec<&Collider> = self.solids_of(body).collect();
        let (shape, local) = figure(&solids);
        let queries = self.met_by(body, solids.first().copied());
        let sweeper = Sweeper::new(queries, &*shape, Pose::from_rotation(rotation) * local, body.gait());

        let mut position = start.translation;
        let mut stands_at = None;
        if let Some(footing) = footing
            && let Some(ground) = self.rapier.colliders.get(footing.ground)
        {
            let feet = position.with_y(footing.height);
            let carried = ground.position().transform_point(footing.pose.inverse_transform_point(feet)) - feet;
            if *ground.position() == footing.pose {
                stands_at = Some(footing.height);
            } else if carried.length() <= LEAP {
                position = sweeper.without(footing.ground).slide(position, carried);
                stands_at = Some(footing.height + carried.y);
            }
        }
        position = sweeper.free(position);

        let gravity = f64::from(self.rapier.gravity.y) * body.spec.rigid.gravity_scale;
        let rise = (body.velocity.linear.y + gravity * seconds).clamp(-FASTEST_FALL, FASTEST_FALL);
        let motion = (body.velocity.linear.with_y(rise) * seconds).as_vec3();
        let stands_at = stands_at.filter(|_| rise <= 0.0);
        let (across, wall) = sweeper.walk(position, motion.with_y(0.0), stands_at);
        let (end, ground) = sweeper.settle(across, motion.y, stands_at.is_some());

        let is_stopped = ground.is_some() || (end.y - across.y) * motion.y < 0.1 * motion.y * motion.y;
        let footing = ground.map(|Touch { collider, point, .. }| Footing {
            ground: collider,
            pose: *self.rapier.colliders[collider].position(),
            height: point.y,
        });
        let achieved = ((end - position).as_dvec3() / seconds).with_y(if is_stopped { 0.0 } else { rise });
        Stride { pose: Pose::from_parts(end, rotation), achieved, footing, wall }
    }

    /// Gives a dynamic body what it would get if the character, with its mass, ran into it.
    fn shove(&mut self, entity: EntityId, wall: &Touch) {
        let Some((body, other)) = self.bodies.get(&entity).zip(self.rapier.colliders[wall.collider].parent()) else {
            return;
        };
        if self.rapier.bodies[other].is_dynamic() {
            let other = &mut self.rapier.bodies[other];
            let away = -wall.normal.with_y(0.0).normalize_or_zero();
            let closing = (body.velocity.linear.as_vec3() - other.linvel()).dot(away).max(0.0);
            let (own_mass, mass) = (body.spec.rigid.mass as f32, other.mass());
            other.apply_impulse(away * closing * (own_mass * mass / (own_mass + mass)), true);
        }
    }
}

/// What a character is swept as, and where that is in its body: its one convex collider, or a capsule around several.
fn figure(solids: &[&Collider]) -> (SharedShape, Pose) {
    let within = |collider: &Collider| collider.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY);
    match *solids {
        [only] if only.shape().is_convex() => (only.shared_shape().clone(), within(only)),
        _ => capsule_around(solids.iter().map(|collider| collider.shape().compute_aabb(&within(collider)))),
    }
}

/// It is as wide as the narrower side, so that outstretched arms do not count.
pub(crate) fn capsule_around(boxes: impl Iterator<Item = Aabb>) -> (SharedShape, Pose) {
    let unit = || Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(0.5));
    let bounds = boxes.reduce(|all, one| all.merged(&one)).unwrap_or_else(unit);
    let radius = bounds.half_extents().min_element().max(THINNEST);
    let shape = SharedShape::capsule_y((bounds.half_extents().y - radius).max(THINNEST), radius);
    (shape, Pose::from_translation(bounds.center()))
}
