//! Fields that have no standard home. Only the schema is asked, so a new component needs no code here.

use glam::DVec3;
use weft_format::{
    Scene,
    schema::{FieldId, FieldKind, Value},
};

use crate::{
    literal::{AssetPath, Quoted, Triple},
    text::Text,
};

pub(crate) fn write(text: &mut Text, scene: &Scene, field: FieldId, value: &Value) {
    let name = format!("weft:{}:{}", field.component().name(), field.name());
    let declaration = format!("custom {} {name}", type_name(field.kind()));
    match *value {
        Value::Bool(flag) => text.set(declaration, flag),
        Value::Number(number) => text.set(declaration, number),
        Value::Vector(numbers) => text.set(declaration, Triple(DVec3::from_array(numbers))),
        Value::Choice(index) => text.set(declaration, Quoted(field.kind().option(index).unwrap_or_default())),
        Value::Asset(None) => text.set(declaration, Quoted("")),
        Value::Asset(Some(id)) => {
            text.set(declaration, Quoted(&id.to_string()));
            // An attribute and not a reference: USD would warn of each format that it has no plugin for.
            let path = scene.assets().get(&id).map(|asset| format!("../{}", asset.path));
            if let Some(path) = path.as_deref().and_then(AssetPath::new) {
                text.set(format!("custom asset {name}:path"), path);
            }
        }
    }
}

fn type_name(kind: &FieldKind) -> &'static str {
    match kind {
        FieldKind::Bool { .. } => "bool",
        FieldKind::Number { .. } => "double",
        FieldKind::Vector { .. } => "double3",
        FieldKind::Color { .. } => "color3d",
        FieldKind::Choice { .. } => "token",
        FieldKind::Asset => "string",
    }
}
