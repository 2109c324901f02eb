//! Reading the project's scripts. The `script` op changes them.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{Revision, ScriptId, ScriptMessage, ScriptSource};
pub use weft_script::EXAMPLES;
use weft_script::{Checked, DeclaredProperty, ModuleKind, PropertyKind};

use crate::{
    command,
    transaction::{AssetUse, all_script_uses, find_script, source_of},
};

#[derive(Serialize, Deserialize, TS)]
pub struct ListScripts {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ScriptList {
    pub revision: Revision,
    /// In order of module.
    pub scripts: Vec<ScriptReport>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ScriptReport {
    pub id: ScriptId,
    pub module: String,
    pub file: String,
    pub kind: ScriptKind,
    pub properties: Vec<PropertyReport>,
    /// Why it does not load.
    pub problems: Vec<ScriptMessage>,
    /// Of the variables that it keeps state in, which no capsule holds.
    pub warnings: Vec<ScriptMessage>,
    /// The entities that run it, in every scene and prefab.
    pub users: Vec<AssetUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ScriptKind {
    Behavior,
    System,
    /// It only shares code.
    Library,
    Broken,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PropertyReport {
    pub name: String,
    pub kind: PropertyKind,
    pub default: Json,
}

command!("listScripts": ListScripts => ScriptList, |_, project, target| {
    let (gameplay, mut uses, revision) = project.at(target, |editor, at| {
        let gameplay = editor.stage(at)?.scene().gameplay().clone();
        Ok((gameplay, all_script_uses(editor.content(at.workspace)?), editor.revision(at.workspace)))
    })?;
    let report = |(&id, ScriptSource { module, text }): (&ScriptId, &ScriptSource)| {
        ScriptReport::new(id, module, weft_script::check(module, text, &gameplay), uses.remove(&id).unwrap_or_default())
    };
    let mut scripts: Vec<ScriptReport> = gameplay.scripts.iter().map(report).collect();
    scripts.sort_by_cached_key(|script| script.module.to_lowercase());
    Ok(ScriptList { revision, scripts })
});

impl ScriptReport {
    fn new(id: ScriptId, module: &str, checked: Checked, users: Vec<AssetUse>) -> Self {
        let Checked { problems, warnings, kind, properties } = checked;
        let kind = match kind {
            Some(ModuleKind::Behavior) => ScriptKind::Behavior,
            Some(ModuleKind::System) => ScriptKind::System,
            None if problems.is_empty() => ScriptKind::Library,
            None => ScriptKind::Broken,
        };
        let property = |DeclaredProperty { name, kind, default }| PropertyReport {
            name,
            kind,
            default: default.map_or(Json::Null, |value| value.to_json()),
        };
        let (file, properties) = (ScriptSource::file_of(module), properties.into_iter().map(property).collect());
        Self { id, module: module.to_owned(), file, kind, properties, problems, warnings, users }
    }
}

#[derive(Serialize, Deserialize, TS)]
pub struct ReadScript {
    /// Or its name, file or id.
    pub module: String,
    /// A change's id or a version's name. Else the script as it is now.
    #[ts(optional = nullable)]
    pub at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ScriptContents {
    pub id: ScriptId,
    pub module: String,
    pub file: String,
    pub contents: String,
}

command!("readScript": ReadScript => ScriptContents, |ReadScript { module, at: point }, project, target| {
    let (id, ScriptSource { module, text }) = project.at(target, |editor, at| match point {
        Some(point) => editor.script_at(at, editor.find_change(&point)?, &module),
        None => {
            let scripts = editor.content(at.workspace)?.scripts();
            find_script(scripts, &module).map(|id| (id, source_of(scripts, id)))
        }
    })?;
    Ok(ScriptContents { id, file: ScriptSource::file_of(&module), module: module.to_string(), contents: text.to_string() })
});
