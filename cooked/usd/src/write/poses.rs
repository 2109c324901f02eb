//! Where the two ends of a joint are in the world. That takes the whole scene, so its root layer says it.

use glam::DAffine3;
use weft_format::{Components, EntityId, schema::Joint};

use super::Subject;

impl Subject<'_> {
    /// The target's pose and the entity's. `None` if it has no joint, or the target is gone.
    pub(super) fn joined_poses(&self, entity: EntityId, components: &Components) -> Option<[DAffine3; 2]> {
        let target = components.get::<Joint>()?.target;
        Some([target.map_or(Some(DAffine3::IDENTITY), |target| self.pose(target))?, self.pose(entity)?])
    }

    fn pose(&self, entity: EntityId) -> Option<DAffine3> {
        let lineage = self.directory().lineage(entity).into_iter();
        lineage.map(|it| self.components(it).transform().matrix()).reduce(|outer, inner| outer * inner)
    }
}
