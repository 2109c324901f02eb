//! Entities in hecs, with their world matrices kept up to date.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DAffine3;
use weft_format::{
    Asset, AssetId, Bounds, Components, Drawable, Edit, Entity, EntityId, EntityReport, Models, NoSuchEntity, Patch,
    PatchError, Revision, Snapshot, Tree, Viewpoint,
    schema::{Camera, ComponentId},
};

pub const TICKS_PER_SECOND: u32 = 60;

/// From an entity's space to the world's.
struct WorldMatrix(DAffine3);

#[derive(Default)]
pub struct World {
    revision: Revision,
    entities: hecs::World,
    handles: HashMap<EntityId, hecs::Entity>,
    tree: Tree,
    assets: BTreeMap<AssetId, Asset>,
    /// Entities that look different since [`World::take_changed`] was last called.
    changed: BTreeSet<EntityId>,
}

impl World {
    /// Replaces everything. What goes and what comes both count as changed.
    pub fn load(&mut self, snapshot: Snapshot) -> Result<(), PatchError> {
        let mut changed = std::mem::take(&mut self.changed);
        changed.extend(self.handles.keys());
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
        for removed in self.tree.apply(edit)? {
            if let Some(handle) = self.handles.remove(&removed) {
                let _ = self.entities.despawn(handle);
            }
            self.changed.insert(removed);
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
            Edit::Set { entity, .. } | Edit::Component { entity, .. } => self.edit_components(*entity, edit),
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

    pub fn drawable(&self, entity: EntityId) -> Option<Drawable> {
        Some(Drawable::new(&*self.components(entity)?, self.matrix(Some(entity))))
    }

    /// What a renderer must be told: each entity that changed, with `None` for one that is gone.
    pub fn take_changed(&mut self) -> Vec<(EntityId, Option<Drawable>)> {
        std::mem::take(&mut self.changed).into_iter().map(|entity| (entity, self.drawable(entity))).collect()
    }

    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The box around what `root` and its descendants draw, stand-ins included.
    pub fn bounds(&self, root: Option<EntityId>, models: &Models) -> Option<Bounds> {
        let bounds = |drawable: Drawable| {
            let stand_in = drawable.stand_in(models).and_then(|at| weft_format::Primitive::Box.mesh().bounds(&at));
            drawable.bounds(models).into_iter().chain(stand_in)
        };
        self.tree.walk(root).filter_map(|(entity, _)| self.drawable(entity)).flat_map(bounds).reduce(Bounds::union)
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

    pub(crate) fn for_each_drawable(&self, mut visit: impl FnMut(EntityId, Drawable)) {
        for (&entity, components, matrix) in &mut self.entities.query::<(&EntityId, &Components, &WorldMatrix)>() {
            visit(entity, Drawable::new(components, matrix.0));
        }
    }

    /// Applies `edit` to the authored values, and keeps the typed components that systems query in step with them.
    fn edit_components(&mut self, entity: EntityId, edit: &Edit) {
        let Some(&handle) = self.handles.get(&entity) else { return };
        let Ok(components) = self.entities.query_one_mut::<&mut Components>(handle) else { return };
        components.apply(edit);
        match components.get::<Camera>() {
            Some(camera) => drop(self.entities.insert_one(handle, camera)),
            None => drop(self.entities.remove_one::<Camera>(handle)),
        }
        self.changed.insert(entity);
    }

    fn update_matrices(&mut self, root: EntityId) {
        for (entity, _) in self.tree.walk(Some(root)) {
            let parent = self.matrix(self.tree.parent(entity));
            let found = self.entities.query_one_mut::<(&Components, &mut WorldMatrix)>(self.handles[&entity]);
            if let Ok((components, matrix)) = found {
                matrix.0 = parent * components.transform().matrix();
            }
            self.changed.insert(entity);
        }
    }
}
