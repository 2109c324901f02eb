//! The scripts, tunables and input bindings, as the panels list them.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{
    GameSettings, Gameplay, ScriptId, ScriptSource,
    input::{DEFAULT_BINDINGS, controls},
};
use weft_script::PropertyKind;

use crate::transaction::kind_of;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ScriptEntry {
    pub id: ScriptId,
    /// Such as `scripts.Spin`.
    pub module: String,
    /// Such as `Scripts/Spin.lua`.
    pub file: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct GameSettingsReport {
    pub tunables: Vec<TunableReport>,
    /// The actions that every game has, and then the project's own.
    pub bindings: Vec<BindingReport>,
    /// The name of every key and button.
    pub controls: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TunableReport {
    pub name: String,
    pub kind: PropertyKind,
    pub value: Json,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BindingReport {
    pub action: String,
    pub controls: Vec<String>,
    /// Whether every game has it.
    pub built_in: bool,
    /// Whether the project binds it.
    pub changed: bool,
}

impl ScriptEntry {
    pub(super) fn all(gameplay: &Gameplay) -> Vec<Self> {
        let entry = |(&id, ScriptSource { module, .. }): (&ScriptId, &ScriptSource)| Self {
            id,
            module: module.to_string(),
            file: ScriptSource::file_of(module),
        };
        let mut entries: Vec<Self> = gameplay.scripts.iter().map(entry).collect();
        entries.sort_by_cached_key(|entry| entry.module.to_lowercase());
        entries
    }
}

impl GameSettingsReport {
    pub(crate) fn of(settings: &GameSettings) -> Self {
        let tunables = settings.tunables.iter().map(|(name, value)| TunableReport {
            name: name.to_string(),
            kind: kind_of(value),
            value: value.to_json(),
        });
        let usual = |action: &str| DEFAULT_BINDINGS.iter().find(|&&(name, _)| name == action).map(|&(_, it)| it);
        let own = settings.bindings.keys().map(|action| &**action).filter(|action| usual(action).is_none());
        let bindings = DEFAULT_BINDINGS.iter().map(|&(action, _)| action).chain(own).map(|action| {
            let bound = settings.bindings.get(action);
            let controls = match bound {
                Some(controls) => controls.iter().map(ToString::to_string).collect(),
                None => usual(action).unwrap_or_default().iter().map(ToString::to_string).collect(),
            };
            let (built_in, changed) = (usual(action).is_some(), bound.is_some());
            BindingReport { action: action.to_owned(), controls, built_in, changed }
        });
        Self {
            tunables: tunables.collect(),
            bindings: bindings.collect(),
            controls: controls().map(str::to_owned).collect(),
        }
    }
}
