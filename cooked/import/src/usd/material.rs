//! A `Material` prim's `UsdPreviewSurface`, as glTF's metallic-roughness material.

use std::ops::Range;

use openusd::sdf::Path;
use weft_format::{Alpha, Map, Material, TextureUse};

use super::{
    Context,
    images::Images,
    network::{Input, Source},
    prim::Prim,
    primvar::Names,
    sampler::{Encoding, Sampler},
};
use crate::error::{Problem, Result};

const DIFFUSE: &str = "diffuseColor";

/// A material, before a mesh has said whether it is double-sided.
#[derive(Debug)]
pub(super) struct Look {
    pub(super) material: Material,
    pub(super) primvars: Names,
}

impl Look {
    /// Of a prim without a material.
    pub(super) fn plain() -> Self {
        let (color, opacity) = (Some("displayColor".to_owned()), Some("displayOpacity".to_owned()));
        Self { material: Material::default(), primvars: Names { uv_sets: Vec::new(), color, opacity } }
    }

    pub(super) fn read(context: &Context, images: &mut Images, material: &Prim) -> Result<Self> {
        for output in ["outputs:surface", "outputs:mtlx:surface"] {
            if let Some(source) = Input::follow(material, output.to_owned())?.source
                && source.is("UsdPreviewSurface")
            {
                return Reader { context, images, path: material.path(), surface: source.shader, uv_sets: Vec::new() }
                    .read();
            }
        }
        let cause = if material.schema().is_empty() { "is missing" } else { "has no UsdPreviewSurface" };
        context.warn(format!("the material {} {cause}, so display colours are used", material.path()));
        Ok(Self::plain())
    }
}

/// One input of the surface: a factor, times a texture or a primvar.
struct Signal {
    factor: [f32; 3],
    sampler: Option<Sampler>,
    primvar: Option<String>,
}

impl Signal {
    fn constant(factor: [f32; 3]) -> Self {
        Self { factor: factor.map(|number| number.max(0.0)), sampler: None, primvar: None }
    }

    fn fraction(&self) -> f32 {
        self.factor[0].min(1.0)
    }
}

/// For each channel of a texture, a signal and which of its three channels.
type Slot<'a> = [Option<(&'a Signal, usize)>; 4];

struct Reader<'a> {
    context: &'a Context<'a>,
    images: &'a mut Images,
    path: &'a Path,
    surface: Prim,
    uv_sets: Vec<String>,
}

