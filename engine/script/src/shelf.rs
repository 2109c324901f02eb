//! The loader's records: the texts, the versions that run, and who requires whom.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use mlua::Value;
use weft_format::{ScriptMessage, ScriptMessageKind, ScriptSource, did_you_mean};

use crate::{Fault, Module};

const MAX_NESTING: usize = 50;
const MAX_REQUIRED: usize = 256;
const TICKS_OF_REST: u64 = 60;

/// Scripts go by their module names.
#[derive(Default)]
pub(crate) struct Shelf {
    /// As last seen, in the project's order.
    sources: Vec<ScriptSource>,
    texts: BTreeMap<Arc<str>, Arc<str>>,
    /// The scripts that have been asked for.
    entries: BTreeMap<Arc<str>, Entry>,
    /// Those that a change may have put out of date.
    unchecked: BTreeSet<Arc<str>>,
    /// Those being refreshed, each on behalf of the one before.
    path: Vec<Arc<str>>,
    /// Those that were asked to run and cannot, once that has been said.
    explained: BTreeSet<Arc<str>>,
    versions: u64,
    ticks: u64,
}

#[derive(Default)]
pub(crate) struct Entry {
    /// The text that was last tried, and why it did not load.
    tried: Option<Arc<str>>,
    pub(crate) fault: Option<Fault>,
    pub(crate) running: Option<Version>,
    /// The number of the running version, or 0.
    number: u64,
    /// With the number of the version that it got of each.
    pub(crate) requires: BTreeMap<Arc<str>, u64>,
    must_restart: bool,
    /// The last tick that it sits out.
    rests_until: Option<u64>,
}

pub(crate) struct Version {
    pub(crate) text: Arc<str>,
    /// What `require` gives.
    pub(crate) value: Value,
    pub(crate) module: Option<Arc<Module>>,
}

impl Entry {
    /// After a failed load, it still follows what the running version requires.
    pub(crate) fn keep_following(&mut self, earlier: BTreeMap<Arc<str>, u64>) {
        let latest = mem::replace(&mut self.requires, earlier);
        self.requires.extend(latest);
    }
}

