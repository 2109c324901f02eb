//! Stops a run of script code that does too much, in a way that the script cannot catch.

mod budget;
mod heap;
mod metatables;

use std::{cell::Cell, mem, sync::Arc};

use mlua::{Error, HookTriggers, Lua, VmState, debug::DebugEvent};
use parking_lot::Mutex;

use self::{
    budget::{Budget, Excess, MAX_DEPTH},
    heap::Heap,
};
pub(crate) use self::{heap::Restart, metatables::Metatables};
use crate::{Fault, Place, Result, debugger::Session, fault::is_out_of_memory};

/// Instructions between two looks at the budget.
pub(crate) const STRIDE: u32 = 200;
/// Measuring the stack takes as long as it is deep.
const STRIDES_PER_SOUNDING: u32 = 16;
/// Copying this many bytes counts as one instruction.
pub(crate) const BYTES_PER_INSTRUCTION: usize = 16;

pub(crate) struct Meter {
    /// Never locked across a call into Lua, where the collector or the hook could ask for it again.
    run: Mutex<Option<Run>>,
    pub(crate) heap: Arc<Heap>,
    pub(crate) metatables: Metatables,
    pub(crate) debugging: Mutex<Option<Arc<Session>>>,
}

struct Run {
    module: Arc<str>,
    line: u32,
    budget: Budget,
    /// The most memory that may be in use during it.
    ceiling: usize,
    /// Once it is set, the run ends with it.
    halt: Option<Fault>,
}

/// Why a run gave no result.
pub(crate) struct Failure {
    pub(crate) fault: Fault,
    /// Whether the meter stopped it, and not an error of its own.
    pub(crate) is_halt: bool,
}

/// Counts work done in Rust against the budget of the script that asked for it. Return the error to the script.
pub fn spend(lua: &Lua, instructions: u64) -> Result<()> {
    let meter = lua.app_data_ref::<Arc<Meter>>().map(|meter| Arc::clone(&meter));
    meter.map_or(Ok(()), |meter| meter.spend(lua, instructions))
}

impl Meter {
    pub(crate) fn install(lua: &Lua) -> Result<Arc<Self>> {
        let (heap, metatables) = (Heap::watch(lua)?, Metatables::new(lua)?);
        let meter = Arc::new(Self { run: Mutex::default(), heap, metatables, debugging: Mutex::default() });
        lua.set_app_data(meter.clone());
        Ok(meter)
    }

    /// Runs `body` under a budget of its own, also inside another run. An error with no place is put at `line`.
    pub(crate) fn guard<T>(
        self: &Arc<Self>,
        lua: &Lua,
        module: &Arc<str>,
        line: u32,
        calls: usize,
        body: impl FnOnce() -> Result<T>,
    ) -> Result<T, Failure> {
        let ceiling = self.heap.ceiling_for(lua, module);
        let budget = Budget::new(calls, self.heap.churn());
        let outer = self.run.lock().replace(Run { module: module.clone(), line, budget, ceiling, halt: None });
        let outcome = self.start(lua, ceiling).and_then(|()| body());
        if outcome.as_ref().is_err_and(is_out_of_memory) || self.heap.exceeds(lua, ceiling) {
            self.halt(Excess::Memory, self.heap.last_place());
        }

        let outer_ceiling = outer.as_ref().map(|run| run.ceiling);
        let halt = mem::replace(&mut *self.run.lock(), outer).and_then(|run| run.halt);
        let blame = |error: Error| Failure { fault: Fault::of(&error, module, line), is_halt: false };
        Heap::limit(lua, None).map_err(blame)?;
        if halt.is_some() {
            self.metatables.resume_closing().map_err(blame)?;
            self.heap.note_halt(lua, module);
        }
        if halt.is_some() || outcome.is_err() {
            self.heap.renew_watch(lua).map_err(blame)?;
        }
        Heap::limit(lua, outer_ceiling).map_err(blame)?;
        halt.map_or_else(|| outcome.map_err(blame), |fault| Err(Failure { fault, is_halt: true }))
    }

    /// Runs a debugger's expression, which no breakpoint stops.
    pub(crate) fn aside<T>(
        self: &Arc<Self>,
        lua: &Lua,
        module: &Arc<str>,
        body: impl FnOnce() -> Result<T>,
    ) -> Result<T, Fault> {
        let session = self.debugging.lock().take();
        let outcome = self.guard(lua, module, 1, 0, body).map_err(|failure| failure.fault);
        *self.debugging.lock() = session;
        self.hook(lua).map_err(|error| Fault::of(&error, module, 1)).and(outcome)
    }

