//! How values are stored in registers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::Value as Stored;
use weft_format::{
    AssetId, EntityId, LayerId, Place, ScriptId, Tile,
    schema::{ComponentId, FieldId, FieldKind, Keyframe, Property, Value},
};

use crate::EntityField;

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

pub fn encode_tile(Tile { prefab, turn }: Tile) -> Stored {
    Stored::Bytes(prefab.0.into_iter().chain([turn]).collect())
}

/// `None` for a cell that nobody has painted.
pub fn decode_tile(stored: &Stored) -> Result<Option<Tile>, String> {
    match stored.as_bytes() {
        Some([0, 0, 0, 0, _]) => Ok(Some(Tile::ERASED)),
        Some(&[a, b, c, d, turn @ 0..4]) => Ok(Some(Tile { prefab: LayerId([a, b, c, d]), turn })),
        _ if stored.is_null() => Ok(None),
        _ => Err("expected a prefab and a turn".to_owned()),
    }
}

/// `None` hides a weaker layer's key.
pub fn encode_key(key: Option<Keyframe>) -> Stored {
    Stored::Text(key.map(|key| key.to_string()).unwrap_or_default())
}

/// `None` for a time that the layer says nothing of, and else as [`encode_key`] takes it.
pub fn decode_key(stored: &Stored) -> Result<Option<Option<Keyframe>>, String> {
    match stored {
        Stored::Null => Ok(None),
        Stored::Text(text) => (!text.is_empty()).then(|| text.parse()).transpose().map(Some),
        _ => Err("expected a key".to_owned()),
    }
}

/// `Script.module`.
pub fn module_field() -> FieldId {
    ComponentId::Script.field("module").expect("the schema declares it")
}

/// `Script.properties`.
pub fn properties_field() -> FieldId {
    ComponentId::Script.field("properties").expect("the schema declares it")
}

/// An option is stored by name, so that a version which lacks it can say so. A module, properties and keys need
/// [`Content::store`](crate::Content::store).
pub fn encode_field(field: FieldId, value: &Value) -> Stored {
    match *value {
        Value::Bool(flag) => Stored::Bool(flag),
        Value::Number(number) => Stored::Number(number),
        Value::Vector(numbers) => encode_vector(numbers),
        Value::Choice(index) => field.kind().option(index).unwrap_or_default().into(),
        Value::Asset(asset) => Stored::Text(asset.map(|asset| asset.to_string()).unwrap_or_default()),
        Value::Text(ref text) => Stored::Text(text.to_string()),
        Value::Entity(entity) => Stored::Text(entity.map(|entity| entity.to_string()).unwrap_or_default()),
        Value::Properties(_) | Value::Keys(_) => Stored::Null,
    }
}

/// `None` for a field that nobody has set, and an error for a value that breaks the schema. A module is given
/// as it is stored: see [`Scripts::resolve`](crate::Scripts::resolve).
pub fn decode_field(field: FieldId, stored: &Stored) -> Result<Option<Value>, String> {
    let kind = field.kind();
    let value = match (kind, stored) {
        (_, Stored::Null) => return Ok(None),
        (_, &Stored::Bool(flag)) => Some(Value::Bool(flag)),
        (_, &Stored::Number(number)) => Some(Value::Number(number)),
        (_, Stored::Bytes(bytes)) => decode_vector(bytes).map(Value::Vector),
        (FieldKind::Asset { .. }, Stored::Text(text)) if text.is_empty() => Some(Value::Asset(None)),
        (FieldKind::Entity, Stored::Text(text)) if text.is_empty() => Some(Value::Entity(None)),
        (FieldKind::Script, Stored::Text(id)) if id.parse::<ScriptId>().is_ok() => {
            return Ok(Some(Value::Text(id.as_str().into())));
        }
        (_, Stored::Text(text)) => Some(kind.from_json(&text.as_str().into())?),
    };
    let value = value.ok_or_else(|| format!("expected {}", kind.description()))?;
    kind.check(&value).map(|()| Some(value))
}

/// For a script's property or a tunable. An id has a letter before it that tells its kind.
pub fn encode_property(property: &Property) -> Stored {
    match *property {
        Property::Bool(flag) => Stored::Bool(flag),
        Property::Number(number) => Stored::Number(number),
        Property::Text(ref text) => Stored::Text(text.to_string()),
        Property::Vector(numbers) => encode_vector(numbers),
        Property::Entity(entity) => Stored::Bytes([b"e".as_slice(), &entity.0].concat()),
        Property::Asset(asset) => Stored::Bytes([b"a".as_slice(), &asset.0].concat()),
    }
}

/// `None` for one that nobody has set, and an error for a value that no property can have.
pub fn decode_property(stored: &Stored) -> Result<Option<Property>, String> {
    let property = match stored {
        Stored::Null => return Ok(None),
        &Stored::Bool(flag) => Property::Bool(flag),
        &Stored::Number(number) => Property::Number(number),
        Stored::Text(text) => Property::Text(text.as_str().into()),
        Stored::Bytes(bytes) => match <[u8; 9]>::try_from(bytes.as_slice()) {
            Ok([b'e', id @ ..]) => Property::Entity(EntityId(id)),
            Ok([b'a', id @ ..]) => Property::Asset(AssetId(id)),
            _ => Property::Vector(decode_vector(bytes).ok_or("expected a vector, an entity or an asset")?),
        },
    };
    property.check().map(|()| Some(property))
}

/// A stored value with the entity that it refers to replaced. Any other value comes back as it is.
pub fn map_reference(field: EntityField, stored: &Stored, map: impl Fn(EntityId) -> EntityId) -> Stored {
    match field {
        EntityField::Field(field) if let Ok(Some(Value::Entity(entity))) = decode_field(field, stored) => {
            encode_field(field, &Value::Entity(entity.map(map)))
        }
        EntityField::Property(_) if let Ok(Some(Property::Entity(entity))) = decode_property(stored) => {
            encode_property(&Property::Entity(map(entity)))
        }
        _ => stored.clone(),
    }
}

fn encode_vector(numbers: [f64; 3]) -> Stored {
    Stored::Bytes(numbers.iter().flat_map(|number| number.to_le_bytes()).collect())
}

fn decode_vector(bytes: &[u8]) -> Option<[f64; 3]> {
    match bytes.as_chunks() {
        (&[x, y, z], []) => Some([x, y, z].map(f64::from_le_bytes)),
        _ => None,
    }
}
