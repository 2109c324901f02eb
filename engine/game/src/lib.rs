//! A running game: the clock, input devices and scenarios.
//!
//! A [`Game`] is a [`Simulation`] in real time. Whoever shows it tells its [`Devices`] what the player does, says how
//! much time has passed, and draws what changed. A [`Scenario`] drives the same game from a list of inputs, with no
//! clock, and gives a [`Report`]. A debugger sends it a [`Probe`], and a [`Capsule`] holds the whole of it.
//!
//! Nothing here knows about Automerge, USD, the GPU, files or the time of day.

mod capsule;
mod clock;
mod controls;
mod devices;
mod difference;
mod game;
mod gate;
mod happening;
mod history;
mod probe;
mod recording;
mod scenario;
mod smoothing;
mod supply;

pub use capsule::{Capsule, CapsuleError, Outlook};
pub use clock::Clock;
pub use devices::Devices;
pub use difference::difference;
pub use game::Game;
pub use gate::Gate;
pub use history::Kept;
pub use probe::{Mode, Probe, Query, RuntimeReport};
pub use scenario::{Failure, Observation, Refusal, Report, Scenario, junit};
pub use supply::{Supply, named_assets};
pub use weft_profile::{Profile, Profiler, Timings};
pub use weft_simulation::{
    ApiEntry, Breakpoints, Details, LineBreakpoint, Request, Resume, ScriptBreakpoints, Sequence, Simulation,
    StackFrame, Stop, Variable, api, definitions, reference,
};
