//! The meshes and materials that are on the device. Each is uploaded when it is first drawn.

use std::{collections::HashMap, sync::Arc};

use weft_format::{AssetId, Loaded, LookKey, Mesh, MeshKey};

use super::{
    material::{GpuMaterial, Materials},
    mesh::GpuMesh,
    poses::Poses,
};
use crate::{Gpu, program::Layouts};

pub(super) struct Library {
    gpu: Gpu,
    materials: Materials,
    /// `None` for one that the device cannot draw.
    meshes: HashMap<MeshKey, Option<Arc<GpuMesh>>>,
    looks: HashMap<LookKey, Arc<GpuMaterial>>,
}

impl Library {
    pub(super) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let materials = Materials::new(gpu, &layouts.material);
        Self { gpu: gpu.clone(), materials, meshes: HashMap::new(), looks: HashMap::new() }
    }

    pub(super) fn mesh(&mut self, key: MeshKey, mesh: &Mesh, poses: &mut Poses) -> Option<Arc<GpuMesh>> {
        self.meshes.entry(key).or_insert_with(|| GpuMesh::upload(&self.gpu, mesh, poses).map(Arc::new)).clone()
    }

    pub(super) fn material(&mut self, key: LookKey, loaded: &Loaded) -> Arc<GpuMaterial> {
        self.looks.entry(key).or_insert_with(|| Arc::new(self.materials.upload(&key.resolve(loaded)))).clone()
    }

    /// Drops all that was made from these assets as they were in `loaded`, or in their absence.
    pub(super) fn forget(&mut self, assets: &[AssetId], loaded: &Loaded) {
        self.meshes.retain(|key, _| !matches!(key, MeshKey::Model(asset, _) if assets.contains(asset)));
        self.looks.retain(|key, _| !key.assets(loaded).any(|asset| assets.contains(&asset)));
        self.materials.forget(assets);
    }
}
