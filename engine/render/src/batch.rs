//! The instances of one mesh, which one call draws.

use std::{collections::BTreeSet, mem, ops::Range, sync::Arc};

use glam::DAffine3;
use weft_format::{Bounds, EntityId};

use crate::{
    Gpu, bounds,
    mesh::{GpuMesh, Instance},
    program::Features,
};

/// Changes are uploaded in pages of this many instances, as each write has a cost of its own.
const PAGE: usize = 64;
const PAGE_BYTES: usize = PAGE * size_of::<Instance>();

/// Names an instance by its entity, and its place among that entity's instances.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    pub(crate) entity: EntityId,
    pub(crate) part: usize,
}

pub(crate) struct Batch {
    mesh: Arc<GpuMesh>,
    mirrored: bool,
    instances: Vec<Instance>,
    /// One for each instance, as are `extents`.
    owners: Vec<Owner>,
    extents: Vec<Bounds>,
    dirty_pages: BTreeSet<usize>,
    /// As of the last upload, as is `bounds`.
    buffer: Option<wgpu::Buffer>,
    bounds: Option<Bounds>,
}

impl Batch {
    pub(crate) fn new(mesh: Arc<GpuMesh>, mirrored: bool) -> Self {
        Self {
            mesh,
            mirrored,
            instances: Vec::new(),
            owners: Vec::new(),
            extents: Vec::new(),
            dirty_pages: BTreeSet::new(),
            buffer: None,
            bounds: None,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// Returns the new instance's index.
    pub(crate) fn push(&mut self, owner: Owner, instance: Instance, world: &DAffine3) -> usize {
        let (index, extent) = (self.instances.len(), self.extent(world));
        self.instances.push(instance);
        self.owners.push(owner);
        self.extents.push(extent);
        self.dirty_pages.insert(index / PAGE);
        index
    }

    /// Returns whether the instance has moved.
    pub(crate) fn replace(&mut self, index: usize, instance: Instance, world: &DAffine3) -> bool {
        self.extents[index] = self.extent(world);
        self.dirty_pages.insert(index / PAGE);
        mem::replace(&mut self.instances[index], instance).columns != instance.columns
    }

    /// Returns the owner of the instance that takes over `index`, if one does.
    pub(crate) fn remove(&mut self, index: usize) -> Option<Owner> {
        self.instances.swap_remove(index);
        self.owners.swap_remove(index);
        self.extents.swap_remove(index);
        self.dirty_pages.insert(index / PAGE);
        self.owners.get(index).copied()
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        if self.dirty_pages.is_empty() {
            return;
        }
        let pages = Vec::from_iter(mem::take(&mut self.dirty_pages));
        let bytes: &[u8] = bytemuck::cast_slice(&self.instances);
        if let Some(buffer) = self.buffer.as_ref().filter(|buffer| buffer.size() >= bytes.len() as u64) {
            for run in runs(&pages) {
                let [start, end] = [run.start, run.end].map(|page| bytes.len().min(page * PAGE_BYTES));
                gpu.queue.write_buffer(buffer, start as u64, &bytes[start..end]);
            }
        } else {
            let buffer = gpu.buffer("instances", wgpu::BufferUsages::VERTEX, bytes.len().next_power_of_two());
            gpu.queue.write_buffer(&buffer, 0, bytes);
            self.buffer = Some(buffer);
        }
        self.bounds = self.extents.iter().copied().reduce(Bounds::union);
    }

    pub(crate) fn draw_all(&self) -> Option<Draw<'_>> {
        self.draw(0..self.instances.len(), self.bounds?)
    }

    /// `indices` must be in order.
    pub(crate) fn draw_some(&self, indices: &[usize]) -> Vec<Draw<'_>> {
        let draw = |run: Range<usize>| {
            let bounds = self.extents[run.clone()].iter().copied().reduce(Bounds::union)?;
            self.draw(run, bounds)
        };
        runs(indices).filter_map(draw).collect()
    }

    fn draw(&self, range: Range<usize>, bounds: Bounds) -> Option<Draw<'_>> {
        Some(Draw {
            features: Features { mirrored: self.mirrored, ..self.mesh.material.features },
            bounds,
            mesh: &self.mesh,
            instances: self.buffer.as_ref()?,
            range: range.start as u32..range.end as u32,
        })
    }

    fn extent(&self, world: &DAffine3) -> Bounds {
        bounds::transformed(self.mesh.bounds, |corner| world.transform_point3(corner))
    }
}

/// The ranges of consecutive numbers in a sorted list.
fn runs(numbers: &[usize]) -> impl Iterator<Item = Range<usize>> {
    numbers.chunk_by(|before, after| before + 1 == *after).map(|run| run[0]..run[0] + run.len())
}

/// One draw call.
pub(crate) struct Draw<'a> {
    pub(crate) features: Features,
    pub(crate) bounds: Bounds,
    mesh: &'a GpuMesh,
    instances: &'a wgpu::Buffer,
    range: Range<u32>,
}

impl Draw<'_> {
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(1, &self.mesh.material.group, &[]);
        pass.set_vertex_buffer(0, self.mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass.set_index_buffer(self.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.mesh.index_count, 0, self.range.clone());
    }
}
