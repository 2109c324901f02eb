//! What an editor can learn of a script without a game.

use weft_format::{Gameplay, ScriptMessage, ScriptMessageKind, ScriptSource};

use crate::{DeclaredProperty, Fault, ModuleKind, Scripts};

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
    let scripts = match Scripts::new() {
        Ok(scripts) => scripts,
        Err(error) => {
            return Checked { problems: vec![Fault::of(&error, module, 1).into_message(0)], ..Checked::default() };
        }
    };
    scripts.sync(gameplay);
    let loaded = scripts.try_text(module, text);
    let file = ScriptSource::file_of(module);
    let mut problems = scripts.take_messages(0);
    problems.retain(|message| message.kind == ScriptMessageKind::Error && message.file == file);
    Checked {
        problems,
        kind: loaded.as_ref().map(|module| module.kind),
        properties: loaded.map(|module| module.properties.clone()).unwrap_or_default(),
    }
}
