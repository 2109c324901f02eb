//! What a debugger can ask of a game, wherever that runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{EntityReport, Revision, ScriptMessage, live::Parcel, schema::ComponentId};
use weft_profile::{Profile, Profiler, Timings};
use weft_simulation::{Breakpoints, Details, Resume, Simulation, Stop, Variable};

use crate::{Capsule, Game, Kept, Supply};

/// A minute of play.
const MAX_STEPS: u32 = 3600;
const MAX_BUDGET_MIB: usize = 16 << 10;
const MAX_BREAKPOINTS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RuntimeMode")]
pub enum Mode {
    /// It costs nothing.
    #[default]
    Off,
    /// Each frame is timed.
    Observe,
    /// Each frame is timed, and each tick can be gone back to.
    Record,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Probe {
    /// Only the report.
    Status,
    Query(Query),
    Pause,
    /// Pauses, and runs at most 3,600 ticks.
    Step {
        ticks: u32,
    },
    Resume,
    Mode {
        mode: Mode,
        /// For recording, in MiB. It is 128 at first.
        #[ts(optional = nullable)]
        budget: Option<usize>,
    },
    /// Pauses at a tick that is kept. The later ones stay until the game runs on from there.
    Seek {
        #[ts(type = "number")]
        tick: u64,
    },
    /// The answer comes with a capsule.
    Capture,
    /// The same, even during a stop.
    Picture,
    /// The question comes with a capsule.
    Restore,
    /// Keeps the timings of the next frames, of which there are at most 36,000.
    StartProfile {
        frames: usize,
    },
    ReadProfile {
        trace: bool,
    },
    /// In place of all that there are.
    Breakpoints(Breakpoints),
    Continue {
        #[ts(type = "number")]
        stop: u64,
        how: Resume,
    },
    Evaluate {
        #[ts(type = "number")]
        stop: u64,
        frame: usize,
        expression: String,
    },
    /// Runs a module's top level and its `start` again, and clears its entities' state.
    Restart {
        module: String,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "RuntimeQuery", optional_fields = nullable)]
pub struct Query {
    /// Of a subtree, or its root's id.
    pub path: Option<String>,
    /// Only the entities that have it.
    pub component: Option<String>,
    /// How many entities to list at most, and how many to pass over first.
    pub limit: Option<usize>,
    pub skip: Option<usize>,
}

/// A running game, as `weft runtime` shows it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeReport {
    pub revision: Revision,
    #[ts(type = "number")]
    pub tick: u64,
    pub paused: bool,
    /// How many models and images have not arrived yet.
    pub loading: usize,
    /// The most recent, oldest first.
    pub script_errors: Vec<ScriptMessage>,
    /// Empty but for a query.
    pub entities: Vec<EntityReport>,
    /// How many entities fit the query, whatever its limit.
    pub matches: usize,
    /// For a query.
    pub details: Option<Details>,
    /// For a query with no limit, a step, a seek or a restore, unless a script is stopped.
    pub state_hash: Option<String>,
    pub mode: Mode,
    pub kept: Option<Kept>,
    /// The mean of the last second, unless the mode is off.
    pub timings: Option<Timings>,
    pub profile: Option<Profile>,
    pub stop: Option<Stop>,
    /// For each module, the lines whose breakpoints are on the version that runs.
    pub breakpoints: BTreeMap<String, Vec<u32>>,
    /// Of an expression.
    pub value: Option<Variable>,
}

impl Probe {
    /// Whether it leaves the game as it is.
    pub fn only_reads(&self) -> bool {
        matches!(self, Self::Status | Self::Query(_) | Self::Capture | Self::Picture | Self::ReadProfile { .. })
    }

    /// How many times whoever runs the game is to call [`Game::step`], before [`Game::probe`].
    pub fn steps(&self) -> u32 {
        if let Self::Step { ticks: ticks @ ..=MAX_STEPS } = *self { ticks } else { 0 }
    }

    pub fn to_parcel(&self, capsule: Vec<u8>) -> Parcel {
        parcel(self, capsule)
    }

    pub fn of_parcel(parcel: &Parcel) -> Result<Self, String> {
        serde_json::from_str(&parcel.json)
            .map_err(|_| "this game's version of Weft does not know that question".to_owned())
    }
}

impl RuntimeReport {
    pub fn to_parcel(&self, capsule: Option<&Capsule>) -> Parcel {
        parcel(self, capsule.filter(|_| Simulation::CAN_SAVE).map(Capsule::encode).unwrap_or_default())
    }
}

