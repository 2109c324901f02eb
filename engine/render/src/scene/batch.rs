//! The instances of one mesh with one material, in one buffer.
//!
//! They are kept roughly in spatial order, so that what is in view is a few runs of the buffer, and nothing is
//! uploaded when only the eye moves.

use std::{collections::BTreeSet, mem, ops::Range, sync::Arc};

use weft_format::{Bounds, LookKey, MeshKey, Primitive, Surface, Topology};

use super::{
    boxes::{BoxTree, Extent, Step, spatial_order},
    draw::Draw,
    material::GpuMaterial,
    mesh::{GpuMesh, Instance},
};
use crate::{
    Gpu,
    sight::{Overlap, Sight},
    switches::Switches,
};

/// Changes are uploaded in pages of this many instances, as each write has a cost of its own.
const PAGE: usize = 64;
const PAGE_BYTES: usize = PAGE * size_of::<Instance>();
/// A batch is culled in at most about this many pieces, so that culling costs no more as it grows.
const MOST_PIECES: usize = 128;
/// Drawing this many triangles that nobody sees costs about as much as one more draw call.
const TRIANGLES_PER_CALL: usize = 1024;

/// Batches are drawn in the order of their keys. Shapes are last, so that floors are not shaded under models.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchKey {
    is_floor: bool,
    pub(super) mesh: MeshKey,
    pub(super) look: LookKey,
    mirrored: bool,
    skinned: bool,
    morphed: bool,
    two_sided: bool,
    pub(super) casts_shadows: bool,
}

impl BatchKey {
    pub(super) fn of(surface: &Surface<'_>) -> Self {
        let deformation = surface.deformation.as_ref();
        Self {
            is_floor: surface.key == MeshKey::Shape(Primitive::Plane),
            mesh: surface.key,
            look: surface.look,
            mirrored: surface.world.matrix3.determinant() < 0.0,
            skinned: deformation.is_some_and(|it| !it.joints.is_empty()),
            morphed: deformation.is_some_and(|it| !it.weights.is_empty()),
            two_sided: surface.two_sided,
            casts_shadows: surface.casts_shadows,
        }
    }
}

/// Names an instance, wherever in its batch it comes to be.
#[derive(Clone, Copy)]
pub(super) struct Handle(usize);

pub(super) struct Batch {
    key: BatchKey,
    pub(super) mesh: Arc<GpuMesh>,
    pub(super) material: Arc<GpuMaterial>,
    instances: Vec<Instance>,
    /// One for each instance, as are the items of `boxes`.
    handles: Vec<Handle>,
    boxes: BoxTree,
    /// The index of each handle's instance.
    indices: Vec<usize>,
    free_handles: Vec<Handle>,
    /// How many instances have been put out of spatial order.
    disorder: usize,
    dirty_pages: BTreeSet<usize>,
    /// As of the last upload.
    pub(super) buffer: Option<wgpu::Buffer>,
}

