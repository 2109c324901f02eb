//! A `Camera` as UsdGeom's.

use weft_format::schema::{Camera, ComponentId::Camera as ID, Projection, Value::Number};

use super::{Item, Reading, Rest, Sheet, Slot};
use crate::{
    SyntaxError,
    syntax::{Prim, Value},
};

/// A full-frame sensor at 16:9, so that focal lengths are the millimetres that people know.
const APERTURE_WIDTH: f64 = 36.0;
const APERTURE_HEIGHT: f64 = 20.25;
/// What USD takes for a camera that does not say.
const USD_APERTURE_HEIGHT: f64 = 15.2908;
const USD_FOCAL_LENGTH: f64 = 50.0;
/// An orthographic camera's aperture is the size of its view, in tenths of the stage's unit.
const TENTHS: f64 = 10.0;

pub(super) fn write(sheet: &mut Sheet, camera: &Camera) {
    let mut section = sheet.section(ID, Slot::Own);
    section.item(Item::Schema("Camera"), &[]);
    if camera.projection == Projection::Orthographic {
        section.home("token projection", "orthographic", &["projection"]);
        // Unused, but USD warns of a camera whose focal length a layer has blocked.
        section.set("float focalLength", USD_FOCAL_LENGTH);
        section.set("float horizontalAperture", camera.height * TENTHS * APERTURE_WIDTH / APERTURE_HEIGHT);
        section.home("float verticalAperture", camera.height * TENTHS, &["height"]);
    } else {
        section.home("token projection", "perspective", &["projection"]);
        // Rounding to 32 bits also hides how platforms differ in the last bit of a tangent.
        section.home("float focalLength", focal_length_for(camera.fov, APERTURE_HEIGHT), &["fov"]);
        section.set("float horizontalAperture", APERTURE_WIDTH);
        section.home("float verticalAperture", APERTURE_HEIGHT, &["fov"]);
    }
    section.home("float2 clippingRange", Value::Tuple(vec![camera.near.into(), camera.far.into()]), &["near", "far"]);
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    let is_camera = prim.schema == "Camera";
    let [focal_length, _, aperture, range] =
        ["focalLength", "horizontalAperture", "verticalAperture", "clippingRange"].map(|name| prim.take(name));
    if !is_camera && !prim.schema.is_empty() {
        prim.take("projection");
        return Ok(());
    }
    if is_camera {
        prim.schema = "".into();
        reading.add(ID);
    }
    let projection = prim.properties.iter().find(|it| it.name == "projection").and_then(|it| it.value.as_ref());
    // In a layer over another, an aperture that comes alone is an orthographic camera's.
    let is_orthographic = projection.map_or(!is_camera && focal_length.is_none(), |it| *it == "orthographic".into());
    reading.take(prim, "projection", ID, "projection")?;
    if let Some(aperture) = aperture.as_ref().filter(|_| is_orthographic) {
        let height = f64::from(aperture.number()? as f32) / TENTHS;
        reading.set(ID, "height", Number(format!("{height:.6e}").parse().unwrap_or(height)), aperture.line)?;
    } else if let Some(focal_length) = focal_length.filter(|_| !is_orthographic) {
        let usual = if is_camera { USD_APERTURE_HEIGHT } else { APERTURE_HEIGHT };
        let aperture = aperture.map_or(Ok(usual), |aperture| aperture.number())?;
        let fov = 2.0 * (aperture / 2.0 / focal_length.number()?).atan().to_degrees();
        let wanted = focal_length.number()? as f32;
        let mut rounded = (0..9).map(|places| (fov * 10_f64.powi(places)).round() / 10_f64.powi(places));
        let plainest = rounded.find(|&fov| focal_length_for(fov, aperture) as f32 == wanted);
        reading.set(ID, "fov", Number(plainest.unwrap_or(fov)), focal_length.line)?;
    }
    if let Some(range) = range {
        let [near, far] = range.value.as_numbers().ok_or_else(|| range.refuse("expected two numbers in brackets"))?;
        reading.set(ID, "near", Number(near), range.line)?;
        reading.set(ID, "far", Number(far), range.line)?;
    }
    Ok(())
}

fn focal_length_for(fov: f64, aperture: f64) -> f64 {
    aperture / 2.0 / (fov.to_radians() / 2.0).tan()
}
