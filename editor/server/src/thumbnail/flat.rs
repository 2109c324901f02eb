//! The thumbnails of images, sounds and fonts, which need no graphics device.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};
use weft_format::{Depth, Font, Image, Sound};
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

pub(super) fn waveform(sound: &Sound, size: u32) -> Frame {
    const BARS: usize = 24;
    let loudest = sound.peaks.iter().copied().fold(1e-6, f32::max);
    inked(size, [125, 215, 190], |at| {
        let place = (at.as_vec2() + 0.5) / size as f32;
        let along = (place.x - 0.1) / 0.8 * BARS as f32;
        let [first, last] = [along.floor(), along.ceil()].map(|bar| bar as usize * sound.peaks.len() / BARS);
        let peak = sound.peaks.iter().take(last.max(first + 1)).skip(first).copied().fold(0.0, f32::max);
        let is_bar = (0.0..BARS as f32).contains(&along) && along.fract() < 0.62;
        f32::from(is_bar && (place.y - 0.5).abs() < 0.012 + 0.3 * peak / loudest)
    })
}

pub(super) fn specimen(font: &Arc<Font>, size: u32) -> Frame {
    let letters = weft_ui::specimen(font, f64::from(size) * 0.5);
    inked(size, [235, 236, 242], |at| {
        let Some(letters) = &letters else { return 0.0 };
        let extent = UVec2::new(letters.width, letters.height);
        let within = (at + extent / 2).checked_sub(UVec2::splat(size / 2)).filter(|within| within.cmplt(extent).all());
        within.map_or(0.0, |within| letters.texel(within.x, within.y, false).w)
    })
}

/// A square of the studio's grey, with as much ink on each pixel as `cover` says.
fn inked(size: u32, ink: [u8; 3], cover: impl Fn(UVec2) -> f32) -> Frame {
    let [paper, ink] = [[46, 48, 57], ink].map(|color| Vec3::from(color.map(f32::from)));
    let pixel = |index: u32| {
        paper.lerp(ink, cover(UVec2::new(index % size, index / size))).extend(255.0).as_u8vec4().to_array()
    };
    Frame { width: size, height: size, rgba: (0..size * size).flat_map(pixel).collect() }
}

/// As sRGB.
fn encode(light: f32) -> f32 {
    if light < 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(2.4_f32.recip()) - 0.055 }
}
