//! The Lua state of one game.

use std::sync::{Arc, OnceLock};

use mlua::{Lua, LuaOptions, StdLib, Value};
use serde::{Deserialize, Serialize};
use weft_format::{EntityId, Gameplay, ScriptMessage, ScriptSource};

use crate::{
    Attendant, Debugger, Fault, Module, Variable,
    console::Console,
    debugger::{Describer, Inspector, Session},
    library::{self, Random},
    loader::Loader,
    meter::Meter,
};

/// A sandbox, and the modules that have been asked for so far.
pub struct Scripts {
    loader: Arc<Loader>,
    meter: Arc<Meter>,
    console: Arc<Console>,
    random: Arc<Random>,
    inspector: OnceLock<Inspector>,
    lua: Lua,
}

/// What a capsule holds of a Lua state: which texts run, and not their variables.
#[derive(Serialize, Deserialize)]
pub struct SavedScripts {
    /// Each with the ticks that it has yet to sit out.
    running: Vec<(ScriptSource, u64)>,
    random: u64,
}

impl Scripts {
    /// Fails only if the machine is out of memory.
    pub fn new() -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let (console, random) = (Arc::default(), Arc::default());
        let meter = Meter::install(&lua)?;
        let new_globals = library::open(&lua, &meter, &console, &random)?;
        let loader = Arc::new(Loader::new(new_globals, meter.clone(), console.clone()));
        Ok(Self { loader, meter, console, random, inspector: OnceLock::new(), lua })
    }

    /// For making the values that modules are called with. Script code must run only inside [`Self::run`].
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// Follows the project's texts: reloads the modules in use that changed, and those that require them. One that
    /// does not load keeps its last good version, and leaves an error for [`Self::take_messages`].
    ///
    /// Call it before every tick. It costs a comparison for each script if nothing changed, and it is also where
    /// modules start afresh after they have filled the memory.
    pub fn sync(&self, gameplay: &Gameplay) {
        self.sync_with(gameplay.scripts.values());
    }

    /// The same, for texts that are not all the project's. Give them in the same order each time.
    pub fn sync_with<'a>(&self, scripts: impl Iterator<Item = &'a ScriptSource> + Clone) {
        self.loader.sync(&self.lua, scripts);
    }

    /// Has a module's top level, and those that it requires, run again at the next sync.
    pub fn restart(&self, module: &str) {
        self.loader.shelf.lock().restart([module.into()].into());
    }

    /// The version of a module that runs, which is an earlier one while the project's does not load.
    pub fn running_text(&self, module: &str) -> Option<Arc<str>> {
        self.loader.running_text(module)
    }

    pub fn save(&self) -> SavedScripts {
        SavedScripts { running: self.loader.shelf.lock().running().collect(), random: self.random_state() }
    }

    /// Runs the top levels again, in a new state. `scripts` are as for [`Self::sync_with`].
    pub fn restore<'a>(
        &self,
        SavedScripts { running, random }: SavedScripts,
        scripts: impl Iterator<Item = &'a ScriptSource>,
    ) {
        let as_it_ran = |script: &ScriptSource| {
            running.iter().map(|(source, _)| source).find(|it| it.module == script.module).unwrap_or(script).clone()
        };
        self.sync_with(Vec::from_iter(scripts.map(as_it_ran)).iter());
        for (ScriptSource { module, .. }, rest) in &running {
            self.loader.refresh(&self.lua, module);
            self.loader.shelf.lock().rest_for(module, *rest);
        }
        self.console.take(0);
        self.set_random_state(random);
    }

    /// Lets `debugger` stop whatever scripts run until [`Self::detach`].
    pub fn attach(&self, debugger: &Debugger, attendant: Arc<dyn Attendant>) {
        let session = |inspector| Session {
            debugger: debugger.clone(),
            attendant,
            loader: self.loader.clone(),
            inspector,
            random: self.random.clone(),
        };
        *self.meter.debugging.lock() = self.inspector().map(session).map(Arc::new);
    }

    pub fn detach(&self) {
        self.meter.debugging.lock().take().inspect(|session| session.debugger.end_tick());
    }

    /// The variables of its top level that a module's update uses. `entity` is as [`Attendant::entity`].
    pub fn variables(&self, module: &Module, entity: impl Fn(&Value) -> Option<(EntityId, String)>) -> Vec<Variable> {
        let upvalues = self.inspector().and_then(|inspector| inspector.upvalues(&module.update).ok());
        let mut variables = upvalues.map(|list| Describer::new(entity).list(&list)).unwrap_or_default();
        variables.retain(|variable| variable.kind != "function");
        variables
    }

    fn inspector(&self) -> Option<Inspector> {
        let made = || Inspector::new(&self.lua).ok().map(|made| self.inspector.get_or_init(|| made));
        self.inspector.get().or_else(made).cloned()
    }

    /// The running version of a module such as `scripts.Spin`, whose top level runs on first use. A reload gives
    /// another `Arc`.
    ///
    /// `None` if there is no such script, if it has never loaded, or if it only shares code. Each leaves one message.
    pub fn module(&self, name: &str) -> Option<Arc<Module>> {
        self.loader.module(&self.lua, name)
    }

    /// Gives `body` what `require` would, and one budget.
    pub(crate) fn with_value<T>(&self, module: &str, body: impl FnOnce(Value) -> mlua::Result<T>) -> Result<T, String> {
        let name = Arc::from(module);
        self.loader.refresh(&self.lua, &name);
        let value = self.loader.shelf.lock().require("", &name)?;
        self.meter.guard(&self.lua, &name, 1, 0, || body(value)).map_err(|failure| failure.fault.to_string())
    }

    pub(crate) fn try_text(&self, name: &str, text: &str) -> Result<Option<Arc<Module>>, Fault> {
        self.loader.try_text(&self.lua, name, text)
    }

    /// Gives `body` one budget, within which it calls the functions of `module` directly, at no cost over mlua's.
    /// The budget grows with `calls`, the number of entities that a behavior is about to be called for.
    pub fn run<T>(&self, module: &Module, calls: usize, body: impl FnOnce() -> mlua::Result<T>) -> Result<T, Fault> {
        self.meter.guard(&self.lua, &module.name, module.line, calls, body).map_err(|failure| {
            if failure.is_halt {
                self.loader.rest(&module.name);
            }
            failure.fault
        })
    }

    /// Has a module sit out, as one does that used up its budget.
    pub fn rest(&self, module: &Module) {
        self.loader.rest(&module.name);
    }

    /// Whether to skip a module in this tick. One that used up its budget or the memory sits out 60 ticks, or until
    /// some script is edited, since trying it every tick would slow the game to a crawl.
    pub fn is_resting(&self, module: &Module) -> bool {
        self.loader.is_resting(&module.name)
    }

    /// What was printed and what failed to load since the last call. Call it every tick: that renews `print`'s quota.
    pub fn take_messages(&self, tick: u64) -> Vec<ScriptMessage> {
        self.console.take(tick)
    }

    /// The whole state of `weft.random`, to hash or to save.
    pub fn random_state(&self) -> u64 {
        self.random.state()
    }

    /// Seeds or restores `weft.random`. It starts from 0.
    pub fn set_random_state(&self, state: u64) {
        self.random.set_state(state);
    }
}
