//! Playing a scenario.

use serde_json::Value as Json;
use weft_format::{GameSettings, ScriptMessage, ScriptMessageKind, did_you_mean, input::Input};

use super::{Action, Failure, Observation, Refusal, Report, Scenario};
use crate::{Game, controls};

/// A report keeps the first this many script errors, and as many other messages.
const MOST_MESSAGES: usize = 1000;
/// In all of a report's observations.
const MOST_OBSERVED: usize = 200_000;

impl Scenario {
    /// Plays it on a game that has just started, or been restored. `answer` is called after each tick that leaves requests.
    pub fn run(&self, game: &mut Game, answer: impl FnMut(&mut Game)) -> Result<Report, Refusal> {
        self.run_watched(game, answer, |_| {})
    }

    /// The same. `failed` is shown the game as it is at the first failure.
    pub fn run_watched(
        &self,
        game: &mut Game,
        answer: impl FnMut(&mut Game),
        mut failed: impl FnMut(&Game),
    ) -> Result<Report, Refusal> {
        let settings = game.world().gameplay().settings.clone();
        for (index, action) in self.actions.iter().enumerate() {
            if let Action::Input { held, .. } = action
                && let Some(name) = held.unknown_action(&settings)
            {
                let hint = did_you_mean(name, controls::action_names(&settings));
                let message = format!("the project has no action {name:?}{hint}");
                return Err(Refusal::new(format!("actions[{index}].actions.{name}"), message));
            }
        }

        let mut run = Run {
            scenario: self,
            game,
            answer,
            failed: Some(&mut failed),
            index: 0,
            observed: 0,
            report: Report::default(),
        };
        run.take_messages();
        for (index, action) in self.actions.iter().enumerate() {
            run.index = index;
            match action {
                Action::Input { held, ticks } => run.hold(&held.input(&settings), *ticks),
                Action::Tick { count } => run.hold(&Input::default(), *count),
                Action::Click { path, aspect } => run.click(path, aspect.unwrap_or_default(), &settings),
                Action::Assert(assertion) => {
                    for message in assertion.check(run.game.simulation()) {
                        run.fail(assertion.label.clone(), message);
                    }
                }
                Action::Inspect { label, path, state_key } => {
                    run.inspect(label.clone(), path.clone(), state_key.as_deref());
                }
            }
        }
        Ok(run.finish())
    }

    /// Adds a line of the console to a report, as of the action at this index. An error may fail the run.
    pub fn note(&self, message: ScriptMessage, action: usize, report: &mut Report) {
        if message.kind != ScriptMessageKind::Error {
            return report.messages.extend((report.messages.len() < MOST_MESSAGES).then_some(message));
        }
        let (errors, place) = (&mut report.script_errors, (&message.file, message.line, &message.message));
        if errors.len() == MOST_MESSAGES || errors.iter().any(|it| (&it.file, it.line, &it.message) == place) {
            return;
        }
        if !self.allow_script_errors {
            report.passed = false;
            report.failures.push(Failure { action, label: None, tick: message.tick, message: message.to_string() });
        }
        errors.push(message);
    }
}

type Watcher<'a> = &'a mut dyn FnMut(&Game);

struct Run<'a, Answer> {
    scenario: &'a Scenario,
    game: &'a mut Game,
    answer: Answer,
    /// `None` once it has been called.
    failed: Option<Watcher<'a>>,
    /// Of the action that is being run.
    index: usize,
    observed: usize,
    report: Report,
}

impl<Answer: FnMut(&mut Game)> Run<'_, Answer> {
    fn hold(&mut self, input: &Input, ticks: u64) {
        for _ in 0..ticks {
            if self.game.simulation().has_quit() {
                return;
            }
            self.game.tick(input);
            if self.game.has_requests() {
                (self.answer)(self.game);
            }
            self.take_messages();
        }
    }

    fn click(&mut self, path: &str, aspect: f64, settings: &GameSettings) {
        let input = Input { aspect, ..Input::default() };
        let found = self.game.world().tree().find(path).map_err(|missing| missing.to_string());
        let unreachable =
            || format!("{path} cannot be clicked: it is hidden, covered or disabled, or has no UiInteraction");
        match found.and_then(|element| self.game.aim_at(element, &input).ok_or_else(unreachable)) {
            Ok(pointer) => {
                let actions = controls::actions(settings, |control| f64::from(control == "mouse_left"));
                self.hold(&Input { pointer, actions, keys: ["mouse_left".into()].into(), ..input.clone() }, 1);
                self.hold(&Input { pointer, ..input }, 1);
            }
            Err(why) => self.fail(None, why),
        }
    }

    fn take_messages(&mut self) {
        for message in self.game.take_messages() {
            self.scenario.note(message, self.index, &mut self.report);
        }
        self.show_failure();
    }

    /// With neither a path nor a key, it looks at the whole scene.
    fn inspect(&mut self, label: Option<String>, path: Option<String>, state_key: Option<&str>) {
        let simulation = self.game.simulation();
        let entities = match (&path, state_key) {
            (None, Some(_)) => Vec::new(),
            _ if self.observed > MOST_OBSERVED => {
                return self.fail(label, format!("a report holds at most {MOST_OBSERVED} entities; inspect fewer"));
            }
            _ => simulation.world().query(path.as_deref()).unwrap_or_default(),
        };
        self.observed += entities.len();
        let (tick, state_hash) = (simulation.ticks(), simulation.state_hash().to_string());
        let state = state_key.map_or(Json::Null, |key| simulation.state(key));
        self.report.observations.push(Observation { label, tick, state_hash, path, entities, state });
    }

    fn fail(&mut self, label: Option<String>, message: String) {
        let tick = self.game.simulation().ticks();
        self.report.failures.push(Failure { action: self.index, label, tick, message });
        self.show_failure();
    }

    fn show_failure(&mut self) {
        self.failed.take_if(|_| !self.report.failures.is_empty()).into_iter().for_each(|failed| failed(self.game));
    }

    fn finish(self) -> Report {
        let simulation = self.game.simulation();
        Report {
            name: self.scenario.name.clone(),
            passed: self.report.failures.is_empty(),
            tick: simulation.ticks(),
            state_hash: simulation.state_hash().to_string(),
            quit: simulation.has_quit(),
            ..self.report
        }
    }
}
