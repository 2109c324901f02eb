//! One mesh in its place, and what it is drawn with.

use std::{borrow::Cow, sync::LazyLock};

use glam::{Affine2, DAffine3, Vec2, Vec3, Vec3Swizzles};

use crate::{
    Alpha, AssetId, Bounds, Deformation, Image, Loaded, Map, Material, Mesh, Primitive, TextureUse,
    schema::{self, Transparency},
};

#[derive(Clone, Debug)]
pub struct Surface<'a> {
    pub key: MeshKey,
    pub mesh: &'a Mesh,
    /// From the mesh's space to the world's. If it mirrors, the triangles are clockwise from the front.
    pub world: DAffine3,
    pub deformation: Option<Deformation>,
    pub look: LookKey,
    /// Multiplies the material's colour.
    pub tint: Vec3,
    pub refinish: Option<Refinish>,
    /// Applied to its texture coordinates.
    pub uv: Affine2,
    pub casts_shadows: bool,
    /// Whether its back is drawn even if its material's is not.
    pub two_sided: bool,
}

/// Equal for the same mesh, for as long as the same assets are loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MeshKey {
    Model(AssetId, usize),
    Shape(Primitive),
}

/// Names a material, which [`LookKey::resolve`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LookKey {
    Model(AssetId, usize),
    Asset(AssetId),
    /// The stripes of the box that is drawn for a model which has not arrived.
    StandIn,
    Plain,
}

/// Equal for the same image, for as long as the same assets are loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKey {
    Model(AssetId, usize),
    Asset(AssetId),
    Stripes,
    Checker,
}

/// Replaces these values of a material, maps and all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refinish {
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
}

/// A material with its images.
#[derive(Clone, Debug, Default)]
pub struct Look<'a> {
    pub material: Material,
    /// One for each texture that the material has, in place of [`TextureUse::image`].
    pub images: [Option<(ImageKey, &'a Image)>; Map::COUNT],
    /// How far apart the lines are that it is ruled with, in metres. Zero for none.
    pub grid: f32,
}

impl Surface<'_> {
    /// The mesh once it is bent, still in its own space.
    pub fn posed(&self) -> Cow<'_, Mesh> {
        self.deformation.as_ref().map_or(Cow::Borrowed(self.mesh), |it| Cow::Owned(self.mesh.deformed(it)))
    }

    /// The exact world box of its vertices.
    pub fn bounds(&self) -> Option<Bounds> {
        self.posed().bounds(&self.world)
    }
}

impl MeshKey {
    pub fn resolve(self, loaded: &Loaded) -> Option<&Mesh> {
        match self {
            Self::Model(asset, index) => loaded.model(asset)?.meshes.get(index),
            Self::Shape(primitive) => Some(primitive.mesh()),
        }
    }
}

impl LookKey {
    /// A material that is not loaded is a checker, and so is such a colour texture.
    pub fn resolve(self, loaded: &Loaded) -> Look<'_> {
        let found = match self {
            Self::Model(asset, index) => loaded.model(asset).and_then(|model| {
                let material = model.materials.get(index)?.clone();
                let image = |it: TextureUse| (ImageKey::Model(asset, it.image), &model.images[it.image]);
                Some(Look { images: material.textures.map(|texture| texture.map(image)), material, grid: 0.0 })
            }),
            Self::Asset(asset) => loaded.material(asset).map(|material| Look::of_asset(material, loaded)),
            Self::StandIn => Some(Look::default().with_image(Map::Color, (ImageKey::Stripes, stripes()), Vec2::ONE)),
            Self::Plain => Some(Look::default()),
        };
        found
            .unwrap_or_else(|| Look::default().with_image(Map::Color, (ImageKey::Checker, Image::checker()), Vec2::ONE))
    }

    /// The assets that [`Self::resolve`] looks for.
    pub fn assets(self, loaded: &Loaded) -> impl Iterator<Item = AssetId> + use<> {
        let own = if let Self::Model(asset, _) | Self::Asset(asset) = self { Some(asset) } else { None };
        let maps = own.and_then(|asset| loaded.material(asset)).map(schema::Material::maps);
        own.into_iter().chain(maps.into_iter().flatten().filter_map(|(_, image)| image))
    }
}

/// Without its textures.
impl From<&schema::Material> for Material {
    fn from(asset: &schema::Material) -> Self {
        Self {
            color: asset.color.extend(asset.opacity).as_vec4().into(),
            metallic: asset.metallic as f32,
            roughness: asset.roughness as f32,
            emissive: (asset.emissive * asset.emissive_strength).as_vec3().into(),
            normal_scale: asset.normal_scale as f32,
            clearcoat: asset.clearcoat as f32,
            clearcoat_roughness: asset.clearcoat_roughness as f32,
            transmission: asset.transmission as f32,
            ior: asset.ior as f32,
            alpha: match asset.transparency {
                Transparency::Opaque => Alpha::Opaque,
                Transparency::Mask => Alpha::Mask(asset.cutoff as f32),
                Transparency::Blend => Alpha::Blend,
            },
            double_sided: asset.two_sided,
            unlit: asset.unlit,
            ..Self::default()
        }
    }
}

impl<'a> Look<'a> {
    fn of_asset(asset: &schema::Material, loaded: &'a Loaded) -> Self {
        let material = Material::from(asset);
        let tiles = Vec2::new(asset.tiles_across as f32, asset.tiles_down as f32);
        let images = asset.maps().into_iter().filter_map(|(map, id)| {
            let found = loaded.image(id?).map(|image| (ImageKey::Asset(id.unwrap_or_default()), image));
            Some((map, found.or_else(|| (map == Map::Color).then(|| (ImageKey::Checker, Image::checker())))?))
        });
        images.fold(Self { material, grid: asset.grid as f32, ..Self::default() }, |look, (map, image)| {
            look.with_image(map, image, tiles)
        })
    }

    fn with_image(mut self, map: Map, image: (ImageKey, &'a Image), tiles: Vec2) -> Self {
        self.images[map as usize] = Some(image);
        let texture = TextureUse { transform: Affine2::from_scale(tiles), ..TextureUse::default() };
        Self { material: self.material.with_texture(map, texture), ..self }
    }
}

/// What a ruled surface's colour is multiplied by, at a point given in cells. `material.wgsl` has it too, filtered.
pub fn grid_shade(point: Vec3, normal: Vec3) -> f32 {
    let Vec3 { x, y, z } = normal.abs();
    let flat = if y * 1.5 >= x.max(z) {
        point.xz()
    } else if x > z {
        point.zy()
    } else {
        point.xy()
    };
    let is_on_line = |lines: f32, width: f32| ((flat * lines).round() / lines - flat).abs().min_element() < width / 2.0;
    match flat.floor().element_sum().rem_euclid(2.0) {
        _ if is_on_line(1.0, 0.024) => 0.35,
        _ if is_on_line(4.0, 0.008) => 0.68,
        0.0 => 1.0,
        _ => 0.84,
    }
}

fn stripes() -> &'static Image {
    const SIDE: u32 = 128;
    const WIDTH: u32 = 16;
    const COLORS: [[u8; 4]; 2] = [[235, 80, 200, 255], [60, 50, 75, 255]];
    static STRIPES: LazyLock<Image> = LazyLock::new(|| {
        let texel = |index: u32| COLORS[((index % SIDE + index / SIDE) / WIDTH) as usize % COLORS.len()];
        Image::from_bytes(SIDE, SIDE, (0..SIDE * SIDE).flat_map(texel).collect())
    });
    &STRIPES
}
