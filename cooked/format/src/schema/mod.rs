//! Every component, declared once.
//!
//! Validation, the inspector, USD attributes, the cooked encoding, JSON Schema and the reference page all read these
//! declarations. To add a component or a field, append it in `builtin.rs`.

mod builtin;
mod declare;
mod json_schema;
mod keys;
mod methods;
mod property;
mod value;

pub use builtin::*;
pub use json_schema::json_schema;
pub use keys::{Easing, KeyTime, KeyValue, Keyed, Keyframe, Keys, MAX_KEYS, value_at};
pub use methods::tidy;
pub use property::{MAX_PROPERTIES, Properties, Property};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub(crate) use value::number;
pub use value::{MAX_TEXT_BYTES, Value};

use crate::{AssetKind, Components, choose_among};

#[derive(Debug, Serialize, TS)]
pub struct ComponentSchema {
    pub name: &'static str,
    pub help: &'static str,
    #[ts(as = "Vec<FieldSchema>")]
    pub fields: &'static [FieldSchema],
}

#[derive(Debug, Serialize, TS)]
pub struct FieldSchema {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: FieldKind,
}

/// A field's type, default and range.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FieldKind {
    Bool {
        default: bool,
    },
    Number {
        default: f64,
        min: f64,
        max: f64,
        unit: &'static str,
    },
    /// Three numbers, written and merged as one value.
    Vector {
        default: [f64; 3],
        min: f64,
        max: f64,
        unit: &'static str,
    },
    /// Linear RGB, each from 0 to 1.
    Color {
        default: [f64; 3],
    },
    /// The first option is the default.
    Choice {
        #[ts(as = "Vec<String>")]
        options: &'static [&'static str],
    },
    /// The id of an asset of this kind, or null.
    Asset {
        kind: AssetKind,
    },
    /// One line, which is empty by default.
    Text,
    /// The id of an entity of the same scene, or null.
    Entity,
    /// A module's name, such as `scripts.Spin`, or an empty text. Documents store the script's id.
    Script,
    /// Named values. Documents store each on its own, so they merge and are overridden one by one.
    Properties,
    /// A text that may have line breaks.
    Lines,
    /// A track's keys. Documents store each on its own too.
    Keys,
}

/// What can have a component.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Entities,
    Assets,
}

/// A component's fields as a struct, with the defaults filled in.
pub trait Component {
    const ID: ComponentId;

    fn read(components: &Components) -> Self;
}

impl ComponentId {
    /// Those that an entity can have.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::owned_by(Owner::Entities)
    }

    /// Those that an asset can have.
    pub fn of_assets() -> impl Iterator<Item = Self> + Clone {
        Self::owned_by(Owner::Assets)
    }

    fn owned_by(owner: Owner) -> impl Iterator<Item = Self> + Clone {
        SCHEMAS.iter().filter(move |entry| entry.1 == owner).map(|entry| entry.0)
    }

    pub fn schema(self) -> &'static ComponentSchema {
        &SCHEMAS[self as usize].2
    }

    pub fn name(self) -> &'static str {
        self.schema().name
    }

    /// Whether an entity can be without it.
    pub fn is_optional(self) -> bool {
        self != Self::Transform
    }

    /// Among those that an entity can have.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|component| component.name() == name)
    }

    /// Like [`Self::named`], with a message for people when there is none.
    pub fn find(name: &str) -> Result<Self, String> {
        let names = Self::all().map(Self::name);
        Self::named(name).ok_or_else(|| format!("there is no component {name:?}{}", choose_among(name, names)))
    }

    pub fn fields(self) -> impl Iterator<Item = FieldId> {
        (0..self.schema().fields.len()).map(move |index| FieldId { component: self, index: index as u8 })
    }

    pub fn field(self, name: &str) -> Option<FieldId> {
        self.fields().find(|field| field.name() == name)
    }

    /// For a name that the code spells out.
    ///
    /// # Panics
    /// If the schema has no such field.
    pub fn known_field(self, name: &'static str) -> FieldId {
        self.field(name).expect("the schema declares it")
    }

    /// Like [`Self::field`], with a message for people when there is none.
    pub fn find_field(self, name: &str) -> Result<FieldId, String> {
        let names = self.fields().map(FieldId::name);
        self.field(name).ok_or_else(|| format!("{} has no field {name:?}{}", self.name(), choose_among(name, names)))
    }
}

/// One field of one component. It always names a field that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "(ComponentId, u8)", into = "(ComponentId, u8)")]
pub struct FieldId {
    component: ComponentId,
    index: u8,
}

impl FieldId {
    pub const TRANSLATION: Self = Self { component: ComponentId::Transform, index: 0 };
    pub const ROTATION: Self = Self { component: ComponentId::Transform, index: 1 };
    pub const SCALE: Self = Self { component: ComponentId::Transform, index: 2 };
    pub const KEYS: Self = Self { component: ComponentId::Track, index: 2 };

    pub fn component(self) -> ComponentId {
        self.component
    }

    pub fn schema(self) -> &'static FieldSchema {
        &self.component.schema().fields[usize::from(self.index)]
    }

    pub fn name(self) -> &'static str {
        self.schema().name
    }

    pub fn kind(self) -> &'static FieldKind {
        &self.schema().kind
    }

    /// Whether a running world can hold the value. That is a little more than [`FieldKind::check`] lets a person
    /// enter: things fall out of range, and a module may be named after a script that is gone.
    pub(crate) fn admits(self, value: &Value) -> bool {
        match (self.kind(), value) {
            (_, Value::Vector(numbers)) if self.component == ComponentId::Transform => {
                numbers.iter().all(|number| number.is_finite())
            }
            (FieldKind::Script, Value::Text(_)) => true,
            (kind, _) => kind.check(value).is_ok(),
        }
    }
}

impl From<FieldId> for (ComponentId, u8) {
    fn from(FieldId { component, index }: FieldId) -> Self {
        (component, index)
    }
}

impl TryFrom<(ComponentId, u8)> for FieldId {
    type Error = &'static str;

    fn try_from((component, index): (ComponentId, u8)) -> Result<Self, Self::Error> {
        component.fields().nth(index.into()).ok_or("no such field")
    }
}

impl std::fmt::Display for FieldId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}.{}", self.component.name(), self.name())
    }
}
