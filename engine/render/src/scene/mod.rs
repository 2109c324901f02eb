//! What is retained between frames: each entity's instances, kept in batches.

mod batch;
mod boxes;
mod draw;
mod library;
mod material;
mod mesh;
mod poses;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, btree_map::Entry},
    mem,
};

use weft_format::{AssetId, Bounds, Drawable, EntityId, Lamp, Loaded, Surface};

use self::{
    batch::{Batch, BatchKey, Handle},
    boxes::Extent,
    library::Library,
    mesh::Instance,
    poses::{Poses, Run},
};
pub(crate) use self::{
    draw::{Draw, Visible},
    material::Materials,
    mesh::vertex_stage,
    poses::layout as deformation_layout,
};
use crate::{Gpu, program::Layouts, sight::Sight};

/// Where an instance is kept.
struct Slot {
    batch: BatchKey,
    handle: Handle,
    pose: Option<Run>,
}

struct Entity {
    drawable: Drawable,
    slots: Vec<Slot>,
}

pub(crate) struct Scene {
    gpu: Gpu,
    loaded: Loaded,
    library: Library,
    poses: Poses,
    entities: HashMap<EntityId, Box<Entity>>,
    batches: BTreeMap<BatchKey, Batch>,
    /// The batches that have changed since the last upload.
    touched: BTreeSet<BatchKey>,
    lamps: BTreeMap<EntityId, Lamp>,
    model_users: BTreeSet<(AssetId, EntityId)>,
    shadow_version: u64,
}