impl Batch {
    pub(super) fn new(key: BatchKey, mesh: Arc<GpuMesh>, material: Arc<GpuMaterial>) -> Self {
        let (instances, handles, boxes, indices, free_handles, dirty_pages) = Default::default();
        Self {
            key,
            mesh,
            material,
            instances,
            handles,
            boxes,
            indices,
            free_handles,
            disorder: 0,
            dirty_pages,
            buffer: None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.instances.len()
    }

    pub(super) fn push(&mut self, instance: Instance, extent: Extent) -> Handle {
        let index = self.instances.len();
        let handle = self.free_handles.pop().unwrap_or_else(|| {
            self.indices.push(0);
            Handle(self.indices.len() - 1)
        });
        self.indices[handle.0] = index;
        self.instances.push(instance);
        self.handles.push(handle);
        self.boxes.push(extent);
        self.disorder += 1;
        self.dirty_pages.insert(index / PAGE);
        handle
    }

    /// Returns whether the instance has moved.
    pub(super) fn replace(&mut self, handle: Handle, instance: Instance, extent: Extent) -> bool {
        let index = self.indices[handle.0];
        self.disorder += usize::from(!self.boxes.is_at_home(index, extent));
        self.boxes.set(index, extent);
        self.dirty_pages.insert(index / PAGE);
        mem::replace(&mut self.instances[index], instance).rows != instance.rows
    }

    pub(super) fn remove(&mut self, handle: Handle) {
        let index = self.indices[handle.0];
        self.instances.swap_remove(index);
        self.handles.swap_remove(index);
        self.boxes.swap_remove(index);
        self.free_handles.push(handle);
        if let Some(moved) = self.handles.get(index) {
            self.indices[moved.0] = index;
            self.disorder += 1;
            self.dirty_pages.insert(index / PAGE);
        }
    }

    pub(super) fn upload(&mut self, gpu: &Gpu) {
        // Waiting for a share of the whole keeps the cost of sorting, for each change, from growing with the batch.
        if self.disorder > self.instances.len() / 8 + 2 {
            self.sort();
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
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.boxes.whole().bounds()
    }

    pub(super) fn switches(&self) -> Switches {
        let BatchKey { mirrored, skinned, morphed, .. } = self.key;
        self.material.switches
            | self.mesh.switches
            | Switches::MIRRORED.when(mirrored)
            | Switches::SKINNED.when(skinned)
            | Switches::MORPHED.when(morphed && self.mesh.has_morphs)
    }

    pub(super) fn is_one_sided(&self) -> bool {
        !self.key.two_sided && !self.material.double_sided
    }

    pub(super) fn casts_shadows(&self) -> bool {
        self.key.casts_shadows && self.mesh.topology == Topology::Triangles && !self.material.is_clear
    }

    /// Adds as few draws as show what is in sight, each at its level of detail.
    pub(super) fn cull<'a>(&'a self, sight: &Sight, draws: &mut Vec<Draw<'a>>) {
        let piece = (self.instances.len() / MOST_PIECES).max(TRIANGLES_PER_CALL / self.mesh.triangles());
        let first = draws.len();
        self.walk(sight, Some(piece), |draw| {
            if !draws[first..].last_mut().is_some_and(|last| last.absorb(&draw)) {
                draws.push(draw);
            }
        });
    }

    /// Adds a draw for each instance that is in sight.
    pub(super) fn cull_singly<'a>(&'a self, sight: &Sight, draws: &mut Vec<Draw<'a>>) {
        self.walk(sight, None, |draw| draws.push(draw));
    }

    pub(super) fn draws_of(&self, handles: &[Handle]) -> Vec<Draw<'_>> {
        let mut indices: Vec<usize> = handles.iter().map(|handle| self.indices[handle.0]).collect();
        indices.sort_unstable();
        let draw = |run: Range<usize>| {
            let extent = self.boxes.items()[run.clone()].iter().copied().reduce(Extent::union)?;
            Some(Draw::new(self, run, 0, extent.bounds()))
        };
        runs(&indices).filter_map(draw).collect()
    }

    /// Finds runs that are in sight. It does not look into one of at most `piece` instances; `None` finds each alone.
    fn walk<'a>(&'a self, sight: &Sight, piece: Option<usize>, mut found: impl FnMut(Draw<'a>)) {
        self.boxes.walk(Overlap::Part, &mut |extent, run, above| {
            let overlap = if above == Overlap::Whole { above } else { sight.overlap(extent.bounds()) };
            if overlap == Overlap::None {
                return Step::Stop;
            }
            let level = |tolerance: f64| self.mesh.level_within(tolerance as f32 / extent.scale);
            let [near, far] = sight.tolerances(extent.bounds()).map(level);
            let is_alike = overlap == Overlap::Whole && near == far;
            if run.len() == 1 || piece.is_some_and(|piece| is_alike || run.len() <= piece) {
                found(Draw::new(self, run, near, extent.bounds()));
                return Step::Stop;
            }
            Step::Enter(overlap)
        });
    }

    fn sort(&mut self) {
        fn arranged<T: Copy>(items: &[T], order: &[usize]) -> Vec<T> {
            order.iter().map(|&index| items[index]).collect()
        }

        let order = spatial_order(self.boxes.items());
        self.instances = arranged(&self.instances, &order);
        self.handles = arranged(&self.handles, &order);
        self.boxes = BoxTree::of(&arranged(self.boxes.items(), &order));
        self.handles.iter().enumerate().for_each(|(index, handle)| self.indices[handle.0] = index);
        self.dirty_pages.extend(0..self.instances.len().div_ceil(PAGE));
        self.disorder = 0;
    }
}

/// The ranges of consecutive numbers in a sorted list.
pub(super) fn runs(numbers: &[usize]) -> impl Iterator<Item = Range<usize>> {
    numbers.chunk_by(|before, after| before + 1 == *after).map(|run| run[0]..run[0] + run.len())
}
