//! The properties that a module declares for the inspector.

use mlua::{Error, Result, Table, Value};
use serde::{Deserialize, Serialize};
use weft_format::{
    did_you_mean,
    schema::{MAX_PROPERTIES, Property},
};

use crate::{
    Vector,
    module::{expected, number},
};

#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredProperty {
    pub name: String,
    pub kind: PropertyKind,
    /// `None` only for an entity or an asset, whose default is otherwise its path as a text.
    pub default: Option<Property>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum PropertyKind {
    Number,
    Bool,
    String,
    Vector,
    Color,
    Entity,
    Asset,
}

impl PropertyKind {
    const ALL: [Self; 7] =
        [Self::Number, Self::Bool, Self::String, Self::Vector, Self::Color, Self::Entity, Self::Asset];

    /// As a script spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Bool => "bool",
            Self::String => "string",
            Self::Vector => "vector",
            Self::Color => "color",
            Self::Entity => "entity",
            Self::Asset => "asset",
        }
    }

    fn read(value: &Value) -> Result<Self> {
        let Value::String(name) = value else { return Err(expected("its type", "a name such as \"number\"", value)) };
        let name = name.to_string_lossy();
        Self::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
            Error::runtime(format!("there is no type {name:?}{}", did_you_mean(&name, Self::ALL.map(Self::name))))
        })
    }

    fn read_default(self, value: &Value) -> Result<Option<Property>> {
        let mismatch = || expected("its default", &format!("of the type {}", self.name()), value);
        let default = match (self, value) {
            (Self::Entity | Self::Asset, Value::Nil) => return Ok(None),
            (Self::Number, Value::Nil) => Property::Number(0.0),
            (Self::Bool, Value::Nil) => Property::Bool(false),
            (Self::String, Value::Nil) => Property::Text("".into()),
            (Self::Vector, Value::Nil) => Property::Vector([0.0; 3]),
            (Self::Color, Value::Nil) => Property::Vector([1.0; 3]),
            (Self::Number, _) => Property::Number(number(value).ok_or_else(mismatch)?),
            (Self::Bool, &Value::Boolean(flag)) => Property::Bool(flag),
            (Self::String | Self::Entity | Self::Asset, Value::String(text)) => {
                Property::Text(text.to_string_lossy().into())
            }
            (Self::Vector | Self::Color, Value::Table(table)) => Property::Vector(Vector::read(table)?.0.to_array()),
            _ => return Err(mismatch()),
        };
        default.check().map_err(Error::runtime)?;
        Ok(Some(default))
    }
}

/// Reads `options.properties`.
pub(crate) fn read_all(value: Value) -> Result<Vec<DeclaredProperty>> {
    let table = match value {
        Value::Nil => return Ok(Vec::new()),
        Value::Table(table) => table,
        other => return Err(expected("properties", "a table", &other)),
    };
    let entries = table.pairs::<Value, Value>().take(MAX_PROPERTIES + 1).collect::<Result<Vec<_>>>()?;
    if entries.len() > MAX_PROPERTIES {
        return Err(Error::runtime(format!("there can be at most {MAX_PROPERTIES} properties")));
    }
    let named = entries.into_iter().map(|(name, declaration)| Some((name.as_string()?.to_string_lossy(), declaration)));
    let mut named = named
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| Error::runtime("properties must have names, as in {speed = {type = \"number\"}}"))?;
    // Sorted before they are read, so that every run reports the same mistake first.
    named.sort_by(|left, right| left.0.cmp(&right.0));
    named.into_iter().map(|(name, declaration)| read(name, &declaration)).collect()
}

fn read(name: String, declaration: &Value) -> Result<DeclaredProperty> {
    Property::check_name(&name).map_err(Error::runtime)?;
    let what = format!("the property {name}");
    let Value::Table(declaration) = declaration else {
        return Err(expected(&what, "like {type = \"number\", default = 1}", declaration));
    };
    let explain = |error| match error {
        Error::RuntimeError(message) => Error::runtime(format!("{what}: {message}")),
        other => other,
    };
    let kind = PropertyKind::read(&part(declaration, "type", 1)?).map_err(explain)?;
    let default = kind.read_default(&part(declaration, "default", 2)?).map_err(explain)?;
    Ok(DeclaredProperty { name, kind, default })
}

/// A declaration may name its parts or list them.
fn part(declaration: &Table, key: &str, position: i64) -> Result<Value> {
    match declaration.raw_get(key)? {
        Value::Nil => declaration.raw_get(position),
        value => Ok(value),
    }
}
