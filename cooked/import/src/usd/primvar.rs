//! Values that vary over a surface.

use super::{Context, prim::Prim};
use crate::error::Result;

const STANDARD_UV_SET: &str = "st";

/// One corner of one face, by each of the indices that a primvar may go by.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) face: usize,
    pub(super) point: usize,
    pub(super) index: usize,
}

impl Corner {
    pub(super) const FIRST: Self = Self { face: 0, point: 0, index: 0 };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interpolation {
    Constant,
    Face,
    Point,
    Corner,
}

impl Interpolation {
    pub(super) fn of(prim: &Prim, attribute: &str) -> Result<Self> {
        Ok(match prim.property_metadata(attribute, "interpolation")?.as_deref() {
            Some("uniform") => Self::Face,
            Some("vertex" | "varying") => Self::Point,
            Some("faceVarying") => Self::Corner,
            None if attribute == "normals" => Self::Point,
            _ => Self::Constant,
        })
    }

    pub(super) fn select(self, corner: Corner) -> usize {
        match self {
            Self::Constant => 0,
            Self::Face => corner.face,
            Self::Point => corner.point,
            Self::Corner => corner.index,
        }
    }
}

pub(super) struct Primvar<const N: usize> {
    /// Finite, and enough for every corner.
    pub(super) values: Vec<[f32; N]>,
    pub(super) interpolation: Interpolation,
}

impl<const N: usize> Primvar<N> {
    /// The prim's own, or a constant one of an ancestor. `last` has the greatest indices that will be asked for.
    pub(super) fn find(context: &Context, prim: &Prim, name: &str, last: Corner) -> Result<Option<Self>> {
        let attribute = format!("primvars:{name}");
        for holder in prim.lineage() {
            if let Some(primvar) = Self::read(context, holder, &attribute, last)? {
                let applies = holder.path() == prim.path() || primvar.interpolation == Interpolation::Constant;
                return Ok(applies.then_some(primvar));
            }
        }
        Ok(None)
    }

    pub(super) fn read(context: &Context, prim: &Prim, attribute: &str, last: Corner) -> Result<Option<Self>> {
        let written = prim.list::<N>(attribute)?;
        if written.is_empty() {
            return Ok(None);
        }
        let indices = prim.indices(&format!("{attribute}:indices"))?;
        context.memory.reserve::<[f64; N]>(written.len() + indices.len())?;
        // Exporters leave NaN in the normals and UVs of faces without area.
        let narrow =
            |value: &[f64; N]| value.map(|number| if (number as f32).is_finite() { number as f32 } else { 0.0 });
        let values: Option<Vec<[f32; N]>> = if indices.is_empty() {
            Some(written.iter().map(narrow).collect())
        } else {
            indices.iter().map(|&index| written.get(index).map(narrow)).collect()
        };
        let interpolation = Interpolation::of(prim, attribute)?;
        let values = values.filter(|values| interpolation.select(last) < values.len());
        if values.is_none() {
            context.warn(format!(
                "the attribute {attribute} of {} is left out, because it has too few values",
                prim.path()
            ));
        }
        Ok(values.map(|values| Self { values, interpolation }))
    }

    pub(super) fn at(&self, corner: Corner) -> [f32; N] {
        self.values[self.interpolation.select(corner)]
    }
}

/// The primvars that a material reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Names {
    /// No more than two.
    pub(super) uv_sets: Vec<String>,
    pub(super) color: Option<String>,
    pub(super) opacity: Option<String>,
}

/// Their values on one prim.
pub(super) struct Paint {
    uvs: [Option<Primvar<2>>; 2],
    colors: Option<Primvar<3>>,
    opacities: Option<Primvar<1>>,
}

impl Paint {
    pub(super) fn read(context: &Context, prim: &Prim, names: &Names, last: Corner) -> Result<Self> {
        let uv_set = |index: usize| named(context, prim, names.uv_sets.get(index).map(String::as_str), last);
        let uvs = match uv_set(0)? {
            None => Primvar::find(context, prim, STANDARD_UV_SET, last)?,
            uvs => uvs,
        };
        Ok(Self {
            uvs: [uvs, uv_set(1)?],
            colors: named(context, prim, names.color.as_deref(), last)?,
            opacities: named(context, prim, names.opacity.as_deref(), last)?,
        })
    }

    /// In the first set and the second. USD's t runs up the image, and Weft's v down.
    pub(super) fn uvs(&self, corner: Corner) -> [Option<[f32; 2]>; 2] {
        self.uvs.each_ref().map(|uvs| uvs.as_ref().map(|uvs| uvs.at(corner)).map(|[s, t]| [s, 1.0 - t]))
    }

    pub(super) fn color(&self, corner: Corner) -> Option<[f32; 4]> {
        let [red, green, blue] = self.colors.as_ref().map_or([1.0; 3], |colors| colors.at(corner));
        let [opacity] = self.opacities.as_ref().map_or([1.0], |opacities| opacities.at(corner));
        (self.colors.is_some() || self.opacities.is_some()).then_some([red, green, blue, opacity])
    }
}

fn named<const N: usize>(
    context: &Context,
    prim: &Prim,
    name: Option<&str>,
    last: Corner,
) -> Result<Option<Primvar<N>>> {
    name.map_or(Ok(None), |name| Primvar::find(context, prim, name, last))
}
