//! Turns texts into running versions, and keeps those in step with the texts and with each other.

use std::{mem, sync::Arc};

use mlua::{
    Error, Function, Lua, LuaString, Table, Value,
    chunk::{Chunk, ChunkMode},
};
use parking_lot::Mutex;
use weft_format::{ScriptMessage, ScriptMessageKind, ScriptSource};

use crate::{
    Fault, Module, Result,
    console::Console,
    meter::{Meter, Restart},
    shelf::{Shelf, Version},
};

/// What a call of `require` counts for, in instructions.
const REQUIRE_COST: u64 = 50;

pub(crate) struct Loader {
    /// Never locked while a script runs, since that may require another.
    pub(crate) shelf: Mutex<Shelf>,
    /// Takes a script's `require`, and gives its globals.
    new_globals: Function,
    meter: Arc<Meter>,
    console: Arc<Console>,
}

impl Loader {
    pub(crate) fn new(new_globals: Function, meter: Arc<Meter>, console: Arc<Console>) -> Self {
        Self { shelf: Mutex::default(), new_globals, meter, console }
    }

    pub(crate) fn sync<'a>(self: &Arc<Self>, lua: &Lua, scripts: impl Iterator<Item = &'a ScriptSource> + Clone) {
        self.shelf.lock().follow(scripts);
        self.meter.heap.relieve(lua, |restart| match restart {
            Restart::These(modules) => self.shelf.lock().restart(modules),
            Restart::All => {
                let message = "the scripts' memory is still full, so every script starts afresh".to_owned();
                let kind = ScriptMessageKind::Warning;
                self.console.say(ScriptMessage { kind, file: String::new(), line: None, message, tick: 0 });
                self.shelf.lock().restart_all();
            }
        });
        let unchecked = self.shelf.lock().unchecked();
        for name in &unchecked {
            self.refresh(lua, name);
        }
    }

    pub(crate) fn module(self: &Arc<Self>, lua: &Lua, name: &str) -> Option<Arc<Module>> {
        let running = self.shelf.lock().module(name);
        running.or_else(|| {
            self.refresh(lua, &name.into());
            let mut shelf = self.shelf.lock();
            if let Some(message) = shelf.explain_absence(name) {
                self.console.say(message);
            }
            shelf.module(name)
        })
    }

    /// Loads `text` in place of the project's.
    pub(crate) fn try_text(self: &Arc<Self>, lua: &Lua, name: &str, text: &str) -> Result<Option<Arc<Module>>, Fault> {
        let name = Arc::from(name);
        self.shelf.lock().set_text(Arc::clone(&name), text.into());
        self.refresh(lua, &name);
        let mut shelf = self.shelf.lock();
        shelf.entry(&name).fault.clone().map_or_else(|| Ok(shelf.module(&name)), Err)
    }

    pub(crate) fn running_text(&self, name: &str) -> Option<Arc<str>> {
        self.shelf.lock().running_text(name)
    }

    /// Those that every script starts with, without `require`.
    pub(crate) fn plain_globals(&self) -> Result<Table> {
        self.new_globals.call(())
    }

    pub(crate) fn rest(&self, name: &str) {
        self.shelf.lock().rest(name);
    }

    pub(crate) fn is_resting(&self, name: &str) -> bool {
        self.shelf.lock().is_resting(name)
    }

    /// Loads a script if it is new or out of date, after what it requires.
    pub(crate) fn refresh(self: &Arc<Self>, lua: &Lua, name: &Arc<str>) {
        let Some((text, is_edited)) = self.shelf.lock().enter(name) else { return };
        if !is_edited {
            let required = self.shelf.lock().entry(name).requires.clone();
            required.keys().for_each(|required| self.refresh(lua, required));
        }
        if is_edited || self.shelf.lock().is_outdated(name) {
            self.reload(lua, name, &text, is_edited);
        }
        self.shelf.lock().leave();
    }

    fn reload(self: &Arc<Self>, lua: &Lua, name: &Arc<str>, text: &Arc<str>, is_edited: bool) {
        let required = mem::take(&mut self.shelf.lock().entry(name).requires);
        let fault = self.load(lua, name, text).err();
        let previous = mem::replace(&mut self.shelf.lock().entry(name).fault, fault.clone());
        let Some(fault) = fault else { return };
        if is_edited || previous.as_ref() != Some(&fault) {
            self.console.say(fault.into_message(0));
        }
        // The last good text goes on, and follows what it requires too.
        let last_good = self.shelf.lock().entry(name).running.as_ref().map(|version| version.text.clone());
        let is_renewed =
            last_good.is_some_and(|good| !is_edited && good != *text && self.load(lua, name, &good).is_ok());
        if !is_renewed {
            self.shelf.lock().entry(name).keep_following(required);
        }
    }

    /// Runs a top level, and makes the result the running version.
    fn load(self: &Arc<Self>, lua: &Lua, name: &Arc<str>, text: &Arc<str>) -> Result<(), Fault> {
        let outcome = self.meter.guard(lua, name, 1, 0, || {
            let globals = self.new_globals.call(self.require_for(lua, name)?)?;
            let value: Value = chunk(lua, name, text)?.set_environment(globals).call(&**name)?;
            self.meter.metatables.strengthen()?;
            let module = Module::read(name, &value)?;
            Ok((if value.is_nil() { Value::Boolean(true) } else { value }, module.map(Arc::new)))
        });
        let (value, module) = outcome.map_err(|failure| failure.fault)?;
        self.shelf.lock().put(name, Version { text: text.clone(), value, module });
        Ok(())
    }

    /// Each script has its own `require`, so that one called late still knows whom to reload.
    fn require_for(self: &Arc<Self>, lua: &Lua, user: &Arc<str>) -> Result<Function> {
        let (loader, user) = (Arc::downgrade(self), user.clone());
        lua.create_function(move |lua, name: LuaString| {
            let loader = loader.upgrade().ok_or(Error::CallbackDestructed)?;
            loader.meter.spend(lua, REQUIRE_COST)?;
            let name = name.to_str().ok().filter(|name| ScriptSource::name_of(name).is_some());
            let name = name.ok_or_else(|| Error::runtime("require takes a name like \"scripts.Tools\""))?;
            let name: Arc<str> = Arc::from(&*name);
            loader.refresh(lua, &name);
            loader.shelf.lock().require(&user, &name).map_err(Error::runtime)
        })
    }
}

/// A script's text, ready to compile.
pub(crate) fn chunk<'a>(lua: &Lua, name: &str, text: &'a str) -> Result<Chunk<'a>> {
    if text.len() > ScriptSource::MAX_BYTES {
        let limit = ScriptSource::MAX_BYTES >> 20;
        return Err(Error::runtime(format!("a script takes at most {limit} MiB; split it with require")));
    }
    let source = text.strip_prefix('\u{feff}').unwrap_or(text);
    Ok(lua.load(source).set_name(format!("@{}", ScriptSource::file_of(name))).set_mode(ChunkMode::Text))
}
