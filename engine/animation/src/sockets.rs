//! Entities that follow the bones of a model which one entity draws whole, and so has none for its nodes.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use weft_format::{EntityId, Loaded, schema::MeshAsset};
use weft_runtime::{LocalPose, World};

/// By model and bone. Each is a child of its model.
#[derive(Default, Serialize, Deserialize)]
pub struct Sockets(BTreeMap<(EntityId, Arc<str>), EntityId>);

impl Sockets {
    pub fn find(&self, world: &World, model: EntityId, bone: &str) -> Option<EntityId> {
        self.0.get(&(model, bone.into())).copied().filter(|&socket| world.tree().parent(socket) == Some(model))
    }

    pub fn add(&mut self, world: &mut World, loaded: &Loaded, (model, bone): (EntityId, Arc<str>), socket: EntityId) {
        place(world, loaded, model, &bone, socket);
        self.0.insert((model, bone), socket);
    }

    /// Call it once the models are posed.
    pub fn follow(&mut self, world: &mut World, loaded: &Loaded) {
        self.0.retain(|&(model, _), socket| world.tree().parent(*socket) == Some(model));
        for ((model, bone), &socket) in &self.0 {
            place(world, loaded, *model, bone, socket);
        }
    }
}

fn place(world: &mut World, loaded: &Loaded, entity: EntityId, bone: &str, socket: EntityId) {
    let pose = || {
        let model = loaded.model(world.get::<MeshAsset>(entity)?.asset?)?;
        let node = model.node(bone)?;
        LocalPose::from_matrix(
            world.posture(entity).and_then(|it| it.matrices.get(node)).unwrap_or(&model.rest()[node]),
        )
    };
    if let Some(pose) = pose().filter(|&pose| world.pose(socket) != Some(pose)) {
        world.set_pose(socket, pose);
    }
}
