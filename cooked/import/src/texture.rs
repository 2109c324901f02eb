//! PNG, JPEG, WebP and Radiance HDR into pixels.
//!
//! The content says which it is, because names and declared types are often wrong.

use std::io::Cursor;

use glam::Vec3;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, codecs::hdr::HdrDecoder, metadata::Orientation,
};
use weft_format::Image;

use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_DECODED_BYTES},
};

/// Radiance files begin with this, and then the name of the program that wrote them.
const HDR_MAGIC: &[u8] = b"#?";

/// A model's texture. Its UVs count from the pixels as they are stored, whatever its EXIF data says.
pub(crate) fn decode(bytes: &[u8], memory: &Budget) -> Result<Image> {
    Ok(convert(pixels(open(bytes, memory)?)?))
}

/// An image on its own, turned the way that its camera was held.
pub(crate) fn decode_asset(bytes: &[u8]) -> Result<Image> {
    let mut decoder = open(bytes, &Budget::new(MAX_DECODED_BYTES, "bytes once decoded"))?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = pixels(decoder)?;
    image.apply_orientation(orientation);
    Ok(convert(image))
}

/// Reads the header, and pays for the pixels that it declares.
fn open<'a>(bytes: &'a [u8], memory: &Budget) -> Result<Box<dyn ImageDecoder + 'a>> {
    memory.reserve::<u8>(bytes.len())?;
    let decoder: Box<dyn ImageDecoder> = match image::guess_format(bytes) {
        // The decoder would fill in the rest with grey.
        Ok(ImageFormat::Jpeg) if !is_whole_jpeg(bytes) => return Err(truncated()),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => {
            Box::new(ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(undecodable)?)
        }
        _ if bytes.starts_with(HDR_MAGIC) => Box::new(HdrDecoder::new_nonstrict(bytes).map_err(undecodable)?),
        _ => return Err(Problem::Malformed("it is neither PNG, JPEG, WebP nor Radiance HDR".to_owned())),
    };
    let (width, height) = decoder.dimensions();
    if ![width, height].iter().all(|side| (1..=Image::MAX_SIDE).contains(side)) {
        return Err(Problem::Malformed(format!(
            "it has {width}x{height} pixels; the limit is {} a side",
            Image::MAX_SIDE
        )));
    }
    memory.spend(decoder.total_bytes().max(4 * u64::from(width) * u64::from(height)))?;
    Ok(decoder)
}

fn pixels(decoder: impl ImageDecoder) -> Result<DynamicImage> {
    DynamicImage::from_decoder(decoder).map_err(undecodable)
}

fn convert(image: DynamicImage) -> Image {
    let (width, height) = (image.width(), image.height());
    match image {
        DynamicImage::ImageRgb32F(light) => {
            Image::from_light(width, height, light.pixels().map(|pixel| Vec3::from_array(pixel.0).extend(1.0)))
        }
        image => Image::from_bytes(width, height, image.into_rgba8().into_raw()),
    }
}

/// Whether the marker that ends an image comes after its first scan. A thumbnail's comes before.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}

fn undecodable(error: ImageError) -> Problem {
    match error {
        ImageError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => truncated(),
        error => Problem::Malformed(format!("it cannot be decoded ({error})")),
    }
}

fn truncated() -> Problem {
    Problem::Truncated("the image".to_owned())
}
