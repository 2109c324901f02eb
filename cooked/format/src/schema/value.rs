//! A field's value, and its checks on the way in.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{FieldKind, Keys, Properties, Property, keys, property};
use crate::{AssetId, EntityId, ScriptSource, choose_among};

pub const MAX_TEXT_BYTES: usize = 1000;
pub(crate) const MAX_LINES_BYTES: usize = 16_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Bool(bool),
    Number(f64),
    /// A vector or a colour.
    Vector([f64; 3]),
    /// The position of an option.
    Choice(u8),
    Asset(Option<AssetId>),
    /// Or a module's name.
    Text(Arc<str>),
    Entity(Option<EntityId>),
    Properties(Arc<Properties>),
    Keys(Arc<Keys>),
}

impl FieldKind {
    pub fn default_value(&self) -> Value {
        match *self {
            Self::Bool { default } => Value::Bool(default),
            Self::Number { default, .. } => Value::Number(default),
            Self::Vector { default, .. } | Self::Color { default } => Value::Vector(default),
            Self::Choice { .. } => Value::Choice(0),
            Self::Asset { .. } => Value::Asset(None),
            Self::Text | Self::Lines | Self::Script => Value::Text(Arc::default()),
            Self::Keys => Value::Keys(Arc::default()),
            Self::Entity => Value::Entity(None),
            Self::Properties => Value::Properties(Arc::default()),
        }
    }

    /// Refuses a value of another type or out of range, with a message for people.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let within = |numbers: &[f64], min: f64, max: f64| match numbers.iter().find(|n| !(min..=max).contains(*n)) {
            Some(number) => Err(format!("{number:?} is out of range; it must be from {min} to {max}")),
            None => Ok(()),
        };
        match (self, value) {
            (Self::Bool { .. }, Value::Bool(_))
            | (Self::Asset { .. }, Value::Asset(_))
            | (Self::Entity, Value::Entity(_)) => Ok(()),
            (Self::Script, Value::Text(module)) if module.is_empty() || ScriptSource::name_of(module).is_some() => {
                Ok(())
            }
            (Self::Properties, Value::Properties(properties)) => property::check_all(properties),
            (&Self::Number { min, max, .. }, &Value::Number(number)) => within(&[number], min, max),
            (&Self::Vector { min, max, .. }, Value::Vector(numbers)) => within(numbers, min, max),
            (Self::Text, Value::Text(text)) if text.len() <= MAX_TEXT_BYTES && !text.contains(char::is_control) => {
                Ok(())
            }
            (Self::Lines, Value::Text(text))
                if text.len() <= MAX_LINES_BYTES
                    && !text.contains(|it: char| it.is_control() && !"\n\t".contains(it)) =>
            {
                Ok(())
            }
            (Self::Keys, Value::Keys(keys)) => keys::check_all(keys),
            (Self::Color { .. }, Value::Vector(numbers)) => within(numbers, 0.0, 1.0),
            (Self::Choice { options }, &Value::Choice(index)) if usize::from(index) < options.len() => Ok(()),
            _ => Err(format!("expected {}", self.description())),
        }
    }

    pub fn from_json(&self, json: &Json) -> Result<Value, String> {
        let value = match (self, json) {
            (Self::Bool { .. }, &Json::Bool(flag)) => Some(Value::Bool(flag)),
            (Self::Number { .. }, Json::Number(number)) => number.as_f64().map(Value::Number),
            (Self::Vector { .. } | Self::Color { .. }, Json::Array(_)) => {
                Deserialize::deserialize(json).ok().map(Value::Vector)
            }
            (Self::Choice { options }, Json::String(text)) => {
                let unknown = || format!("{text:?} is not an option{}", choose_among(text, options.iter().copied()));
                Some(Value::Choice(options.iter().position(|option| option == text).ok_or_else(unknown)? as u8))
            }
            (Self::Text | Self::Script, Json::String(text)) => Some(Value::Text(text.as_str().into())),
            (Self::Lines, Json::String(text)) => Some(Value::Text(text.replace("\r\n", "\n").into())),
            (Self::Keys, Json::Array(keys)) => Some(Value::Keys(Arc::new(keys::from_json(keys)?))),
            (Self::Entity, Json::Null) => Some(Value::Entity(None)),
            (Self::Entity, Json::String(text)) => text.parse().ok().map(|entity| Value::Entity(Some(entity))),
            (Self::Properties, Json::Object(fields)) => {
                let property = |(name, json): (&String, &Json)| {
                    Property::from_json(json)
                        .map(|it| (name.as_str().into(), it))
                        .map_err(|why| format!("{name}: {why}"))
                };
                Some(Value::Properties(Arc::new(fields.iter().map(property).collect::<Result<_, _>>()?)))
            }
            (Self::Asset { .. }, Json::Null) => Some(Value::Asset(None)),
            (Self::Asset { .. }, Json::String(text)) => text.parse().ok().map(|asset| Value::Asset(Some(asset))),
            _ => None,
        };
        let value = value.ok_or_else(|| format!("expected {}, but found {}", self.description(), describe(json)))?;
        self.check(&value).map(|()| value)
    }

    pub fn to_json(&self, value: &Value) -> Json {
        match *value {
            Value::Bool(flag) => flag.into(),
            Value::Number(value) => number(value),
            Value::Vector(numbers) => numbers.into_iter().map(number).collect(),
            Value::Choice(index) => json!(self.option(index)),
            Value::Asset(asset) => json!(asset),
            Value::Text(ref text) => json!(text),
            Value::Entity(entity) => json!(entity),
            Value::Keys(ref keys) => keys::to_json(keys),
            Value::Properties(ref properties) => {
                Json::Object(properties.iter().map(|(name, it)| (name.to_string(), it.to_json())).collect())
            }
        }
    }

    /// The name of a choice's option.
    pub fn option(&self, index: u8) -> Option<&'static str> {
        let Self::Choice { options } = self else { return None };
        options.get(usize::from(index)).copied()
    }

    pub fn description(&self) -> String {
        match self {
            Self::Bool { .. } => "true or false".to_owned(),
            Self::Number { .. } => "a number".to_owned(),
            Self::Vector { .. } => "a list of 3 numbers".to_owned(),
            Self::Color { .. } => "a list of 3 numbers: linear red, green and blue".to_owned(),
            Self::Choice { options } => format!("one of {}", options.join(", ")),
            Self::Asset { kind } => format!("{}, or null", kind.noun()),
            Self::Entity => "an entity, or null".to_owned(),
            Self::Script => "a module such as scripts.Spin, whose name is letters, digits and _".to_owned(),
            Self::Properties => "an object of names and values".to_owned(),
            Self::Lines => format!("a text of at most {MAX_LINES_BYTES} bytes"),
            Self::Keys => "a list of keys, each with a time and a value".to_owned(),
            Self::Text => format!("one line of text, of at most {MAX_TEXT_BYTES} bytes"),
        }
    }
}

/// Whole numbers are written without a fraction, as people type them.
pub(crate) fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn describe(json: &Json) -> String {
    let text = json.to_string();
    match json {
        _ if text.len() <= 40 => text,
        Json::Array(items) => format!("a list of {}", items.len()),
        Json::Object(_) => "an object".to_owned(),
        _ => "a long text".to_owned(),
    }
}
