//! A `Light` as one of UsdLux's.
//!
//! `inputs:intensity` is Weft's own number, and `inputs:exposure` converts the unit.

use weft_format::{
    Components,
    schema::{ComponentId, Light, LightKind, RenderShape, Value::Choice},
};

use super::{Item, Reading, Rest, Sheet, Slot, shape};
use crate::{SyntaxError, syntax::Prim};

const ID: ComponentId = ComponentId::Light;
/// log2(π): a white surface shows white under an illuminance of π.
const DISTANT_EXPOSURE: f64 = 1.6515;
/// log2(4π): a normalised sphere also spreads its intensity over four times the area that faces any one point.
const SPHERE_EXPOSURE: f64 = 3.6515;
/// Renderers that have no point lights need some area to sample.
const RADIUS: f64 = 0.01;
const CONE: &str = "inputs:shaping:cone:angle";

pub(super) fn write(sheet: &mut Sheet, light: &Light, components: &Components) {
    let (is_distant, is_camera) = (light.kind == LightKind::Directional, components.has(ComponentId::Camera));
    let mut section = sheet.section(ID, Slot::Own);
    if !is_camera {
        section.item(Item::Schema(if is_distant { "DistantLight" } else { "SphereLight" }), &["kind"]);
        section.item(Item::Api("ShadowAPI", true), &[]);
    }
    section.home("color3f inputs:color", light.color, &["color"]);
    section.home("float inputs:intensity", light.intensity, &["intensity"]);
    section.set("float inputs:exposure", if is_distant { DISTANT_EXPOSURE } else { SPHERE_EXPOSURE });
    section.set("bool inputs:normalize", true);
    section.home("bool inputs:shadow:enable", light.shadows, &["shadows"]);
    if light.kind == LightKind::Spot && !is_camera {
        section.item(Item::Api("ShapingAPI", true), &["kind"]);
        section.home("float inputs:shaping:cone:angle", light.angle, &["angle"]);
    }
    if !is_distant && !is_camera {
        section.set("float inputs:radius", RADIUS);
        section.set("bool treatAsPoint", true);
        // USD takes a sphere light's box from the light alone, without looking at the prims below it.
        if let Some(shape) = components.get::<RenderShape>() {
            section.extent(shape::filled(shape.shape) * shape.size);
        }
    }
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    let shaping = prim.take_api("ShapingAPI");
    let has_cone = prim
        .properties
        .iter()
        .any(|it| it.name == CONE && it.value.as_ref().is_some_and(|it| it.as_number().is_some()));
    let kind = match &*prim.schema {
        "DistantLight" => Some(LightKind::Directional),
        "SphereLight" | "" if shaping == Some(true) => Some(LightKind::Spot),
        "SphereLight" => Some(if has_cone && shaping.is_none() { LightKind::Spot } else { LightKind::Point }),
        _ => None,
    };
    if let Some(kind) = kind {
        prim.schema = "".into();
        reading.set(ID, "kind", Choice(kind as u8), prim.line)?;
    }
    // Changing the schema is how to put a light out, whatever attributes stay behind.
    let is_light = prim.schema.is_empty();
    let homes = [
        ("inputs:color", "color"),
        ("inputs:intensity", "intensity"),
        ("inputs:shadow:enable", "shadows"),
        (CONE, "angle"),
    ];
    for (attribute, field) in homes {
        if is_light {
            reading.take(prim, attribute, ID, field)?;
        } else if prim.schema == "Xform" {
            prim.take(attribute);
            reading.facts.retain(|fact, value| !fact.is_about(ID) || *value == weft_doc::Value::Bool(false));
        }
    }
    prim.take_api("ShadowAPI");
    prim.take("extent");
    prim.discard("inputs:exposure", &[DISTANT_EXPOSURE.into(), SPHERE_EXPOSURE.into()]);
    prim.discard("inputs:normalize", &[true.into()]);
    prim.discard("inputs:radius", &[RADIUS.into()]);
    prim.discard("treatAsPoint", &[true.into()]);
    Ok(())
}