    /// The time that a run has spent stopped is no stall of its own.
    pub(crate) fn forgive_pause(&self) {
        self.run.lock().iter_mut().for_each(|run| run.budget.restart_stride());
    }

    /// Setting the hook anew restarts its count, so where a run stops does not depend on the runs before it.
    fn start(self: &Arc<Self>, lua: &Lua, ceiling: usize) -> Result<()> {
        Heap::limit(lua, Some(ceiling))?;
        self.hook(lua)
    }

    fn hook(self: &Arc<Self>, lua: &Lua) -> Result<()> {
        let (meter, strides) = (self.clone(), Cell::new(0));
        let mut triggers = HookTriggers::new().every_nth_instruction(STRIDE);
        triggers.every_line = self.debugging.lock().is_some();
        lua.set_global_hook(triggers, move |lua, frame| {
            if frame.event() == DebugEvent::Line {
                let session = meter.debugging.lock().clone();
                session.inspect(|session| session.line(lua, &meter, frame));
                return Ok(VmState::Continue);
            }
            strides.set((strides.get() + 1) % STRIDES_PER_SOUNDING);
            let verdict = meter.look(lua, strides.get() == 0);
            if verdict.is_err() {
                Heap::limit(lua, None)?;
                meter.metatables.suspend_closing()?;
            }
            verdict.map(|()| VmState::Continue)
        })
    }

    fn look(&self, lua: &Lua, measures_stack: bool) -> Result<()> {
        self.charge(lua, |budget| budget.check_pace(self.heap.churn()).and(budget.spend(STRIDE.into())))?;
        if measures_stack && lua.inspect_stack(MAX_DEPTH, |_| ()).is_some() {
            return Err(self.halt(Excess::Depth, Place::current(lua)));
        }
        self.make_room(lua, 0)
    }

    pub(crate) fn spend(&self, lua: &Lua, instructions: u64) -> Result<()> {
        self.charge(lua, |budget| budget.spend(instructions))
    }

    /// Halts the run unless `bytes` more fit in memory.
    pub(crate) fn make_room(&self, lua: &Lua, bytes: usize) -> Result<()> {
        let ceiling = self.run.lock().as_ref().map(|run| run.ceiling);
        match ceiling {
            Some(ceiling) if bytes > ceiling || self.heap.exceeds(lua, ceiling - bytes) => {
                Err(self.halt(Excess::Memory, Place::current(lua)))
            }
            _ => Ok(()),
        }
    }

    /// For an allocation that failed, which Lua would let a script catch.
    pub(crate) fn halt_for_memory(&self, lua: &Lua) -> Error {
        self.halt(Excess::Memory, self.heap.last_place().or_else(|| Place::current(lua)))
    }

    /// For a search that took all of [`Self::instructions_left`].
    pub(crate) fn halt_for_pattern(&self, lua: &Lua) -> Error {
        self.halt(Excess::Pattern, Place::current(lua))
    }

    pub(crate) fn instructions_left(&self) -> u64 {
        self.run.lock().as_ref().map_or(0, |run| run.budget.left())
    }

    /// The running line. A tail call may have left none, and then it is where the running module starts.
    pub(crate) fn place(&self, lua: &Lua) -> Option<Place> {
        Place::current(lua).or_else(|| self.run.lock().as_ref().map(|run| Place::of(&run.module, run.line)))
    }

    fn charge(&self, lua: &Lua, cost: impl FnOnce(&mut Budget) -> Result<(), Excess>) -> Result<()> {
        let verdict = match &mut *self.run.lock() {
            Some(Run { halt: Some(fault), .. }) => return Err(Error::runtime(fault)),
            Some(run) => cost(&mut run.budget),
            None => Ok(()),
        };
        verdict.map_err(|excess| self.halt(excess, Place::current(lua)))
    }

    /// The first halt of a run stands.
    fn halt(&self, excess: Excess, place: Option<Place>) -> Error {
        let message = excess.to_string();
        if let Some(Run { module, line, halt, .. }) = &mut *self.run.lock() {
            halt.get_or_insert_with(|| Fault::at(place, &message, module, *line));
        }
        Error::runtime(message)
    }
}
