//! The ops, as people and programs write them.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use ts_rs::TS;
use weft_format::schema::Easing;
pub use weft_stage::Loading;

use super::Fields;

/// Makes an entity. The last part of the path is its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Add {
    pub path: String,
    #[serde(default)]
    #[ts(optional, as = "Option<BTreeMap<String, BTreeMap<String, Json>>>")]
    pub components: Map<String, Json>,
    /// Makes it an instance of this prefab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub prefab: Option<String>,
    /// The instance's variant in each of these sets.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(optional, as = "Option<BTreeMap<String, String>>")]
    pub variants: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    #[schemars(with = "Option<String>", extend("enum" = ["reference", "payload", "unloaded"]))]
    pub loading: Option<Loading>,
}

/// Adds the component if need be, and writes only the fields given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub entity: String,
    pub component: String,
    #[serde(default)]
    #[ts(optional, as = "Option<BTreeMap<String, Json>>")]
    pub data: Fields,
}

/// Takes the layer's values off fields: those named, or else all of the component's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clear {
    pub entity: String,
    pub component: String,
    #[serde(default)]
    #[ts(optional)]
    pub fields: Option<Vec<String>>,
}

/// Takes a component off an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remove {
    pub entity: String,
    pub component: String,
}

/// Makes an entity the last child of another, keeping its world pose. With `before` it also reorders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reparent {
    pub entity: String,
    pub parent: String,
    /// The child of `parent` to go ahead of. Null is the end, even under the parent that it has.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub before: Option<Option<String>>,
}

/// Tells null from a field that is left out.
fn given<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Puts entities under a new one, which takes the place of the first among its siblings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub entities: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
    /// Its position in the world. Else the first entity's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub at: Option<[f64; 3]>,
}

/// Paints cells of a tile layer, or erases them. The entity gets a `TileLayer` if need be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PaintTiles {
    pub entity: String,
    /// Null erases.
    #[serde(deserialize_with = "Option::deserialize")]
    pub prefab: Option<String>,
    /// Degrees about Y, in steps of 90.
    #[serde(default)]
    #[ts(optional, as = "Option<i32>")]
    pub turn: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<Vec<[i16; 3]>>")]
    pub cells: Vec<[i16; 3]>,
    /// Two opposite corners of a box of cells, which includes both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub area: Option<[[i16; 3]; 2]>,
}

/// Sets, moves or removes one key of a timeline. The `Timeline` and the `Track` are made if need be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyOp {
    pub timeline: String,
    /// The entity that the key changes.
    pub entity: String,
    /// Such as `Transform.translation`, or `cut` to look through a camera.
    pub field: String,
    /// In seconds. It is rounded to a tick.
    pub time: f64,
    /// Else that of the key that is there, or what the field has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub value: Option<Json>,
    /// Of the way to the next key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    #[schemars(with = "Option<String>", extend("enum" = ["linear", "smooth", "easeIn", "easeOut", "step"]))]
    pub easing: Option<Easing>,
    /// Moves the key to this time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub to: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(optional, as = "Option<bool>")]
    pub remove: bool,
}

/// Places a ready screen of game UI under the scene's root. It becomes a prefab of the project the first time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddKit {
    pub kit: Kit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Kit {
    /// It brings the settings along.
    Menu,
    Settings,
    TouchControls,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rename {
    pub entity: String,
    pub name: String,
}

/// Deletes an entity with its descendants. A part of an instance is hidden instead, as is an entity in a sublayer or
/// variant that does not define it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Delete {
    pub entity: String,
}

/// Copies an entity with its descendants, beside the original.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Duplicate {
    pub entity: String,
    /// Else the original's, with the next free number.
    #[serde(default)]
    #[ts(optional)]
    pub name: Option<String>,
}

/// Makes many copies of an entity with its descendants, beside the original.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(rename = "PlaceCopies")]
pub struct Place {
    pub entity: String,
    pub copies: Vec<Placing>,
}

/// One copy. What is left out is as the original has it, and the name gets a number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct Placing {
    pub name: Option<String>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 3]>,
    pub scale: Option<[f64; 3]>,
}

/// Adds a model, an image, a sound or a font. Later ops can name it by its file's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct ImportOp {
    /// A relative path starts at the project.
    pub file: PathBuf,
    /// The path of a new entity that shows the model, or of an entity to put one under.
    pub at: Option<String>,
    /// Under `Assets/`.
    pub folder: Option<String>,
    /// The asset that the file is the next version of.
    pub replace: Option<String>,
}

