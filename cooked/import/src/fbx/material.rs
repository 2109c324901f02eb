//! Materials from ufbx's physically based view, each cooked when something first draws with it.

use std::collections::HashMap;

use glam::{Affine2, DVec2, DVec3, Vec2};
use ufbx::{MaterialMap, ShaderType, WrapMode};
use weft_format::{Alpha, Map, Material, TextureUse, Wrap};

use super::{
    Input,
    images::{Images, Origin, Role},
    paths::texture_name,
};
use crate::{
    error::{Problem, Result},
    warnings::Warnings,
};

#[derive(Default)]
pub(super) struct Palette {
    pub(super) materials: Vec<Material>,
    pub(super) images: Images,
    /// From the file's ids, and the second UV set if a texture lies on it, to the model's indices.
    cooked: HashMap<(u32, Option<String>), usize>,
}

impl Palette {
    /// The model's index for one of the file's materials, on a mesh whose second UV set has this name.
    pub(super) fn material(
        &mut self,
        input: &Input,
        source: &ufbx::Material,
        second_uvs: Option<&str>,
        warnings: &mut Warnings,
    ) -> Result<usize> {
        let is_second = |texture: &ufbx::Texture| !texture.uv_set.is_empty() && second_uvs == Some(&*texture.uv_set);
        let used_set = second_uvs.filter(|_| textures(source).any(|(_, texture, _)| is_second(texture)));
        let key = (source.element.typed_id, used_set.map(str::to_owned));
        if let Some(&index) = self.cooked.get(&key) {
            return Ok(index);
        }
        let mut material = factors(source);
        for (map, texture, role) in textures(source) {
            let Some(picture) = self.images.load(input, texture, role, warnings)? else { continue };
            material = material.with_texture(map, sampled(texture, picture.index, is_second(texture)));
            let gives_opacity = opacity_texture(source).map(Origin::of) == Some(Origin::of(texture));
            if map == Map::Color && !picture.is_opaque && gives_opacity {
                material.alpha = Alpha::Blend;
            }
        }
        warn_of_unused(source, warnings);
        if !is_finite(&material) {
            return Err(Problem::NotFinite(format!("the material {:?}", source.element.name)));
        }
        self.cooked.insert(key, self.materials.len());
        self.materials.push(material);
        Ok(self.materials.len() - 1)
    }
}

fn factors(source: &ufbx::Material) -> Material {
    let maps = &source.pbr;
    let plain = Material::default();
    let transmission = transmission(source).and_then(amount).unwrap_or(0.0);
    // Exporters repeat transmission as the transparency of the older materials.
    let opacity = if transmission > 0.0 { number(&maps.opacity).unwrap_or(1.0) } else { opacity(source) };
    let opacity = opacity.clamp(0.0, 1.0) as f32;
    Material {
        color: tint(&maps.base_color, &maps.base_factor, DVec3::ONE).as_vec3().extend(opacity).to_array(),
        metallic: number(&maps.metalness).map_or(plain.metallic, |value| value.clamp(0.0, 1.0) as f32),
        roughness: roughness(source).map_or(plain.roughness, |value| value.clamp(0.0, 1.0) as f32),
        emissive: tint(&maps.emission_color, &maps.emission_factor, DVec3::ZERO).as_vec3().to_array(),
        normal_scale: file_texture(&maps.normal_map)
            .and_then(|texture| property(&texture.element, "bm"))
            .map_or(plain.normal_scale, |value| value.x as f32),
        clearcoat: amount(&maps.coat_factor).unwrap_or(plain.clearcoat),
        clearcoat_roughness: amount(&maps.coat_roughness).unwrap_or(plain.clearcoat_roughness),
        transmission,
        // Many OBJ exporters write 1 when they have none, which would take away every highlight.
        ior: number(&maps.specular_ior).filter(|&ior| ior > 1.0).map_or(plain.ior, |ior| ior as f32),
        alpha: if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque },
        double_sided: source.features.double_sided.enabled,
        unlit: source.features.unlit.enabled,
        ..plain
    }
}

/// In modelling tools a texture replaces the colour, where in Weft it multiplies it.
fn tint(map: &MaterialMap, factor: &MaterialMap, absent: DVec3) -> DVec3 {
    let color = if file_texture(map).is_some() { DVec3::ONE } else { color(map).unwrap_or(absent) };
    (color * number(factor).unwrap_or(1.0)).max(DVec3::ZERO)
}

/// From 0 to 1. A texture replaces the number.
fn amount(map: &MaterialMap) -> Option<f32> {
    if file_texture(map).is_some() { Some(1.0) } else { number(map).map(|value| value.clamp(0.0, 1.0) as f32) }
}

/// ufbx also gives the transparency of Lambert, Phong and OBJ materials as transmission, but that is opacity.
fn transmission(source: &ufbx::Material) -> Option<&MaterialMap> {
    let is_physical = source.features.pbr.enabled && source.shader_type != ShaderType::WavefrontMtl;
    is_physical.then_some(&source.pbr.transmission_factor)
}

