//! Materials and their images, each cooked when something first draws with it.

use std::{borrow::Cow, collections::HashMap};

use glam::{Affine2, Vec2};
use weft_format::{Alpha, Image, Material, TextureUse, Wrap};

use super::{
    Input,
    buffers::describe,
    json::{self, AlphaMode, TextureInfo},
};
use crate::{
    error::{Problem, Result, lookup},
    texture,
    warnings::Warnings,
};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

#[derive(Default)]
pub(super) struct Palette {
    pub(super) materials: Vec<Material>,
    pub(super) images: Vec<Image>,
    /// From the file's indices to the model's.
    cooked_materials: HashMap<usize, usize>,
    cooked_images: HashMap<usize, usize>,
    checker: Option<usize>,
}

impl Palette {
    /// The model's index for one of the file's materials.
    pub(super) fn material(&mut self, input: &Input, index: usize, warnings: &mut Warnings) -> Result<usize> {
        if let Some(&cooked) = self.cooked_materials.get(&index) {
            return Ok(cooked);
        }
        let json = lookup(&input.document.materials, "material", index)?;
        let mut material = untextured(json);
        let textures = [
            &json.pbr_metallic_roughness.base_color_texture,
            &json.pbr_metallic_roughness.metallic_roughness_texture,
            &json.normal_texture,
            &json.emissive_texture,
            &json.occlusion_texture,
        ];
        for (slot, texture) in material.textures.iter_mut().zip(textures) {
            if let Some(texture) = texture {
                *slot = self.texture(input, texture, warnings)?;
            }
        }
        // The factor was meant for the texture's few bright texels, and alone would light the whole surface.
        if let (Some(_), [.., None, _]) = (&json.emissive_texture, material.textures) {
            material.emissive = [0.0; 3];
        }
        if !is_finite(&material) {
            return Err(Problem::NotFinite(format!("material {index}")));
        }
        let cooked = push(&mut self.materials, material);
        self.cooked_materials.insert(index, cooked);
        Ok(cooked)
    }

    fn texture(&mut self, input: &Input, info: &TextureInfo, warnings: &mut Warnings) -> Result<Option<TextureUse>> {
        let json::TextureTransform { offset, rotation, scale, uv_set } = info.extensions.transform;
        if uv_set.unwrap_or(info.uv_set) != 0 {
            warnings.add(format!("texture {} is left out, because it needs a second UV set", info.index));
            return Ok(None);
        }
        let texture = lookup(&input.document.textures, "texture", info.index)?;
        let sampler = match texture.sampler {
            Some(sampler) => *lookup(&input.document.samplers, "sampler", sampler)?,
            None => json::Sampler::default(),
        };
        let image = match texture.extensions.webp.source.or(texture.source) {
            Some(image) => self.image(input, image, warnings)?,
            None => self.stand_in(&format!("texture {}", info.index), "it has no PNG, JPEG or WebP image", warnings),
        };
        Ok(Some(TextureUse {
            image,
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            nearest: sampler.mag_filter == Some(NEAREST),
            // V runs down the image, which reverses the sense of a turn.
            transform: Affine2::from_scale_angle_translation(scale.unwrap_or(Vec2::ONE), -rotation, offset),
        }))
    }

    fn image(&mut self, input: &Input, index: usize, warnings: &mut Warnings) -> Result<usize> {
        if let Some(&cooked) = self.cooked_images.get(&index) {
            return Ok(cooked);
        }
        let json = lookup(&input.document.images, "image", index)?;
        let bytes = match (&json.uri, json.buffer_view) {
            (Some(uri), _) => input.sources.resolve(uri),
            (None, Some(view)) => input.buffers.view(view).map(|view| Cow::Borrowed(view.bytes)),
            (None, None) => Err(Problem::Malformed("it has no data".to_owned())),
        };
        let cooked = match bytes.and_then(|bytes| texture::decode(&bytes, &input.memory)) {
            Ok(image) => push(&mut self.images, image),
            Err(problem @ Problem::TooLarge { .. }) => return Err(problem),
            Err(problem) => {
                self.stand_in(&describe("image", index, json.uri.as_deref()), &problem.to_string(), warnings)
            }
        };
        self.cooked_images.insert(index, cooked);
        Ok(cooked)
    }

    fn stand_in(&mut self, subject: &str, cause: &str, warnings: &mut Warnings) -> usize {
        warnings.add(format!("{subject} shows as a magenta checker: {cause}"));
        *self.checker.get_or_insert_with(|| push(&mut self.images, texture::checker()))
    }
}

fn untextured(json: &json::Material) -> Material {
    let surface = &json.pbr_metallic_roughness;
    let strength = json.extensions.emission.strength.unwrap_or(1.0);
    Material {
        color: surface.base_color_factor.unwrap_or([1.0; 4]),
        metallic: surface.metallic_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        roughness: surface.roughness_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        emissive: json.emissive_factor.map(|channel| channel * strength),
        normal_scale: json.normal_texture.as_ref().and_then(|texture| texture.scale).unwrap_or(1.0),
        alpha: match json.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(json.alpha_cutoff.unwrap_or(0.5).clamp(0.0, f32::MAX)),
            AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: json.double_sided,
        unlit: json.extensions.unlit.is_some(),
        textures: [None; 5],
    }
}

/// JSON has no infinity, but a large number becomes one in 32 bits.
fn is_finite(material: &Material) -> bool {
    let mut factors = material.color.into_iter().chain(material.emissive).chain([material.normal_scale]);
    factors.all(f32::is_finite) && material.textures.iter().flatten().all(|texture| texture.transform.is_finite())
}

fn wrap(code: Option<u32>) -> Wrap {
    match code {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}