impl Shelf {
    /// Begins a tick.
    pub(crate) fn follow<'a>(&mut self, scripts: impl Iterator<Item = &'a ScriptSource> + Clone) {
        self.ticks += 1;
        let is_same = |(old, new): (&ScriptSource, &ScriptSource)| {
            Arc::ptr_eq(&old.module, &new.module) && Arc::ptr_eq(&old.text, &new.text)
        };
        let scripts = || scripts.clone();
        if self.sources.len() == scripts().count() && self.sources.iter().zip(scripts()).all(is_same) {
            return;
        }
        let earlier = mem::replace(&mut self.sources, scripts().cloned().collect());
        if earlier == self.sources {
            return;
        }
        self.texts = scripts().map(|script| (script.module.clone(), script.text.clone())).collect();
        self.entries.retain(|name, _| self.texts.contains_key(name));
        self.unchecked = self.entries.keys().cloned().collect();
        // The cure may lie in any script that it requires.
        self.entries.values_mut().for_each(|entry| entry.rests_until = None);
    }

    /// While a script loads, it is the text that is being tried.
    pub(crate) fn running_text(&self, name: &str) -> Option<Arc<str>> {
        let entry = self.entries.get(name)?;
        let is_loading = self.path.iter().any(|loading| &**loading == name);
        if is_loading { entry.tried.clone() } else { Some(entry.running.as_ref()?.text.clone()) }
    }

    /// Each script that runs, with its text and the ticks that it has yet to sit out.
    pub(crate) fn running(&self) -> impl Iterator<Item = (ScriptSource, u64)> {
        self.entries.iter().filter_map(|(module, entry)| {
            let source = ScriptSource { module: module.clone(), text: entry.running.as_ref()?.text.clone() };
            Some((source, entry.rests_until.map_or(0, |last| last.saturating_sub(self.ticks))))
        })
    }

    pub(crate) fn rest_for(&mut self, name: &str, ticks: u64) {
        if let Some(entry) = self.entries.get_mut(name) {
            entry.rests_until = (ticks > 0).then(|| self.ticks.saturating_add(ticks));
        }
    }

    pub(crate) fn rest(&mut self, name: &str) {
        self.rest_for(name, TICKS_OF_REST);
    }

    pub(crate) fn is_resting(&self, name: &str) -> bool {
        self.entries.get(name).and_then(|entry| entry.rests_until).is_some_and(|last| self.ticks <= last)
    }

    pub(crate) fn set_text(&mut self, name: Arc<str>, text: Arc<str>) {
        self.texts.insert(name, text);
    }

    /// Has these scripts, and all that they require, load again.
    pub(crate) fn restart(&mut self, mut names: BTreeSet<Arc<str>>) {
        while let Some(name) = names.pop_first() {
            if let Some(entry) = self.entries.get_mut(&name)
                && !mem::replace(&mut entry.must_restart, true)
            {
                names.extend(entry.requires.keys().cloned());
            }
        }
        self.unchecked = self.entries.keys().cloned().collect();
    }

    pub(crate) fn restart_all(&mut self) {
        self.restart(self.entries.keys().cloned().collect());
    }

    pub(crate) fn unchecked(&self) -> BTreeSet<Arc<str>> {
        self.unchecked.clone()
    }

    /// Begins to refresh a script, if it needs that. Gives its text, and whether that is yet to be tried.
    pub(crate) fn enter(&mut self, name: &Arc<str>) -> Option<(Arc<str>, bool)> {
        let text = self.texts.get(name)?.clone();
        if self.path.len() >= MAX_NESTING || (!self.unchecked.remove(name) && self.entries.contains_key(name)) {
            return None;
        }
        self.path.push(name.clone());
        let is_edited = self.entry(name).tried.replace(text.clone()).is_none_or(|tried| tried != text);
        if is_edited {
            self.explained.remove(name);
        }
        Some((text, is_edited))
    }

    pub(crate) fn leave(&mut self) {
        if let Some(name) = self.path.pop() {
            self.entry(&name).must_restart = false;
        }
    }

    pub(crate) fn entry(&mut self, name: &Arc<str>) -> &mut Entry {
        self.entries.entry(name.clone()).or_default()
    }

    /// One that requires a script on the path is too: loading it again shows whether there is a cycle now.
    pub(crate) fn is_outdated(&self, name: &str) -> bool {
        let has_changed =
            |(required, &number): (&Arc<str>, &u64)| self.number(required) != number || self.path.contains(required);
        self.entries.get(name).is_some_and(|entry| entry.must_restart || entry.requires.iter().any(has_changed))
    }

    fn number(&self, name: &str) -> u64 {
        self.entries.get(name).map_or(0, |entry| entry.number)
    }

    pub(crate) fn put(&mut self, name: &Arc<str>, version: Version) {
        self.versions += 1;
        let number = self.versions;
        let entry = self.entry(name);
        (entry.running, entry.number) = (Some(version), number);
    }

    pub(crate) fn module(&self, name: &str) -> Option<Arc<Module>> {
        self.entries.get(name)?.running.as_ref()?.module.clone()
    }

    /// Gives the value of `name`, and notes that `user` follows it.
    pub(crate) fn require(&mut self, user: &str, name: &Arc<str>) -> Result<Value, String> {
        let number = self.number(name);
        if let Some(Entry { requires, .. }) = self.entries.get_mut(user) {
            if requires.len() >= MAX_REQUIRED && !requires.contains_key(name) {
                return Err(format!("a script can require at most {MAX_REQUIRED} others"));
            }
            requires.insert(name.clone(), number);
        }
        if let Some(start) = self.path.iter().position(|loading| loading == name) {
            let cycle = self.path[start..].join(" → ");
            return Err(format!("these scripts require each other: {cycle} → {name}; move the shared code out"));
        }
        match self.entries.get(name) {
            Some(Entry { running: Some(version), .. }) => Ok(version.value.clone()),
            Some(Entry { fault: Some(fault), .. }) => Err(format!("{name} did not load: {fault}")),
            _ if self.texts.contains_key(name) => Err(format!("require can be nested at most {MAX_NESTING} deep")),
            _ => Err(self.no_such_script(name)),
        }
    }

    /// Why a script gives nothing to run, the first time that is asked. One that did not load has said so already.
    pub(crate) fn explain_absence(&mut self, name: &str) -> Option<ScriptMessage> {
        let only_shares = match self.entries.get(name) {
            Some(Entry { running: Some(Version { module: None, .. }), .. }) => true,
            Some(_) => return None,
            None => false,
        };
        if !self.explained.insert(name.into()) {
            return None;
        }
        let (file, line, message) = if only_shares {
            let message = "an entity runs this script, so it must return weft.behavior(...) or weft.system(...)";
            (ScriptSource::file_of(name), Some(1), message.to_owned())
        } else {
            (String::new(), None, self.no_such_script(name))
        };
        Some(ScriptMessage { kind: ScriptMessageKind::Error, file, line, message, tick: 0 })
    }

    fn no_such_script(&self, name: &str) -> String {
        format!("there is no script {name}{}", did_you_mean(name, self.texts.keys().map(|name| &**name)))
    }
}
