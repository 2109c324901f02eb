//! Punctual lights and perspective cameras as Weft's components. glTF and Weft both aim them along -Z.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DAffine3, DVec3};
use weft_format::{
    Components, Fixture,
    schema::{ComponentId, LightKind, Value},
};

use super::{
    Input,
    hierarchy::Hierarchy,
    json::{Light, Perspective},
};
use crate::setter::{Setter, placed, rounded};
use crate::{
    error::{Result, lookup},
    limits::MAX_FIXTURES,
    warnings::Warnings,
};

/// The lux, or the candela at 1 m, of an intensity of 1. Blender shows a white surface as white under π W/m², and
/// exports 683 lumens to the watt.
const WHITE: f64 = 683.0 * PI;
/// In metres, for a camera that sees without end.
const FARTHEST: f64 = 1e6;

pub(super) fn cook(
    input: &Input,
    hierarchy: &Hierarchy,
    shown: &[usize],
    warnings: &mut Warnings,
) -> Result<Vec<Fixture>> {
    let document = input.document;
    let mut fixtures = Vec::new();
    for &index in shown {
        let (node, world) = (&document.nodes[index], hierarchy.world(index)?);
        let mut add = |own_name: Option<&str>, fallback: &str, components: Components| -> Result<()> {
            let names = [node.name.as_deref(), own_name];
            let name = names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or(fallback);
            input.memory.reserve::<u8>(name.len())?;
            fixtures.push(Fixture { name: name.to_owned(), components });
            Ok(())
        };
        if let Some(number) = node.camera {
            let json = lookup(&document.cameras, "camera", number)?;
            match &json.perspective {
                Some(perspective) => add(json.name.as_deref(), "Camera", camera(perspective, &world))?,
                None => warnings.add(format!("the orthographic camera {number} is left out")),
            }
        }
        if let Some(number) = node.extensions.punctual.light {
            let json = lookup(&document.extensions.punctual.lights, "light", number)?;
            match light(json, &world) {
                Some(components) => add(json.name.as_deref(), "Light", components)?,
                None => warnings.add(format!("light {number} is left out, because its type is unknown")),
            }
        }
        if fixtures.len() > MAX_FIXTURES {
            warnings.add(format!("only the first {MAX_FIXTURES} lights and cameras are imported"));
            fixtures.truncate(MAX_FIXTURES);
            break;
        }
    }
    Ok(fixtures)
}

fn camera(json: &Perspective, world: &DAffine3) -> Components {
    let mut components = placed(world);
    let mut fields = Setter::new(&mut components, ComponentId::Camera);
    if let Some(fov) = json.yfov {
        fields.number("fov", fov.to_degrees());
    }
    if let Some(near) = json.znear {
        fields.number("near", near);
    }
    fields.number("far", json.zfar.unwrap_or(FARTHEST));
    // Placing a model must not take over the game's view.
    fields.set("active", Value::Bool(false));
    components
}

fn light(json: &Light, world: &DAffine3) -> Option<Components> {
    let kind = match json.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        _ => return None,
    };
    let color = json.color.unwrap_or(DVec3::ONE);
    let excess = color.max_element().max(1.0);
    let intensity = excess * json.intensity.unwrap_or(1.0) / WHITE;

    let mut components = placed(world);
    let mut fields = Setter::new(&mut components, ComponentId::Light);
    fields.set("kind", Value::Choice(kind as u8));
    fields.set("color", Value::Vector((color / excess).to_array().map(rounded)));
    fields.number("intensity", intensity);
    if kind == LightKind::Spot {
        fields.number("angle", json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).to_degrees());
    }
    if kind != LightKind::Directional {
        // A light without a range has no end, so this one reaches until it is a hundredth of white.
        let reach = 10.0 * intensity.max(1.0).sqrt();
        fields.number("range", json.range.filter(|&range| range > 0.0).unwrap_or(reach));
    }
    Some(components)
}
