//! What a surface is made of.

use glam::Affine2;
use serde::{Deserialize, Serialize};

/// glTF's metallic-roughness material, with its clearcoat, transmission and IOR. Colours are linear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    /// With its strength, so it may be above 1.
    pub emissive: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    /// How much of the light that enters passes through, as through a thin sheet.
    pub transmission: f32,
    pub ior: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// By [`Map`].
    pub textures: [Option<TextureUse>; Map::COUNT],
}

/// The textures of a material. Each multiplies its factor, from the channel that glTF names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    Color,
    /// Roughness in green, and metallic in blue.
    Finish,
    Normal,
    Emissive,
    /// In red.
    Occlusion,
    /// In red.
    Clearcoat,
    /// In green.
    ClearcoatRoughness,
    ClearcoatNormal,
    /// In red.
    Transmission,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alpha {
    Opaque,
    /// Cut out where alpha is below this.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextureUse {
    pub image: usize,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
    /// Whether it lies on the mesh's second UVs.
    pub second_uvs: bool,
    /// From the mesh's UVs to the image's.
    pub transform: Affine2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

impl Map {
    pub const COUNT: usize = Self::ALL.len();
    pub const ALL: [Self; 9] = [
        Self::Color,
        Self::Finish,
        Self::Normal,
        Self::Emissive,
        Self::Occlusion,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::Transmission,
    ];

    /// Whether its bytes are sRGB. The others hold plain numbers.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Emissive)
    }
}

impl Material {
    pub fn texture(&self, map: Map) -> Option<TextureUse> {
        self.textures[map as usize]
    }

    pub fn with_texture(mut self, map: Map, texture: impl Into<Option<TextureUse>>) -> Self {
        self.textures[map as usize] = texture.into();
        self
    }

    /// How much light it reflects head on, where it is not metal.
    pub fn reflectance(&self) -> f32 {
        ((self.ior - 1.0) / (self.ior + 1.0)).powi(2)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            metallic: 0.0,
            roughness: 0.7,
            emissive: [0.0; 3],
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            transmission: 0.0,
            ior: 1.5,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            textures: [None; Map::COUNT],
        }
    }
}
