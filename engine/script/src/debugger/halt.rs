//! What can be learnt of a stopped script.

use std::sync::Arc;

use mlua::{Function, Lua, Table, Value, chunk::ChunkMode, ffi};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{EntityId, ScriptSource};

use super::{Describer, Session, Variable};
use crate::{Result, fault::LIBRARY_CHUNK, meter::Meter};

const MAX_FRAMES: usize = 64;
const MAX_EXPRESSION_BYTES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StackFrame {
    /// The function's, as its caller knew it.
    pub name: Option<String>,
    pub module: String,
    pub line: u32,
    /// For a frame of a sequence, the step that it is at.
    pub step: Option<EntityId>,
    pub locals: Vec<Variable>,
    /// The variables of the functions around it that it uses.
    pub upvalues: Vec<Variable>,
}

/// The functions of `inspect.lua`.
#[derive(Clone)]
pub(crate) struct Inspector(Table);

pub struct Halt<'a> {
    lua: &'a Lua,
    meter: &'a Arc<Meter>,
    session: &'a Session,
    /// Those in scripts, the innermost first, each with its module.
    frames: Vec<(String, Table)>,
}

impl Inspector {
    pub(crate) fn new(lua: &Lua) -> Result<Self> {
        // SAFETY: this is Lua's own opener. It returns the library without making it a global, and only `inspect.lua`
        // gets it, which reads variables and sets none.
        #[expect(unsafe_code)]
        let open = unsafe { lua.create_c_function(ffi::luaopen_debug) }?;
        let set_metatable = lua.create_function(|_, (table, metatable): (Table, Table)| {
            table.set_metatable(Some(metatable)).map(|()| table)
        })?;
        let raw_get: Function = lua.globals().get("rawget")?;
        let chunk = lua.load(include_str!("inspect.lua")).set_name(format!("={LIBRARY_CHUNK}"));
        chunk.call((open.call::<Table>(())?, set_metatable, raw_get, MAX_FRAMES)).map(Self)
    }

    pub(crate) fn upvalues(&self, function: &Function) -> Result<Table> {
        self.0.get::<Function>("upvalues")?.call(function)
    }
}

impl<'a> Halt<'a> {
    pub(super) fn new(lua: &'a Lua, meter: &'a Arc<Meter>, session: &'a Session) -> Result<Self> {
        let all: Vec<Table> = session.inspector.0.get::<Function>("stack")?.call(())?;
        let module =
            |frame: &Table| ScriptSource::module_of(frame.raw_get::<String>("source").ok()?.strip_prefix('@')?);
        let frames = all.into_iter().filter_map(|frame| Some((module(&frame)?, frame))).collect();
        Ok(Self { lua, meter, session, frames })
    }

    /// The innermost first.
    pub fn stack(&self) -> Vec<StackFrame> {
        let frame = |(module, frame): &(String, Table)| -> Result<_> {
            let mut describer = self.describer();
            Ok(StackFrame {
                name: frame.raw_get("name")?,
                module: module.clone(),
                line: frame.raw_get("currentline")?,
                step: None,
                locals: describer.list(&frame.raw_get("locals")?),
                upvalues: describer.list(&frame.raw_get("upvalues")?),
            })
        };
        self.frames.iter().flat_map(frame).collect()
    }

    /// The version of a module that is running.
    pub fn text(&self, module: &str) -> Option<Arc<str>> {
        self.session.loader.running_text(module)
    }

    /// As the function of a frame of [`Self::stack`] would see it. It has a budget of its own.
    pub fn evaluate(&self, frame: usize, expression: &str) -> Result<Variable, String> {
        self.value(frame, expression).map(|value| self.describer().describe(expression.to_owned(), &value))
    }

    pub(super) fn holds(&self, condition: &str) -> bool {
        !matches!(self.value(0, condition), Ok(Value::Nil | Value::Boolean(false)))
    }

    /// How many calls are under way.
    pub(super) fn depth(&self) -> usize {
        (1..).find(|&level| self.lua.inspect_stack(level, |_| ()).is_none()).unwrap_or(1)
    }

    fn value(&self, frame: usize, expression: &str) -> Result<Value, String> {
        let (module, frame) = self.frames.get(frame).ok_or("the stack has no such frame")?;
        if expression.len() > MAX_EXPRESSION_BYTES {
            return Err(format!("an expression takes at most {MAX_EXPRESSION_BYTES} bytes"));
        }
        let run = || {
            let globals = self.session.loader.plain_globals()?;
            let scope: Table = self.session.inspector.0.get::<Function>("scope")?.call((frame, globals))?;
            let chunk = self.lua.load(format!("return {expression}")).set_name(format!("={LIBRARY_CHUNK}"));
            // No hook runs inside a hook, so only a coroutine can be held to a budget here.
            self.lua.create_thread(chunk.set_mode(ChunkMode::Text).set_environment(scope).into_function()?)?.resume(())
        };
        let (mut outcome, random) = (Ok(Value::Nil), self.session.random.state());
        self.session.attendant.shield(&mut || outcome = self.meter.aside(self.lua, &module.as_str().into(), run));
        self.session.random.set_state(random);
        outcome.map_err(|fault| fault.message)
    }

    fn describer(&self) -> Describer<impl Fn(&Value) -> Option<(EntityId, String)>> {
        Describer::new(|value: &Value| self.session.attendant.entity(value))
    }
}
