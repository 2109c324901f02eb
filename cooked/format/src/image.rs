//! Pixels, as a model or an image asset has them.

use std::{borrow::Cow, sync::LazyLock};

use glam::{U8Vec4, Vec4};
use half::f16;
use serde::{Deserialize, Serialize};

/// RGBA, in rows from the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub depth: Depth,
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    /// A byte a channel. Its use decides whether that is sRGB.
    Bytes,
    /// A little-endian half float a channel, always linear.
    Halves,
}

impl Depth {
    pub(crate) fn bytes_per_pixel(self) -> usize {
        if self == Self::Bytes { 4 } else { 8 }
    }
}

impl Image {
    /// The most pixels along a side.
    pub const MAX_SIDE: u32 = 8192;

    pub fn from_bytes(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, depth: Depth::Bytes, rgba }
    }

    /// Light that a half float cannot hold is cut off, and NaN is black.
    pub fn from_light(width: u32, height: u32, pixels: impl IntoIterator<Item = Vec4>) -> Self {
        let encode = |level: f32| f16::from_f32(if level > 0.0 { level.min(f16::MAX.into()) } else { 0.0 });
        let halves = pixels.into_iter().flat_map(|pixel| pixel.to_array()).map(encode);
        Self { width, height, depth: Depth::Halves, rgba: halves.flat_map(f16::to_le_bytes).collect() }
    }

    /// Stands in for a texture that cannot be had, in a way that nobody overlooks.
    pub fn checker() -> &'static Self {
        const SIDE: u32 = 32;
        const SQUARE: u32 = 4;
        const COLORS: [[u8; 4]; 2] = [[255, 0, 255, 255], [64, 0, 64, 255]];
        static CHECKER: LazyLock<Image> = LazyLock::new(|| {
            let row = |y: u32| (0..SIDE).flat_map(move |x| COLORS[(x / SQUARE + y / SQUARE) as usize % 2]);
            Image::from_bytes(SIDE, SIDE, (0..SIDE).flat_map(row).collect())
        });
        &CHECKER
    }

    /// A pixel as linear numbers. `is_color` says that bytes are sRGB.
    pub fn texel(&self, x: u32, y: u32, is_color: bool) -> Vec4 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f32 / 255.0)));
        let index = y as usize * self.width as usize + x as usize;
        if self.depth == Depth::Halves {
            let halves = self.rgba.as_chunks::<8>().0[index].as_chunks::<2>().0;
            return Vec4::from_array(std::array::from_fn(|channel| f16::from_le_bytes(halves[channel]).into()));
        }
        let bytes = self.rgba.as_chunks::<4>().0[index];
        let plain = U8Vec4::from_array(bytes).as_vec4() / 255.0;
        if is_color { Vec4::from_array(bytes.map(|byte| LINEAR[usize::from(byte)])).with_w(plain.w) } else { plain }
    }

    pub fn longest_side(&self) -> u32 {
        self.width.max(self.height)
    }

    /// Halved as often as it takes for both sides to be at most `limit`.
    pub fn fitted(&self, limit: u32, is_color: bool) -> Cow<'_, Self> {
        let mut image = Cow::Borrowed(self);
        while image.longest_side() > limit.max(1) {
            image = Cow::Owned(image.halved(is_color));
        }
        image
    }

    /// The next level of a mipmap.
    pub fn halved(&self, is_color: bool) -> Self {
        let [width, height] = [self.width, self.height].map(|side| (side / 2).max(1));
        let blocks = (0..height).flat_map(|y| (0..width).map(move |x| (2 * x, 2 * y))).map(|(left, top)| {
            let (right, bottom) = ((left + 1).min(self.width - 1), (top + 1).min(self.height - 1));
            [(left, top), (right, top), (left, bottom), (right, bottom)]
        });
        if self.depth == Depth::Halves {
            let mean = |block: [(u32, u32); 4]| block.map(|(x, y)| self.texel(x, y, false)).iter().sum::<Vec4>() / 4.0;
            return Self::from_light(width, height, blocks.map(mean));
        }
        let texel = |(x, y): (u32, u32)| self.rgba.as_chunks::<4>().0[y as usize * self.width as usize + x as usize];
        let mut rgba = Vec::with_capacity(4 * width as usize * height as usize);
        blocks.for_each(|block| rgba.extend_from_slice(&average(block.map(texel), is_color)));
        Self::from_bytes(width, height, rgba)
    }

    pub fn is_whole(&self) -> bool {
        let pixels = u128::from(self.width) * u128::from(self.height);
        !self.rgba.is_empty() && self.rgba.len() as u128 == pixels * self.depth.bytes_per_pixel() as u128
    }
}

fn decode(srgb: f32) -> f32 {
    if srgb < 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

fn average(block: [[u8; 4]; 4], is_color: bool) -> [u8; 4] {
    let [a, b, c, d] = block.map(|texel| U8Vec4::from_array(texel).as_vec4());
    let mean = (a + b + c + d) / 4.0;
    // Light adds up, and its encoding does not. Squaring is close enough to decoding sRGB, and far cheaper.
    let mean = if is_color { ((a * a + b * b + c * c + d * d) / 4.0).map(f32::sqrt).with_w(mean.w) } else { mean };
    (mean + 0.5).as_u8vec4().to_array()
}
