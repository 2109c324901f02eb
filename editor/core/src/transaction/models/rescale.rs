//! Doing to the top of a model's prefab what a change of scale does to the model, without cooking it.

use weft_format::{
    AssetId, Components, EntityId,
    schema::{Camera, ComponentId, FieldId, FieldKind, Light, LightKind, Projection, Value},
};
use weft_stage::{EntityField, Layer, encode_field};

use super::{model_prefab, own_components};
use crate::{
    Error, Result,
    transaction::{Drafting, usage::all_layers},
};

impl Drafting<'_> {
    pub(in crate::transaction) fn rescale_model(&mut self, asset: AssetId, ratio: f64) -> Result<()> {
        let content = self.content();
        let Some(prefab) = model_prefab(content, asset) else { return Ok(()) };
        let mut values = Vec::new();
        for entity in content.children(prefab, Some(EntityId::WORLD)) {
            let home = Layer { scene: prefab, inner: content.record(prefab, entity).home };
            let own = own_components(content, home, entity);
            for (field, power) in scaling_fields(&own) {
                for layer in all_layers(content, prefab) {
                    let set = content.source(layer, entity).and_then(|source| source.opinion.value(field).cloned());
                    let Some(old) = set.or_else(|| (layer == home).then(|| own.value(field))) else { continue };
                    let new = multiplied(field, &old, ratio.powi(power));
                    let refuse = |why| Error::refused(format!("{field} of {}: {why}", content.name(prefab, entity)));
                    field.kind().check(&new).map_err(refuse)?;
                    if new != old {
                        values.push((EntityField::Field(field).key(entity, layer), encode_field(field, &new)));
                    }
                }
            }
        }
        self.write(values);
        Ok(())
    }
}

/// Each with the power of the scale that it grows by. A light keeps its effect on the model, and a camera its picture.
fn scaling_fields(components: &Components) -> impl Iterator<Item = (FieldId, i32)> + use<> {
    let is_lamp = components.get::<Light>().is_some_and(|light| light.kind != LightKind::Directional);
    let is_camera = components.has(ComponentId::Camera);
    let is_orthographic = components.get::<Camera>().is_some_and(|it| it.projection == Projection::Orthographic);
    let is_fixture = (components.has(ComponentId::Light) || is_camera) && !components.has(ComponentId::MeshAsset);
    let fields = [
        (true, ComponentId::Transform, "translation", 1),
        (!is_fixture, ComponentId::Transform, "scale", 1),
        (is_fixture && is_lamp, ComponentId::Light, "range", 1),
        (is_fixture && is_lamp, ComponentId::Light, "intensity", 2),
        (is_fixture && is_camera, ComponentId::Camera, "near", 1),
        (is_fixture && is_camera, ComponentId::Camera, "far", 1),
        (is_fixture && is_orthographic, ComponentId::Camera, "height", 1),
    ];
    let applying = fields.into_iter().filter(|&(applies, ..)| applies);
    applying.filter_map(|(_, component, name, power)| Some((component.field(name)?, power)))
}

/// A number stops at the end of its range, as it does on import.
fn multiplied(field: FieldId, value: &Value, factor: f64) -> Value {
    // Twelve digits leave out the noise of the product, however small it is.
    let product = |number: f64| format!("{:.11e}", number * factor).parse().unwrap_or(number * factor);
    match (field.kind(), value) {
        (&FieldKind::Number { min, max, .. }, &Value::Number(number)) => Value::Number(product(number).clamp(min, max)),
        (_, Value::Vector(vector)) => Value::Vector(vector.map(product)),
        _ => value.clone(),
    }
}
