//! The components as JSON Schema, for editors and agents that write transactions.

use serde_json::{Map, Value as Json, json};

use super::{
    ComponentId, FieldKind, FieldSchema, MAX_KEYS, MAX_PROPERTIES, MAX_TEXT_BYTES, number, value::MAX_LINES_BYTES,
};

/// The schema of each component's data, by component name.
pub fn json_schema(components: impl Iterator<Item = ComponentId>) -> Map<String, Json> {
    let component = |help: &str, fields: &[FieldSchema]| {
        let properties: Map<String, Json> = fields.iter().map(|it| (it.name.to_owned(), field(it))).collect();
        json!({ "description": help, "type": "object", "properties": properties, "additionalProperties": false })
    };
    let schemas = components.map(ComponentId::schema);
    schemas.map(|schema| (schema.name.to_owned(), component(schema.help, schema.fields))).collect()
}

fn field(field: &FieldSchema) -> Json {
    let range = |min, max| json!({ "type": "number", "minimum": number(min), "maximum": number(max) });
    let three = |items| json!({ "type": "array", "items": items, "minItems": 3, "maxItems": 3 });
    let mut schema = match field.kind {
        FieldKind::Bool { .. } => json!({ "type": "boolean" }),
        FieldKind::Number { min, max, .. } => range(min, max),
        FieldKind::Vector { min, max, .. } => three(range(min, max)),
        FieldKind::Color { .. } => three(range(0.0, 1.0)),
        FieldKind::Choice { options } => json!({ "enum": options }),
        FieldKind::Asset { .. } | FieldKind::Entity => json!({ "type": ["string", "null"] }),
        FieldKind::Script => json!({ "type": "string", "pattern": "^(scripts\\..+)?$" }),
        FieldKind::Properties => json!({ "type": "object", "maxProperties": MAX_PROPERTIES }),
        FieldKind::Lines => json!({ "type": "string", "maxLength": MAX_LINES_BYTES }),
        FieldKind::Keys => {
            json!({ "type": "array", "items": { "type": "object", "required": ["time", "value"] }, "maxItems": MAX_KEYS })
        }
        FieldKind::Text => json!({ "type": "string", "maxLength": MAX_TEXT_BYTES }),
    };
    schema["description"] = field.help.into();
    schema["default"] = field.kind.to_json(&field.kind.default_value());
    schema
}
