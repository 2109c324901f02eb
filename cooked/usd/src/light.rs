//! A `Light` as one of UsdLux's.
//!
//! `inputs:intensity` is Weft's own number, and `inputs:exposure` converts the unit.

use weft_format::schema::{Light, LightKind, RenderShape};

use crate::{
    literal::{Extent, Triple},
    shape,
    text::Text,
};

/// log2(π): a white surface shows white under an illuminance of π.
const DISTANT_EXPOSURE: f32 = 1.651_496;
/// log2(4π): a normalised sphere also spreads its intensity over four times the area that faces any one point.
const SPHERE_EXPOSURE: f32 = DISTANT_EXPOSURE + 2.0;
/// Renderers that have no point lights need some area to sample.
const RADIUS: f64 = 0.01;

pub(crate) fn fields(light: &Light) -> &'static [&'static str] {
    match light.kind {
        LightKind::Point | LightKind::Directional => &["kind", "color", "intensity", "shadows"],
        LightKind::Spot => &["kind", "color", "intensity", "shadows", "angle"],
    }
}

pub(crate) fn schema(light: &Light) -> &'static str {
    match light.kind {
        LightKind::Directional => "DistantLight",
        LightKind::Point | LightKind::Spot => "SphereLight",
    }
}

pub(crate) fn api_schemas(light: &Light) -> &'static [&'static str] {
    match light.kind {
        LightKind::Point | LightKind::Directional => &["ShadowAPI"],
        LightKind::Spot => &["ShadowAPI", "ShapingAPI"],
    }
}

pub(crate) fn write(text: &mut Text, light: &Light, shape: Option<&RenderShape>) {
    let is_distant = light.kind == LightKind::Directional;
    text.set("color3f inputs:color", Triple(light.color));
    text.set("float inputs:intensity", light.intensity);
    text.set("float inputs:exposure", if is_distant { DISTANT_EXPOSURE } else { SPHERE_EXPOSURE });
    text.set("bool inputs:normalize", true);
    text.set("bool inputs:shadow:enable", light.shadows);
    if light.kind == LightKind::Spot {
        text.set("float inputs:shaping:cone:angle", light.angle);
    }
    if !is_distant {
        text.set("float inputs:radius", RADIUS);
        text.set("bool treatAsPoint", true);
        // USD takes a sphere light's box from the light alone, without looking at the prims below it.
        if let Some(shape) = shape {
            text.set("float3[] extent", Extent(shape::filled(shape.shape) * shape.size));
        }
    }
}
