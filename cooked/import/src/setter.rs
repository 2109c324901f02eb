//! Builds a fixture's components from another tool's numbers.

use glam::{DAffine3, DVec3};
use weft_format::{
    Components,
    schema::{ComponentId, FieldKind, Transform, Value},
};

/// A `Transform` alone, with the position and the direction of -Z that `matrix` gives.
pub(crate) fn placed(matrix: &DAffine3) -> Components {
    let mut components = Components::default();
    let transform = Transform::from_matrix(&unscaled(matrix));
    let mut fields = Setter::new(&mut components, ComponentId::Transform);
    fields.set("translation", Value::Vector(transform.translation.to_array()));
    fields.set("rotation", Value::Vector(transform.rotation.to_array()));
    components
}

/// Keeps the position and the direction of -Z, whatever the matrix stretches or mirrors.
fn unscaled(matrix: &DAffine3) -> DAffine3 {
    let back = matrix.matrix3.z_axis.normalize_or(DVec3::Z);
    let right = matrix.matrix3.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
    DAffine3::from_cols(right, back.cross(right), back, matrix.translation)
}

/// To the six digits that 32 bits are sure to hold, so that people see 0.1 and not 0.10000000149.
pub(crate) fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// Sets the fields of one component, each within its range.
pub(crate) struct Setter<'a> {
    components: &'a mut Components,
    component: ComponentId,
}

impl<'a> Setter<'a> {
    pub(crate) fn new(components: &'a mut Components, component: ComponentId) -> Self {
        components.set_present(component, true);
        Self { components, component }
    }

    pub(crate) fn number(&mut self, name: &str, number: f64) {
        self.set(name, Value::Number(rounded(number)));
    }

    /// NaN leaves the field at its default.
    pub(crate) fn set(&mut self, name: &str, value: Value) {
        let Some(field) = self.component.field(name) else { return };
        let within = |numbers: [f64; 3], min: f64, max: f64| Value::Vector(numbers.map(|it| it.clamp(min, max)));
        let value = match (field.kind(), value) {
            (&FieldKind::Number { min, max, .. }, Value::Number(number)) => Value::Number(number.clamp(min, max)),
            (&FieldKind::Vector { min, max, .. }, Value::Vector(numbers)) => within(numbers, min, max),
            (&FieldKind::Color { .. }, Value::Vector(numbers)) => within(numbers, 0.0, 1.0),
            (_, value) => value,
        };
        if field.kind().check(&value).is_ok() {
            self.components.set(field, Some(value));
        }
    }
}
