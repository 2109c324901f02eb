//! Entities in hecs, with their world matrices kept up to date.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{Arc, Mutex, PoisonError},
};

use glam::DAffine3;
use weft_format::{
    Asset, AssetId, Components, Edit, Entity, EntityId, EntityReport, Gameplay, NoSuchEntity, Patch, PatchError,
    Posture, Revision, Scene, Snapshot, Tree, Viewpoint,
    schema::{Camera, Component, ComponentId, Finish, Fog, Gravity, Light, MeshAsset, Sky},
};

use crate::{IdMap, Journal, Trail, drawing::Changed, picking::Boxes, pose::Nodes, versions::Versions};

pub const TICKS_PER_SECOND: u32 = 60;

#[derive(Default)]
pub struct World {
    revision: Revision,
    pub(crate) entities: hecs::World,
    handles: IdMap<hecs::Entity>,
    pub(crate) nodes: Nodes,
    tree: Tree,
    pub(crate) shape: u64,
    by_component: BTreeMap<ComponentId, BTreeSet<EntityId>>,
    assets: BTreeMap<AssetId, Asset>,
    gameplay: Gameplay,
    /// The camera that the game has chosen.
    pub(crate) camera: Option<EntityId>,
    /// Entities that look different since [`World::take_changed`] was last called.
    pub(crate) changed: Changed,
    /// `None` until something is first picked.
    pub(crate) boxes: Mutex<Option<Boxes>>,
    /// `None` until someone first takes it.
    pub(crate) journal: Option<Journal>,
    pub(crate) journals_taken: u64,
    /// Likewise.
    pub(crate) trail: Option<Trail>,
    pub(crate) versions: Versions,
    /// Of each model that is being animated.
    pub(crate) postures: IdMap<Arc<Posture>>,
}

impl World {
    /// Replaces everything. What goes and what comes both count as changed.
    pub fn load(&mut self, snapshot: Snapshot) -> Result<(), PatchError> {
        let mut changed = mem::take(&mut self.changed);
        changed.entities.extend(self.handles.keys());
        *self = Self {
            revision: snapshot.revision,
            assets: snapshot.assets.into_iter().collect(),
            gameplay: snapshot.gameplay,
            changed,
            shape: self.shape + 1,
            versions: self.versions.after_load(),
            ..Self::default()
        };
        snapshot.entities.into_iter().try_for_each(|entity| self.apply(&Edit::Spawn(entity)))
    }

    /// For a world whose snapshot was decoded: it shares `scene`'s values from now on, and lets go of its own copies.
    /// If that is not the scene that it holds, it returns false and needs a snapshot.
    pub fn share_with(&mut self, scene: &Scene) -> bool {
        let share = |(&id, own): (&EntityId, &mut Components)| {
            scene.components(id).is_none_or(|theirs| mem::replace(own, theirs.clone()) == *theirs)
        };
        self.revision == scene.revision
            && self.entities.query_mut::<(&EntityId, &mut Components)>().into_iter().all(share)
    }

    /// After an error the world is a valid tree at no particular revision, and needs a snapshot.
    pub fn patch(&mut self, patch: &Patch) -> Result<(), PatchError> {
        patch.check_follows(self.revision)?;
        patch.edits.iter().try_for_each(|edit| self.apply(edit))?;
        self.revision = patch.revision;
        Ok(())
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), PatchError> {
        self.apply_alone(edit)?;
        self.retiling(edit).iter().try_for_each(|edit| self.apply_alone(edit))
    }