impl Reader<'_> {
    fn read(mut self) -> Result<Look> {
        let color = self.signal(DIFFUSE, 0.18, Encoding::Srgb)?;
        let opacity = self.signal("opacity", 1.0, Encoding::Linear)?;
        let roughness = self.signal("roughness", 0.5, Encoding::Linear)?;
        let is_specular = self.number("useSpecularWorkflow")? != 0.0;
        let metallic =
            if is_specular { Signal::constant([0.0; 3]) } else { self.signal("metallic", 0.0, Encoding::Linear)? };
        let normal = self.signal("normal", 0.0, Encoding::Signed)?;
        let emissive = self.signal("emissiveColor", 0.0, Encoding::Srgb)?;
        let occlusion = self.signal("occlusion", 1.0, Encoding::Linear)?;
        let clearcoat = self.signal("clearcoat", 0.0, Encoding::Linear)?;
        let clearcoat_roughness = self.signal("clearcoatRoughness", 0.01, Encoding::Linear)?;

        let threshold = self.number("opacityThreshold")?;
        let alpha = match opacity.sampler.is_some() || opacity.fraction() < 1.0 {
            _ if threshold > 0.0 => Alpha::Mask(threshold),
            true => Alpha::Blend,
            false => Alpha::Opaque,
        };
        let [red, green, blue] = color.factor;
        let plain = Material::default();
        let mut material = Material {
            color: [red, green, blue, opacity.fraction()],
            metallic: metallic.fraction(),
            roughness: roughness.fraction(),
            emissive: emissive.factor,
            clearcoat: clearcoat.fraction(),
            clearcoat_roughness: clearcoat_roughness.fraction(),
            ior: Input::of(&self.surface, "ior")?.number()?.map_or(plain.ior, |ior| ior.max(1.0)),
            alpha,
            ..plain
        };
        for (map, slot, used) in [
            (Map::Color, colored(&color, Some(&opacity)), if alpha == Alpha::Opaque { 0..3 } else { 0..4 }),
            (Map::Finish, [None, Some((&roughness, 0)), Some((&metallic, 0)), None], 1..3),
            (Map::Normal, colored(&normal, None), 0..3),
            (Map::Emissive, colored(&emissive, None), 0..3),
            (Map::Occlusion, [Some((&occlusion, 0)), None, None, None], 0..1),
            (Map::Clearcoat, [Some((&clearcoat, 0)), None, None, None], 0..1),
            (Map::ClearcoatRoughness, [None, Some((&clearcoat_roughness, 0)), None, None], 1..2),
        ] {
            material = material.with_texture(map, self.texture(slot, used)?);
        }
        Ok(Look { material, primvars: Names { uv_sets: self.uv_sets, color: color.primvar, opacity: opacity.primvar } })
    }

    fn number(&self, name: &str) -> Result<f32> {
        Ok(Input::of(&self.surface, name)?.number()?.unwrap_or(0.0))
    }

    fn signal(&mut self, name: &str, fallback: f32, encoding: Encoding) -> Result<Signal> {
        let input = Input::of(&self.surface, name)?;
        let constant = Signal::constant(input.vector::<3>()?.unwrap_or([input.number()?.unwrap_or(fallback); 3]));
        let Some(source) = input.source else { return Ok(constant) };
        if source.is("UsdUVTexture") {
            let Some(sampler) = self.sampler(name, &source, encoding)? else { return Ok(constant) };
            let factor = sampler.factor;
            return Ok(Signal { sampler: Some(sampler), ..Signal::constant(factor) });
        }
        if let (DIFFUSE | "opacity", Some(primvar)) = (name, source.primvar()?) {
            return Ok(Signal { primvar: Some(primvar), ..Signal::constant([1.0; 3]) });
        }
        self.context.warn(format!("a {:?} shader for a material's {name} is not imported yet", source.id));
        Ok(constant)
    }

    fn sampler(&mut self, name: &str, source: &Source, encoding: Encoding) -> Result<Option<Sampler>> {
        let Some(asset) = Input::of(&source.shader, "file")?.asset()? else { return Ok(None) };
        let image = match self.images.load(self.context, &asset) {
            Ok(image) => image,
            Err(problem @ (Problem::TooLarge { .. } | Problem::LeavesArchive(_) | Problem::Cancelled)) => {
                return Err(problem);
            }
            Err(problem) if name == DIFFUSE => {
                self.context.warn(format!("the texture {:?} shows as a magenta checker: {problem}", asset.path));
                self.images.checker()
            }
            Err(problem) => {
                self.context.warn(format!("the {name} texture {:?} is left out: {problem}", asset.path));
                return Ok(None);
            }
        };
        let mut sampler = Sampler::read(source, image, encoding)?;
        if let Some(uv_set) = &sampler.uv_set {
            if !self.uv_sets.contains(uv_set) {
                if self.uv_sets.len() == 2 {
                    self.context
                        .warn(format!("the texture {:?} is left out, because it needs a third UV set", asset.path));
                    return Ok(None);
                }
                self.uv_sets.push(uv_set.clone());
            }
            sampler.mapping.second_uvs = self.uv_sets.get(1) == Some(uv_set);
        }
        Ok(Some(sampler))
    }

    fn texture(&mut self, slot: Slot<'_>, used: Range<usize>) -> Result<Option<TextureUse>> {
        let parts = slot.map(|part| part.and_then(|(signal, index)| Some((signal.sampler.as_ref()?, index))));
        let mut mappings = parts.iter().flatten().map(|(sampler, _)| sampler.mapping);
        let Some(mapping) = mappings.next() else { return Ok(None) };
        if mappings.any(|other| other != mapping) {
            self.context.warn(format!("textures of {} that share an image are all placed as the first is", self.path));
        }
        let layout = parts.map(|part| part.map(|(sampler, index)| sampler.channels[index]));
        let image = self.images.pack(self.context, &layout, used)?;
        Ok(Some(TextureUse {
            image,
            wrap: mapping.wrap,
            nearest: false,
            second_uvs: mapping.second_uvs,
            transform: mapping.transform,
        }))
    }
}

fn colored<'a>(color: &'a Signal, alpha: Option<&'a Signal>) -> Slot<'a> {
    [Some((color, 0)), Some((color, 1)), Some((color, 2)), alpha.map(|alpha| (alpha, 0))]
}
