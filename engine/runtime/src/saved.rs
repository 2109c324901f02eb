//! A running world, written out whole.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use weft_format::{Edit, Entity, EntityId, PatchError, Posture, Snapshot};

use crate::{IdMap, Journal, LocalPose, World};

#[derive(Serialize, Deserialize)]
struct Saved {
    /// With no entities.
    base: Snapshot,
    /// Parents first, with those in tile layers' cells.
    entities: Vec<Running>,
    camera: Option<EntityId>,
    postures: IdMap<Arc<Posture>>,
    journal: Option<Journal>,
}

#[derive(Serialize, Deserialize)]
struct Running {
    entity: Entity,
    /// `None` while it is as authored.
    pose: Option<LocalPose>,
    is_enabled: bool,
    is_bare: bool,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let running = |(id, _)| {
            let entity = self.entity(id)?;
            let pose = self.pose(id).filter(|&pose| bits(pose) != bits(entity.components.transform().into()));
            Some(Running { entity, pose, is_enabled: self.is_enabled_self(id), is_bare: self.is_bare(id) })
        };
        let (assets, gameplay) = (self.assets().clone().into_iter().collect(), self.gameplay().clone());
        let saved = Saved {
            base: Snapshot { revision: self.revision(), assets, gameplay, entities: Vec::new() },
            entities: self.tree().walk(None).filter_map(running).collect(),
            camera: self.camera,
            postures: self.postures.clone(),
            journal: self.journal.clone(),
        };
        saved.serialize(serializer)
    }
}

/// The sign of a zero is part of a game's state too.
fn bits(LocalPose { translation, rotation, scale }: LocalPose) -> impl PartialEq {
    ([translation, scale].map(|vector| vector.to_array().map(f64::to_bits)), rotation.to_array().map(f64::to_bits))
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::of_saved(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl World {
    /// Takes the place of another world before a renderer, which is then told of all that the other had too.
    pub fn succeed(&mut self, earlier: &Self) {
        self.changed.entities.extend(&earlier.changed.entities);
        let both = Vec::from_iter(earlier.tree().walk(None).chain(self.tree().walk(None)));
        self.changed.entities.extend(both.into_iter().map(|(entity, _)| entity));
        self.shape = self.shape.max(earlier.shape) + 1;
    }

    fn of_saved(Saved { base, entities, camera, postures, journal }: Saved) -> Result<Self, PatchError> {
        let mut world = Self::default();
        world.load(base)?;
        let mut bare = Vec::new();
        for Running { entity, pose, is_enabled, is_bare } in entities {
            let id = entity.id;
            world.apply_alone(&Edit::Spawn(entity))?;
            pose.into_iter().for_each(|pose| world.set_pose(id, pose));
            world.set_enabled(id, is_enabled);
            bare.extend(world.handle(id).filter(|_| is_bare));
        }
        bare.into_iter().for_each(|handle| world.nodes[handle].is_bare = true);
        world.journals_taken = 1;
        for &entity in journal.iter().flat_map(|journal| &journal.placed) {
            world.handle(entity).into_iter().for_each(|handle| world.nodes[handle].journal = 1);
        }
        (world.camera, world.postures, world.journal) = (camera, postures, journal);
        Ok(world)
    }
}
