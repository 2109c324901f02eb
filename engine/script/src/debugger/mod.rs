//! Stopping a script at a line.
//!
//! A stop is a call of [`Attendant::attend`] from inside the script's hook, and lasts until that returns.

mod halt;
mod variables;

use std::sync::Arc;

use mlua::{Lua, Value, debug::Debug};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{EntityId, ScriptSource};

pub(crate) use self::{halt::Inspector, variables::Describer};
pub use self::{
    halt::{Halt, StackFrame},
    variables::Variable,
};
use crate::{bytecode::Prototype, library::Random, loader::Loader, meter::Meter};

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub module: Arc<str>,
    /// It holds only while this is the text that runs.
    pub text: Arc<str>,
    /// One that has code; see [`bind`].
    pub line: u32,
    /// A Lua expression. One that fails counts as true.
    pub condition: Option<String>,
}

/// How a stopped script goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Resume {
    /// To the next breakpoint.
    Continue,
    /// To the next line that runs.
    Into,
    /// The same, past the functions that this one calls.
    Over,
    /// To the line that called this function.
    Out,
}

/// The game's side of a debugger.
pub trait Attendant: Send + Sync {
    fn attend(&self, halt: &Halt<'_>) -> Resume;

    /// Runs a watch or a condition, and takes back what it has done to the game.
    fn shield(&self, evaluate: &mut dyn FnMut());

    /// The entity that a value is the handle of, with its path.
    fn entity(&self, value: &Value) -> Option<(EntityId, String)>;
}

/// Clones share it, so that breakpoints can be set while a script is stopped.
#[derive(Clone, Default)]
pub struct Debugger(Arc<Mutex<Plan>>);

#[derive(Default)]
struct Plan {
    breakpoints: Vec<Breakpoint>,
    /// A step ends at the first line that is at most this many calls deep.
    step_depth: Option<usize>,
    /// Whether that step is out of a function.
    is_leaving: bool,
}

/// A debugger, for as long as it is attached to a state.
pub(crate) struct Session {
    pub(crate) debugger: Debugger,
    pub(crate) attendant: Arc<dyn Attendant>,
    pub(crate) loader: Arc<Loader>,
    pub(crate) inspector: Inspector,
    pub(crate) random: Arc<Random>,
}

/// Where breakpoints at these lines come to rest: each at the next line that has code, if there is one.
pub fn bind(text: &str, lines: impl Iterator<Item = u32>) -> Vec<Option<u32>> {
    let top = Prototype::of(text);
    lines.map(|line| top.as_ref()?.line_from(line)).collect()
}

impl Debugger {
    pub fn set_breakpoints(&self, breakpoints: Vec<Breakpoint>) {
        self.0.lock().breakpoints = breakpoints;
    }

    /// Whether it could stop anything.
    pub fn is_armed(&self) -> bool {
        let plan = self.0.lock();
        !plan.breakpoints.is_empty() || plan.step_depth.is_some()
    }

    /// A step out of an update has nowhere to end.
    pub(crate) fn end_tick(&self) {
        let plan = &mut *self.0.lock();
        plan.step_depth.take_if(|_| plan.is_leaving);
    }
}

impl Session {
    /// Called as each line begins.
    pub(crate) fn line(&self, lua: &Lua, meter: &Arc<Meter>, frame: &Debug<'_>) {
        let Some(line) = frame.current_line().and_then(|line| u32::try_from(line).ok()) else { return };
        let plan = self.debugger.0.lock();
        let ends_step = plan.step_depth.is_some_and(|depth| lua.inspect_stack(depth, |_| ()).is_none());
        let mut hits = Vec::from_iter(plan.breakpoints.iter().filter(|it| it.line == line).cloned());
        drop(plan);
        if !ends_step && hits.is_empty() {
            return;
        }
        let source = frame.source().source;
        let Some(module) = source.and_then(|source| ScriptSource::module_of(source.strip_prefix('@')?)) else { return };
        hits.retain(|hit| *hit.module == module && self.loader.running_text(&module).as_ref() == Some(&hit.text));
        if !ends_step && hits.is_empty() {
            return;
        }

        let Ok(halt) = Halt::new(lua, meter, self) else { return };
        if ends_step || hits.iter().any(|hit| hit.condition.as_deref().is_none_or(|it| halt.holds(it))) {
            let resume = self.attendant.attend(&halt);
            let depth = halt.depth();
            let mut plan = self.debugger.0.lock();
            plan.is_leaving = resume == Resume::Out;
            plan.step_depth = match resume {
                Resume::Continue => None,
                Resume::Into => Some(i32::MAX as usize),
                Resume::Over => Some(depth),
                Resume::Out => Some(depth - 1),
            };
        }
        meter.forgive_pause();
    }
}
