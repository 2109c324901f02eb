//! What is inside a blob: postcard, deflated.

use std::{
    io::{Cursor, Read, Write},
    sync::Arc,
};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use image::{
    DynamicImage, ImageDecoder,
    codecs::{jpeg::JpegDecoder, png::PngDecoder},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use weft_format::{Cooked, Image, Model};

#[derive(Serialize, Deserialize)]
pub enum PackedAsset {
    /// The model has no images of its own.
    Model(Box<Model>, Vec<Picture>),
    Image(Picture),
    /// As [`Cooked::encode`] gives it.
    Other(#[serde(with = "serde_bytes")] Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub enum Picture {
    /// A PNG or a JPEG.
    File(#[serde(with = "serde_bytes")] Vec<u8>),
    Plain(Image),
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::default());
    let written = deflater.write_all(&postcard::to_stdvec(value).expect("a blob is plain data"));
    written.and_then(|()| deflater.finish()).expect("writing to memory cannot fail")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut plain = Vec::new();
    DeflateDecoder::new(bytes).take(Cooked::MAX_BYTES as u64).read_to_end(&mut plain).ok()?;
    postcard::from_bytes(&plain).ok()
}

/// From the blob of an asset.
pub fn unpack(bytes: &[u8]) -> Option<Cooked> {
    decode::<PackedAsset>(bytes)?.unpack()
}

impl PackedAsset {
    fn unpack(self) -> Option<Cooked> {
        match self {
            Self::Model(model, pictures) => {
                let mut room = Cooked::MAX_BYTES;
                let fitting = |picture: Picture| {
                    let image = picture.unpack()?;
                    room = room.checked_sub(image.rgba.len())?;
                    Some(image)
                };
                let images = pictures.into_iter().map(fitting).collect::<Option<_>>()?;
                Some(Model { images, ..*model }).filter(Model::is_whole).map(Cooked::from)
            }
            Self::Image(picture) => picture.unpack().map(|image| Cooked::Image(Arc::new(image))),
            Self::Other(bytes) => Cooked::decode(&bytes).ok(),
        }
    }
}

impl Picture {
    pub(crate) fn unpack(self) -> Option<Image> {
        let file = match self {
            Self::File(file) => file,
            Self::Plain(image) => return Some(image).filter(Image::is_whole),
        };
        // Naming the two decoders keeps the others out of the web player.
        match PngDecoder::new(Cursor::new(&file)) {
            Ok(png) => pixels(png),
            Err(_) => pixels(JpegDecoder::new(Cursor::new(&file)).ok()?),
        }
    }
}

/// `image` allocates whatever a header declares.
fn pixels(decoder: impl ImageDecoder) -> Option<Image> {
    let (width, height) = decoder.dimensions();
    if width.max(height) > Image::MAX_SIDE {
        return None;
    }
    let rgba = DynamicImage::from_decoder(decoder).ok()?.into_rgba8().into_raw();
    Some(Image::from_bytes(width, height, rgba)).filter(Image::is_whole)
}

#[cfg(test)]
mod tests {
    use image::{
        ExtendedColorType::L8,
        ImageEncoder,
        codecs::{jpeg::JpegEncoder, png::PngEncoder},
    };

    use super::*;

    fn files(width: u32) -> [Vec<u8>; 2] {
        let (row, mut png, mut jpeg) = (vec![0; width as usize], Vec::new(), Vec::new());
        PngEncoder::new(&mut png).write_image(&row, width, 1, L8).unwrap();
        JpegEncoder::new(&mut jpeg).write_image(&row, width, 1, L8).unwrap();
        [png, jpeg]
    }

    fn width_of(file: Vec<u8>) -> Option<u32> {
        Some(unpack(&encode(&PackedAsset::Image(Picture::File(file))))?.image()?.width)
    }

    #[test]
    fn a_picture_is_decoded_up_to_the_limit() {
        assert_eq!(files(Image::MAX_SIDE).map(width_of), [Some(Image::MAX_SIDE); 2]);
        assert_eq!(files(Image::MAX_SIDE + 1).map(width_of), [None; 2]);
    }

    #[test]
    fn a_header_that_declares_more_than_any_memory_is_refused() {
        let ([mut png, _], mut sum) = (files(1), flate2::Crc::new());
        png[16..24].copy_from_slice(&[i32::MAX.to_be_bytes(); 2].concat());
        sum.update(&png[12..29]);
        png[29..33].copy_from_slice(&sum.sum().to_be_bytes());
        assert_eq!(width_of(png), None);
    }
}
