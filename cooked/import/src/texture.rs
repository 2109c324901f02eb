//! PNG, JPEG and WebP into pixels.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use weft_format::Image;

use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_IMAGE_SIDE},
};

/// Goes by the content, because names and declared types are often wrong.
pub(crate) fn decode(bytes: &[u8], memory: &Budget) -> Result<Image> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) = image::guess_format(bytes) else {
        return Err(Problem::Malformed("it is neither PNG, JPEG nor WebP".to_owned()));
    };
    let undecodable = |error: ImageError| Problem::Malformed(format!("it cannot be decoded ({error})"));
    memory.reserve::<u8>(bytes.len())?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if ![width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)) {
        return Err(Problem::Malformed(format!(
            "it has {width}x{height} pixels; the limit is {MAX_IMAGE_SIDE} a side"
        )));
    }
    memory.spend(decoder.total_bytes().max(4 * u64::from(width) * u64::from(height)))?;
    let rgba = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8().into_raw();
    Ok(Image { width, height, rgba })
}

/// Stands in for a texture that cannot be had, in a way that nobody overlooks.
pub(crate) fn checker() -> Image {
    const SIDE: u32 = 32;
    const SQUARE: u32 = 4;
    const COLORS: [[u8; 4]; 2] = [[255, 0, 255, 255], [64, 0, 64, 255]];
    let row = |y: u32| (0..SIDE).flat_map(move |x| COLORS[(x / SQUARE + y / SQUARE) as usize % 2]);
    Image { width: SIDE, height: SIDE, rgba: (0..SIDE).flat_map(row).collect() }
}
