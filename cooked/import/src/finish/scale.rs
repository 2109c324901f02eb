//! Makes a model larger or smaller about its origin, without touching a vertex.

use glam::{DAffine3, DVec3};
use weft_format::{
    Components, Model, Property,
    schema::{Camera, ComponentId, Light, LightKind, Projection, Value, tidy},
};

use crate::{
    error::{Problem, Result},
    setter::Setter,
};

pub(super) fn apply(model: &mut Model, factor: f64) -> Result<()> {
    if factor == 1.0 {
        return Ok(());
    }
    for node in model.nodes.iter_mut().filter(|node| node.parent.is_none()) {
        node.transform = DAffine3::from_scale(DVec3::splat(factor)) * node.transform;
    }
    // The renderer works in 32 bits.
    let mut is_finite = model.matrices().iter().all(|matrix| matrix.as_affine3a().is_finite());
    for channel in model.clips.iter_mut().flat_map(|clip| &mut clip.channels) {
        let is_length = matches!(channel.property, Property::Translation | Property::Scale);
        if is_length && model.nodes[channel.node].parent.is_none() {
            channel.values.iter_mut().for_each(|value| *value *= factor as f32);
            is_finite &= channel.values.iter().all(|value| value.is_finite());
        }
    }
    for fixture in &mut model.fixtures {
        scale_fixture(&mut fixture.components, factor);
    }
    if is_finite { Ok(()) } else { Err(Problem::NotFinite(format!("at a scale of {factor}, a transform"))) }
}

/// A light keeps its effect on the model, and a camera its picture.
fn scale_fixture(components: &mut Components, factor: f64) {
    let translation = tidy(components.transform().translation * factor);
    Setter::new(components, ComponentId::Transform).set("translation", Value::Vector(translation.to_array()));
    if let Some(light) = components.get::<Light>().filter(|light| light.kind != LightKind::Directional) {
        let mut fields = Setter::new(components, ComponentId::Light);
        fields.number("range", light.range * factor);
        fields.number("intensity", light.intensity * factor * factor);
    }
    if let Some(camera) = components.get::<Camera>() {
        let mut fields = Setter::new(components, ComponentId::Camera);
        fields.number("near", camera.near * factor);
        fields.number("far", camera.far * factor);
        if camera.projection == Projection::Orthographic {
            fields.number("height", camera.height * factor);
        }
    }
}
