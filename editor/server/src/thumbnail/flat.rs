//! An image's thumbnail, which needs no graphics device.

use glam::{UVec2, Vec3, Vec4};
use weft_format::{Depth, Image};
use weft_render::Frame;

/// What shows through where an image is transparent.
const CHECKS: [f32; 2] = [0.2, 0.32];
const CHECK_PIXELS: u32 = 8;

/// The image in its own proportions, and never enlarged.
pub(super) fn frame(image: &Image, size: u32) -> Frame {
    let image = image.fitted(4 * size, true);
    let source = UVec2::new(image.width, image.height);
    let target = (source * size.min(image.longest_side()) / image.longest_side()).max(UVec2::ONE);
    let pixel = |at: UVec2| {
        let (from, to) = (at * source / target, (at + 1) * source / target);
        let texels = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y)));
        let weighted = texels.map(|(x, y)| image.texel(x, y, true)).map(|it| (it.truncate() * it.w).extend(it.w));
        let mean = weighted.sum::<Vec4>() / (to - from).element_product() as f32;
        let light = mean.truncate();
        let shown = if image.depth == Depth::Halves { Vec3::ONE - (-1.5 * light).exp() } else { light };
        let behind = CHECKS[(at / CHECK_PIXELS).element_sum() as usize % CHECKS.len()];
        ((shown + behind * (1.0 - mean.w)).map(encode).extend(1.0) * 255.0).round().as_u8vec4().to_array()
    };
    let rgba = (0..target.y).flat_map(|y| (0..target.x).map(move |x| UVec2::new(x, y))).flat_map(pixel).collect();
    Frame { width: target.x, height: target.y, rgba }
}

/// As sRGB.
fn encode(light: f32) -> f32 {
    if light < 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(2.4_f32.recip()) - 0.055 }
}
