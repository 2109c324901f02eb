//! One agent: the velocity that it wants, and the step that it takes.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use weft_format::{EntityId, schema::NavAgent};
use weft_physics::{Drive, Motion, Physics};
use weft_runtime::World;

use crate::Mesh;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    Point(DVec3),
    /// Wherever it goes.
    Entity(EntityId),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AgentState {
    #[default]
    Idle,
    Moving,
    Arrived,
    /// It goes as near as it can, and tries again when the mesh changes.
    Unreachable,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Agent {
    pub(crate) settings: NavAgent,
    pub(crate) destination: Option<Destination>,
    pub(crate) state: AgentState,
    /// The points that it has yet to pass, the next one last.
    pub(crate) ahead: Vec<Vec3>,
    /// Where the destination was when the route was found, and the mesh's version.
    pub(crate) routed: Option<(Vec3, u64)>,
    pub(crate) ticks_since_routed: u32,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec2,
    /// Of its origin above the ground, as it was first found.
    lift: Option<f32>,
}

impl Agent {
    pub(crate) fn head_for(&mut self, destination: Option<Destination>) {
        let is_near = match (std::mem::replace(&mut self.destination, destination), destination) {
            (Some(Destination::Point(before)), Some(Destination::Point(now))) => before.distance(now) < 0.25,
            (before, now) => before == now,
        };
        if !is_near {
            (self.state, self.routed) = (destination.map_or(AgentState::Idle, |_| AgentState::Moving), None);
        }
    }

    pub(crate) fn foot(&self) -> Vec3 {
        self.position - Vec3::Y * self.lift.unwrap_or(0.0)
    }

    pub(crate) fn way(&self) -> impl Iterator<Item = Vec3> {
        [self.foot()].into_iter().chain(self.ahead.iter().rev().copied())
    }

    pub(crate) fn remaining(&self) -> f32 {
        self.way().zip(self.way().skip(1)).map(|(from, to)| from.xz().distance(to.xz())).sum()
    }

    /// The velocity that it would have if it were alone.
    pub(crate) fn wish(&mut self, dt: f32) -> Vec2 {
        let NavAgent { speed, acceleration, stop_distance, radius, .. } = self.settings;
        let passing = (speed as f32 * dt).max(radius as f32 / 2.0);
        while self.ahead.len() > 1
            && self.ahead.last().is_some_and(|next| next.xz().distance(self.position.xz()) < passing)
        {
            self.ahead.pop();
        }
        let left = self.remaining() - stop_distance as f32;
        if left <= 0.0 && self.routed.is_some() {
            self.ahead.clear();
            self.state = if self.state == AgentState::Moving { AgentState::Arrived } else { self.state };
        }
        let Some(next) = self.ahead.last() else { return Vec2::ZERO };
        let braking = (acceleration as f32 * left.max(0.0)).sqrt() + 0.05;
        (*next - self.position).xz().normalize_or_zero() * braking.min(speed as f32)
    }

    /// `number` is its own among the agents. It tells apart two in one place, which dodgy would part at random.
    pub(crate) fn disc(&self, number: usize) -> dodgy_2d::Agent {
        let quirk = Vec2::new((number % 71) as f32, (number / 71) as f32) * 1e-4;
        dodgy_2d::Agent {
            position: self.position.xz().to_array().into(),
            velocity: (self.velocity + quirk).to_array().into(),
            radius: self.settings.radius as f32,
            // One that stands makes little room for one that walks.
            avoidance_responsibility: if self.ahead.is_empty() { 0.15 } else { 1.0 },
        }
    }

    /// Moves it, or gives what makes physics do so.
    pub(crate) fn walk(
        &mut self,
        entity: EntityId,
        wanted: Vec2,
        scene: (&mut World, &Mesh, &Physics),
        dt: f64,
    ) -> Option<Drive> {
        let ((world, mesh, physics), was_still) = (scene, self.velocity == Vec2::ZERO);
        self.velocity = self.velocity.move_towards(wanted, (self.settings.acceleration * dt) as f32);
        self.velocity =
            if wanted.length() < 0.02 && self.velocity.length() < 0.02 { Vec2::ZERO } else { self.velocity };
        if was_still && self.velocity == Vec2::ZERO {
            return None;
        }
        let ground_at = |point: Vec3| {
            let spot = mesh.nearest_point(point, 1.0 + mesh.grid.settings.radius as f32)?;
            // The mesh is only as fine as its cells.
            let (above, depth) = ((spot + Vec3::Y * mesh.grid.cell).as_dvec3(), f64::from(2.0 * mesh.grid.cell));
            let hit = physics
                .raycast(above, DVec3::NEG_Y, depth, Some(entity))
                .ok()
                .flatten()
                .filter(|hit| hit.distance > 0.0);
            Some(hit.map_or(spot, |hit| hit.position.as_vec3()))
        };
        let lift = self.lift.or_else(|| Some(self.position.y - ground_at(self.position)?.y))?;
        self.lift = Some(lift);
        let ground = ground_at(self.foot() + level(self.velocity * dt as f32) + Vec3::Y * mesh.grid.cell)?;
        let step = (ground - self.position).xz().clamp_length_max((self.settings.speed * dt) as f32);
        let rotation = self.turned(world.world_pose(entity)?.1, dt);
        let velocity = level(step).as_dvec3() / dt;
        let drive = match physics.motion(entity) {
            Some(Motion::Character) => Some(Drive::CharacterVelocity(velocity)),
            Some(Motion::Dynamic) => Some(Drive::LinearVelocity([Some(velocity.x), None, Some(velocity.z)])),
            _ => None,
        };
        let position = world.matrix(Some(entity)).translation;
        let moved = (position + level(step).as_dvec3()).with_y((ground.y + lift).into());
        world.set_world_pose(entity, if drive.is_some() { position } else { moved }, rotation);
        drive
    }

    fn turned(&self, rotation: DQuat, dt: f64) -> DQuat {
        if self.velocity.length() < 0.2 || self.ahead.is_empty() {
            return rotation;
        }
        let heading = |way: DVec3| libm::atan2(-way.x, -way.z);
        let turn =
            (heading(level(self.velocity).as_dvec3()) - heading(rotation * DVec3::NEG_Z) + PI).rem_euclid(TAU) - PI;
        let most = self.settings.turn_speed.to_radians() * dt;
        let (sin, cos) = libm::sincos(turn.clamp(-most, most) / 2.0);
        DQuat::from_xyzw(0.0, sin, 0.0, cos) * rotation
    }
}

pub(crate) fn level(Vec2 { x, y }: Vec2) -> Vec3 {
    Vec3::new(x, 0.0, y)
}
