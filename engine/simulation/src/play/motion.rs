//! Motions that go on from tick to tick with no script.
//!
//! An entity has a channel each for its position, rotation and scale, and each channel has one motion at a time.

use std::{collections::BTreeMap, f64::consts::TAU, mem};

use glam::{DQuat, DVec3};
use mlua::Result;
use serde::{Deserialize, Serialize};
use weft_format::{EntityId, schema::Easing};
use weft_runtime::LocalPose;

use super::{Placement, Play, facing, stale, turn::Undo};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Motion {
    Tween(Tween),
    Follow(Follow),
    /// About an axis of the entity's own, which is 1 long.
    Spin {
        axis: DVec3,
        degrees_per_second: f64,
    },
    Orbit(Orbit),
    /// `duration` is for each way.
    PingPong {
        offset: DVec3,
        duration: f64,
        easing: Easing,
    },
    Pulse {
        factor: DVec3,
        duration: f64,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tween {
    pub(crate) goal: Placement,
    pub(crate) duration: f64,
    pub(crate) easing: Easing,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Follow {
    pub(crate) target: EntityId,
    pub(crate) offset: DVec3,
    /// How fast the gap closes, each second. At zero there is none.
    pub(crate) response: f64,
    pub(crate) copies_rotation: bool,
    pub(crate) turns_offset: bool,
    pub(crate) looks_at_target: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Orbit {
    pub(crate) center: Focus,
    /// In the world, and 1 long.
    pub(crate) axis: DVec3,
    pub(crate) degrees_per_second: f64,
    /// `None` keeps the distance from the axis that the entity starts at.
    pub(crate) radius: Option<f64>,
    pub(crate) looks_at_center: bool,
}

/// A point in the world, or wherever an entity is.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Focus {
    Entity(EntityId),
    Point(DVec3),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Channel {
    Position,
    Rotation,
    Scale,
}

/// An entity's number on the roll, and one of its channels.
pub(super) type Track = (u64, Channel);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Running {
    entity: EntityId,
    motion: Motion,
    /// The pose that it began from. For an orbit, its position is from the center.
    origin: Placement,
    /// How much of a tween has passed, or of a cycle.
    phase: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Motions(BTreeMap<Track, Running>);

const CHANNELS: [Channel; 3] = [Channel::Position, Channel::Rotation, Channel::Scale];

impl Motions {
    pub(super) fn replace(&mut self, track: Track, running: Option<Running>) -> Option<Running> {
        match running {
            Some(running) => self.0.insert(track, running),
            None => self.0.remove(&track),
        }
    }

    pub(super) fn forget(&mut self, number: u64) {
        for channel in CHANNELS {
            self.0.remove(&(number, channel));
        }
    }
}

impl Motion {
    fn channel(&self) -> Channel {
        match self {
            Self::Tween(Tween { goal: Placement { position: None, rotation: None, .. }, .. }) | Self::Pulse { .. } => {
                Channel::Scale
            }
            Self::Tween(Tween { goal: Placement { position: None, .. }, .. }) | Self::Spin { .. } => Channel::Rotation,
            _ => Channel::Position,
        }
    }

    /// Whether it goes on from where `other` has got to, so that a change of speed makes no jump.
    fn continues(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tween(_), _) => false,
            (Self::Orbit(Orbit { center: Focus::Entity(own), .. }), Self::Orbit(other)) => {
                other.center == Focus::Entity(*own)
            }
            _ => mem::discriminant(self) == mem::discriminant(other),
        }
    }
}

impl Play {
    pub(crate) fn start_motion(&mut self, entity: EntityId, motion: Motion) -> Result<()> {
        let Some(number) = self.roll.number(entity) else { return stale(entity) };
        let track = (number, motion.channel());
        let running = match self.motions.0.get(&track) {
            Some(running) if running.motion == motion => return Ok(()),
            Some(running) if motion.continues(&running.motion) => Running { motion, ..*running },
            _ => {
                let mut origin = Placement::of(self.pose(entity)?);
                if let Motion::Orbit(orbit) = motion {
                    origin.position = Some(self.position(entity)? - self.locate(orbit.center)?);
                }
                Running { entity, motion, origin, phase: 0.0 }
            }
        };
        self.set_motion(track, Some(running));
        Ok(())
    }

    pub(crate) fn stop_motions(&mut self, entity: EntityId) -> Result<()> {
        let Some(number) = self.roll.number(entity) else { return stale(entity) };
        CHANNELS.into_iter().for_each(|channel| self.set_motion((number, channel), None));
        Ok(())
    }

    pub(crate) fn locate(&self, focus: Focus) -> Result<DVec3> {
        match focus {
            Focus::Entity(entity) => self.position(entity),
            Focus::Point(point) => Ok(point),
        }
    }

    /// Advances all but those that follow, which wait for physics to move their targets.
    pub(crate) fn advance_motions(&mut self) {
        let mut motions = mem::take(&mut self.motions);
        motions.0.retain(|_, running| {
            if matches!(running.motion, Motion::Follow(_)) || !self.world.is_enabled(running.entity) {
                return true;
            }
            // It ends when what it circles has been destroyed.
            let Ok(pose) = self.next_pose(running) else { return false };
            self.move_to(running.entity, pose);
            !matches!(running.motion, Motion::Tween(_)) || running.phase < 1.0
        });
        self.motions = motions;
    }

    pub(crate) fn advance_followers(&mut self, moved: &mut Vec<EntityId>) {
        let mut motions = mem::take(&mut self.motions);
        motions.0.retain(|_, running| {
            if !matches!(running.motion, Motion::Follow(_)) || !self.world.is_enabled(running.entity) {
                return true;
            }
            let Ok(pose) = self.next_pose(running) else { return false };
            self.move_to(running.entity, pose);
            moved.push(running.entity);
            true
        });
        self.motions = motions;
    }

    fn set_motion(&mut self, track: Track, running: Option<Running>) {
        let before = self.motions.replace(track, running);
        self.turn.note(Undo::Motion(track, before.map(Box::new)));
    }

    fn move_to(&mut self, entity: EntityId, pose: LocalPose) {
        if self.world.pose(entity) != Some(pose) {
            self.world.set_pose(entity, pose);
        }
    }

    fn next_pose(&self, Running { entity, motion, origin, phase }: &mut Running) -> Result<LocalPose> {
        let (pose, dt) = (self.pose(*entity)?, self.clock.dt);
        let origin = origin.over(pose);
        let mut cycle = |per_second: f64| {
            *phase = (*phase + per_second * dt).rem_euclid(1.0);
            *phase
        };
        Ok(match *motion {
            Motion::Tween(tween) => tween.advance(phase, dt, origin).over(pose),
            Motion::Follow(follow) => self.in_parent(*entity, self.pursuit(*entity, follow)?)?,
            Motion::Spin { axis, degrees_per_second } => {
                let rotation = pose.rotation * turn(axis, degrees_per_second * dt / 360.0);
                LocalPose { rotation: rotation.normalize(), ..pose }
            }
            Motion::Orbit(orbit) => {
                let arm = turn(orbit.axis, cycle(orbit.degrees_per_second / 360.0)) * orbit.arm(origin.translation);
                let position = Some(self.locate(orbit.center)? + arm);
                let rotation = facing(-arm).filter(|_| orbit.looks_at_center);
                self.in_parent(*entity, Placement { position, rotation, scale: None })?
            }
            Motion::PingPong { offset, duration, easing } => {
                let out = easing.ease(1.0 - (2.0 * cycle(0.5 / duration) - 1.0).abs());
                LocalPose { translation: origin.translation + offset * out, ..pose }
            }
            Motion::Pulse { factor, duration } => {
                let swell = (1.0 - libm::cos(TAU * cycle(1.0 / duration))) / 2.0;
                LocalPose { scale: origin.scale * DVec3::ONE.lerp(factor, swell), ..pose }
            }
        })
    }

    /// Where a follower is in the world after this tick.
    fn pursuit(&self, entity: EntityId, follow: Follow) -> Result<Placement> {
        let in_world = |entity| self.world.world_pose(entity).map_or_else(|| stale(entity), Ok);
        let ((position, rotation), (target, target_rotation)) = (in_world(entity)?, in_world(follow.target)?);
        let closed = if follow.response > 0.0 { 1.0 - libm::exp(-follow.response * self.clock.dt) } else { 1.0 };
        let offset = if follow.turns_offset { target_rotation * follow.offset } else { follow.offset };
        let position = position.lerp(target + offset, closed);
        let looking = facing(target - position).filter(|_| follow.looks_at_target);
        let rotation = looking.or_else(|| follow.copies_rotation.then(|| rotation.slerp(target_rotation, closed)));
        Ok(Placement { position: Some(position), rotation, scale: None })
    }
}

impl Tween {
    fn advance(&self, phase: &mut f64, dt: f64, from: LocalPose) -> Placement {
        *phase = if self.duration > 0.0 { *phase + dt / self.duration } else { 1.0 };
        if *phase >= 1.0 - 1e-9 {
            *phase = 1.0;
            return self.goal;
        }
        let fraction = self.easing.ease(*phase);
        Placement {
            position: self.goal.position.map(|goal| from.translation.lerp(goal, fraction)),
            rotation: self.goal.rotation.map(|goal| from.rotation.slerp(goal, fraction).normalize()),
            scale: self.goal.scale.map(|goal| from.scale.lerp(goal, fraction)),
        }
    }
}

impl Orbit {
    /// From the center to the entity, before any turning.
    fn arm(&self, start: DVec3) -> DVec3 {
        let Some(radius) = self.radius else { return start };
        let along = start.project_onto_normalized(self.axis);
        along + (start - along).try_normalize().unwrap_or_else(|| self.axis.any_orthonormal_vector()) * radius
    }
}

/// `turns` whole turns about an axis that is 1 long.
fn turn(axis: DVec3, turns: f64) -> DQuat {
    let (sin, cos) = libm::sincos(turns * TAU / 2.0);
    DQuat::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos)
}
