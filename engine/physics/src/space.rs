//! Between the world's 64-bit matrices, which may scale, mirror and shear, and Rapier's rigid 32-bit poses.

use glam::{DMat3, DQuat, DVec3};
use rapier3d::math::Pose;
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::World;

/// Nothing is simulated farther from the origin, or larger. There, 32 bits tell apart only steps of 6 cm.
pub(crate) const REACH: f64 = 1e6;

/// Smaller differences are the noise of converting a pose and converting it back.
const NOISE: f32 = 1e-6;

/// False for NaN.
pub(crate) fn is_in_reach(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(REACH)).all()
}

pub(crate) fn narrow(position: DVec3, rotation: DQuat) -> Pose {
    Pose::from_parts(position.as_vec3(), rotation.normalize().as_quat())
}

pub(crate) fn widen(pose: &Pose) -> (DVec3, DQuat) {
    (pose.translation.as_dvec3(), pose.rotation.as_dquat())
}

/// `None` for an entity that is gone or out of reach.
pub(crate) fn pose_of(world: &World, entity: EntityId) -> Option<Pose> {
    let (position, rotation) = world.world_pose(entity)?;
    is_in_reach(position).then(|| narrow(position, rotation))
}

/// A place in the world as a body has it. `None` stands for the world.
pub(crate) fn relative_to(world: &World, body: Option<EntityId>, position: DVec3, rotation: DQuat) -> Pose {
    let (origin, turn) = body.and_then(|body| world.world_pose(body)).unwrap_or_default();
    narrow(turn.conjugate() * (position - origin), turn.conjugate() * rotation)
}

pub(crate) fn is_same_place(one: &Pose, other: &Pose) -> bool {
    one.translation.abs_diff_eq(other.translation, NOISE)
}

pub(crate) fn is_same_pose(one: &Pose, other: &Pose) -> bool {
    let (turn, other_turn) = (one.rotation.normalize(), other.rotation.normalize());
    is_same_place(one, other) && (turn.abs_diff_eq(other_turn, NOISE) || turn.abs_diff_eq(-other_turn, NOISE))
}

/// What is left of an entity's matrix without its position and rotation. A collider has it built into its shape.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stretch(pub(crate) DMat3);

impl Stretch {
    pub(crate) fn of(world: &World, entity: EntityId) -> Self {
        let (_, rotation) = world.world_pose(entity).unwrap_or_default();
        Self(DMat3::from_quat(rotation.conjugate()) * world.matrix(Some(entity)).matrix3)
    }

    /// How much it scales along each axis, unless it shears.
    pub(crate) fn scale(self) -> Option<DVec3> {
        let diagonal = DVec3::new(self.0.x_axis.x, self.0.y_axis.y, self.0.z_axis.z);
        self.is_same(Self(DMat3::from_diagonal(diagonal))).then_some(diagonal.abs())
    }

    pub(crate) fn is_same(self, other: Self) -> bool {
        (0..3).all(|axis| {
            let (own, other) = (self.0.col(axis), other.0.col(axis));
            own.abs_diff_eq(other, own.abs().max_element() * f64::from(NOISE))
        })
    }
}

/// Rapier's room for user data holds two entities.
pub(crate) fn pack(entities: [EntityId; 2]) -> u128 {
    let [low, high] = entities.map(|entity| u128::from(u64::from_be_bytes(entity.0)));
    low | (high << 64)
}

pub(crate) fn unpack(data: u128) -> [EntityId; 2] {
    [data, data >> 64].map(|half| EntityId((half as u64).to_be_bytes()))
}
