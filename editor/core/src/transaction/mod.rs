//! Transactions: lists of ops that apply whole or not at all.

mod assets;
mod clipping;
mod copying;
mod declarations;
mod drafting;
mod entities;
mod fault;
mod fields;
mod gameplay;
mod grouping;
mod importing;
mod intake;
mod keys;
mod kits;
mod labels;
mod layers;
mod models;
mod names;
mod overrides;
mod packages;
mod placing;
mod prefabs;
mod properties;
mod references;
mod run;
mod scripts;
mod tiles;
mod usage;
mod variants;
mod vocabulary;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use ts_rs::TS;
use weft_format::{EntityId, Revision, choose_among};

pub(crate) use self::{
    assets::{check_folder, find_asset, neighbours},
    clipping::Clipping,
    declarations::{kind_of, suits},
    drafting::{Draft, Drafting},
    fields::checked_values,
    importing::Arrival,
    intake::{Disk, Edited, Intake, distance},
    keys::find_track,
    layers::find_layer,
    models::{deleted_model_prefab, model_prefab},
    names::{check_file_name, find_scene, free_name, numbered},
    scripts::{check_script_name, find_any_script, find_script, is_script_path, source_of},
    usage::{all_script_uses, named_assets, named_entities, uses},
};
pub use self::{usage::AssetUse, vocabulary::*};
use crate::{Error, Result, from_json};

pub(crate) const MAX_OPS: usize = 200_000;
/// In one scene, with the parts of its instances.
pub(crate) const MAX_ENTITIES: usize = 2_000_000;
/// How many ancestors an op may give an entity.
pub const MAX_DEPTH: usize = 200;
/// How many cells one op may paint.
pub(crate) const MAX_CELLS: usize = 1 << 20;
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
    /// Where the ops that name no layer go. Else the scene's root layer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub layer: Option<String>,
    /// Each sees the ones before it.
    pub ops: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    #[serde(flatten)]
    pub op: Op,
    /// A sublayer's name, a variant as `Set=Name`, or `root`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub layer: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Applied {
    pub revision: Revision,
    pub warnings: Vec<String>,
    /// The entity that each `add`, `duplicate`, `group` and making of a prefab gave.
    pub added: Vec<EntityId>,
}

macro_rules! ops {
    ($($op:ident = $name:literal,)*) => {
        /// Wherever an op names an entity, it takes a path or an id.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, schemars::JsonSchema)]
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
                        let message = format!("there is no op {name:?}{}", choose_among(name, [$($name),*]));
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
    Place = "place",
    Group = "group",
    PaintTiles = "tiles",
    KeyOp = "key",
    AddKit = "kit",
    Activate = "activate",
    MoveOverride = "moveOverride",
    LayerOp = "layer",
    PrefabOp = "prefab",
    VariantOp = "variant",
    Load = "load",
    AssetOp = "asset",
    ImportOp = "import",
    ScriptOp = "script",
    SetTunable = "tunable",
    Bind = "binding",
}

impl Transaction {
    pub fn new(label: impl Into<String>, ops: impl IntoIterator<Item = impl Into<Op>>) -> Self {
        let ops = ops.into_iter().map(|op| Step { op: op.into(), layer: None }).collect();
        Self { label: Some(label.into()), layer: None, ops }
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
            let [name, layer] =
                ["op", "layer"].map(|key| op.as_object_mut().and_then(|fields| fields.shift_remove(key)));
            let layer = layer.map(|layer| from_json(layer, &format!("{path}.layer"))).transpose()?.flatten();
            match name {
                Some(Json::String(name)) => Ok(Step { op: Op::from_json(&name, op, &path)?, layer }),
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
            (_, [step]) => step.op.label(),
            (_, ops) => format!("{} edits", ops.len()),
        }
    }
}
