//! What is inside a blob: postcard, deflated.

use std::{
    io::{Cursor, Read, Write},
    sync::Arc,
};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use image::{
    DynamicImage,
    codecs::{jpeg::JpegDecoder, png::PngDecoder},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use weft_format::{Cooked, Depth, Image, Model};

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
                let images = pictures.into_iter().map(Picture::unpack).collect::<Option<_>>()?;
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
        let png = PngDecoder::new(Cursor::new(&file)).and_then(DynamicImage::from_decoder);
        let pixels =
            png.or_else(|_| DynamicImage::from_decoder(JpegDecoder::new(Cursor::new(&file))?)).ok()?.into_rgba8();
        Some(Image { width: pixels.width(), height: pixels.height(), depth: Depth::Bytes, rgba: pixels.into_raw() })
            .filter(Image::is_whole)
    }
}