    /// For a caller that keeps track of each entity, and so applies the [`World::retiling`] itself.
    pub fn apply_alone(&mut self, edit: &Edit) -> Result<(), PatchError> {
        if let Edit::Remove { entity } | Edit::Move { entity, .. } = *edit {
            self.mark_pose(entity);
            self.mark_morphed(entity);
        }
        for removed in self.tree.apply(edit)? {
            self.despawn(removed);
        }
        self.trail.iter_mut().for_each(|trail| trail.note(edit));
        self.shape += u64::from(matches!(edit, Edit::Spawn(_) | Edit::Remove { .. } | Edit::Move { .. }));
        match edit {
            Edit::Spawn(Entity { id, components, place, .. }) => {
                let handle = self.entities.spawn((*id, components.clone()));
                self.nodes.insert(handle, components.transform().into());
                self.handles.insert(*id, handle);
                components.present().for_each(|component| self.index(*id, component, true));
                self.edit_components(*id, edit);
                self.hang(*id, place.parent);
            }
            Edit::Move { entity, place } => {
                self.hang(*entity, place.parent);
                self.note_versions_under(*entity);
            }
            Edit::Set { entity, field, .. } if field.component() == ComponentId::Transform => {
                self.edit_components(*entity, edit);
                let authored = self.components(*entity).map(|it| it.transform().into()).unwrap_or_default();
                self.change_node(*entity, |node, _| node.pose.take_field(*field, authored));
            }
            Edit::Set { entity, field, .. } => self.restyle(*entity, field.component(), edit),
            Edit::Component { entity, component, present } => {
                self.index(*entity, *component, *present || !component.is_optional());
                self.restyle(*entity, *component, edit);
            }
            Edit::Asset { id, asset: Some(asset) } => drop(self.assets.insert(*id, asset.clone())),
            Edit::Asset { id, asset: None } => drop(self.assets.remove(id)),
            Edit::Cells { entity, .. } => self.edit_components(*entity, edit),
            Edit::Script { .. } | Edit::Settings(_) | Edit::TilePrefab { .. } => self.gameplay.apply(edit),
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

    /// A number that rises whenever an entity comes, goes or changes its place in the tree.
    pub fn shape(&self) -> u64 {
        self.shape
    }

    pub fn assets(&self) -> &BTreeMap<AssetId, Asset> {
        &self.assets
    }

    pub fn gameplay(&self) -> &Gameplay {
        &self.gameplay
    }

    /// Its `Transform` is the authored one. [`World::pose`] says where the entity is now.
    pub fn components(&self, entity: EntityId) -> Option<impl std::ops::Deref<Target = Components>> {
        self.typed::<Components>(entity)
    }

    pub fn has(&self, entity: EntityId, component: ComponentId) -> bool {
        self.components(entity).is_some_and(|components| components.has(component))
    }

    /// As authored, like [`World::components`].
    pub fn get<C: Component>(&self, entity: EntityId) -> Option<C> {
        self.components(entity)?.get()
    }

    /// In the order of their ids, the disabled ones too.
    pub fn with_component(&self, component: ComponentId) -> impl ExactSizeIterator<Item = EntityId> {
        static NONE: BTreeSet<EntityId> = BTreeSet::new();
        self.by_component.get(&component).unwrap_or(&NONE).iter().copied()
    }

    /// `None` stands for the world, and so does an entity that is not there.
    pub fn matrix(&self, entity: Option<EntityId>) -> DAffine3 {
        entity.and_then(|entity| self.node(entity)).map_or(DAffine3::IDENTITY, |node| node.frame.matrix)
    }

    /// The view through an entity's camera.
    pub fn viewpoint(&self, entity: EntityId) -> Option<Viewpoint> {
        Some(Viewpoint::of_camera(&self.components(entity)?.get()?, &self.matrix(Some(entity))))
    }

    /// Chooses the game's camera, active or not. `None` leaves the choice to the scene again.
    pub fn set_camera(&mut self, camera: Option<EntityId>) {
        self.camera = camera;
    }

    /// Of the enabled cameras, the chosen one, or else the active one whose path sorts first.
    pub fn game_camera(&self) -> Option<EntityId> {
        if self.camera.is_some_and(|chosen| self.is_enabled(chosen) && self.typed::<Camera>(chosen).is_some()) {
            return self.camera;
        }
        let mut cameras = self.entities.query::<(&EntityId, &Camera)>();
        let active = cameras.iter().filter(|(_, camera)| camera.active).map(|(&entity, _)| entity);
        active.filter(|&entity| self.is_enabled(entity)).min_by_key(|&entity| self.tree.path(entity))
    }

    pub fn report(&self, entity: EntityId) -> Option<EntityReport> {
        let mut components = self.components(entity)?.clone();
        self.pose(entity)?.show_in(&mut components);
        Some(EntityReport::new(&self.tree, entity, &components, &self.matrix(Some(entity))))
    }

    /// Everything, or the subtree at a path or id, parents first.
    pub fn query(&self, root: Option<&str>) -> Result<Vec<EntityReport>, NoSuchEntity> {
        let root = root.filter(|&root| root != "/").map(|root| self.tree.find(root)).transpose()?;
        Ok(self.listed(root, |_| true).filter_map(|(entity, _)| self.report(entity)).collect())
    }

    /// The world as a snapshot, to compare with a fresh cook. Running poses are not in it.
    pub fn snapshot(&self) -> Snapshot {
        let entities = self.listed(None, |_| true).filter_map(|(id, _)| self.entity(id)).collect();
        let assets = self.assets.clone().into_iter().collect();
        Snapshot { revision: self.revision, assets, entities, gameplay: self.gameplay.clone() }
    }

    /// As authored, like [`World::components`].
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        let (name, place) = (self.tree.name(id)?.clone(), self.tree.place(id)?.clone());
        Some(Entity { id, name, suffix: self.tree.suffix(id), place, components: self.components(id)?.clone() })
    }

    pub(crate) fn handle(&self, entity: EntityId) -> Option<hecs::Entity> {
        self.handles.get(&entity).copied()
    }

    pub(crate) fn typed<C: hecs::Component>(&self, entity: EntityId) -> Option<hecs::Ref<'_, C>> {
        self.entities.get::<&C>(self.handle(entity)?).ok()
    }

