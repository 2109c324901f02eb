//! The textures that passes draw into, kept from frame to frame.

use std::collections::HashMap;

use crate::{Gpu, gpu::texture_descriptor};

/// A texture to draw into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Attachment {
    pub(crate) label: &'static str,
    pub(crate) size: [u32; 2],
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) samples: u32,
    pub(crate) levels: u32,
}

impl Attachment {
    pub(crate) fn new(label: &'static str, size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        Self { label, size, format, samples: 1, levels: 1 }
    }
}

/// Holds those of this frame and the last. One that a frame does not ask for is freed.
#[derive(Default)]
pub(crate) struct Attachments {
    current: HashMap<Attachment, wgpu::TextureView>,
    previous: HashMap<Attachment, wgpu::TextureView>,
}

impl Attachments {
    pub(crate) fn get(&mut self, gpu: &Gpu, wanted: Attachment) -> wgpu::TextureView {
        let create = || {
            let Attachment { label, size, format, samples, levels } = wanted;
            let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            // WebGL2 has no multisampled textures, only renderbuffers.
            usage.set(wgpu::TextureUsages::TEXTURE_BINDING, samples == 1 && format.has_color_aspect());
            let plain = texture_descriptor(label, size, format, usage);
            let descriptor = wgpu::TextureDescriptor { sample_count: samples, mip_level_count: levels, ..plain };
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };
        self.current.entry(wanted).or_insert_with(|| self.previous.remove(&wanted).unwrap_or_else(create)).clone()
    }

    pub(crate) fn end_frame(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }
}

/// One level of one layer, to draw into or to read alone.
pub(crate) fn slice(texture: &wgpu::Texture, layer: u32, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}

/// A size with each side divided by `step`.
pub(crate) fn reduced(size: [u32; 2], step: u32) -> [u32; 2] {
    size.map(|side| side.div_ceil(step))
}
