//! What an editor can learn of a script without a game.

use mlua::{Lua, LuaOptions, StdLib};
use weft_format::{Gameplay, ScriptMessage, ScriptMessageKind, ScriptSource};

use crate::{DeclaredProperty, Fault, ModuleKind, Scripts, keeping::kept_variables, loader};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checked {
    /// Those in the script's own file. Empty if it loads.
    pub problems: Vec<ScriptMessage>,
    /// Of the variables that it keeps state in.
    pub warnings: Vec<ScriptMessage>,
    /// `None` if it does not load, or only shares code.
    pub kind: Option<ModuleKind>,
    /// In name order.
    pub properties: Vec<DeclaredProperty>,
}

/// Runs the top level of `text` as `module` in a sandbox of its own, where it can require the scripts of `gameplay`.
pub fn check(module: &str, text: &str, gameplay: &Gameplay) -> Checked {
    let loaded = Scripts::new().map_err(|error| Fault::of(&error, module, 1)).and_then(|scripts| {
        scripts.sync(gameplay);
        let loaded = scripts.try_text(module, text)?;
        Ok(loaded.map(|module| (module.kind, module.properties.clone())))
    });
    let checked = Checked { warnings: warnings(module, text), ..Checked::default() };
    match loaded {
        Ok(Some((kind, properties))) => Checked { kind: Some(kind), properties, ..checked },
        Ok(None) => checked,
        Err(fault) => Checked { problems: vec![within(module, fault).into_message(0)], ..Checked::default() },
    }
}

/// Why `text` does not compile as `module`. Nothing of it runs.
pub fn syntax_error(module: &str, text: &str) -> Option<ScriptMessage> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default());
    let compiled = lua.and_then(|lua| loader::chunk(&lua, module, text)?.into_function().map(drop));
    compiled.err().map(|error| Fault::of(&error, module, 1).into_message(0))
}

fn warnings(module: &str, text: &str) -> Vec<ScriptMessage> {
    let warning = |(name, line)| ScriptMessage {
        kind: ScriptMessageKind::Warning,
        file: ScriptSource::file_of(module),
        line: Some(line),
        message: format!(
            "a capsule does not hold {name}: it starts afresh after a rewind, a shared moment or a reload; keep what \
             must last with world:state_set or world:entity_state_set"
        ),
        tick: 0,
    };
    let mut warnings = Vec::from_iter(kept_variables(text).into_iter().map(warning));
    warnings.sort_by_key(|warning| warning.line);
    warnings
}

/// A top level can fail in a function of another file, where an editor of this one would not show it.
fn within(module: &str, fault: Fault) -> Fault {
    let file = ScriptSource::file_of(module);
    if fault.file == file { fault } else { Fault { file, line: 1, message: fault.to_string() } }
}
