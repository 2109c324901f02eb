//! Named values whose types no schema fixes: a script's properties, and a project's tunables.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{MAX_TEXT_BYTES, number};
use crate::{AssetId, EntityId};

pub const MAX_PROPERTIES: usize = 256;
const MAX_NAME_BYTES: usize = 64;

pub type Properties = BTreeMap<Arc<str>, Property>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Property {
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    /// A vector or a colour.
    Vector([f64; 3]),
    /// `{"entity": id}` in JSON.
    Entity(EntityId),
    /// `{"asset": id}` in JSON.
    Asset(AssetId),
}

impl Property {
    /// For a property, a tunable or an action.
    pub fn check_name(name: &str) -> Result<(), String> {
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        match is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
            true => Ok(()),
            false => Err(format!("{name:?} is not a name; use up to {MAX_NAME_BYTES} letters, digits and _")),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::Number(number) if !number.is_finite() => Err("expected a finite number".to_owned()),
            Self::Vector(numbers) if !numbers.iter().all(|it| it.is_finite()) => {
                Err("expected finite numbers".to_owned())
            }
            Self::Text(text) if text.len() > MAX_TEXT_BYTES => {
                Err(format!("a text takes at most {MAX_TEXT_BYTES} bytes"))
            }
            _ => Ok(()),
        }
    }

    pub fn from_json(json: &Json) -> Result<Self, String> {
        let id = |key: &str| json.get(key)?.as_str();
        let property = match json {
            &Json::Bool(flag) => Some(Self::Bool(flag)),
            Json::Number(number) => number.as_f64().map(Self::Number),
            Json::String(text) => Some(Self::Text(text.as_str().into())),
            Json::Array(_) => Deserialize::deserialize(json).ok().map(Self::Vector),
            Json::Object(fields) if fields.len() == 1 => {
                let entity = id("entity").and_then(|id| id.parse().ok()).map(Self::Entity);
                entity.or_else(|| id("asset")?.parse().ok().map(Self::Asset))
            }
            _ => None,
        };
        let property = property
            .ok_or(r#"expected true or false, a number, a text, a list of 3 numbers, {"entity": …} or {"asset": …}"#)?;
        property.check().map(|()| property)
    }

    pub fn to_json(&self) -> Json {
        match self {
            &Self::Bool(flag) => flag.into(),
            &Self::Number(value) => number(value),
            Self::Text(text) => json!(text),
            Self::Vector(numbers) => numbers.iter().copied().map(number).collect(),
            Self::Entity(entity) => json!({ "entity": entity }),
            Self::Asset(asset) => json!({ "asset": asset }),
        }
    }
}

pub(super) fn check_all(properties: &Properties) -> Result<(), String> {
    if properties.len() > MAX_PROPERTIES {
        return Err(format!("there can be at most {MAX_PROPERTIES} properties"));
    }
    properties.iter().try_for_each(|(name, property)| Property::check_name(name).and_then(|()| property.check()))
}
