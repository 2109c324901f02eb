//! Transactions: lists of ops that apply whole or not at all.

mod drafting;
mod names;
mod ops;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use ts_rs::TS;
use weft_format::{EntityId, Revision, did_you_mean};

pub(crate) use self::drafting::{Draft, Drafting};
pub(crate) use self::names::free_name;
use crate::{Error, Result, from_json};

pub const MAX_OPS: usize = 200_000;
/// How many ancestors an op may give an entity.
pub const MAX_DEPTH: usize = 200;
pub const MAX_NAME_BYTES: usize = 255;

/// Values by field name.
pub type Fields = Map<String, Json>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Transaction {
    /// Shown in history and beside Undo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub label: Option<String>,
    /// Each sees the ones before it.
    pub ops: Vec<Op>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Applied {
    pub revision: Revision,
    pub warnings: Vec<String>,
    /// The entity that each `add` and `duplicate` made.
    pub added: Vec<EntityId>,
}

macro_rules! ops {
    ($($op:ident = $name:literal,)*) => {
        /// Wherever an op names an entity, it takes a path or an id.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
        #[serde(tag = "op")]
        pub enum Op {
            $(#[serde(rename = $name)] $op($op),)*
        }

        impl Op {
            /// serde loses the path inside a tagged enum, so the tag is taken off here.
            fn from_json(name: &str, fields: Json, path: &str) -> Result<Self> {
                match name {
                    $($name => from_json(fields, path).map(Self::$op),)*
                    _ => {
                        let message = format!("there is no op {name:?}{}", did_you_mean(name, [$($name),*]));
                        Err(Error::invalid(message).at(format_args!("{path}.op")))
                    }
                }
            }
        }

        $(impl From<$op> for Op {
            fn from(op: $op) -> Self {
                Self::$op(op)
            }
        })*
    };
}

ops! {
    Add = "add",
    Set = "set",
    Clear = "clear",
    Remove = "remove",
    Reparent = "reparent",
    Rename = "rename",
    Delete = "delete",
    Duplicate = "duplicate",
}

/// Makes an entity. The last part of the path is its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Add {
    pub path: String,
    #[serde(default)]
    #[ts(optional, as = "Option<std::collections::BTreeMap<String, std::collections::BTreeMap<String, Json>>>")]
    pub components: Map<String, Json>,
}

/// Adds the component if need be, and writes only the fields given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub entity: String,
    pub component: String,
    #[serde(default)]
    #[ts(optional, as = "Option<std::collections::BTreeMap<String, Json>>")]
    pub data: Fields,
}

/// Returns fields to their defaults: those named, or else all of the component's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Clear {
    pub entity: String,
    pub component: String,
    #[serde(default)]
    #[ts(optional)]
    pub fields: Option<Vec<String>>,
}

/// Takes a component off an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Remove {
    pub entity: String,
    pub component: String,
}

/// Makes an entity the last child of another, keeping its world pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Reparent {
    pub entity: String,
    pub parent: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Rename {
    pub entity: String,
    pub name: String,
}

/// Deletes an entity with its descendants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Delete {
    pub entity: String,
}

/// Copies an entity with its descendants, beside the original.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Duplicate {
    pub entity: String,
    /// Else the original's, with the next free number.
    #[serde(default)]
    #[ts(optional)]
    pub name: Option<String>,
}

impl Op {
    fn label(&self) -> String {
        match self {
            Self::Add(Add { path, .. }) => format!("Add {path}"),
            Self::Set(Set { entity, component, .. }) => format!("Set {component} of {entity}"),
            Self::Clear(Clear { entity, component, .. }) => format!("Reset {component} of {entity}"),
            Self::Remove(Remove { entity, component }) => format!("Remove {component} from {entity}"),
            Self::Reparent(Reparent { entity, parent }) => format!("Move {entity} under {parent}"),
            Self::Rename(Rename { entity, name }) => format!("Rename {entity} to {name}"),
            Self::Delete(Delete { entity }) => format!("Delete {entity}"),
            Self::Duplicate(Duplicate { entity, .. }) => format!("Duplicate {entity}"),
        }
    }
}

impl Transaction {
    pub fn new(label: impl Into<String>, ops: impl IntoIterator<Item = impl Into<Op>>) -> Self {
        Self { label: Some(label.into()), ops: ops.into_iter().map(Into::into).collect() }
    }

    /// An error gives the path to what is wrong, such as `ops[1].entity`.
    pub fn from_json(mut json: Json) -> Result<Self> {
        if !json.is_object() {
            return Err(Error::invalid(r#"a transaction is an object such as {"label": "Add a crate", "ops": [...]}"#));
        }
        let ops = json.get_mut("ops").and_then(Json::as_array_mut).map(std::mem::take).unwrap_or_default();
        let envelope: Self = from_json(json, "")?;
        let op = |(index, mut op): (usize, Json)| {
            let path = format!("ops[{index}]");
            match op.as_object_mut().and_then(|fields| fields.shift_remove("op")) {
                Some(Json::String(name)) => Op::from_json(&name, op, &path),
                _ => {
                    Err(Error::invalid(r#"expected an object that names its op, such as {"op": "add", ...}"#).at(path))
                }
            }
        };
        Ok(Self { ops: ops.into_iter().enumerate().map(op).collect::<Result<_>>()?, ..envelope })
    }

    pub(crate) fn label(&self) -> String {
        match (&self.label, self.ops.as_slice()) {
            (Some(label), _) if !label.trim().is_empty() => label.clone(),
            (_, [op]) => op.label(),
            (_, ops) => format!("{} edits", ops.len()),
        }
    }
}
