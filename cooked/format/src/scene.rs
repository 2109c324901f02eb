//! A cooked scene in memory.

use std::collections::{BTreeMap, HashMap};

use glam::DAffine3;

use crate::{
    Asset, AssetId, Components, Edit, Entity, EntityId, Gameplay, Patch, PatchError, Revision, Snapshot, Tree,
};

/// A scene at one revision. It changes only by [`Edit`]s.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub revision: Revision,
    tree: Tree,
    components: HashMap<EntityId, Components>,
    assets: BTreeMap<AssetId, Asset>,
    gameplay: Gameplay,
}

impl Scene {
    pub fn from_snapshot(snapshot: Snapshot) -> Result<Self, PatchError> {
        let mut scene = Self { revision: snapshot.revision, gameplay: snapshot.gameplay, ..Self::default() };
        scene.assets.extend(snapshot.assets);
        snapshot.entities.into_iter().try_for_each(|entity| scene.apply(&Edit::Spawn(entity)))?;
        Ok(scene)
    }

    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_of(self.tree.walk(None).map(|(entity, _)| entity))
    }

    /// Just enough of the scene for `root` and its descendants to keep their paths and poses.
    pub fn excerpt(&self, root: EntityId) -> Snapshot {
        let mut above = Vec::new();
        for entity in self.tree.lineage(root) {
            let name = self.tree.name(entity).map_or("", |name| name);
            let first = self.tree.namesakes(self.tree.parent(entity), name).next();
            above.extend([entity].into_iter().chain(first.filter(|&first| first != entity)));
        }
        self.snapshot_of(above.into_iter().rev().chain(self.tree.walk(Some(root)).skip(1).map(|(entity, _)| entity)))
    }

    fn snapshot_of(&self, entities: impl Iterator<Item = EntityId>) -> Snapshot {
        Snapshot {
            revision: self.revision,
            assets: self.assets.clone().into_iter().collect(),
            entities: entities.filter_map(|entity| self.entity(entity)).collect(),
            gameplay: self.gameplay.clone(),
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn assets(&self) -> &BTreeMap<AssetId, Asset> {
        &self.assets
    }

    pub fn gameplay(&self) -> &Gameplay {
        &self.gameplay
    }

    pub fn components(&self, entity: EntityId) -> Option<&Components> {
        self.components.get(&entity)
    }

    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        let (name, place) = (self.tree.name(id)?.clone(), self.tree.place(id)?.clone());
        Some(Entity { id, name, suffix: self.tree.suffix(id), place, components: self.components(id)?.clone() })
    }

    /// From the entity's space to the world's. `None` stands for the world.
    pub fn world_matrix(&self, entity: Option<EntityId>) -> DAffine3 {
        let lineage = entity.into_iter().flat_map(|entity| self.tree.lineage(entity));
        let locals = lineage.filter_map(|entity| self.components(entity)).map(|it| it.transform().matrix());
        locals.fold(DAffine3::IDENTITY, |below, local| local * below)
    }

    pub fn patch(&mut self, patch: &Patch) -> Result<(), PatchError> {
        patch.check_follows(self.revision)?;
        patch.edits.iter().try_for_each(|edit| self.apply(edit))?;
        self.revision = patch.revision;
        Ok(())
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), PatchError> {
        for removed in self.tree.apply(edit)? {
            self.components.remove(&removed);
        }
        match edit {
            Edit::Spawn(entity) => drop(self.components.insert(entity.id, entity.components.clone())),
            Edit::Asset { id, asset: Some(asset) } => drop(self.assets.insert(*id, asset.clone())),
            Edit::Asset { id, asset: None } => drop(self.assets.remove(id)),
            Edit::Script { .. } | Edit::Settings(_) | Edit::TilePrefab { .. } => self.gameplay.apply(edit),
            _ => {
                if let Some(components) = edit.entity().and_then(|entity| self.components.get_mut(&entity)) {
                    components.apply(edit);
                }
            }
        }
        Ok(())
    }
}
