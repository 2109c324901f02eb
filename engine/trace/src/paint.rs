//! A material's factors times its maps, the vertex colours and the tint, at one spot of a surface.
//!
//! The occlusion map is not read, since paths find occlusion themselves.

use glam::{Vec2, Vec3, Vec4};
use weft_format::{Alpha, Loaded, LookKey, Map, Material, Refinish, TextureUse, grid_shade};

use crate::{
    held::Held,
    scene::{Place, Spot},
    texture::Texture,
};

pub(crate) struct Paint {
    pub material: Material,
    maps: [Option<(TextureUse, Texture)>; Map::COUNT],
    grid: f32,
}

/// What one spot is made of. Its normals are on the side that the ray came from.
pub(crate) struct Substance {
    pub color: Vec3,
    pub opacity: f32,
    pub emission: Vec3,
    pub is_lit: bool,
    pub normal: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub reflectance: f32,
    pub transmission: f32,
    pub ior: f32,
    pub coat: f32,
    pub coat_normal: Vec3,
    pub coat_roughness: f32,
}

impl Paint {
    pub(crate) fn new(key: LookKey, loaded: &Loaded) -> Self {
        let look = key.resolve(loaded);
        let maps = Map::ALL.map(|map| {
            let (usage, (key, image)) = look.material.texture(map).zip(look.images[map as usize])?;
            Some((
                usage,
                Texture { image: Held::image(key, image, loaded), wrap: usage.wrap, is_color: map.is_color() },
            ))
        });
        Self { material: look.material, maps, grid: look.grid }
    }

    /// Whether light may pass where it has no hole.
    pub(crate) fn is_see_through(&self) -> bool {
        self.material.alpha == Alpha::Blend || self.material.transmission > 0.0
    }

    pub(crate) fn has_hole_at(&self, spot: &Spot) -> bool {
        match self.material.alpha {
            Alpha::Opaque => false,
            Alpha::Mask(cutoff) => self.color(spot).w < cutoff,
            Alpha::Blend => self.color(spot).w <= 0.0,
        }
    }

    pub(crate) fn substance(&self, spot: &Spot, place: &Place) -> Substance {
        let material = &self.material;
        let color = self.color(spot);
        let ruled = if self.grid > 0.0 { grid_shade(place.point.as_vec3() / self.grid, place.flat) } else { 1.0 };
        let tinted = color.truncate() * spot.instance.tint * ruled;
        let Refinish { metallic, roughness, emissive } = spot.instance.refinish.unwrap_or_else(|| self.finish(spot));
        let emission = if material.unlit { tinted } else { emissive };
        Substance {
            color: tinted.clamp(Vec3::ZERO, Vec3::ONE),
            opacity: if material.alpha == Alpha::Blend { unit(color.w) } else { 1.0 },
            emission: if spot.is_front || spot.instance.two_sided { emission } else { Vec3::ZERO },
            is_lit: !material.unlit,
            normal: self.bumped(Map::Normal, material.normal_scale, spot, place),
            metallic: unit(metallic),
            roughness: unit(roughness),
            reflectance: unit(material.reflectance()),
            transmission: unit(material.transmission * self.factor(Map::Transmission, spot).x),
            ior: material.ior,
            coat: unit(material.clearcoat * self.factor(Map::Clearcoat, spot).x),
            coat_normal: self.bumped(Map::ClearcoatNormal, material.clearcoat_normal_scale, spot, place),
            coat_roughness: unit(material.clearcoat_roughness * self.factor(Map::ClearcoatRoughness, spot).y),
        }
    }

    fn color(&self, spot: &Spot) -> Vec4 {
        Vec4::from(self.material.color) * spot.color() * self.factor(Map::Color, spot)
    }

    fn finish(&self, spot: &Spot) -> Refinish {
        let finish = self.factor(Map::Finish, spot);
        Refinish {
            metallic: self.material.metallic * finish.z,
            roughness: self.material.roughness * finish.y,
            emissive: Vec3::from(self.material.emissive) * self.factor(Map::Emissive, spot).truncate(),
        }
    }

    fn bumped(&self, map: Map, scale: f32, spot: &Spot, place: &Place) -> Vec3 {
        let Some((usage, _)) = &self.maps[map as usize] else { return place.normal };
        let bump = (self.factor(map, spot).truncate() * 2.0 - 1.0) * Vec2::splat(scale).extend(1.0);
        (spot.frame(place.normal, usage) * bump).normalize_or(place.normal)
    }

    fn factor(&self, map: Map, spot: &Spot) -> Vec4 {
        let Some((usage, texture)) = &self.maps[map as usize] else { return Vec4::ONE };
        let uv = spot.uv(usage);
        if usage.nearest { texture.nearest(uv) } else { texture.bilinear(uv) }
    }
}

fn unit(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}
