//! How values are stored in registers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::Value as Stored;
use weft_format::{
    EntityId, LayerId, Place,
    schema::{FieldId, FieldKind, Value},
};

/// Where an entity hangs, among the entities that its own scene defines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub place: Place,
    /// If the parent is an instance, the entity of its prefab to hang under, for as long as there is one.
    pub part: Option<EntityId>,
}

/// How an instance brings in its prefab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Loading {
    #[default]
    Reference,
    /// A payload that is loaded.
    Payload,
    /// A payload that is left out, with all that is below it.
    Unloaded,
}

impl Loading {
    pub fn encode(self) -> Stored {
        match self {
            Self::Reference => Stored::Null,
            Self::Payload => "payload".into(),
            Self::Unloaded => "unloaded".into(),
        }
    }

    pub(crate) fn decode(stored: &Stored) -> Self {
        [Self::Payload, Self::Unloaded].into_iter().find(|loading| loading.encode() == *stored).unwrap_or_default()
    }
}

impl Seat {
    pub fn encode(&self) -> Stored {
        postcard::to_stdvec(self).map_or(Stored::Null, Stored::Bytes)
    }

    pub fn decode(stored: &Stored) -> Option<Self> {
        postcard::from_bytes(stored.as_bytes()?).ok()
    }

    /// The parent, or the part of it.
    pub fn holder(&self) -> Option<EntityId> {
        self.place.parent.map(|parent| self.part.map_or(parent, |part| part.inside(parent)))
    }
}

impl From<Place> for Seat {
    fn from(place: Place) -> Self {
        Self { place, part: None }
    }
}

pub fn encode_id(id: Option<LayerId>) -> Stored {
    id.map_or(Stored::Null, |id| Stored::Text(id.to_string()))
}

pub fn decode_id(stored: &Stored) -> Option<LayerId> {
    stored.as_text()?.parse().ok()
}

/// An option is stored by name, so that a version which lacks it can say so.
pub fn encode_field(field: FieldId, value: &Value) -> Stored {
    match *value {
        Value::Bool(flag) => Stored::Bool(flag),
        Value::Number(number) => Stored::Number(number),
        Value::Vector(numbers) => Stored::Bytes(numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        Value::Choice(index) => field.kind().option(index).unwrap_or_default().into(),
        Value::Asset(asset) => Stored::Text(asset.map(|asset| asset.to_string()).unwrap_or_default()),
        Value::Text(ref text) => Stored::Text(text.to_string()),
    }
}

/// `None` for a field that nobody has set, and an error for a value that breaks the schema.
pub fn decode_field(field: FieldId, stored: &Stored) -> Result<Option<Value>, String> {
    let kind = field.kind();
    let value = match (kind, stored) {
        (_, Stored::Null) => return Ok(None),
        (_, &Stored::Bool(flag)) => Some(Value::Bool(flag)),
        (_, &Stored::Number(number)) => Some(Value::Number(number)),
        (_, Stored::Bytes(bytes)) => match bytes.as_chunks() {
            (&[x, y, z], []) => Some(Value::Vector([x, y, z].map(f64::from_le_bytes))),
            _ => None,
        },
        (FieldKind::Asset { .. }, Stored::Text(text)) if text.is_empty() => Some(Value::Asset(None)),
        (_, Stored::Text(text)) => Some(kind.from_json(&text.as_str().into())?),
    };
    let value = value.ok_or_else(|| format!("expected {}", kind.description()))?;
    kind.check(&value).map(|()| Some(value))
}
