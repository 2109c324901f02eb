//! Reading and writing where entities are, for scripts.

use glam::{DMat3, DQuat, DVec3};
use mlua::Result;
use serde::{Deserialize, Serialize};
use weft_format::EntityId;
use weft_runtime::LocalPose;

use super::{Play, stale, turn::Undo};
use crate::refuse;

/// As in the schema: a few such numbers multiplied stay finite in 32 bits.
pub(crate) const MAX_NUMBER: f64 = 1e9;

/// Some parts of a pose.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub(crate) position: Option<DVec3>,
    pub(crate) rotation: Option<DQuat>,
    pub(crate) scale: Option<DVec3>,
}

impl Placement {
    pub(crate) fn of(pose: LocalPose) -> Self {
        Self { position: Some(pose.translation), rotation: Some(pose.rotation), scale: Some(pose.scale) }
    }

    /// `pose` gives the parts that are missing.
    pub(crate) fn over(self, pose: LocalPose) -> LocalPose {
        LocalPose {
            translation: self.position.unwrap_or(pose.translation),
            rotation: self.rotation.unwrap_or(pose.rotation),
            scale: self.scale.unwrap_or(pose.scale),
        }
    }
}

/// The upright rotation that points -Z along `direction`.
pub(crate) fn facing(direction: DVec3) -> Option<DQuat> {
    let back = -direction.try_normalize()?;
    let right = DVec3::Y.cross(back).try_normalize().unwrap_or(DVec3::X);
    Some(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize())
}

impl Play {
    #[inline]
    pub(crate) fn pose(&self, entity: EntityId) -> Result<LocalPose> {
        self.world.pose(entity).map_or_else(|| stale(entity), Ok)
    }

    /// Its scale is how long each of its axes is in the world, since a pose cannot shear.
    pub(crate) fn world_pose(&self, entity: EntityId) -> Result<LocalPose> {
        let Some((translation, rotation)) = self.world.world_pose(entity) else { return stale(entity) };
        let own = self.pose(entity)?;
        let stretch = self.stretch(self.world.tree().parent(entity), own.rotation);
        Ok(LocalPose { translation, rotation, scale: own.scale * stretch })
    }

    pub(crate) fn position(&self, entity: EntityId) -> Result<DVec3> {
        self.world.world_pose(entity).map_or_else(|| stale(entity), |(position, _)| Ok(position))
    }

    /// A script's write to a pose.
    #[inline]
    pub(crate) fn place(&mut self, entity: EntityId, change: impl FnOnce(LocalPose) -> LocalPose) -> Result<()> {
        let before = self.pose(entity)?;
        let pose = change(before);
        let is_within = |vector: DVec3| vector.abs().cmple(DVec3::splat(MAX_NUMBER)).all();
        if !(is_within(pose.translation) && is_within(pose.scale) && pose.rotation.is_finite()) {
            refuse!("a position or a scale must be finite, and at most {MAX_NUMBER} from zero");
        }
        // Setting a pose wakes a body, even if it is the one that it has.
        if pose != before {
            self.turn.note(Undo::Pose(entity, before));
            self.world.set_pose(entity, pose);
        }
        Ok(())
    }

    pub(crate) fn place_in_world(&mut self, entity: EntityId, placement: Placement) -> Result<()> {
        let pose = self.in_parent(entity, placement)?;
        self.place(entity, |_| pose)
    }

    /// The entity's pose, changed to have the parts of `placement` in the world. A flat parent leaves some as they are.
    pub(super) fn in_parent(&self, entity: EntityId, placement: Placement) -> Result<LocalPose> {
        let own = self.pose(entity)?;
        let parent = self.world.tree().parent(entity);
        let position = placement.position.map(|it| self.world.matrix(parent).inverse().transform_point3(it));
        let rotation = placement.rotation.map(|rotation| {
            let above = parent.and_then(|it| self.world.world_pose(it)).map_or(DQuat::IDENTITY, |(_, above)| above);
            let (turn, mirror) = (above.conjugate() * rotation, self.mirror(parent));
            let axis = turn.xyz() * mirror * mirror.element_product();
            DQuat::from_xyzw(axis.x, axis.y, axis.z, turn.w).normalize()
        });
        let scale = placement.scale.map(|scale| scale / self.stretch(parent, rotation.unwrap_or(own.rotation)));
        let finite = |vector: Option<DVec3>| vector.filter(|vector| vector.is_finite());
        Ok(Placement { position: finite(position), rotation, scale: finite(scale) }.over(own))
    }

    /// What `parent` and its ancestors multiply the scale of a child with this rotation by.
    fn stretch(&self, parent: Option<EntityId>, rotation: DQuat) -> DVec3 {
        let matrix = self.world.matrix(parent).matrix3;
        // Rounding keeps a scale of 2 from reading as 1.9999999999999998 under a parent that only turns.
        let length = |axis: DVec3| ((matrix * (rotation * axis)).length() * 1e12).round() / 1e12;
        DVec3::from(DVec3::AXES.map(length)) * self.mirror(parent)
    }

    /// -1 for each axis that `entity` and its ancestors mirror, and else 1.
    fn mirror(&self, entity: Option<EntityId>) -> DVec3 {
        let lineage = entity.into_iter().flat_map(|entity| self.world.tree().lineage(entity));
        lineage.filter_map(|above| self.world.pose(above)).map(|pose| pose.scale.signum()).product()
    }
}
