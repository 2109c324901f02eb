//! Keeps a component's presence and its fields in step, so that neither can hide a concurrent edit to the other.

use std::collections::BTreeMap;

use weft_doc::{Document, Key, Value, Write};
use weft_stage::{EntityField, Register};

/// The register that says whether a field's component is there. A `Transform` always is.
pub(super) fn presence_of(register: Register) -> Option<Key> {
    match register {
        Register::Entity(entity, scene, EntityField::Field(field)) if field.component().is_optional() => {
            Some(Register::Entity(entity, scene, EntityField::Component(field.component())).key())
        }
        _ => None,
    }
}

/// The fields of the component that a register says is there or not.
pub(super) fn fields_of(key: &Key) -> Vec<Key> {
    match Register::parse(key) {
        Some(Register::Entity(entity, scene, EntityField::Component(component))) => {
            component.fields().map(|field| Register::Entity(entity, scene, EntityField::Field(field)).key()).collect()
        }
        _ => Vec::new(),
    }
}

/// Taking a component off writes null to every one of its fields, even those that nobody has set. A concurrent edit
/// to one then conflicts with the null, where it would otherwise vanish with the component.
pub(super) fn clear_removed(document: &Document, writes: Vec<Write>) -> Vec<Write> {
    let removed = writes
        .iter()
        .filter(|write| write.value == Value::Bool(false) || (write.value.is_null() && !write.replaces.is_empty()));
    let fields: Vec<Key> = removed.flat_map(|write| fields_of(&write.key)).collect();
    if fields.is_empty() {
        return writes;
    }
    let mut writes: BTreeMap<Key, Write> = writes.into_iter().map(|write| (write.key.clone(), write)).collect();
    for field in fields {
        writes.entry(field.clone()).or_insert_with(|| document.overwrite(field, Value::Null));
    }
    writes.into_values().collect()
}
