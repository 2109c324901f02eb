//! A session's input, kept so that it can be saved as a scenario.

use weft_format::{GameSettings, input::Input};
use weft_simulation::Simulation;

use crate::{
    Scenario,
    scenario::{Action, Assertion, Held},
};

/// Over half an hour of a mouse that never rests, and some tens of megabytes.
const MOST_RUNS: usize = 120_000;

#[derive(Default)]
pub(crate) struct Recording {
    /// Each input, with the number of ticks that it lasted.
    runs: Vec<(Held, u64)>,
    ticks: u64,
    /// Whether something other than the input has had a part in the game's state.
    is_inexact: bool,
}

impl Recording {
    /// A recording that is full keeps its start, since a replay can begin nowhere else.
    pub(crate) fn push(&mut self, input: &Input, settings: &GameSettings) {
        if self.ticks == Scenario::MAX_TICKS || self.runs.len() == MOST_RUNS {
            self.is_inexact = true;
            return;
        }
        self.ticks += 1;
        let held = Held::describing(input, settings);
        match self.runs.last_mut() {
            Some((last, ticks)) if *last == held => *ticks += 1,
            _ => self.runs.push((held, 1)),
        }
    }

    pub(crate) fn note_edit(&mut self) {
        self.is_inexact = true;
    }

    pub(crate) fn scenario(&self, name: &str, scene: Option<String>, simulation: &Simulation) -> Scenario {
        let action = |(held, ticks): &(Held, u64)| match *held == Held::default() {
            true => Action::Tick { count: *ticks },
            false => Action::Input { held: Box::new(held.clone()), ticks: *ticks },
        };
        let ending = Assertion {
            label: Some("it ends as it was recorded".to_owned()),
            state_hash: Some(simulation.state_hash().to_string()),
            ..Assertion::default()
        };
        let ending = (!self.is_inexact).then(|| Action::Assert(Box::new(ending)));
        let actions = self.runs.iter().map(action).chain(ending).collect();
        Scenario { name: name.to_owned(), scene, allow_script_errors: false, actions }
    }
}
