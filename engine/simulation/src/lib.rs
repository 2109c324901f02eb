//! One tick of a game: scripts, motion, physics and the engine's other parts, over a world.
//!
//! A [`Simulation`] has two halves. `play` is everything that a tick changes, in plain Rust, and `cast` is the modules
//! that run and the entities that they run for. `bindings` shows the first to the second as Lua's `world`, and
//! describes it as it does so: see [`api`].
//!
//! Nothing here reads a clock or a device, so the same inputs give the same [`Simulation::state_hash`].

mod aspect;
mod bindings;
mod cast;
mod debugging;
mod destinations;
mod hosting;
mod play;
mod replication;
mod saving;
mod sequence;
mod simulation;

pub use bindings::api;
pub use debugging::{Breakpoints, LineBreakpoint, ScriptBreakpoints, Stop};
pub use hosting::Rewrite;
pub use play::{BodyReport, Commons, Deed, Departure, Details, EntityDetails, EventReport, Job, Luggage, PlayerNumber};
pub use replication::{Aside, Herald, News, TICKS_PER_NEWS};
pub use sequence::Sequence;
pub use simulation::{Request, Simulation};
pub use weft_script::{ApiEntry, Resume, StackFrame, Variable};

/// The API as a file for the Lua language server.
pub fn definitions() -> String {
    api().definitions()
}

/// The API as a page of the manual.
pub fn reference() -> String {
    api().reference()
}

/// An error is for a script, unless it says otherwise.
type Result<T, E = mlua::Error> = std::result::Result<T, E>;

/// Returns an error to the script that called. The sandbox adds the file and the line.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err(mlua::Error::runtime(format!($($message)*)))
    };
}

pub(crate) use refuse;
