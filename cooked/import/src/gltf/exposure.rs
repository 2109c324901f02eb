//! How bright a file's lights are meant to be.
//!
//! glTF gives lux and candela but no exposure, and files come in two kinds. Viewers show a white surface as white under
//! π lux, and most files are lit for that, as are Blender's "unitless" exports. Blender's standard export has 683
//! lumens to the watt, and shows white under π W/m². Nothing in a file says which it is, so the light that reaches the
//! model decides.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};
use weft_format::{Bounds, Model};

use super::json::Light;

const VIEWER_WHITE: f64 = PI;
const PHYSICAL_WHITE: f64 = 683.0 * PI;
/// No lamp that is meant for a viewer has this many candela, however large the model. In Blender it is 37 W.
const PHYSICAL_LAMP: f64 = 2000.0;
/// A model that would get less of white than this is not lit in physical units, or is not lit at all.
const DIMMEST: f64 = 0.1;
/// How many times white the brightest light of a viewer's file may put on the model.
const BRIGHTEST: f64 = 1.5;

/// The lux, or the candela at 1 m, that become an intensity of 1.
pub(super) fn white(lights: &[(&Light, DVec3)], model: &Model) -> f64 {
    if lights.is_empty() {
        return VIEWER_WHITE;
    }
    let Bounds { min, max } = bounds(model).unwrap_or(Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE });
    let (centre, radius) = (min.midpoint(max), min.distance(max) / 2.0);
    let lux = |&(light, position): &(&Light, DVec3)| {
        let distance = if light.is_sun() { 1.0 } else { position.distance(centre).max(radius) };
        light.strength() / distance.powi(2)
    };
    let brightest = lights.iter().map(lux).fold(0.0, f64::max);
    let has_physical_lamp = lights.iter().any(|(light, _)| light.strength() >= PHYSICAL_LAMP);
    if has_physical_lamp || brightest > DIMMEST * PHYSICAL_WHITE {
        PHYSICAL_WHITE
    } else {
        VIEWER_WHITE.max(brightest / BRIGHTEST)
    }
}

/// Roughly, from the corners of each mesh's own box.
fn bounds(model: &Model) -> Option<Bounds> {
    let boxes: Vec<Option<Bounds>> = model.meshes.iter().map(|mesh| mesh.bounds(&DAffine3::IDENTITY)).collect();
    let placed = model.placements().into_iter().filter_map(|(mesh, matrix)| Some(boxes[mesh]?.transformed(&matrix)));
    placed.reduce(Bounds::union)
}
