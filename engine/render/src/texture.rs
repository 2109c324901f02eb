//! Images on the device, with their mipmaps.

use std::{borrow::Cow, iter};

use weft_format::{Depth, Image};

use crate::{Gpu, gpu::texture_descriptor};

/// `is_color` says that its bytes are sRGB. An image that is too large for the device is scaled down.
pub(crate) fn upload(gpu: &Gpu, image: &Image, is_color: bool) -> wgpu::TextureView {
    let largest = image.fitted(gpu.device.limits().max_texture_dimension_2d, is_color);
    let format = match image.depth {
        Depth::Halves => wgpu::TextureFormat::Rgba16Float,
        Depth::Bytes if is_color => wgpu::TextureFormat::Rgba8UnormSrgb,
        Depth::Bytes => wgpu::TextureFormat::Rgba8Unorm,
    };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count: largest.longest_side().max(1).ilog2() + 1,
        ..texture_descriptor("image", [largest.width, largest.height], format, usage)
    });
    let halved = |level: &Cow<'_, Image>| (level.longest_side() > 1).then(|| Cow::Owned(level.halved(is_color)));
    for (mip_level, level) in (0..).zip(iter::successors(Some(largest), halved)) {
        let destination = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        write(gpu, destination, [level.width, level.height], &level.rgba);
    }
    texture.create_view(&Default::default())
}

/// A texture of one level, to be filled by [`write`].
pub(crate) fn empty(gpu: &Gpu, label: &str, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    gpu.device.create_texture(&texture_descriptor(label, size, format, usage)).create_view(&Default::default())
}

/// `bytes` are whole rows with no padding.
pub(crate) fn write(gpu: &Gpu, destination: wgpu::TexelCopyTextureInfo<'_>, [width, height]: [u32; 2], bytes: &[u8]) {
    let bytes_per_row = Some((bytes.len() / height.max(1) as usize) as u32);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    gpu.queue.write_texture(destination, bytes, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
}
