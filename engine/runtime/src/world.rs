//! Entities in hecs, with their world matrices kept up to date.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Mutex, PoisonError},
};

use glam::DAffine3;
use weft_format::{
    Asset, AssetId, Components, Edit, Entity, EntityId, EntityReport, NoSuchEntity, Patch, PatchError, Revision,
    Snapshot, Tree, Viewpoint,
    schema::{Camera, Component, ComponentId, Finish, Fog, Light, MeshAsset, Sky},
};

use crate::{drawing::Changed, picking::Boxes};

pub const TICKS_PER_SECOND: u32 = 60;

/// From an entity's space to the world's.
struct WorldMatrix(DAffine3);

#[derive(Default)]
pub struct World {
    revision: Revision,
    pub(crate) entities: hecs::World,
    handles: HashMap<EntityId, hecs::Entity>,
    tree: Tree,
    assets: BTreeMap<AssetId, Asset>,
    /// Entities that look different since [`World::take_changed`] was last called.
    pub(crate) changed: Changed,
    /// `None` until something is first picked.
    pub(crate) boxes: Mutex<Option<Boxes>>,
}

impl World {
    /// Replaces everything. What goes and what comes both count as changed.
    pub fn load(&mut self, snapshot: Snapshot) -> Result<(), PatchError> {
        let mut changed = std::mem::take(&mut self.changed);
        changed.entities.extend(self.handles.keys());
        *self = Self {
            revision: snapshot.revision,
            assets: snapshot.assets.into_iter().collect(),
            changed,
            ..Self::default()
        };
        snapshot.entities.into_iter().try_for_each(|entity| self.apply(&Edit::Spawn(entity)))
    }

    /// After an error the world is a valid tree at no particular revision, and needs a snapshot.
    pub fn patch(&mut self, patch: &Patch) -> Result<(), PatchError> {
        patch.check_follows(self.revision)?;
        patch.edits.iter().try_for_each(|edit| self.apply(edit))?;
        self.revision = patch.revision;
        Ok(())
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), PatchError> {
        if let Edit::Remove { entity } | Edit::Move { entity, .. } = *edit {
            self.mark_pose(entity);
        }
        for removed in self.tree.apply(edit)? {
            if let Some(handle) = self.handles.remove(&removed) {
                let _ = self.entities.despawn(handle);
            }
            self.mark(removed);
        }
        match edit {
            Edit::Spawn(Entity { id, components, .. }) => {
                let handle = self.entities.spawn((*id, components.clone(), WorldMatrix(DAffine3::IDENTITY)));
                self.handles.insert(*id, handle);
                self.edit_components(*id, edit);
                self.update_matrices(*id);
            }
            Edit::Move { entity, .. } => self.update_matrices(*entity),
            Edit::Set { entity, field, .. } if field.component() == ComponentId::Transform => {
                self.edit_components(*entity, edit);
                self.update_matrices(*entity);
            }
            Edit::Set { entity, field, .. } => self.restyle(*entity, field.component(), edit),
            Edit::Component { entity, component, .. } => self.restyle(*entity, *component, edit),
            Edit::Asset { id, asset: Some(asset) } => drop(self.assets.insert(*id, asset.clone())),
            Edit::Asset { id, asset: None } => drop(self.assets.remove(id)),
            Edit::Remove { .. } | Edit::Rename { .. } => {}
        }
        Ok(())
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn assets(&self) -> &BTreeMap<AssetId, Asset> {
        &self.assets
    }

    pub fn components(&self, entity: EntityId) -> Option<impl std::ops::Deref<Target = Components>> {
        self.entities.get::<&Components>(*self.handles.get(&entity)?).ok()
    }

    /// `None` stands for the world, and so does an entity that is not there.
    pub fn matrix(&self, entity: Option<EntityId>) -> DAffine3 {
        let matrix = entity.and_then(|entity| self.entities.get::<&WorldMatrix>(*self.handles.get(&entity)?).ok());
        matrix.map_or(DAffine3::IDENTITY, |matrix| matrix.0)
    }

    /// The view through an entity's camera.
    pub fn viewpoint(&self, entity: EntityId) -> Option<Viewpoint> {
        Some(Viewpoint::of_camera(&self.components(entity)?.get()?, &self.matrix(Some(entity))))
    }

    /// The active camera whose path sorts first.
    pub fn game_camera(&self) -> Option<EntityId> {
        let mut cameras = self.entities.query::<(&EntityId, &Camera)>();
        let active = cameras.iter().filter(|(_, camera)| camera.active).map(|(&entity, _)| entity);
        active.min_by_key(|&entity| self.tree.path(entity))
    }

    pub fn report(&self, entity: EntityId) -> Option<EntityReport> {
        Some(EntityReport::new(&self.tree, entity, &*self.components(entity)?, &self.matrix(Some(entity))))
    }

    /// Everything, or the subtree at a path or id, parents first.
    pub fn query(&self, root: Option<&str>) -> Result<Vec<EntityReport>, NoSuchEntity> {
        let root = root.filter(|&root| root != "/").map(|root| self.tree.find(root)).transpose()?;
        Ok(self.tree.walk(root).filter_map(|(entity, _)| self.report(entity)).collect())
    }

    /// The world as a snapshot, to compare with a fresh cook.
    pub fn snapshot(&self) -> Snapshot {
        let entity = |(id, _)| {
            let (name, place) = (self.tree.name(id)?.clone(), self.tree.place(id)?.clone());
            Some(Entity { id, name, suffix: self.tree.suffix(id), place, components: self.components(id)?.clone() })
        };
        let entities = self.tree.walk(None).filter_map(entity).collect();
        Snapshot { revision: self.revision, assets: self.assets.clone().into_iter().collect(), entities }
    }

    pub(crate) fn typed<C: hecs::Component>(&self, entity: EntityId) -> Option<hecs::Ref<'_, C>> {
        self.entities.get::<&C>(*self.handles.get(&entity)?).ok()
    }

