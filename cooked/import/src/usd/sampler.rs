//! A `UsdUVTexture`: where it reads an image, and what it makes of the values.

use std::array;

use glam::{Affine2, Vec2};
use weft_format::Wrap;

use super::{
    images::{Channel, ImageId},
    network::{Input, Source},
    prim::Prim,
};
use crate::{
    error::{Problem, Result},
    limits::MAX_NESTING,
};

const ALPHA: usize = 3;
/// Between Weft's UVs and USD's, either way.
const FLIP: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// How the renderer reads a channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Srgb,
    Linear,
    /// From -1 to 1.
    Signed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    pub(super) wrap: [Wrap; 2],
    pub(super) transform: Affine2,
    pub(super) second_uvs: bool,
}

pub(super) struct Sampler {
    /// An output of one number gives it three times.
    pub(super) channels: [Channel; 3],
    /// What is left to multiply them by.
    pub(super) factor: [f32; 3],
    pub(super) mapping: Mapping,
    pub(super) uv_set: Option<String>,
}

impl Sampler {
    pub(super) fn read(source: &Source, image: ImageId, encoding: Encoding) -> Result<Self> {
        let shader = &source.shader;
        let components: [usize; 3] = match source.output.as_str() {
            "r" => [0; 3],
            "g" => [1; 3],
            "b" => [2; 3],
            "a" => [ALPHA; 3],
            _ => [0, 1, 2],
        };
        let select = |name: &str, fallback: f32| -> Result<[f32; 3]> {
            let numbers = Input::of(shader, name)?.vector::<4>()?.unwrap_or([fallback; 4]);
            Ok(components.map(|component| numbers[component]))
        };
        let (scale, bias) = (select("scale", 1.0)?, select("bias", 0.0)?);
        let (factor, scale, bias) = match encoding {
            // As a factor, a tint shares its image and can exceed 1.
            Encoding::Srgb if bias == [0.0; 3] => (scale, [1.0; 3], bias),
            // Many files forget to spread a normal map over its range.
            Encoding::Signed if (scale, bias) == ([1.0; 3], [0.0; 3]) => ([1.0; 3], [2.0; 3], [-1.0; 3]),
            _ => ([1.0; 3], scale, bias),
        };
        let is_srgb = match Input::of(shader, "sourceColorSpace")?.text()?.as_deref() {
            Some("raw") => false,
            Some("sRGB") => encoding != Encoding::Signed,
            _ => encoding == Encoding::Srgb,
        };
        let channels = array::from_fn(|index| {
            let table = table(is_srgb && components[index] != ALPHA, scale[index], bias[index], encoding);
            Channel { image, component: components[index], table }
        });
        let (transform, uv_set) = coordinates(shader)?;
        let mapping = Mapping { wrap: [wrap(shader, "wrapS")?, wrap(shader, "wrapT")?], transform, second_uvs: false };
        Ok(Self { channels, factor, mapping, uv_set })
    }
}

/// The transform of a texture's UVs, and the primvar that they come from.
fn coordinates(texture: &Prim) -> Result<(Affine2, Option<String>)> {
    let mut transform = Affine2::IDENTITY;
    let mut source = Input::of(texture, "st")?.source;
    for _ in 0..MAX_NESTING {
        let Some(step) = source.take_if(|source| source.is("UsdTransform2d")) else { break };
        let input = |name: &str| Input::of(&step.shader, name);
        transform *= Affine2::from_scale_angle_translation(
            input("scale")?.vector::<2>()?.map_or(Vec2::ONE, Vec2::from_array),
            input("rotation")?.number()?.unwrap_or(0.0).to_radians(),
            input("translation")?.vector::<2>()?.map_or(Vec2::ZERO, Vec2::from_array),
        );
        source = input("in")?.source;
    }
    let transform = FLIP * transform * FLIP;
    if !transform.is_finite() {
        return Err(Problem::NotFinite(format!("the texture {}", texture.path())));
    }
    Ok((transform, source.map_or(Ok(None), |source| source.primvar())?))
}

/// Weft has no black border. Files that leave the choice to the image's metadata nearly always expect it to repeat.
fn wrap(texture: &Prim, name: &str) -> Result<Wrap> {
    Ok(match Input::of(texture, name)?.text()?.as_deref() {
        Some("clamp" | "black") => Wrap::Clamp,
        Some("mirror") => Wrap::Mirror,
        _ => Wrap::Repeat,
    })
}

fn table(is_srgb: bool, scale: f32, bias: f32, encoding: Encoding) -> [u8; 256] {
    array::from_fn(|byte| {
        let stored = byte as f32 / 255.0;
        let value = if is_srgb { from_srgb(stored) } else { stored } * scale + bias;
        let encoded = match encoding {
            Encoding::Srgb => to_srgb(value),
            Encoding::Linear => value,
            Encoding::Signed => 0.5 * value + 0.5,
        };
        (255.0 * encoded).round() as u8
    })
}

fn from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
