//! A `Camera` as UsdGeom's.

use weft_format::schema::Camera;

use crate::text::Text;

pub(crate) const FIELDS: &[&str] = &["fov", "near", "far"];

/// A full-frame sensor at 16:9, so that focal lengths are the millimetres that people know.
const APERTURE_WIDTH: f64 = 36.0;
const APERTURE_HEIGHT: f64 = 20.25;

pub(crate) fn write(text: &mut Text, camera: &Camera) {
    let focal_length = APERTURE_HEIGHT / 2.0 / (camera.fov.to_radians() / 2.0).tan();
    // Rounding to the attribute's 32 bits also hides how platforms differ in the last bit of a tangent.
    text.set("float focalLength", focal_length as f32);
    text.set("float horizontalAperture", APERTURE_WIDTH);
    text.set("float verticalAperture", APERTURE_HEIGHT);
    text.set("float2 clippingRange", format_args!("({}, {})", camera.near, camera.far));
}
