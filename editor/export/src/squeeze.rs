//! Making images and sounds smaller.

use std::{
    io::Cursor,
    num::{NonZeroU8, NonZeroU32},
    sync::Arc,
};

use image::{DynamicImage, RgbaImage, codecs::jpeg::JpegEncoder, imageops::FilterType};
use vorbis_rs::{VorbisBitrateManagementStrategy, VorbisEncoderBuilder};
use weft_format::{Cooked, Depth, Image, Model, Sound};
use weft_pack::{PackedAsset, Picture};
use weft_sound::{Decoder, Frame};

/// Anything smaller keeps every bit, since there is little to win.
const SMALL_BYTES: usize = 32 << 10;
const JPEG_QUALITY: u8 = 90;
const VORBIS_QUALITY: f32 = 0.5;
const ICON_SIDE: u32 = 256;

/// `None` for a material.
pub(crate) fn asset(cooked: &Cooked, is_lossless: bool) -> Option<PackedAsset> {
    Some(match cooked {
        Cooked::Model(model) => {
            let mut model = Model::clone(model);
            let pictures = std::mem::take(&mut model.images).iter().map(|image| picture(image, is_lossless)).collect();
            PackedAsset::Model(Box::new(model), pictures)
        }
        Cooked::Image(image) => PackedAsset::Image(picture(image, is_lossless)),
        Cooked::Sound(sound) if let Some(file) = (!is_lossless).then(|| vorbis(sound)).flatten() => {
            let Sound { frames, rate, channels, .. } = **sound;
            PackedAsset::Other(
                Cooked::Sound(Arc::new(Sound { file, frames, rate, channels, peaks: Vec::new() })).encode()?,
            )
        }
        _ => PackedAsset::Other(cooked.encode()?),
    })
}

/// A square PNG. `None` for an HDR image.
pub(crate) fn icon(image: &Image) -> Option<Vec<u8>> {
    png(&pixels(image)?.resize_to_fill(ICON_SIDE, ICON_SIDE, FilterType::CatmullRom))
}

/// JPEG has to halve the size of an opaque image to be worth its loss.
fn picture(image: &Image, is_lossless: bool) -> Picture {
    let Some((png, pixels)) = pixels(image).and_then(|pixels| Some((png(&pixels)?, pixels))) else {
        return Picture::Plain(image.clone());
    };
    let mut jpeg = Vec::new();
    let may_lose =
        !is_lossless && png.len() > SMALL_BYTES && image.rgba.iter().skip(3).step_by(4).all(|&it| it == u8::MAX);
    let is_encoded =
        may_lose && JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&pixels.into_rgb8()).is_ok();
    Picture::File(if is_encoded && jpeg.len() < png.len() / 2 { jpeg } else { png })
}

fn pixels(image: &Image) -> Option<DynamicImage> {
    (image.depth == Depth::Bytes)
        .then(|| RgbaImage::from_raw(image.width, image.height, image.rgba.clone()))?
        .map(Into::into)
}

fn png(pixels: &DynamicImage) -> Option<Vec<u8>> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};

    let mut file = Cursor::new(Vec::new());
    pixels
        .write_with_encoder(PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive))
        .ok()?;
    Some(file.into_inner())
}

/// `None` for a sound that is small or lossy already, or that Vorbis does not take or does not shrink.
fn vorbis(sound: &Arc<Sound>) -> Option<Vec<u8>> {
    let is_lossless = [b"RIFF", b"fLaC"].iter().any(|tag| sound.file.starts_with(*tag));
    let mut decoder = Decoder::open(sound.clone()).ok().filter(|_| is_lossless && sound.file.len() > SMALL_BYTES)?;
    let (rate, channels) = (NonZeroU32::new(sound.rate)?, NonZeroU8::new(sound.channels.min(2))?);
    let mut builder = VorbisEncoderBuilder::new_with_serial(rate, channels, Vec::new(), 1);
    builder.bitrate_management_strategy(VorbisBitrateManagementStrategy::QualityVbr { target_quality: VORBIS_QUALITY });
    let (mut encoder, mut frames) = (builder.build().ok()?, Vec::<Frame>::new());
    while decoder.read(&mut frames).ok()? {
        // An empty block would end the stream.
        for block in frames.chunks(1024) {
            let sides =
                (0..usize::from(channels.get())).map(|side| Vec::from_iter(block.iter().map(|frame| frame[side])));
            encoder.encode_audio_block(Vec::from_iter(sides)).ok()?;
        }
        frames.clear();
    }
    encoder.finish().ok().filter(|file| file.len() < sound.file.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(sound: Sound) -> Vec<Frame> {
        let (mut decoder, mut frames) = (Decoder::open(Arc::new(sound)).unwrap(), Vec::new());
        while decoder.read(&mut frames).unwrap() {}
        frames
    }

    #[test]
    fn a_compressed_sound_keeps_its_length_so_that_it_loops_with_no_seam() {
        let file = include_bytes!("../../../examples/sound/Assets/Tune.wav").to_vec();
        let sound = Sound { file, frames: 76_800, rate: 16_000, channels: 1, peaks: Vec::new() };
        let file = vorbis(&Arc::new(sound.clone())).unwrap();
        assert!(file.len() < sound.file.len() / 4);
        let (before, after) = (samples(sound.clone()), samples(Sound { file, ..sound }));
        assert_eq!(after.len(), before.len());
        let error: f32 = before.iter().zip(&after).map(|(before, after)| (before[0] - after[0]).abs()).sum();
        assert!(error / (before.len() as f32) < 0.01, "{error}");
    }

    #[test]
    fn only_a_large_opaque_image_loses_anything() {
        let is_jpeg = |side: u32, alpha: u8, is_lossless| {
            let grain =
                |index: u32| (index % side / 4 + (index.wrapping_mul(index).wrapping_mul(0x9e37_79b9) >> 29)) as u8;
            let rgba = (0..side * side)
                .flat_map(|it| [grain(it), grain(it + side * side), grain(it + 7 * side), alpha])
                .collect();
            let image = Image { width: side, height: side, depth: Depth::Bytes, rgba };
            matches!(picture(&image, is_lossless), Picture::File(file) if file.starts_with(&[0xff, 0xd8]))
        };
        assert_eq!(
            [is_jpeg(256, 255, false), is_jpeg(256, 255, true), is_jpeg(256, 254, false), is_jpeg(32, 255, false)],
            [true, false, false, false]
        );
    }
}
