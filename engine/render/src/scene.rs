//! What is retained between frames: each entity's instances, kept in batches.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use glam::{DAffine3, DVec3};
use weft_format::{
    AssetId, Drawable, EntityId, Material, Model, Models, Primitive,
    schema::{Light, MaterialBinding},
};

use crate::{
    Gpu,
    batch::{Batch, Draw, Owner},
    material::Materials,
    mesh::{self, GpuMesh, Instance, Placement},
    stand_in,
};

/// Batches are drawn in the order of their keys. Shapes are last, so that floors are not shaded under models.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MeshKey {
    Model(AssetId, usize),
    StandIn,
    Shape(Primitive),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    mesh: MeshKey,
    mirrored: bool,
}

/// Where an instance is kept.
#[derive(Clone, Copy)]
struct Slot {
    batch: BatchKey,
    index: usize,
}

struct Entity {
    drawable: Drawable,
    slots: Vec<Slot>,
}

/// An instance on its way into a batch.
struct Part {
    batch: BatchKey,
    mesh: Arc<GpuMesh>,
    instance: Instance,
    world: DAffine3,
}

pub(crate) struct Scene {
    gpu: Gpu,
    library: Library,
    entities: HashMap<EntityId, Entity>,
    batches: BTreeMap<BatchKey, Batch>,
    lights: BTreeMap<EntityId, (Light, DAffine3)>,
    model_users: BTreeSet<(AssetId, EntityId)>,
    geometry_version: u64,
}

impl Scene {
    pub(crate) fn new(gpu: &Gpu, material_layout: &wgpu::BindGroupLayout) -> Self {
        Self {
            gpu: gpu.clone(),
            library: Library::new(gpu, material_layout),
            entities: HashMap::new(),
            batches: BTreeMap::new(),
            lights: BTreeMap::new(),
            model_users: BTreeSet::new(),
            geometry_version: 0,
        }
    }

    pub(crate) fn set(&mut self, id: EntityId, drawable: Option<&Drawable>) {
        let old = self.entities.get(&id).map(|entity| &entity.drawable);
        if old == drawable {
            return;
        }
        if let Some(asset) = old.and_then(|old| old.model) {
            self.model_users.remove(&(asset, id));
        }
        self.lights.remove(&id);

        let Some(drawable) = drawable else {
            self.vacate(id);
            self.entities.remove(&id);
            return;
        };
        self.model_users.extend(drawable.model.map(|asset| (asset, id)));
        self.lights.extend(drawable.light.map(|light| (id, (light, drawable.world))));
        self.entities
            .entry(id)
            .and_modify(|entity| entity.drawable = drawable.clone())
            .or_insert_with(|| Entity { drawable: drawable.clone(), slots: Vec::new() });
        self.place(id);
    }

    pub(crate) fn set_model(&mut self, asset: AssetId, model: Option<&Arc<Model>>) {
        if self.library.models.get(&asset).map(Arc::as_ptr) == model.map(Arc::as_ptr) {
            return;
        }
        self.library.set_model(&self.gpu, asset, model);

        let users = self.model_users.range((asset, EntityId::default())..).take_while(|(used, _)| *used == asset);
        let users: Vec<_> = users.map(|&(_, id)| id).collect();
        // Every user leaves before any returns, so that no batch of the old meshes survives.
        for &id in &users {
            self.vacate(id);
        }
        for id in users {
            self.place(id);
        }
    }

    /// Brings the device up to date. Draws are only right after this.
    pub(crate) fn upload(&mut self) {
        for batch in self.batches.values_mut() {
            batch.upload(&self.gpu);
        }
    }

