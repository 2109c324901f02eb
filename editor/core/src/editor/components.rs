//! Keeps a component's presence and its fields in step, so that neither can hide a concurrent edit to the other.

use std::collections::{BTreeMap, BTreeSet};

use weft_doc::{Document, Key, Value, Write};
use weft_format::schema::FieldId;
use weft_stage::{EntityField, Register, properties_field};

/// The register that says whether a field's component is there. A `Transform` always is.
pub(super) fn presence_of(register: Register) -> Option<Key> {
    let Register::Entity(entity, layer, field) = register else { return None };
    let component = field.component()?;
    component.is_optional().then(|| EntityField::Component(component).key(entity, layer))
}

/// The fields of the component that a register says is there or not, with each property or key that it has had.
pub(super) fn fields_of(document: &Document, key: &Key) -> Vec<Key> {
    let Some(Register::Entity(entity, layer, EntityField::Component(component))) = Register::parse(key) else {
        return Vec::new();
    };
    let registers = |field| {
        if field != properties_field() && field != FieldId::KEYS {
            return vec![EntityField::Field(field).key(entity, layer)];
        }
        let all = document.subject(key.subject()).map(|(other, _)| other);
        all.filter(|other| presence_of_part(other).as_ref() == Some(key)).collect()
    };
    component.fields().flat_map(registers).collect()
}

/// For a property, a key or a cell.
fn presence_of_part(key: &Key) -> Option<Key> {
    let is_part = |it: &Register| {
        matches!(it, Register::Entity(_, _, EntityField::Property(_) | EntityField::Key(_) | EntityField::Cell(_)))
    };
    presence_of(Register::parse(key).filter(is_part)?)
}

/// Taking a component off writes null to every one of its fields, even those that nobody has set. A concurrent edit
/// to one then conflicts with the null, where it would otherwise vanish with the component. Nobody can clear a
/// property that has no register yet, so its first value gives the component again, and the conflict is over that.
/// Every value of a cell does, because cells are under subjects of their own.
pub(super) fn keep_in_step(document: &Document, writes: Vec<Write>) -> Vec<Write> {
    let removed = writes
        .iter()
        .filter(|write| write.value == Value::Bool(false) || (write.value.is_null() && !write.replaces.is_empty()));
    let fields: Vec<Key> = removed.flat_map(|write| fields_of(document, &write.key)).collect();
    let is_cell = |key: &Key| matches!(Register::parse(key), Some(Register::Entity(_, _, EntityField::Cell(_))));
    let firsts = writes.iter().filter(|it| !it.value.is_null() && (it.replaces.is_empty() || is_cell(&it.key)));
    let givens: BTreeSet<Key> = firsts.filter_map(|write| presence_of_part(&write.key)).collect();
    if fields.is_empty() && givens.is_empty() {
        return writes;
    }
    let mut writes: BTreeMap<Key, Write> = writes.into_iter().map(|write| (write.key.clone(), write)).collect();
    for field in fields {
        writes.entry(field.clone()).or_insert_with(|| document.overwrite(field, Value::Null));
    }
    for presence in givens.into_iter().filter(|presence| document.get(presence) == Value::Bool(true)) {
        writes.entry(presence.clone()).or_insert_with(|| document.overwrite(presence, Value::Bool(true)));
    }
    writes.into_values().collect()
}