fn textures(source: &ufbx::Material) -> impl Iterator<Item = (Map, &ufbx::Texture, Role)> {
    let maps = &source.pbr;
    let slots = [
        (Map::Color, Some(&maps.base_color), Role::Color),
        (Map::Normal, Some(&maps.normal_map), Role::Normal),
        (Map::Emissive, Some(&maps.emission_color), Role::Color),
        (Map::Clearcoat, Some(&maps.coat_factor), Role::Amount),
        (Map::ClearcoatRoughness, Some(&maps.coat_roughness), Role::Amount),
        (Map::Transmission, transmission(source), Role::Amount),
    ];
    slots.into_iter().filter_map(|(slot, map, role)| Some((slot, file_texture(map?)?, role)))
}

fn roughness(source: &ufbx::Material) -> Option<f64> {
    // ufbx takes the exponent to end at 100, but in an OBJ file it ends at 1000, and the usual 250 would be a mirror.
    if source.shader_type == ShaderType::WavefrontMtl && property(&source.element, "Pr").is_none() {
        return property(&source.element, "Ns").map(|exponent| 1.0 - (exponent.x.max(0.0) / 1000.0).sqrt());
    }
    number(&source.pbr.roughness)
}

/// Lambert and Phong materials have no opacity in ufbx's view, and each exporter states it differently.
fn opacity(source: &ufbx::Material) -> f64 {
    let maps = &source.fbx;
    number(&source.pbr.opacity)
        .or_else(|| property(&source.element, "Opacity").map(|opacity| opacity.x))
        .or_else(|| property(&source.element, "Tr").map(|transparency| 1.0 - transparency.x))
        .or_else(|| Some(1.0 - number(&maps.transparency_factor)? * color(&maps.transparency_color)?.max_element()))
        .unwrap_or(1.0)
}

fn opacity_texture(source: &ufbx::Material) -> Option<&ufbx::Texture> {
    let maps = [&source.pbr.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
    maps.into_iter().find_map(file_texture)
}

fn warn_of_unused(source: &ufbx::Material, warnings: &mut Warnings) {
    let used: Vec<Origin> = textures(source).map(|(_, texture, _)| Origin::of(texture)).collect();
    for texture in source.textures.iter().flat_map(|entry| entry.texture.file_textures.iter()) {
        if !used.contains(&Origin::of(texture)) {
            let name = texture_name(texture);
            warnings.add(format!(
                "the texture \"{name}\" is left out: only colour, normal, emissive, clearcoat and transmission maps \
                 are used"
            ));
        }
    }
}

/// The image that feeds a map, or the first one where layers or a shader combine several.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_deref().filter(|_| map.texture_enabled)?;
    Some(texture.file_textures.first().map_or(texture, |file| &**file))
}

fn sampled(texture: &ufbx::Texture, image: usize, second_uvs: bool) -> TextureUse {
    // `clamp`, `s` and `o` are the options of a map in a material library.
    let is_clamped = property(&texture.element, "clamp").is_some_and(|value| value.x != 0.0);
    let wrap = |mode: WrapMode| if is_clamped || mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    let pair = |first: f64, second: f64| DVec2::new(first, second).as_vec2();
    let option = |name: &str| property(&texture.element, name).map(|value| pair(value.x, value.y));
    // A second number that is not given reads as zero.
    let scale = option("s").map_or(Vec2::ONE, |scale| if scale.y == 0.0 { Vec2::new(scale.x, 1.0) } else { scale });
    let options = Affine2::from_scale_angle_translation(scale, 0.0, option("o").unwrap_or(Vec2::ZERO));
    let matrix = &texture.texture_to_uv;
    let placement =
        Affine2::from_cols(pair(matrix.m00, matrix.m10), pair(matrix.m01, matrix.m11), pair(matrix.m03, matrix.m13));
    // The file's V runs up the image, and Weft's runs down.
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    let transform = flip * options * placement * flip;
    TextureUse { image, wrap: [texture.wrap_u, texture.wrap_v].map(wrap), nearest: false, second_uvs, transform }
}

fn number(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

fn color(map: &MaterialMap) -> Option<DVec3> {
    map.has_value.then_some(DVec3::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z))
}

fn property(element: &ufbx::Element, name: &str) -> Option<ufbx::Vec4> {
    ufbx::find_prop(&element.props, name).map(|property| property.value_vec4)
}

fn is_finite(material: &Material) -> bool {
    let numbers = [material.metallic, material.roughness, material.normal_scale, material.ior];
    let layers = [material.clearcoat, material.clearcoat_roughness, material.transmission];
    material.color.into_iter().chain(material.emissive).chain(numbers).chain(layers).all(f32::is_finite)
        && material.textures.iter().flatten().all(|texture| texture.transform.is_finite())
}
