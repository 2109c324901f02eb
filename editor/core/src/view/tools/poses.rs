//! From a change in the world to the fields of a `Transform`.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use serde_json::json;
use weft_format::{
    EntityId,
    schema::{ComponentId, Transform, tidy},
};
use weft_runtime::{LocalPose, World};

use crate::transaction::{Fields, Set};

/// How an entity stood before a tool took hold of it.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) entity: EntityId,
    pub(super) world: DAffine3,
    parent: DAffine3,
    local: Transform,
}

/// A change in the world's space.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// What it turns and grows about. `None` is each entity's own origin.
    pub(super) pivot: Option<DVec3>,
    pub(super) offset: DVec3,
    pub(super) turn: DQuat,
    /// Along `axes`.
    pub(super) stretch: DVec3,
    pub(super) axes: DMat3,
}

impl Change {
    pub(super) const NONE: Self =
        Self { pivot: None, offset: DVec3::ZERO, turn: DQuat::IDENTITY, stretch: DVec3::ONE, axes: DMat3::IDENTITY };

    pub(super) fn shift(offset: DVec3) -> Self {
        Self { offset, ..Self::NONE }
    }
}

impl Start {
    pub(super) fn of(world: &World, entity: EntityId) -> Option<Self> {
        let (pose, authored) = (world.pose(entity)?, world.components(entity)?.transform());
        let rotation = nearest_degrees(pose.rotation, authored.rotation);
        let local = Transform { translation: pose.translation, rotation, scale: pose.scale };
        Some(Self::new(entity, world.matrix(world.tree().parent(entity)), local))
    }

    pub(super) fn new(entity: EntityId, parent: DAffine3, local: Transform) -> Self {
        Self { entity, world: parent * local.matrix(), parent, local }
    }

    /// It writes only the fields that differ, and is `None` if none does.
    pub(super) fn changed(&self, Change { pivot, offset, turn, stretch, axes }: Change) -> Option<Set> {
        let (origin, to_parent) = (self.world.translation, self.parent.matrix3.inverse());
        let arm = origin - pivot.unwrap_or(origin);
        let moved = offset + turn * (axes * (stretch * (axes.transpose() * arm))) - arm;
        let translation = self.local.translation + to_parent * moved;

        let (axis, angle) = turn.to_axis_angle();
        let own_turn =
            DQuat::from_axis_angle((to_parent * axis).normalize_or(axis), angle * to_parent.determinant().signum());
        let rotation = own_turn * LocalPose::rotation_from_degrees(self.local.rotation);
        let rotation = nearest_degrees(rotation, self.local.rotation);

        // A transform cannot shear, so each of its own axes takes the stretch of the one that it lies nearest to.
        let along = |axis: usize| stretch[(axes.transpose() * self.world.matrix3.col(axis)).abs().max_position()];
        let scale = self.local.scale * DVec3::new(along(0), along(1), along(2));

        let Transform { translation: was_at, rotation: was_turned, scale: was_scaled } = self.local;
        let fields =
            [("translation", was_at, translation), ("rotation", was_turned, rotation), ("scale", was_scaled, scale)];
        let differing = fields.into_iter().filter(|(_, old, new)| new.is_finite() && !old.abs_diff_eq(*new, 1e-6));
        let data: Fields = differing.map(|(name, _, new)| (name.to_owned(), json!(to_millionths(new)))).collect();
        let component = ComponentId::Transform.name().to_owned();
        (!data.is_empty()).then(|| Set { entity: self.entity.to_string(), component, data })
    }
}

/// Finer than anyone places things, and coarser than the noise in a mesh's vertices.
pub(super) fn to_millionths(vector: DVec3) -> DVec3 {
    tidy((vector * 1e6).round() / 1e6)
}

/// Of the many ways to write a rotation, the nearest to how it was written. So 80° about Y turned by 20° more is 100°,
/// and not 180°, 80°, 180°.
fn nearest_degrees(rotation: DQuat, was: DVec3) -> DVec3 {
    if LocalPose::rotation_from_degrees(was).angle_between(rotation) < 1e-9 {
        return was;
    }
    let plain = LocalPose { rotation, ..LocalPose::IDENTITY }.degrees();
    let flipped = DVec3::new(plain.x + 180.0, 180.0 - plain.y, plain.z + 180.0);
    let [plain, flipped] = [plain, flipped].map(|degrees| degrees + ((was - degrees) / 360.0).round() * 360.0);
    let strain = |degrees: DVec3| (degrees - was).abs().element_sum();
    if strain(flipped) < strain(plain) { flipped } else { plain }
}
