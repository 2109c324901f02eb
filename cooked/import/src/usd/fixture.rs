//! Lights and cameras as Weft's components.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};
use weft_format::{
    Fixture,
    schema::{ComponentId, LightKind, Projection, Value},
};

use super::{Context, prim::Prim};
use crate::{
    error::Result,
    setter::{Setter, placed, rounded},
};

pub(super) const SCHEMAS: [&str; 6] =
    ["Camera", "CylinderLight", "DiskLight", "DistantLight", "RectLight", "SphereLight"];

/// `matrix` leads to the model's space, and `unit` is the stage's in metres.
pub(super) fn cook(context: &Context, prim: &Prim, matrix: &DAffine3, unit: f64) -> Result<Fixture> {
    let mut components = placed(matrix);
    let scale = matrix.matrix3.determinant().abs().cbrt();
    if prim.schema() == "Camera" {
        camera(prim, scale, Setter::new(&mut components, ComponentId::Camera))?;
    } else {
        light(context, prim, scale, unit, Setter::new(&mut components, ComponentId::Light))?;
    }
    Ok(Fixture { name: prim.name().to_owned(), components })
}

fn camera(prim: &Prim, scale: f64, mut fields: Setter<'_>) -> Result<()> {
    let aperture = prim.number("verticalAperture")?.unwrap_or(15.2908);
    let focal_length = prim.number("focalLength")?.unwrap_or(50.0);
    let [near, far] = prim.vector::<2>("clippingRange")?.unwrap_or([1.0, 1e6]);
    fields.number("fov", 2.0 * (0.5 * aperture / focal_length).atan().to_degrees());
    fields.number("near", near * scale);
    if prim.text("projection")?.as_deref() == Some("orthographic") {
        fields.set("projection", Value::Choice(Projection::Orthographic as u8));
        // Apertures are in tenths of the stage's unit.
        fields.number("height", aperture / 10.0 * scale);
    }
    fields.number("far", far * scale);
    // Placing a model must not take over the game's view.
    fields.set("active", Value::Bool(prim.flag("weft:Camera:active")?.unwrap_or(false)));
    Ok(())
}

fn light(context: &Context, prim: &Prim, scale: f64, unit: f64, mut fields: Setter<'_>) -> Result<()> {
    let cone = prim.number(&input(prim, "shaping:cone:angle"))?.filter(|&angle| angle < 90.0);
    let (kind, angle) = match prim.schema() {
        "DistantLight" => (LightKind::Directional, None),
        "DiskLight" | "RectLight" => (LightKind::Spot, cone.or(Some(90.0))),
        _ if cone.is_some() => (LightKind::Spot, cone),
        _ => (LightKind::Point, None),
    };
    if !matches!(prim.schema(), "DistantLight" | "SphereLight") {
        context.warn(format!("a {} shines from a single point in Weft", prim.schema()));
    }
    if prim.flag(&input(prim, "enableColorTemperature"))? == Some(true) {
        context.warn("the colour temperature of lights is not imported yet");
    }
    let color = prim.vector::<3>(&input(prim, "color"))?.map_or(DVec3::ONE, DVec3::from_array);
    let excess = color.max_element().max(1.0);
    // A white surface shows white under an illuminance of π.
    let intensity = excess * illuminance(prim, scale, unit)? / PI;

    fields.set("kind", Value::Choice(kind as u8));
    fields.set("color", Value::Vector((color / excess).to_array().map(rounded)));
    fields.number("intensity", intensity);
    fields.set("shadows", Value::Bool(prim.flag(&input(prim, "shadow:enable"))?.unwrap_or(true)));
    if let Some(angle) = angle {
        fields.number("angle", angle);
    }
    // USD's lights have no end, so this one reaches until it is a hundredth of white.
    let reach = (kind != LightKind::Directional).then(|| 10.0 * intensity.max(1.0).sqrt());
    if let Some(range) = prim.number("weft:Light:range")?.or(reach) {
        fields.number("range", range);
    }
    Ok(())
}

/// On a surface that faces the light; for all but a distant one, at 1 m.
fn illuminance(prim: &Prim, scale: f64, unit: f64) -> Result<f64> {
    let number = |name: &str, fallback: f64| prim.number(&input(prim, name)).map(|number| number.unwrap_or(fallback));
    let is_distant = prim.schema() == "DistantLight";
    let is_normalized = prim.flag(&input(prim, "normalize"))?.unwrap_or(false);
    let radiance = number("intensity", if is_distant { 50_000.0 } else { 1.0 })? * number("exposure", 0.0)?.exp2();
    if is_distant {
        let half_angle = (0.5 * number("angle", 0.53)?).clamp(0.0, 90.0).to_radians();
        return Ok(if is_normalized || half_angle == 0.0 {
            radiance
        } else {
            radiance * PI * half_angle.sin().powi(2)
        });
    }
    let radius = number("radius", 0.5)?;
    // The area that faces a point, and its share of the whole, by which a normalised light is divided.
    let (facing, share) = match prim.schema() {
        "SphereLight" => (PI * radius * radius, 0.25),
        "DiskLight" => (PI * radius * radius, 1.0),
        "CylinderLight" => (2.0 * radius * number("length", 1.0)?, 1.0 / PI),
        _ => (number("width", 1.0)? * number("height", 1.0)?, 1.0),
    };
    let is_point = is_normalized || facing == 0.0;
    Ok(radiance * if is_point { share * unit * unit } else { facing * scale * scale })
}

/// Files from before 2021 have no `inputs:` in a light's names.
fn input(light: &Prim, name: &str) -> String {
    let modern = format!("inputs:{name}");
    if light.has(&modern) { modern } else { name.to_owned() }
}
