//! The files that tell the Lua language server about Weft's API.

use std::sync::LazyLock;

use weft_store::write_atomically;

use super::{
    record::{Entry, Record},
    writing::Pass,
};
use crate::{Error, Folder, Result};

const DEFINITIONS_FILE: &str = "Types/weft.lua";
const CONFIGURATION_FILE: &str = ".luarc.json";
const CONFIGURATION: &str = r#"{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "debug": "disable", "io": "disable", "os": "disable" },
  "workspace.library": ["Types"],
  "workspace.ignoreDir": [".weft", "Assets"],
  "workspace.checkThirdParty": false
}
"#;

static DEFINITIONS: LazyLock<(String, Entry)> = LazyLock::new(|| {
    let text = weft_simulation::definitions();
    let entry = Entry { hash: blake3::hash(text.as_bytes()), source: Some("definitions".to_owned()) };
    (text, entry)
});

/// False after an update of Weft has changed the API.
pub(super) fn is_current(folder: &Folder, record: &Record) -> bool {
    record.files.get(DEFINITIONS_FILE) == Some(&DEFINITIONS.1) && has_configuration(folder)
}

/// The configuration is the person's to change, so it is only written where there is none.
pub(super) fn write(folder: &Folder, pass: &mut Pass<'_>) -> Result<()> {
    if !has_configuration(folder) {
        let path = folder.root().join(CONFIGURATION_FILE);
        write_atomically(&path, CONFIGURATION.as_bytes()).map_err(|error| Error::io(&path, error))?;
    }
    let (text, entry) = &*DEFINITIONS;
    pass.put(DEFINITIONS_FILE.to_owned(), entry.clone(), || Ok(text.clone().into_bytes()))
}

fn has_configuration(folder: &Folder) -> bool {
    folder.root().join(CONFIGURATION_FILE).symlink_metadata().is_ok()
}
