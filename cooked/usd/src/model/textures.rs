//! A model's images as files.

use std::borrow::Cow;

use glam::Vec4;
use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use weft_format::{Depth, Image};

pub(super) fn file_name(index: usize) -> String {
    format!("{index}.png")
}

/// Light above white is cut off.
pub fn png(image: &Image) -> Vec<u8> {
    let pixels = (0..image.height).flat_map(|y| (0..image.width).map(move |x| image.texel(x, y, false)));
    let rgba = match image.depth {
        Depth::Bytes => Cow::Borrowed(&image.rgba),
        Depth::Halves => Cow::Owned(pixels.flat_map(encode).collect()),
    };
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive)
        .write_image(&rgba, image.width, image.height, ExtendedColorType::Rgba8)
        .expect("a cooked image has a pixel for each place");
    bytes
}

/// Linear light as sRGB.
fn encode(light: Vec4) -> [u8; 4] {
    let curve = |level: f32| if level < 0.0031308 { level * 12.92 } else { 1.055 * level.powf(1.0 / 2.4) - 0.055 };
    (light.map(curve).with_w(light.w) * 255.0 + 0.5).as_u8vec4().to_array()
}