    /// What a model's node draws depends on these components of its ancestors too.
    fn restyle(&mut self, entity: EntityId, component: ComponentId, edit: &Edit) {
        use ComponentId::{MaterialBinding, MeshAsset, RenderOptions};

        let was_in_model = self.model_origin(entity).is_some();
        self.mark_pose(entity);
        self.edit_components(entity, edit);
        if matches!(component, MeshAsset | MaterialBinding | RenderOptions)
            && (was_in_model || self.model_origin(entity).is_some())
        {
            self.update_matrices(entity);
        }
    }

    /// Applies `edit` to the authored values, and keeps the typed components that systems query in step with them.
    fn edit_components(&mut self, entity: EntityId, edit: &Edit) {
        let Some(&handle) = self.handles.get(&entity) else { return };
        let Ok(components) = self.entities.query_one_mut::<&mut Components>(handle) else { return };
        components.apply(edit);
        if !matches!(edit, Edit::Set { field, .. } if field.component() == ComponentId::Transform) {
            self.mirror::<Camera>(handle);
            self.mirror::<Light>(handle);
            self.mirror::<MeshAsset>(handle);
            self.mirror::<Sky>(handle);
            self.mirror::<Fog>(handle);
            self.mirror::<Finish>(handle);
        }
        self.mark(entity);
    }

    fn mirror<C: Component + hecs::Component>(&mut self, handle: hecs::Entity) {
        let Ok((components, typed)) = self.entities.query_one_mut::<(&Components, Option<&C>)>(handle) else { return };
        match (components.get::<C>(), typed.is_some()) {
            (Some(component), _) => drop(self.entities.insert_one(handle, component)),
            (None, true) => drop(self.entities.remove_one::<C>(handle)),
            (None, false) => {}
        }
    }

    fn update_matrices(&mut self, root: EntityId) {
        for entity in self.tree.walk(Some(root)).map(|(entity, _)| entity).collect::<Vec<_>>() {
            let parent = self.matrix(self.tree.parent(entity));
            let found = self.entities.query_one_mut::<(&Components, &mut WorldMatrix)>(self.handles[&entity]);
            if let Ok((components, matrix)) = found {
                matrix.0 = parent * components.transform().matrix();
            }
            self.mark(entity);
        }
        self.mark_pose(root);
    }

    fn mark(&mut self, entity: EntityId) {
        self.watchers().for_each(|changed| _ = changed.entities.insert(entity));
    }

    /// Notes that the model which an entity is a node of may bend differently.
    fn mark_pose(&mut self, entity: EntityId) {
        if let Some(origin) = self.model_origin(entity) {
            self.watchers().for_each(|changed| _ = changed.posed.insert(origin));
        }
    }

    fn watchers(&mut self) -> impl Iterator<Item = &mut Changed> {
        let boxes = self.boxes.get_mut().unwrap_or_else(PoisonError::into_inner);
        [&mut self.changed].into_iter().chain(boxes.as_mut().map(|boxes| &mut boxes.stale))
    }
}
