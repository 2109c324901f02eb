//! A game under a debugger: timed, recorded, stopped and taken back.

use std::mem;

use web_time::Instant;
use weft_format::{ScriptMessage, ScriptMessageKind, input::Input};
use weft_profile::Profiler;
use weft_simulation::{Breakpoints, Resume, Simulation};

use super::Game;
use crate::{
    Capsule, CapsuleError, Kept, Mode, Supply,
    happening::{Happening, Run},
    history::History,
};

impl Game {
    pub fn mode(&self) -> Mode {
        match (&self.history, &self.profiler) {
            (Some(_), _) => Mode::Record,
            (None, Some(_)) => Mode::Observe,
            (None, None) => Mode::Off,
        }
    }

    /// `budget` is in bytes.
    pub fn set_mode(&mut self, mode: Mode, budget: Option<usize>) -> Result<(), String> {
        match (mode, &mut self.history) {
            (Mode::Record, Some(history)) => history.budget = budget.unwrap_or(history.budget),
            (Mode::Record, None) => {
                self.check_whole()?;
                self.history = Some(History::begin(&self.run, budget.unwrap_or(History::DEFAULT_BUDGET))?);
            }
            (Mode::Off | Mode::Observe, _) => {
                self.leave_past();
                self.history = None;
            }
        }
        self.profiler = (mode != Mode::Off).then(|| self.observe().clone());
        Ok(())
    }

    /// Draw the game inside its [`Profiler::scope`]. `None` while the mode is off.
    pub fn profiler(&self) -> Option<&Profiler> {
        self.profiler.as_ref()
    }

    pub fn kept(&self) -> Option<Kept> {
        self.history.as_ref().map(History::kept)
    }

    /// Pauses at a tick that is kept.
    pub fn seek(&mut self, tick: u64) -> Result<(), String> {
        self.check_whole()?;
        let run = self
            .history
            .as_mut()
            .ok_or("the game is not recording; start that with `weft runtime record`")?
            .seek(tick)?;
        self.replace(run);
        self.set_paused(true);
        Ok(())
    }

    /// Pauses at a capsule's tick, where any recording starts over. After an error nothing has changed.
    pub fn restore(&mut self, capsule: &Capsule, supply: &impl Supply) -> Result<(), CapsuleError> {
        let run = capsule.run(supply)?;
        self.replace(run);
        self.deferred.clear();
        self.history = self.history.take().and_then(|history| History::begin(&self.run, history.budget).ok());
        self.set_paused(true);
        Ok(())
    }

    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        self.run.simulation.set_breakpoints(breakpoints);
    }

    /// Lets it run, from a pause or from a stop.
    pub fn resume(&mut self) {
        self.set_paused(false);
        self.go_on(Resume::Continue);
    }

    /// From a stop, to the next one or to the end of the tick.
    pub(crate) fn go_on(&mut self, how: Resume) {
        if !Simulation::CAN_SAVE || self.simulation().stop().is_none() {
            return;
        }
        self.run.simulation.resume(how);
        self.requests.extend(self.run.simulation.take_requests());
        self.follow_moves();
        self.smoothing.settle();
        mem::take(&mut self.deferred).into_iter().for_each(|happening| _ = self.undergo(happening));
    }

    pub(crate) fn restart(&mut self, module: String) -> Result<(), String> {
        self.leave_past();
        self.recording.note_edit();
        self.undergo(Happening::Restart(module))
    }

    pub(crate) fn observe(&mut self) -> &Profiler {
        self.profiler.get_or_insert_default()
    }

    pub(crate) fn check_whole(&self) -> Result<(), String> {
        let is_whole = self.simulation().stop().is_none();
        is_whole.then_some(()).ok_or_else(|| "a script is stopped in the middle of a tick; continue first".to_owned())
    }

    pub(super) fn tick_observed(&mut self, input: &Input) {
        if !Simulation::CAN_SAVE {
            return self.run.simulation.tick(input);
        }
        if let Some(Err(why)) = self.history.as_mut().map(|history| history.turn_page(&self.run)) {
            let (message, tick) = (format!("the recording has ended: {why}"), self.simulation().ticks());
            self.unread.push_back(ScriptMessage {
                kind: ScriptMessageKind::Warning,
                file: String::new(),
                line: None,
                message,
                tick,
            });
            self.history = None;
        }
        self.history.iter_mut().for_each(|history| history.note(&Happening::Tick(input.clone())));
        let began = Instant::now();
        self.profiler.iter().for_each(|profiler| profiler.begin_frame(self.run.simulation.ticks() + 1));
        Profiler::scope(self.profiler.as_ref(), || self.run.simulation.tick(input));
        self.history.iter_mut().for_each(|history| history.note_ticking(began.elapsed()));
    }

    /// Makes the tick that was sought the last. The project's edits since then are not undone with it.
    pub(super) fn leave_past(&mut self) {
        let Some(history) = self.history.as_mut().filter(|_| Simulation::CAN_SAVE) else { return };
        let untouched = history.touched_tick().and_then(|tick| history.seek(tick).ok());
        let edits = history.branch();
        untouched.into_iter().for_each(|run| self.replace(run));
        edits.into_iter().for_each(|edit| _ = self.undergo(edit));
    }

    fn replace(&mut self, mut run: Run) {
        self.read_messages();
        run.simulation.succeed(&mut self.run.simulation);
        self.run = run;
        self.requests.clear();
        self.recording.note_edit();
        self.smoothing.settle();
    }
}
