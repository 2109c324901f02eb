use std::io::Cursor;

use glam::Vec4;
use image::{ImageFormat, Rgb, RgbImage};
use weft_format::{Depth, Image, schema::ImportSettings};

use super::fixture::{picture, settings};
use crate::{Progress, Sources, cook};

fn import(name: &str, bytes: Vec<u8>, settings: ImportSettings) -> Result<(Image, Vec<String>), String> {
    let outcome = cook(&Sources { files: vec![(name.to_owned(), bytes)] }, &settings, &Progress::default());
    let outcome = outcome.map_err(|error| error.to_string())?;
    Ok((Image::clone(outcome.cooked.image().unwrap()), outcome.warnings))
}

/// Each pixel is (8, 4, 2).
fn radiance(signature: &str, width: u32, pixels: usize) -> Vec<u8> {
    let header = format!("#?{signature}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X {width}\n");
    [header.into_bytes(), [128, 64, 32, 132].repeat(pixels)].concat()
}

#[test]
fn a_picture_is_bytes_whatever_its_name_says() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let (image, _) = import("Red.PNG", picture(format), settings()).unwrap();
        assert_eq!((image.width, image.height, image.depth), (2, 1, Depth::Bytes));
        assert!(image.texel(1, 0, true).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 0.02));
    }
}

#[test]
fn radiance_keeps_light_that_is_brighter_than_white_when_it_is_shrunk() {
    for signature in ["RADIANCE", "RGBE"] {
        let small = ImportSettings { largest_texture: 2.0, ..settings() };
        let (image, warnings) = import("Sky.hdr", radiance(signature, 4, 4), small).unwrap();
        assert_eq!((image.width, image.depth), (2, Depth::Halves));
        assert_eq!(image.texel(1, 0, false), Vec4::new(8.0, 4.0, 2.0, 1.0));
        assert!(warnings[0].contains("4x1 pixels is shrunk to 2x1"), "{warnings:?}");
    }
}

#[test]
fn a_photograph_is_turned_upright() {
    const QUARTER_TURN: &[u8] =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut jpeg = Cursor::new(Vec::new());
    let white_on_the_left = RgbImage::from_fn(16, 8, |x, _| Rgb([if x < 8 { 255 } else { 0 }; 3]));
    white_on_the_left.write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let (start, rest) = jpeg.get_ref().split_at(2);
    let (image, _) = import("Photo.jpg", [start, QUARTER_TURN, rest].concat(), settings()).unwrap();
    assert_eq!((image.width, image.height), (8, 16));
    assert!(image.texel(4, 2, false).x > 0.9 && image.texel(4, 13, false).x < 0.1);
}

#[test]
fn a_damaged_image_is_refused_with_its_name_and_the_cause() {
    let cut = |format, lost: usize| picture(format).split_at(picture(format).len() - lost).0.to_vec();
    let cases = [
        (cut(ImageFormat::Png, 24), "truncated"),
        (cut(ImageFormat::Jpeg, 4), "truncated"),
        (cut(ImageFormat::WebP, 12), "cannot be decoded"),
        (radiance("RADIANCE", 4, 3), "truncated"),
        (radiance("RADIANCE", 1_000_000, 1), "the limit is 8192 a side"),
        (radiance("RADIANCE", 0, 0), "0x1 pixels"),
        (b"GIF89a".to_vec(), "neither PNG"),
        (Vec::new(), "neither PNG"),
    ];
    for (bytes, cause) in cases {
        let message = import("Sky.hdr", bytes, settings()).unwrap_err();
        assert!(message.contains("Sky.hdr") && message.contains(cause), "{message}");
    }
}