    pub(crate) fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.batches.values().filter_map(Batch::draw_all)
    }

    pub(crate) fn draws_of(&self, entities: &[EntityId]) -> Vec<Draw<'_>> {
        let mut chosen = BTreeMap::<BatchKey, Vec<usize>>::new();
        for slot in entities.iter().filter_map(|id| self.entities.get(id)).flat_map(|entity| &entity.slots) {
            chosen.entry(slot.batch).or_default().push(slot.index);
        }
        let mut draws = Vec::new();
        for (batch, mut indices) in chosen {
            indices.sort_unstable();
            draws.extend(self.batches[&batch].draw_some(&indices));
        }
        draws
    }

    /// In the order of their entities' ids.
    pub(crate) fn lights(&self) -> impl Iterator<Item = &(Light, DAffine3)> {
        self.lights.values()
    }

    /// Changes whenever a mesh comes, goes or moves.
    pub(crate) fn geometry_version(&self) -> u64 {
        self.geometry_version
    }

    /// Makes an entity's instances match its drawable.
    fn place(&mut self, id: EntityId) {
        let Some(entity) = self.entities.get(&id) else { return };
        let parts = self.library.parts(&self.gpu, &entity.drawable);

        if entity.slots.iter().map(|slot| slot.batch).eq(parts.iter().map(|part| part.batch)) {
            for (slot, part) in entity.slots.iter().zip(parts) {
                if let Some(batch) = self.batches.get_mut(&slot.batch) {
                    self.geometry_version += u64::from(batch.replace(slot.index, part.instance, &part.world));
                }
            }
            return;
        }

        self.vacate(id);
        let Some(entity) = self.entities.get_mut(&id) else { return };
        for part in parts {
            let batch = self.batches.entry(part.batch).or_insert_with(|| Batch::new(part.mesh, part.batch.mirrored));
            let index = batch.push(Owner { entity: id, part: entity.slots.len() }, part.instance, &part.world);
            entity.slots.push(Slot { batch: part.batch, index });
            self.geometry_version += 1;
        }
    }

    /// Takes an entity's instances out of their batches.
    fn vacate(&mut self, id: EntityId) {
        // One at a time, because the instance that fills a gap may be another of this entity's.
        while let Some(slot) = self.entities.get_mut(&id).and_then(|entity| entity.slots.pop()) {
            let Some(batch) = self.batches.get_mut(&slot.batch) else { continue };
            if let Some(moved) = batch.remove(slot.index)
                && let Some(entity) = self.entities.get_mut(&moved.entity)
            {
                entity.slots[moved.part].index = slot.index;
            }
            if batch.is_empty() {
                self.batches.remove(&slot.batch);
            }
            self.geometry_version += 1;
        }
    }
}

/// The meshes that entities can draw.
struct Library {
    materials: Materials,
    /// Holding each model keeps its address from being reused, so addresses tell models apart.
    models: Models,
    placements: HashMap<AssetId, Vec<Placement>>,
    stand_in: Vec<Placement>,
    shapes: HashMap<Primitive, Option<Arc<GpuMesh>>>,
}

impl Library {
    fn new(gpu: &Gpu, material_layout: &wgpu::BindGroupLayout) -> Self {
        let mut materials = Materials::new(gpu, material_layout);
        let stand_in = mesh::upload_model(gpu, &mut materials, &stand_in::model());
        Self { materials, models: Models::new(), placements: HashMap::new(), stand_in, shapes: HashMap::new() }
    }

    fn set_model(&mut self, gpu: &Gpu, asset: AssetId, model: Option<&Arc<Model>>) {
        if let Some(model) = model {
            self.models.insert(asset, Arc::clone(model));
            self.placements.insert(asset, mesh::upload_model(gpu, &mut self.materials, model));
        } else {
            self.models.remove(&asset);
            self.placements.remove(&asset);
        }
    }

    fn parts(&mut self, gpu: &Gpu, drawable: &Drawable) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut add = |key, mesh: &Arc<GpuMesh>, world: DAffine3, color, binding: Option<MaterialBinding>| {
            let batch = BatchKey { mesh: key, mirrored: world.matrix3.determinant() < 0.0 };
            if let Some(instance) = Instance::new(&world, color, binding) {
                parts.push(Part { batch, mesh: Arc::clone(mesh), instance, world });
            }
        };

        if let Some(shape) = &drawable.shape {
            let primitive = Primitive::of(shape);
            if let Some(mesh) = self.shape(gpu, primitive) {
                let world = drawable.world * DAffine3::from_scale(shape.size);
                add(MeshKey::Shape(primitive), mesh, world, shape.color, drawable.material);
            }
        }
        if let Some(asset) = drawable.model {
            for Placement { index, mesh, matrix } in self.placements.get(&asset).into_iter().flatten() {
                add(MeshKey::Model(asset, *index), mesh, drawable.world * *matrix, DVec3::ONE, drawable.material);
            }
        }
        if let Some(world) = drawable.stand_in(&self.models) {
            for placement in &self.stand_in {
                add(MeshKey::StandIn, &placement.mesh, world * placement.matrix, DVec3::ONE, None);
            }
        }
        parts
    }

    fn shape(&mut self, gpu: &Gpu, primitive: Primitive) -> Option<&Arc<GpuMesh>> {
        let upload = || {
            let material = Material { double_sided: primitive == Primitive::Plane, ..Material::default() };
            GpuMesh::upload(gpu, primitive.mesh(), self.materials.untextured(&material))
        };
        self.shapes.entry(primitive).or_insert_with(upload).as_ref()
    }
}
