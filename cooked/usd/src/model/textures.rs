//! A model's images as files.

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use weft_format::Image;

pub(super) fn file_name(index: usize) -> String {
    format!("{index}.png")
}

pub(super) fn png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive)
        .write_image(&image.rgba, image.width, image.height, ExtendedColorType::Rgba8)
        .expect("a cooked image has a pixel for each place");
    bytes
}