impl Game {
    /// After an error the game is as it was. Answer its requests afterwards, and look at which scene it is in.
    pub fn probe(
        &mut self,
        probe: Probe,
        capsule: &[u8],
        supply: &impl Supply,
    ) -> Result<(RuntimeReport, Option<Capsule>), String> {
        let wants_hash = matches!(
            probe,
            Probe::Query(Query { limit: None, .. }) | Probe::Step { .. } | Probe::Seek { .. } | Probe::Restore
        );
        let (mut report, mut captured) = (RuntimeReport::default(), None);
        match probe {
            Probe::Status => {}
            Probe::Query(query) => self.query(&query, &mut report)?,
            Probe::Step { ticks } if ticks > MAX_STEPS => {
                return Err(format!("a game steps at most {MAX_STEPS} ticks at once"));
            }
            Probe::Pause | Probe::Step { .. } => self.set_paused(true),
            Probe::Resume => self.resume(),
            _ if !Simulation::CAN_SAVE => {
                return Err("a game in a browser can be queried, paused and stepped; use a native player for the rest"
                    .to_owned());
            }
            Probe::Mode { budget: Some(0 | MAX_BUDGET_MIB..), .. } => {
                return Err(format!("a budget is at least 1 MiB, and under {MAX_BUDGET_MIB}"));
            }
            Probe::Mode { mode, budget } => self.set_mode(mode, budget.map(|mebibytes| mebibytes << 20))?,
            Probe::Seek { tick } => self.seek(tick)?,
            Probe::Capture => captured = Some(self.check_whole().map(|()| self.capture())?),
            Probe::Picture => captured = Some(self.capture()),
            Probe::Restore => {
                Capsule::decode(capsule).and_then(|it| self.restore(&it, supply)).map_err(|error| error.to_string())?;
            }
            Probe::StartProfile { frames: frames @ 1..=Profiler::MAX_FRAMES } => self.observe().start_capture(frames),
            Probe::StartProfile { .. } => return Err(format!("a profile takes 1 to {} frames", Profiler::MAX_FRAMES)),
            Probe::ReadProfile { trace } => {
                report.profile =
                    Some(self.profiler().and_then(|it| it.profile(trace)).ok_or("no profile has been started")?);
            }
            Probe::Breakpoints(breakpoints) => {
                let lines: usize = breakpoints.scripts.iter().map(|script| script.lines.len().max(1)).sum();
                if lines + breakpoints.steps.len() > MAX_BREAKPOINTS {
                    return Err(format!("there can be {MAX_BREAKPOINTS} breakpoints"));
                }
                self.set_breakpoints(breakpoints);
            }
            Probe::Continue { stop, how } => self.check_stop(stop).map(|()| self.go_on(how))?,
            Probe::Evaluate { stop, frame, expression } => {
                self.check_stop(stop)?;
                report.value = Some(self.simulation().evaluate(frame, &expression)?);
            }
            Probe::Restart { module } => self.restart(module)?,
        }
        let script_errors = self.recent_errors();
        let simulation = self.simulation();
        let report = RuntimeReport {
            revision: simulation.revision(),
            tick: simulation.ticks(),
            paused: self.is_paused(),
            state_hash: (wants_hash && simulation.stop().is_none()).then(|| simulation.state_hash().to_string()),
            mode: self.mode(),
            kept: self.kept(),
            timings: self.profiler().map(Profiler::timings),
            stop: simulation.stop().cloned(),
            breakpoints: simulation.bound_breakpoints(),
            script_errors,
            ..report
        };
        Ok((report, captured))
    }

    fn query(&self, Query { path, component, limit, skip }: &Query, report: &mut RuntimeReport) -> Result<(), String> {
        let world = self.world();
        let root = path.as_deref().filter(|&path| path != "/").map(|path| world.tree().find(path));
        let root = root.transpose().map_err(|missing| missing.to_string())?;
        let component = component.as_deref().map(ComponentId::find).transpose()?;
        let found = world.listed(root, |_| true).map(|(entity, _)| entity);
        let found = Vec::from_iter(found.filter(|&entity| component.is_none_or(|it| world.has(entity, it))));
        let shown = found.iter().copied().skip(skip.unwrap_or(0)).take(limit.unwrap_or(usize::MAX));
        (report.entities, report.matches) = (shown.clone().filter_map(|it| world.report(it)).collect(), found.len());
        report.details = Some(self.simulation().details(shown));
        Ok(())
    }

    fn check_stop(&self, id: u64) -> Result<(), String> {
        match self.simulation().stop() {
            Some(stop) if stop.id == id => Ok(()),
            Some(stop) => Err(format!("stop {id} is over; the game is at stop {} now", stop.id)),
            None => Err(format!("stop {id} is over; no script is stopped now")),
        }
    }
}

fn parcel(value: &impl Serialize, capsule: Vec<u8>) -> Parcel {
    Parcel { json: serde_json::to_string(value).expect("it is plain data"), capsule: capsule.into() }
}
