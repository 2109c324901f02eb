//! The layout of a project in registers. This is a stored format: it may gain keys, and none may change meaning.
//!
//! | Key | Value |
//! | --- | --- |
//! | `<entity>/<layer>/Entity.name` | text |
//! | `<entity>/<layer>/Entity.place` | parent and order; an entity exists once it has one |
//! | `<entity>/<layer>/Entity.deleted` | true |
//! | `<entity>/<layer>/<Component>` | true while the entity has the component |
//! | `<entity>/<layer>/<Component>.<field>` | the value that someone set |
//! | `asset:<asset>//name`, `files` | text; the asset's originals |
//! | `scene:<layer>//name`, `deleted` | text; true |
//! | `project//name`, `mainScene` | text; a layer's id |

use weft_doc::{Attachment, Key, Value as Stored};
use weft_format::{
    AssetId, EntityId, LayerId, Place,
    schema::{ComponentId, FieldId, FieldKind, Value},
};

/// A key that this version understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Entity(EntityId, LayerId, EntityField),
    Asset(AssetId, AssetField),
    Scene(LayerId, SceneField),
    MainScene,
    ProjectName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityField {
    Name,
    Place,
    Deleted,
    Component(ComponentId),
    Field(FieldId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetField {
    Name,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneField {
    Name,
    Deleted,
}

impl Register {
    pub fn parse(key: &Key) -> Option<Self> {
        // An id has one spelling. Were another read too, two registers would claim one field.
        if key.subject().bytes().chain(key.layer().bytes()).any(|byte| byte.is_ascii_uppercase()) {
            return None;
        }
        let (kind, id) = key.subject().split_once(':').unwrap_or(("", key.subject()));
        Some(match (kind, key.layer(), key.field()) {
            ("asset", "", "name") => Self::Asset(id.parse().ok()?, AssetField::Name),
            ("asset", "", Attachment::FIELD) => Self::Asset(id.parse().ok()?, AssetField::Files),
            ("scene", "", "name") => Self::Scene(id.parse().ok()?, SceneField::Name),
            ("scene", "", "deleted") => Self::Scene(id.parse().ok()?, SceneField::Deleted),
            (_, "", "mainScene") if key.subject() == "project" => Self::MainScene,
            (_, "", "name") if key.subject() == "project" => Self::ProjectName,
            (_, layer, field) => {
                Self::Entity(key.subject().parse().ok()?, layer.parse().ok()?, EntityField::parse(field)?)
            }
        })
    }

    pub fn key(&self) -> Key {
        match *self {
            Self::Entity(entity, layer, field) => Key::new(entity, layer, field),
            Self::Asset(asset, AssetField::Name) => Key::new(format_args!("asset:{asset}"), "", "name"),
            Self::Asset(asset, AssetField::Files) => Key::new(format_args!("asset:{asset}"), "", Attachment::FIELD),
            Self::Scene(layer, SceneField::Name) => Key::new(format_args!("scene:{layer}"), "", "name"),
            Self::Scene(layer, SceneField::Deleted) => Key::new(format_args!("scene:{layer}"), "", "deleted"),
            Self::MainScene => Key::new("project", "", "mainScene"),
            Self::ProjectName => Key::new("project", "", "name"),
        }
    }
}

impl EntityField {
    fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once('.') {
            Some(("Entity", "name")) => Self::Name,
            Some(("Entity", "place")) => Self::Place,
            Some(("Entity", "deleted")) => Self::Deleted,
            Some((component, field)) => Self::Field(ComponentId::named(component)?.field(field)?),
            None => Self::Component(ComponentId::named(text)?),
        })
    }
}

impl std::fmt::Display for EntityField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Name => formatter.write_str("Entity.name"),
            Self::Place => formatter.write_str("Entity.place"),
            Self::Deleted => formatter.write_str("Entity.deleted"),
            Self::Component(component) => formatter.write_str(component.name()),
            Self::Field(field) => field.fmt(formatter),
        }
    }
}

pub fn encode_place(place: &Place) -> Stored {
    postcard::to_stdvec(place).map_or(Stored::Null, Stored::Bytes)
}

pub fn decode_place(stored: &Stored) -> Option<Place> {
    postcard::from_bytes(stored.as_bytes()?).ok()
}

/// An option is stored by name, so that a version which lacks it can say so.
pub fn encode_field(field: FieldId, value: &Value) -> Stored {
    match *value {
        Value::Bool(flag) => Stored::Bool(flag),
        Value::Number(number) => Stored::Number(number),
        Value::Vector(numbers) => Stored::Bytes(numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        Value::Choice(index) => field.kind().option(index).unwrap_or_default().into(),
        Value::Asset(asset) => Stored::Text(asset.map(|asset| asset.to_string()).unwrap_or_default()),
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
        (FieldKind::Asset, Stored::Text(text)) if text.is_empty() => Some(Value::Asset(None)),
        (_, Stored::Text(text)) => Some(kind.from_json(&text.as_str().into())?),
    };
    let value = value.ok_or_else(|| format!("expected {}", kind.description()))?;
    kind.check(&value).map(|()| Some(value))
}
