//! What a project holds for its games besides entities and assets: scripts, tunables, bindings and tiles.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{Edit, LayerId, Package, ScriptId, TilePrefab, schema::Properties};

/// The same in every scene of a workspace. Clones share their texts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gameplay {
    pub scripts: BTreeMap<ScriptId, ScriptSource>,
    pub settings: Arc<GameSettings>,
    /// Each prefab that any cell holds, by the id that the cell has for it.
    pub tiles: BTreeMap<LayerId, TilePrefab>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptSource {
    /// Such as `scripts.Spin`. No other script of the workspace has it, in any letter case.
    pub module: Arc<str>,
    /// With LF line ends.
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameSettings {
    pub tunables: Properties,
    /// The controls of each action that the project adds or binds anew. [`crate::input`] has the others.
    pub bindings: BTreeMap<Arc<str>, Vec<Arc<str>>>,
    /// By name.
    pub packages: BTreeMap<Arc<str>, Arc<Package>>,
}

impl GameSettings {
    /// The one that a module came with.
    pub fn package_of(&self, module: &str) -> Option<(&Arc<str>, &Arc<Package>)> {
        self.packages.iter().find(|(_, package)| package.modules.contains_key(module))
    }
}

impl Gameplay {
    /// Applies the part of an edit that concerns it.
    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Script { id, script: Some(script) } => drop(self.scripts.insert(*id, script.clone())),
            Edit::Script { id, script: None } => drop(self.scripts.remove(id)),
            Edit::Settings(settings) => self.settings = settings.clone(),
            Edit::TilePrefab { id, prefab: Some(prefab) } => drop(self.tiles.insert(*id, prefab.clone())),
            Edit::TilePrefab { id, prefab: None } => drop(self.tiles.remove(id)),
            _ => {}
        }
    }

    pub fn script(&self, module: &str) -> Option<(ScriptId, &ScriptSource)> {
        self.scripts.iter().find(|(_, script)| &*script.module == module).map(|(&id, script)| (id, script))
    }
}

impl ScriptSource {
    pub const MAX_BYTES: usize = 1 << 20;
    pub const MAX_NAME_BYTES: usize = 100;

    /// The `Name` of `scripts.Name`, if it is letters, digits and `_`.
    pub fn name_of(module: &str) -> Option<&str> {
        let is_plain = |name: &&str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        module.strip_prefix("scripts.").filter(|name| (1..=Self::MAX_NAME_BYTES).contains(&name.len())).filter(is_plain)
    }

    /// The inverse of [`Self::file_of`].
    pub fn module_of(file: &str) -> Option<String> {
        let name = file.strip_prefix("Scripts/")?.strip_suffix(".lua")?;
        Some(if name.contains('.') { name.to_owned() } else { format!("scripts.{name}") })
    }

    /// Where a module shows in the project folder.
    pub fn file_of(module: &str) -> String {
        format!("Scripts/{}.lua", module.strip_prefix("scripts.").unwrap_or(module))
    }
}

/// A line of the console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct ScriptMessage {
    pub kind: ScriptMessageKind,
    /// Such as `Scripts/Spin.lua`. Empty if no script is to blame.
    pub file: String,
    /// From 1.
    pub line: Option<u32>,
    pub message: String,
    #[ts(type = "number")]
    pub tick: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum ScriptMessageKind {
    Print,
    Warning,
    Error,
}

impl std::fmt::Display for ScriptMessage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", _) => write!(formatter, "{}", self.message),
            (file, None) => write!(formatter, "{file}: {}", self.message),
            (file, Some(line)) => write!(formatter, "{file}:{line}: {}", self.message),
        }
    }
}
