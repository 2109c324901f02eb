//! A project's scripts, and the module that each one is.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock},
};

use weft_doc::{Burst, BurstId, Bursts, Key, Value};
use weft_format::{ScriptId, ScriptSource};

use crate::{Register, ScriptField, file_name};

/// What is kept of a name that gets a suffix.
const MAX_STEM_BYTES: usize = ScriptSource::MAX_NAME_BYTES - 30;

#[derive(Clone, Debug, Default)]
pub struct Scripts {
    entries: BTreeMap<ScriptId, Entry>,
    /// What [`Scripts::settle`] makes of the entries that are named and not deleted.
    modules: BTreeMap<ScriptId, Arc<str>>,
    /// The same by module, with letter case folded.
    ids: HashMap<String, ScriptId>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    name: Option<String>,
    deleted: bool,
    bursts: Bursts,
}

/// The register that holds a burst.
pub fn store_burst(script: ScriptId, burst: &Burst) -> (Key, Value) {
    (Register::Burst(script, burst.id()).key(), burst.encode())
}

impl Scripts {
    /// Those that are not deleted, each with its module. No two have the same, in any letter case.
    pub fn each(&self) -> impl Iterator<Item = (ScriptId, &Arc<str>)> + Clone {
        self.modules.iter().map(|(&id, module)| (id, module))
    }

    pub fn deleted(&self) -> impl Iterator<Item = ScriptId> {
        self.entries.iter().filter(|(_, entry)| entry.deleted && entry.name.is_some()).map(|(&id, _)| id)
    }

    pub fn is_live(&self, script: ScriptId) -> bool {
        self.modules.contains_key(&script)
    }

    /// Whether a script was ever made.
    pub fn knows(&self, script: ScriptId) -> bool {
        self.name(script).is_some()
    }

    /// As written, even if the script has been deleted.
    pub fn name(&self, script: ScriptId) -> Option<&str> {
        self.entries.get(&script)?.name.as_deref()
    }

    /// A script's module, or the one that it was until it was deleted.
    pub fn module(&self, script: ScriptId) -> Option<Arc<str>> {
        self.modules.get(&script).cloned().or_else(|| Some(format!("scripts.{}", stem(self.name(script)?)).into()))
    }

    /// By its module, in any letter case.
    pub fn find(&self, module: &str) -> Option<ScriptId> {
        self.ids.get(&folded(module)).copied()
    }

    pub fn bursts(&self, script: ScriptId) -> &Bursts {
        static NONE: LazyLock<Bursts> = LazyLock::new(Bursts::default);
        self.entries.get(&script).map_or(&NONE, |entry| &entry.bursts)
    }

    pub fn text(&self, script: ScriptId) -> Arc<str> {
        self.bursts(script).text()
    }

    /// `None` if it is deleted.
    pub fn source(&self, script: ScriptId) -> Option<ScriptSource> {
        Some(ScriptSource { module: self.modules.get(&script)?.clone(), text: self.text(script) })
    }

    /// What `Script.module` stores for a module: its script's id, or with no such script the module itself.
    pub fn refer(&self, module: &str) -> Arc<str> {
        self.find(module).map_or_else(|| module.into(), |script| script.to_string().into())
    }

    /// The module that a stored `Script.module` means. A deleted script passes its entities to the next of its name.
    pub fn resolve(&self, stored: &str) -> Arc<str> {
        let module = stored.parse().map_or_else(|()| stored.into(), |script| self.module(script).unwrap_or_default());
        self.find(&module).and_then(|script| self.module(script)).unwrap_or(module)
    }

    pub(crate) fn update(&mut self, script: ScriptId, field: ScriptField, value: &Value) {
        let entry = self.entries.entry(script).or_default();
        match field {
            ScriptField::Name => entry.name = value.as_text().map(str::to_owned),
            ScriptField::Deleted => entry.deleted = *value == Value::Bool(true),
        }
    }

    /// A value that is not the burst of that hash is an error, and reads as none.
    pub(crate) fn update_burst(&mut self, script: ScriptId, id: BurstId, value: &Value) -> Result<(), String> {
        let bursts = &mut self.entries.entry(script).or_default().bursts;
        bursts.remove(id);
        match (value, Burst::decode(value)) {
            (Value::Null, _) => {}
            (_, Ok(burst)) if burst.id() == id => bursts.insert(burst),
            (_, Ok(_)) => return Err("this edit of a script is left out: it does not match its hash".to_owned()),
            (_, Err(why)) => return Err(format!("this edit of a script is left out: {why}")),
        }
        Ok(())
    }

    /// Gives each script its module. Of namesakes the lowest id keeps the name, and the others get their id after it.
    pub(crate) fn settle(&mut self) {
        (self.modules, self.ids) = Default::default();
        let mut claim = |script: ScriptId, name: &str| {
            let module = format!("scripts.{name}");
            let is_free = *self.ids.entry(folded(&module)).or_insert(script) == script;
            self.modules.extend(is_free.then(|| (script, module.into())));
            is_free
        };
        let live = self.entries.iter().filter(|(_, entry)| !entry.deleted);
        let named = live.filter_map(|(&script, entry)| Some((script, stem(entry.name.as_deref()?))));
        let namesakes: Vec<_> = named.filter(|(script, name)| !claim(*script, name)).collect();
        for (script, name) in namesakes {
            let suffixed = format!("{}_{script}", &name[..name.floor_char_boundary(MAX_STEM_BYTES)]);
            let mut name = suffixed.clone();
            for number in 2_u32.. {
                if claim(script, &name) {
                    break;
                }
                name = format!("{suffixed}_{number}");
            }
        }
    }
}

/// Anyone's text as the `Name` of `scripts.Name`, which is safe as a file's name on every system.
fn stem(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(ScriptSource::MAX_NAME_BYTES)];
    file_name(&name.replace(|letter: char| !letter.is_alphanumeric(), "_"))
}

/// Through upper case, because disks take `ς` and `σ` for one letter.
fn folded(module: &str) -> String {
    module.to_uppercase().to_lowercase()
}
