//! Punctual lights and cameras as Weft's components. glTF and Weft both aim them along -Z.

use std::f64::consts::FRAC_PI_4;

use glam::{DAffine3, DVec3};
use weft_format::{
    Components, Fixture, Model,
    schema::{ComponentId, LightKind, Projection, Value},
};

use super::{
    Input, exposure,
    hierarchy::Hierarchy,
    json::{Camera, Lens, Light},
};
use crate::{
    error::{Result, lookup},
    limits::MAX_FIXTURES,
    setter::{Setter, placed, rounded},
    warnings::Warnings,
};

/// Daylight is meant for an exposure of its own, and would be fifty times white. In Blender this is a strength of 12.
const BRIGHTEST_SUN: f64 = 4.0;
/// In metres, for a camera that sees without end.
const FARTHEST: f64 = 1e6;

pub(super) fn cook(
    input: &Input,
    hierarchy: &Hierarchy,
    shown: &[usize],
    model: &Model,
    warnings: &mut Warnings,
) -> Result<Vec<Fixture>> {
    let document = input.document;
    let lights = shown.iter().filter_map(|&index| {
        let light = document.extensions.punctual.lights.get(document.nodes[index].extensions.punctual.light?)?;
        Some((light, hierarchy.world(index).translation))
    });
    let white = exposure::white(&lights.collect::<Vec<_>>(), model);
    let mut fixtures = Vec::new();
    for &index in shown {
        let (node, world) = (&document.nodes[index], hierarchy.world(index));
        let mut add = |own_name: Option<&str>, fallback: &str, components: Components| -> Result<()> {
            let names = [node.name.as_deref(), own_name];
            let name = names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or(fallback);
            input.memory.reserve::<u8>(name.len())?;
            fixtures.push(Fixture { name: name.to_owned(), components });
            Ok(())
        };
        if let Some(number) = node.camera {
            let json = lookup(&document.cameras, "camera", number)?;
            add(json.name.as_deref(), "Camera", camera(json, &world))?;
        }
        if let Some(number) = node.extensions.punctual.light {
            let json = lookup(&document.extensions.punctual.lights, "light", number)?;
            match light(json, &world, white, warnings) {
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

fn camera(json: &Camera, world: &DAffine3) -> Components {
    let mut components = placed(world);
    let mut fields = Setter::new(&mut components, ComponentId::Camera);
    let usual = Lens::default();
    let lens = json.perspective.as_ref().or(json.orthographic.as_ref()).unwrap_or(&usual);
    if json.perspective.is_none() && json.orthographic.is_some() {
        fields.set("projection", Value::Choice(Projection::Orthographic as u8));
        fields.number("height", 2.0 * lens.ymag.unwrap_or(1.0).abs());
    }
    if let Some(fov) = lens.yfov {
        fields.number("fov", fov.to_degrees());
    }
    if let Some(near) = lens.znear {
        fields.number("near", near);
    }
    fields.number("far", lens.zfar.unwrap_or(FARTHEST));
    // Placing a model must not take over the game's view.
    fields.set("active", Value::Bool(false));
    components
}

fn light(json: &Light, world: &DAffine3, white: f64, warnings: &mut Warnings) -> Option<Components> {
    let kind = match json.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        _ => return None,
    };
    let color = json.color.unwrap_or(DVec3::ONE);
    let excess = color.max_element().max(1.0);
    let mut intensity = excess * json.intensity.unwrap_or(1.0) / white;
    if kind == LightKind::Directional && intensity > BRIGHTEST_SUN {
        warnings.add(format!("a sun that would be blinding is dimmed to an intensity of {BRIGHTEST_SUN}"));
        intensity = BRIGHTEST_SUN;
    }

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
