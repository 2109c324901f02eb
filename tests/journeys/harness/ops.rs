//! The ops of a transaction, as JSON.

use serde_json::{Value, json};

pub(crate) fn add(path: &str) -> Value {
    json!({ "op": "add", "path": path })
}

pub(crate) fn add_with(path: &str, components: Value) -> Value {
    json!({ "op": "add", "path": path, "components": components })
}

pub(crate) fn set(entity: &str, component: &str, data: Value) -> Value {
    json!({ "op": "set", "entity": entity, "component": component, "data": data })
}

pub(crate) fn move_to(entity: &str, translation: [f64; 3]) -> Value {
    set(entity, "Transform", json!({ "translation": translation }))
}

pub(crate) fn reparent(entity: &str, parent: &str) -> Value {
    json!({ "op": "reparent", "entity": entity, "parent": parent })
}

pub(crate) fn rename(entity: &str, name: &str) -> Value {
    json!({ "op": "rename", "entity": entity, "name": name })
}

pub(crate) fn delete(entity: &str) -> Value {
    json!({ "op": "delete", "entity": entity })
}

pub(crate) fn duplicate(entity: &str) -> Value {
    json!({ "op": "duplicate", "entity": entity })
}

/// Takes an action such as `add` or `mute`.
pub(crate) fn layer(action: &str, name: &str) -> Value {
    json!({ "op": "layer", "action": action, "name": name })
}

/// Sends an op to a sublayer, or to a variant as `Set=Name`.
pub(crate) fn in_layer(name: &str, mut op: Value) -> Value {
    op["layer"] = json!(name);
    op
}

/// The prefab takes the entity's name.
pub(crate) fn make_prefab(entity: &str) -> Value {
    json!({ "op": "prefab", "action": "make", "entity": entity })
}

pub(crate) fn place(prefab: &str, path: &str) -> Value {
    json!({ "op": "add", "path": path, "prefab": prefab })
}

/// Adds `/World/Crate0` and so on, in a row.
pub(crate) fn crates(count: u32) -> Vec<Value> {
    let add_crate = |index: u32| {
        let transform = json!({ "translation": [f64::from(index) * 1.37, 0, 0] });
        add_with(&format!("/World/Crate{index}"), json!({ "RenderShape": {}, "Transform": transform }))
    };
    (0..count).map(add_crate).collect()
}