/// Shows an entity that was hidden, or hides one with its descendants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Activate {
    pub entity: String,
    pub active: bool,
}

/// Moves the layer's values for an entity to another layer: those named, or else all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveOverride {
    pub entity: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub component: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fields: Option<Vec<String>>,
    pub to: String,
}

/// Changes a scene's sublayers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LayerOp {
    pub action: LayerAction,
    pub name: String,
    /// For `rename`, the new name. For `merge`, the layer to merge into; else the next one down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub to: Option<String>,
    /// For `move`: its new position among the sublayers, where 0 is the strongest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub index: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum LayerAction {
    /// Above the other sublayers.
    #[default]
    Add,
    Remove,
    Rename,
    #[serde(alias = "reorder")]
    Move,
    Mute,
    Unmute,
    /// Takes out all that the layer holds, and keeps the layer.
    Clear,
    Merge,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabOp {
    pub action: PrefabAction,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub entity: Option<String>,
    /// For `make`, in place of `entity`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub entities: Option<Vec<String>>,
    /// For `make`: the prefab's name. Else the entity's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
    /// For `apply` and `revert`: only this component of this entity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub component: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fields: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum PrefabAction {
    /// Makes a prefab of entities, and leaves an instance in their place.
    #[default]
    Make,
    /// Writes the overrides of an instance, or of one part, to the prefab.
    Apply,
    /// Drops the overrides of an instance, or of one part. An instance keeps its pose and its variants.
    Revert,
    /// Turns an instance into ordinary entities. Instances inside it stay instances.
    Unpack,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VariantOp {
    pub action: VariantAction,
    pub set: String,
    /// Without it, `select` goes back to the prefab's choice and `remove` takes the whole set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
    /// An instance. Without it, the op is about the prefab that the transaction is applied to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub entity: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum VariantAction {
    #[default]
    Add,
    Remove,
    Select,
}

/// Says how an instance brings in its prefab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Load {
    pub entity: String,
    #[schemars(with = "String", extend("enum" = ["reference", "payload", "unloaded"]))]
    pub loading: Loading,
}

/// Changes the project's assets, whatever scene and layer the transaction is for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetOp {
    pub action: AssetAction,
    /// Its id, path or name. Every action but `addMaterial` needs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub asset: Option<String>,
    /// For `addMaterial` and `rename`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
    /// For `addMaterial` and `move`: such as `Props/Wood`, or empty for the top.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub folder: Option<String>,
    /// For `set` and `clear`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub component: Option<String>,
    /// For `set`, and for `addMaterial` the fields of its `Material`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional, as = "Option<BTreeMap<String, Json>>")]
    pub data: Option<Fields>,
    /// For `clear`. Else all of the component's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fields: Option<Vec<String>>,
    /// For `delete`: even if something uses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub force: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AssetAction {
    #[default]
    AddMaterial,
    Set,
    Clear,
    Rename,
    Move,
    /// A model's prefab goes with it.
    Delete,
}

/// Changes one of the project's scripts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScriptOp {
    #[serde(default)]
    #[ts(optional, as = "Option<ScriptAction>")]
    pub action: ScriptAction,
    /// Such as `scripts.Spin`. `Spin` and `Scripts/Spin.lua` mean the same.
    pub module: String,
    /// For `write` and `add`: the whole text. Only what differs is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub contents: Option<String>,
    /// The text that `contents` was made from. What others have written since then stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub base: Option<String>,
    /// In place of `contents`: the name of an example to start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub example: Option<String>,
    /// For `write` and `add`: entities that are to run it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<Vec<String>>")]
    pub attach: Vec<String>,
    /// For `rename`: the new module.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub to: Option<String>,
    /// For `delete`: even if an entity runs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub force: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ScriptAction {
    /// Makes the script if need be.
    #[default]
    Write,
    /// Like `write`, and refuses a script that is there already.
    Add,
    Rename,
    Delete,
}

/// Sets a value that every script can read with `world:tunable(name)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetTunable {
    pub name: String,
    /// True or false, a number, a text, three numbers or `{"asset": …}`. Null removes the tunable.
    pub value: Json,
}

/// Says which keys and buttons make an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bind {
    pub action: String,
    /// Null gives one of Weft's actions its usual controls back, and removes any other.
    #[serde(deserialize_with = "Option::deserialize")]
    pub controls: Option<Vec<String>>,
}
