//! What an editor can learn of a script without a game.

use mlua::{Lua, LuaOptions, StdLib};
use weft_format::{Gameplay, ScriptMessage, ScriptSource};

use crate::{DeclaredProperty, Fault, ModuleKind, Scripts, loader};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checked {
    /// Those in the script's own file. Empty if it loads.
    pub problems: Vec<ScriptMessage>,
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
    match loaded {
        Ok(Some((kind, properties))) => Checked { problems: Vec::new(), kind: Some(kind), properties },
        Ok(None) => Checked::default(),
        Err(fault) => Checked { problems: vec![within(module, fault).into_message(0)], ..Checked::default() },
    }
}

/// Why `text` does not compile as `module`. Nothing of it runs.
pub fn syntax_error(module: &str, text: &str) -> Option<ScriptMessage> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default());
    let compiled = lua.and_then(|lua| loader::chunk(&lua, module, text)?.into_function().map(drop));
    compiled.err().map(|error| Fault::of(&error, module, 1).into_message(0))
}

/// A top level can fail in a function of another file, where an editor of this one would not show it.
fn within(module: &str, fault: Fault) -> Fault {
    let file = ScriptSource::file_of(module);
    if fault.file == file { fault } else { Fault { file, line: 1, message: fault.to_string() } }
}