    fn despawn(&mut self, entity: EntityId) {
        if let Some(handle) = self.handles.remove(&entity) {
            self.link(handle, None);
            self.nodes[handle].is_bare = false;
            self.mark(entity, handle);
            let _ = self.entities.despawn(handle);
        }
        for (&component, entities) in &mut self.by_component {
            if entities.remove(&entity) {
                self.versions.note(component);
            }
        }
        self.postures.remove(&entity);
        self.journal.iter_mut().for_each(|journal| journal.rearranged.push(entity));
    }

    fn hang(&mut self, entity: EntityId, parent: Option<EntityId>) {
        self.link(self.handles[&entity], parent.and_then(|parent| self.handle(parent)));
        self.change_node(entity, |_, _| {});
        self.note_rearranged(entity);
        self.mark_morphed(entity);
    }

    pub(crate) fn note_rearranged(&mut self, root: EntityId) {
        if let Some(journal) = &mut self.journal {
            journal.rearranged.extend(self.tree.walk(Some(root)).map(|(entity, _)| entity));
        }
    }

    fn link(&mut self, child: hecs::Entity, parent: Option<hecs::Entity>) {
        if let Some(former) = mem::replace(&mut self.nodes[child].parent, parent) {
            self.nodes[former].children -= 1;
        }
        if let Some(parent) = parent {
            self.nodes[parent].children += 1;
        }
    }

    fn index(&mut self, entity: EntityId, component: ComponentId, is_present: bool) {
        self.versions.note(component);
        let entities = self.by_component.entry(component).or_default();
        if is_present {
            entities.insert(entity);
        } else {
            entities.remove(&entity);
        }
    }

    /// What a model's node draws depends on these components of its ancestors too.
    fn restyle(&mut self, entity: EntityId, component: ComponentId, edit: &Edit) {
        use ComponentId::{MaterialBinding, MeshAsset, RenderOptions, UvTransform};

        let was_in_model = self.model_origin(entity).is_some();
        self.mark_pose(entity);
        self.mark_morphed(entity);
        self.edit_components(entity, edit);
        self.mark_morphed(entity);
        self.versions.note(component);
        self.journal.iter_mut().for_each(|journal| journal.edited.push((entity, component)));
        if matches!(component, MeshAsset | MaterialBinding | RenderOptions | UvTransform)
            && (was_in_model || self.model_origin(entity).is_some())
        {
            self.change_node(entity, |_, _| {});
        }
    }

    /// Applies `edit` to the authored values, and keeps the typed components that systems query in step with them.
    fn edit_components(&mut self, entity: EntityId, edit: &Edit) {
        let Some(&handle) = self.handles.get(&entity) else { return };
        let Ok(components) = self.entities.query_one_mut::<&mut Components>(handle) else { return };
        components.apply(edit);
        self.nodes[handle].has_model = components.has(ComponentId::MeshAsset);
        self.nodes[handle].is_bare &=
            matches!(edit, Edit::Set { field, .. } if field.component() == ComponentId::Transform);
        if !matches!(edit, Edit::Set { field, .. } if field.component() == ComponentId::Transform) {
            self.mirror::<Camera>(handle);
            self.mirror::<Light>(handle);
            self.mirror::<MeshAsset>(handle);
            self.mirror::<Sky>(handle);
            self.mirror::<Fog>(handle);
            self.mirror::<Finish>(handle);
            self.mirror::<Gravity>(handle);
        }
        self.mark(entity, handle);
    }

    fn mirror<C: Component + hecs::Component>(&mut self, handle: hecs::Entity) {
        let Ok((components, typed)) = self.entities.query_one_mut::<(&Components, Option<&C>)>(handle) else { return };
        match (components.get::<C>(), typed.is_some()) {
            (Some(component), _) => drop(self.entities.insert_one(handle, component)),
            (None, true) => drop(self.entities.remove_one::<C>(handle)),
            (None, false) => {}
        }
    }

    pub(crate) fn mark(&mut self, entity: EntityId, handle: hecs::Entity) {
        if self.nodes[handle].is_bare {
            return;
        }
        if !mem::replace(&mut self.nodes[handle].is_marked, true) {
            self.changed.entities.insert(entity);
        }
        if let Some(stale) = self.stale_boxes() {
            stale.entities.insert(entity);
        }
    }

    /// Notes that the model which an entity is a node of may bend differently.
    pub(crate) fn mark_pose(&mut self, entity: EntityId) {
        if let Some(origin) = self.model_origin(entity) {
            self.changed.posed.insert(origin);
            if let Some(stale) = self.stale_boxes() {
                stale.posed.insert(origin);
            }
        }
    }

    fn stale_boxes(&mut self) -> Option<&mut Changed> {
        self.boxes.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut().map(|boxes| &mut boxes.stale)
    }
}
