//! A project's tunables and input bindings.

use std::sync::Arc;

use weft_doc::Value;
use weft_format::{GameSettings, input::find_control};

use crate::{Name, decode_property};

/// An empty text leaves an action with no control.
pub fn encode_controls(controls: &[impl AsRef<str>]) -> Value {
    Value::Text(controls.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" "))
}

/// `None` for an action that nobody has bound.
pub fn decode_controls(stored: &Value) -> Result<Option<Vec<Arc<str>>>, String> {
    let control = |name| find_control(name).map(Arc::from);
    match stored {
        Value::Null => Ok(None),
        Value::Text(text) => text.split_whitespace().map(control).collect::<Result<_, _>>().map(Some),
        _ => Err("expected the names of keys and buttons".to_owned()),
    }
}

/// A value that breaks the schema is an error, and reads as none.
pub(crate) fn read_tunable(settings: &mut GameSettings, name: Name, stored: &Value) -> Result<(), String> {
    settings.tunables.remove(name.as_str());
    settings.tunables.extend(decode_property(stored)?.map(|value| (name.into(), value)));
    Ok(())
}

/// A value that breaks the schema is an error, and reads as none.
pub(crate) fn read_binding(settings: &mut GameSettings, action: Name, stored: &Value) -> Result<(), String> {
    settings.bindings.remove(action.as_str());
    settings.bindings.extend(decode_controls(stored)?.map(|controls| (action.into(), controls)));
    Ok(())
}

/// A value that is no package is an error, and reads as none.
pub(crate) fn read_package(settings: &mut GameSettings, name: Name, stored: &Value) -> Result<(), String> {
    settings.packages.remove(name.as_str());
    let package = stored.as_text().map(serde_json::from_str).transpose().map_err(|error| error.to_string())?;
    settings.packages.extend(package.map(|package| (name.into(), package)));
    Ok(())
}
