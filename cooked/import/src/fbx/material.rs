//! Materials from ufbx's physically based view, each cooked when something first draws with it.

use std::collections::HashMap;

use glam::{Affine2, DVec2, DVec3, Vec2};
use ufbx::{MaterialMap, ShaderType, WrapMode};
use weft_format::{Alpha, Material, TextureUse, Wrap};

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
    /// From the file's ids to the model's indices.
    cooked: HashMap<u32, usize>,
}

impl Palette {
    /// The model's index for one of the file's materials.
    pub(super) fn material(
        &mut self,
        input: &Input,
        source: &ufbx::Material,
        warnings: &mut Warnings,
    ) -> Result<usize> {
        if let Some(&index) = self.cooked.get(&source.element.typed_id) {
            return Ok(index);
        }
        let maps = &source.pbr;
        let mut material = factors(source);
        let slots = [
            (0, &maps.base_color, Role::Color),
            (2, &maps.normal_map, Role::Normal),
            (3, &maps.emission_color, Role::Color),
        ];
        for (slot, map, role) in slots {
            let Some(texture) = file_texture(map) else { continue };
            let Some(picture) = self.images.load(input, texture, role, warnings)? else { continue };
            material.textures[slot] = Some(sampled(texture, picture.index));
            if slot == 0 && !picture.is_opaque && opacity_texture(source).map(Origin::of) == Some(Origin::of(texture)) {
                material.alpha = Alpha::Blend;
            }
        }
        warn_of_unused(source, warnings);
        if !is_finite(&material) {
            return Err(Problem::NotFinite(format!("the material {:?}", source.element.name)));
        }
        self.cooked.insert(source.element.typed_id, self.materials.len());
        self.materials.push(material);
        Ok(self.materials.len() - 1)
    }
}

fn factors(source: &ufbx::Material) -> Material {
    let maps = &source.pbr;
    let plain = Material::default();
    let opacity = opacity(source).clamp(0.0, 1.0) as f32;
    Material {
        color: tint(&maps.base_color, &maps.base_factor, DVec3::ONE).as_vec3().extend(opacity).to_array(),
        metallic: number(&maps.metalness).map_or(plain.metallic, |value| value.clamp(0.0, 1.0) as f32),
        roughness: roughness(source).map_or(plain.roughness, |value| value.clamp(0.0, 1.0) as f32),
        emissive: tint(&maps.emission_color, &maps.emission_factor, DVec3::ZERO).as_vec3().to_array(),
        normal_scale: file_texture(&maps.normal_map)
            .and_then(|texture| property(&texture.element, "bm"))
            .map_or(plain.normal_scale, |value| value.x as f32),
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
    let maps = [&source.pbr.base_color, &source.pbr.normal_map, &source.pbr.emission_color];
    let used: Vec<Origin> = maps.into_iter().filter_map(file_texture).map(Origin::of).collect();
    for texture in source.textures.iter().flat_map(|entry| entry.texture.file_textures.iter()) {
        if !used.contains(&Origin::of(texture)) {
            let name = texture_name(texture);
            warnings.add(format!("the texture \"{name}\" is left out: only colour, normal and emissive maps are used"));
        }
    }
}

/// The image that feeds a map, or the first one where layers or a shader combine several.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_deref().filter(|_| map.texture_enabled)?;
    Some(texture.file_textures.first().map_or(texture, |file| &**file))
}

fn sampled(texture: &ufbx::Texture, image: usize) -> TextureUse {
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
    TextureUse { image, wrap: [texture.wrap_u, texture.wrap_v].map(wrap), nearest: false, transform }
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
    let numbers = [material.metallic, material.roughness, material.normal_scale];
    material.color.into_iter().chain(material.emissive).chain(numbers).all(f32::is_finite)
        && material.textures.iter().flatten().all(|texture| texture.transform.is_finite())
}
