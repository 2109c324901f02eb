//! Images on the device, with their mipmaps.

use std::{borrow::Cow, iter};

use glam::U8Vec4;
use weft_format::Image;

use crate::{Gpu, gpu::texture_descriptor};

/// What an image's red, green and blue hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    Srgb,
    Linear,
}

/// Levels that are too large for the device are left out, which scales the image down.
pub(crate) fn upload(gpu: &Gpu, image: &Image, encoding: Encoding) -> wgpu::TextureView {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let longest_side = |image: &Image| image.width.max(image.height);
    let mut largest = Cow::Borrowed(image);
    while longest_side(&largest) > limit {
        largest = Cow::Owned(halve(&largest, encoding));
    }

    let format = match encoding {
        Encoding::Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
        Encoding::Linear => wgpu::TextureFormat::Rgba8Unorm,
    };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count: longest_side(&largest).max(1).ilog2() + 1,
        ..texture_descriptor("image", [largest.width, largest.height], format, usage)
    });

    let levels =
        iter::successors(Some(largest), |level| (longest_side(level) > 1).then(|| Cow::Owned(halve(level, encoding))));
    for (mip_level, level) in (0..).zip(levels) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            &level.rgba,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.width), ..Default::default() },
            wgpu::Extent3d { width: level.width, height: level.height, depth_or_array_layers: 1 },
        );
    }
    texture.create_view(&Default::default())
}

fn halve(image: &Image, encoding: Encoding) -> Image {
    let [width, height] = [image.width, image.height].map(|side| (side / 2).max(1));
    let texels = image.rgba.as_chunks::<4>().0;
    let (stride, last_row) = (image.width as usize, image.height as usize - 1);
    let mut rgba = Vec::with_capacity(4 * width as usize * height as usize);
    for y in 0..height as usize {
        let (upper, lower) = (2 * y * stride, (2 * y + 1).min(last_row) * stride);
        for x in 0..width as usize {
            let (left, right) = (2 * x, (2 * x + 1).min(stride - 1));
            let block = [texels[upper + left], texels[upper + right], texels[lower + left], texels[lower + right]];
            rgba.extend_from_slice(&average(block, encoding));
        }
    }
    Image { width, height, rgba }
}

fn average(block: [[u8; 4]; 4], encoding: Encoding) -> [u8; 4] {
    let [a, b, c, d] = block.map(|texel| U8Vec4::from_array(texel).as_vec4());
    let mean = (a + b + c + d) / 4.0;
    let mean = match encoding {
        Encoding::Linear => mean,
        // Light adds up, and its encoding does not. Squaring is close enough to decoding sRGB, and far cheaper.
        Encoding::Srgb => ((a * a + b * b + c * c + d * d) / 4.0).map(f32::sqrt).with_w(mean.w),
    };
    (mean + 0.5).as_u8vec4().to_array()
}
