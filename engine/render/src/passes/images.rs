//! The textures of particles and panels. Each stays on the device for as long as anyone else holds its image.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use weft_format::Image;

use crate::{Gpu, gpu::binding, texture};

pub(super) struct Images {
    pub(super) layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// By the image's address, which no other can take while there is a weak pointer to it.
    uploaded: HashMap<usize, (Weak<Image>, wgpu::BindGroup)>,
}

impl Images {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let layout = gpu.layout("image", wgpu::ShaderStages::FRAGMENT, [binding::TEXTURE, binding::SAMPLER]);
        Self { layout, sampler: gpu.sampler(wgpu::AddressMode::ClampToEdge), uploaded: HashMap::new() }
    }

    pub(super) fn get(&mut self, gpu: &Gpu, image: &Arc<Image>) -> &wgpu::BindGroup {
        let upload = || {
            let view = texture::upload(gpu, image, true);
            let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&self.sampler)];
            (Arc::downgrade(image), gpu.bind(&self.layout, resources))
        };
        &self.uploaded.entry(Arc::as_ptr(image).addr()).or_insert_with(upload).1
    }

    pub(super) fn forget_dropped(&mut self) {
        self.uploaded.retain(|_, (image, _)| image.strong_count() > 0);
    }
}
