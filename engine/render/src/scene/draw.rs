//! Draw calls, and the order that they go in.

use std::{ops::Range, ptr};

use weft_format::{Bounds, Topology};

use super::batch::Batch;
use crate::{
    program::{Target, Variant},
    sight::Sight,
    switches::Switches,
};

/// One draw call.
pub(crate) struct Draw<'a> {
    batch: &'a Batch,
    instances: Range<u32>,
    level: usize,
    pub(crate) bounds: Bounds,
}

/// What a camera sees.
#[derive(Default)]
pub(crate) struct Visible<'a> {
    pub(crate) opaque: Vec<Draw<'a>>,
    /// Blended and transmissive instances, from the farthest to the nearest.
    pub(crate) clear: Vec<Draw<'a>>,
}

impl<'a> Visible<'a> {
    pub(super) fn of(batches: impl Iterator<Item = &'a Batch>, sight: &Sight) -> Self {
        let mut visible = Self::default();
        for batch in batches {
            if batch.switches().any(Switches::BLENDED | Switches::TRANSMISSIVE) {
                batch.cull_singly(sight, &mut visible.clear);
            } else {
                batch.cull(sight, &mut visible.opaque);
            }
        }
        visible.clear.sort_by(|a, b| sight.distance_squared(b.bounds).total_cmp(&sight.distance_squared(a.bounds)));
        visible.clear.dedup_by(|next, last| last.absorb(next));
        visible
    }
}

impl<'a> Draw<'a> {
    pub(super) fn new(batch: &'a Batch, instances: Range<usize>, level: usize, bounds: Bounds) -> Self {
        Self { batch, instances: instances.start as u32..instances.end as u32, level, bounds }
    }

    /// Takes on the next draw's instances, if one call can draw both.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let follows =
            ptr::eq(self.batch, next.batch) && (self.level, self.instances.end) == (next.level, next.instances.start);
        if follows {
            (self.instances.end, self.bounds) = (next.instances.end, self.bounds.union(next.bounds));
        }
        follows
    }

    pub(crate) fn switches(&self) -> Switches {
        self.batch.switches()
    }

    /// The pipeline that draws it as it is.
    pub(crate) fn variant(&self, target: Target) -> Variant {
        let (topology, one_sided) = (self.batch.mesh.topology, self.batch.is_one_sided());
        Variant { target, topology, one_sided, switches: self.switches(), ..Variant::default() }
    }

    /// A pipeline with only what decides the pixels that it covers. Its alpha cuts holes if it has any of `cutting`.
    pub(crate) fn silhouette(&self, target: Target, cutting: Switches) -> Variant {
        let (own, shape) = (self.switches(), Switches::MIRRORED | Switches::SKINNED | Switches::MORPHED);
        let holes = (Switches::MASKED | own & Switches::COLOR_MAP).when(own.any(cutting));
        Variant { switches: own & shape | holes, ..self.variant(target) }
    }

    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        let mesh = &self.batch.mesh;
        self.record_indices(pass, &mesh.indices, mesh.levels[self.level].1.clone());
    }

    /// As lines, once [`Scene::upload_edges`](super::Scene::upload_edges) has been called. Lines and points are drawn
    /// as they are.
    pub(crate) fn record_edges(&self, pass: &mut wgpu::RenderPass<'_>) {
        match self.batch.mesh.edges.get() {
            _ if self.batch.mesh.topology != Topology::Triangles => self.record(pass),
            Some(Some(edges)) => self.record_indices(pass, edges, 0..(edges.size() / 4) as u32),
            _ => {}
        }
    }

    fn record_indices(&self, pass: &mut wgpu::RenderPass<'_>, buffer: &wgpu::Buffer, indices: Range<u32>) {
        let Batch { mesh, material, buffer: Some(instances), .. } = self.batch else { return };
        pass.set_bind_group(1, &material.group, &[]);
        pass.set_bind_group(2, &mesh.deformation, &[]);
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(..));
        if let Some(influences) = &mesh.influences {
            pass.set_vertex_buffer(2, influences.slice(..));
        }
        pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices, 0, self.instances.clone());
    }

    /// How many triangles it draws.
    #[cfg(any(test, feature = "bench"))]
    pub(crate) fn triangles(&self) -> usize {
        self.instances.len() * self.batch.mesh.levels[self.level].1.len() / 3
    }
}
