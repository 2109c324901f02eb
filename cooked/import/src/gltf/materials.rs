//! Materials and their images, each cooked when something first draws with it.

use std::{borrow::Cow, collections::HashMap};

use glam::{Affine2, Vec2};
use weft_format::{Alpha, Image, Map, Material, TextureUse, Wrap};

use super::{
    Input,
    buffers::describe,
    json::{self, AlphaMode, Document, TextureInfo},
};
use crate::{
    error::{Problem, Result, lookup},
    texture,
    warnings::Warnings,
};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
/// Reflects all but everything, which is what glTF means by an index of refraction of zero.
const HIGHEST_IOR: f32 = 1000.0;

/// Which of a primitive's `TEXCOORD_n` become a mesh's first and second UVs.
#[derive(Clone, Copy)]
pub(super) struct UvSets(pub(super) [u32; 2]);

impl UvSets {
    /// Sets 0 and 1, but a later one that the material needs takes the place of one that it does not.
    pub(super) fn of(document: &Document, material: Option<usize>) -> Result<Self> {
        let mut sets = [0, 1];
        let Some(index) = material else { return Ok(Self(sets)) };
        let json = lookup(&document.materials, "material", index)?;
        let used = Map::ALL.map(|map| texture_info(json, map).map(uv_set));
        for set in used.into_iter().flatten() {
            if !sets.contains(&set)
                && let Some(spare) = sets.iter_mut().rfind(|held| !used.contains(&Some(**held)))
            {
                *spare = set;
            }
        }
        Ok(Self(sets))
    }
}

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
        let uv_sets = UvSets::of(input.document, Some(index))?;
        for map in Map::ALL {
            let Some(info) = texture_info(json, map) else { continue };
            let Some(slot) = uv_sets.0.iter().position(|&set| set == uv_set(info)) else {
                warnings.add(format!(
                    "material {index} lies on more than two UV sets, so texture {} is left out",
                    info.index
                ));
                // The factor was meant for the texture's few bright texels, and alone would light the whole surface.
                if map == Map::Emissive {
                    material.emissive = [0.0; 3];
                }
                continue;
            };
            let texture = TextureUse { second_uvs: slot == 1, ..self.texture(input, info, warnings)? };
            material = material.with_texture(map, texture);
        }
        if !is_finite(&material) {
            return Err(Problem::NotFinite(format!("material {index}")));
        }
        let cooked = push(&mut self.materials, material);
        self.cooked_materials.insert(index, cooked);
        Ok(cooked)
    }

    fn texture(&mut self, input: &Input, info: &TextureInfo, warnings: &mut Warnings) -> Result<TextureUse> {
        let json::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
        let texture = lookup(&input.document.textures, "texture", info.index)?;
        let sampler = match texture.sampler {
            Some(sampler) => *lookup(&input.document.samplers, "sampler", sampler)?,
            None => json::Sampler::default(),
        };
        let image = match texture.extensions.webp.source.or(texture.source) {
            Some(image) => self.image(input, image, warnings)?,
            None => self.stand_in(&format!("texture {}", info.index), "it has no PNG, JPEG or WebP image", warnings),
        };
        Ok(TextureUse {
            image,
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            nearest: sampler.mag_filter == Some(NEAREST),
            second_uvs: false,
            // V runs down the image, which reverses the sense of a turn.
            transform: Affine2::from_scale_angle_translation(scale.unwrap_or(Vec2::ONE), -rotation, offset),
        })
    }

    fn image(&mut self, input: &Input, index: usize, warnings: &mut Warnings) -> Result<usize> {
        if let Some(&cooked) = self.cooked_images.get(&index) {
            return Ok(cooked);
        }
        input.next_step()?;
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
        *self.checker.get_or_insert_with(|| push(&mut self.images, Image::checker().clone()))
    }
}

fn texture_info(json: &json::Material, map: Map) -> Option<&TextureInfo> {
    let (surface, coat) = (&json.pbr_metallic_roughness, &json.extensions.clearcoat);
    match map {
        Map::Color => surface.base_color_texture.as_ref(),
        Map::Finish => surface.metallic_roughness_texture.as_ref(),
        Map::Normal => json.normal_texture.as_ref(),
        Map::Emissive => json.emissive_texture.as_ref(),
        Map::Occlusion => json.occlusion_texture.as_ref(),
        Map::Clearcoat => coat.clearcoat_texture.as_ref(),
        Map::ClearcoatRoughness => coat.clearcoat_roughness_texture.as_ref(),
        Map::ClearcoatNormal => coat.clearcoat_normal_texture.as_ref(),
        Map::Transmission => json.extensions.transmission.transmission_texture.as_ref(),
    }
}

fn uv_set(info: &TextureInfo) -> u32 {
    info.extensions.transform.uv_set.unwrap_or(info.uv_set)
}

fn untextured(json: &json::Material) -> Material {
    let (surface, coat) = (&json.pbr_metallic_roughness, &json.extensions.clearcoat);
    let scale = |map: Map| texture_info(json, map).and_then(|texture| texture.scale).unwrap_or(1.0);
    let occlusion = json.occlusion_texture.as_ref().and_then(|texture| texture.strength);
    let ior = json.extensions.refraction.ior.unwrap_or(1.5);
    let strength = json.extensions.emission.strength.unwrap_or(1.0);
    Material {
        color: surface.base_color_factor.unwrap_or([1.0; 4]),
        metallic: surface.metallic_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        roughness: surface.roughness_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        emissive: json.emissive_factor.map(|channel| channel * strength),
        normal_scale: scale(Map::Normal),
        occlusion_strength: occlusion.unwrap_or(1.0).clamp(0.0, 1.0),
        clearcoat: coat.clearcoat_factor.clamp(0.0, 1.0),
        clearcoat_roughness: coat.clearcoat_roughness_factor.clamp(0.0, 1.0),
        clearcoat_normal_scale: scale(Map::ClearcoatNormal),
        transmission: json.extensions.transmission.transmission_factor.clamp(0.0, 1.0),
        ior: if ior == 0.0 { HIGHEST_IOR } else { ior.clamp(1.0, HIGHEST_IOR) },
        alpha: match json.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(json.alpha_cutoff.unwrap_or(0.5).clamp(0.0, f32::MAX)),
            AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: json.double_sided,
        unlit: json.extensions.unlit.is_some(),
        textures: [None; Map::COUNT],
    }
}

/// JSON has no infinity, but a large number becomes one in 32 bits.
fn is_finite(material: &Material) -> bool {
    let scales = [material.normal_scale, material.clearcoat_normal_scale];
    let mut factors = material.color.into_iter().chain(material.emissive).chain(scales);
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