impl Scene {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            gpu: gpu.clone(),
            loaded: Loaded::default(),
            library: Library::new(gpu, layouts),
            poses: Poses::new(gpu, &layouts.deformation),
            entities: HashMap::new(),
            batches: BTreeMap::new(),
            touched: BTreeSet::new(),
            lamps: BTreeMap::new(),
            model_users: BTreeSet::new(),
            shadow_version: 0,
        }
    }

    /// Takes over all that another scene was told, as when that one's device is lost.
    pub(crate) fn inherit(&mut self, other: &Self) {
        self.load(&other.loaded);
        let entities = BTreeMap::from_iter(&other.entities);
        entities.into_iter().for_each(|(&id, entity)| self.set(id, Some(&entity.drawable)));
    }

    pub(crate) fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    pub(crate) fn load(&mut self, loaded: &Loaded) {
        let changed = self.loaded.differences(loaded);
        let before = mem::replace(&mut self.loaded, loaded.clone());
        if changed.is_empty() {
            return;
        }
        self.library.forget(&changed, &before);
        let users_of =
            |&asset: &AssetId| self.model_users.range((asset, EntityId::default())..=(asset, EntityId([u8::MAX; 8])));
        let users: Vec<EntityId> = changed.iter().flat_map(users_of).map(|&(_, id)| id).collect();
        // Every user leaves before any returns, so that no batch of the old meshes survives.
        users.iter().for_each(|&id| self.vacate(id));
        users.iter().for_each(|&id| self.place(id));
        for (key, batch) in &mut self.batches {
            batch.material = self.library.material(key.look, &self.loaded);
        }
        self.shadow_version += 1;
    }

    pub(crate) fn set(&mut self, id: EntityId, drawable: Option<&Drawable>) {
        let drawable = drawable.filter(|it| it.shape.is_some() || it.model.is_some() || it.light.is_some());
        let old = self.entities.get(&id).map(|entity| &entity.drawable);
        if old == drawable {
            return;
        }
        if let Some(asset) = old.and_then(Drawable::model_asset) {
            self.model_users.remove(&(asset, id));
        }
        self.lamps.remove(&id);

        let Some(drawable) = drawable else {
            self.vacate(id);
            self.entities.remove(&id);
            return;
        };
        self.model_users.extend(drawable.model_asset().map(|asset| (asset, id)));
        self.lamps.extend(drawable.light.as_deref().map(|&light| (id, Lamp::new(light, &drawable.world))));
        self.entities
            .entry(id)
            .and_modify(|entity| entity.drawable = drawable.clone())
            .or_insert_with(|| Box::new(Entity { drawable: drawable.clone(), slots: Vec::new() }));
        self.place(id);
    }

    /// Brings the device up to date. Draws and bounds are only right after this.
    pub(crate) fn upload(&mut self) {
        for key in mem::take(&mut self.touched) {
            self.batches.entry(key).and_modify(|batch| batch.upload(&self.gpu));
        }
        self.poses.upload();
    }

    /// Makes what it takes to draw every mesh as edges.
    pub(crate) fn upload_edges(&self) {
        for (key, batch) in &self.batches {
            key.mesh.resolve(&self.loaded).inspect(|mesh| batch.mesh.upload_edges(&self.gpu, mesh));
        }
    }

    pub(crate) fn visible(&self, sight: &Sight) -> Visible<'_> {
        Visible::of(self.batches.values(), sight)
    }

    /// One call for each batch.
    #[cfg(feature = "bench")]
    pub(crate) fn everything(&self) -> Vec<Draw<'_>> {
        self.batches.values().map(|batch| Draw::new(batch, 0..batch.len(), 0, batch.bounds())).collect()
    }

    pub(crate) fn shadow_casters(&self, sight: &Sight) -> Vec<Draw<'_>> {
        let mut draws = Vec::new();
        self.batches.values().filter(|batch| batch.casts_shadows()).for_each(|batch| batch.cull(sight, &mut draws));
        draws
    }

    pub(crate) fn draws_of(&self, entities: &[EntityId]) -> Vec<Draw<'_>> {
        let mut chosen = BTreeMap::<BatchKey, Vec<Handle>>::new();
        for slot in entities.iter().filter_map(|id| self.entities.get(id)).flat_map(|entity| &entity.slots) {
            chosen.entry(slot.batch).or_default().push(slot.handle);
        }
        chosen.into_iter().flat_map(|(key, handles)| self.batches[&key].draws_of(&handles)).collect()
    }

    /// In the order of their entities' ids.
    pub(crate) fn lamps(&self) -> impl Iterator<Item = Lamp> {
        self.lamps.values().copied()
    }

    /// A box round all that is drawn.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.batches.values().map(Batch::bounds).reduce(Bounds::union)
    }

    /// Changes whenever any shadow may.
    pub(crate) fn shadow_version(&self) -> u64 {
        self.shadow_version
    }

    /// Makes an entity's instances match its drawable.
    fn place(&mut self, id: EntityId) {
        let loaded = self.loaded.clone();
        let Some(entity) = self.entities.get_mut(&id) else { return };
        let (surfaces, mut old) = (entity.drawable.shown(&loaded), mem::take(&mut entity.slots).into_iter().peekable());
        let mut slots = Vec::with_capacity(surfaces.len());
        for surface in surfaces.iter().filter(|surface| surface.world.as_affine3a().is_finite()) {
            let key = BatchKey::of(surface);
            slots.extend(self.put(key, surface, old.next_if(|slot| slot.batch == key)));
        }
        old.for_each(|slot| self.free(slot));
        self.entities.entry(id).and_modify(|entity| entity.slots = slots);
    }

    /// Puts a surface in its batch, in place of `old`. `None` if it cannot be drawn.
    fn put(&mut self, key: BatchKey, surface: &Surface<'_>, old: Option<Slot>) -> Option<Slot> {
        let batch = match self.batches.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mesh = self.library.mesh(key.mesh, surface.mesh, &mut self.poses)?;
                entry.insert(Batch::new(key, mesh, self.library.material(key.look, &self.loaded)))
            }
        };
        let (handle, old_pose) = old.map_or((None, None), |slot| (Some(slot.handle), slot.pose));
        old_pose.into_iter().for_each(|run| self.poses.free(run));
        let pose = surface.deformation.as_ref().and_then(|it| self.poses.store(it, surface.mesh.positions.len()));
        let bounds = batch.mesh.bounds(surface.deformation.as_ref().filter(|_| pose.is_some()));
        let (instance, extent) = (Instance::new(surface, pose.as_ref()), Extent::new(bounds, &surface.world));
        let (handle, has_moved) = match handle {
            Some(handle) => (handle, batch.replace(handle, instance, extent) || pose.is_some()),
            None => (batch.push(instance, extent), true),
        };
        self.shadow_version += u64::from(has_moved && key.casts_shadows);
        self.touched.insert(key);
        Some(Slot { batch: key, handle, pose })
    }

    /// Takes an entity's instances out of their batches.
    fn vacate(&mut self, id: EntityId) {
        let slots = self.entities.get_mut(&id).map(|entity| mem::take(&mut entity.slots));
        slots.into_iter().flatten().for_each(|slot| self.free(slot));
    }

    fn free(&mut self, Slot { batch: key, handle, pose }: Slot) {
        pose.into_iter().for_each(|run| self.poses.free(run));
        if let Entry::Occupied(mut batch) = self.batches.entry(key) {
            batch.get_mut().remove(handle);
            if batch.get().len() == 0 {
                batch.remove();
            }
        }
        self.touched.insert(key);
        self.shadow_version += 1;
    }
}
