//! `weft runtime`.

mod describe;

use std::{path::PathBuf, thread, time::Duration};

use clap::{Subcommand, ValueEnum};
use weft_core::{Error, Result, commands::*};
use weft_game::{Breakpoints, LineBreakpoint, Mode, Probe, Query, Resume, RuntimeReport, ScriptBreakpoints};
use weft_link::Locator;
use weft_server::Render;

use crate::{
    arguments::size,
    context::{Context, absolute},
    output::{ago, table},
    testing::write,
};

const PROFILE_POLL: Duration = Duration::from_millis(200);

#[derive(Subcommand)]
pub(crate) enum RuntimeAction {
    /// Lists them
    List,
    /// Shows a game's entities, bodies, Lua state and input, or those of one subtree
    Query {
        path: Option<String>,
        /// Only the entities that have it
        #[arg(long, value_name = "NAME")]
        component: Option<String>,
        #[arg(short = 'n', long)]
        limit: Option<usize>,
        /// Leaves out this many of the first
        #[arg(long)]
        skip: Option<usize>,
    },
    /// Stops a game's clock. It still takes edits
    Pause,
    /// Pauses a game, and runs some ticks
    Step {
        #[arg(default_value = "1")]
        ticks: u32,
    },
    /// Lets a paused or stopped game run on
    Resume,
    /// Keeps every tick from now on, or sets another mode
    Record {
        #[arg(value_enum, default_value = "on")]
        mode: Recording,
        /// The oldest ticks go when the recording is larger [default: 128]
        #[arg(long, value_name = "MIB")]
        budget: Option<usize>,
    },
    /// Pauses at a tick that has been recorded
    Seek { tick: u64 },
    /// Saves the whole game as a capsule
    #[command(group = clap::ArgGroup::new("to"))]
    Capture {
        /// [default: the project keeps it, and a link to it is printed]
        #[arg(group = "to")]
        file: Option<PathBuf>,
        /// The same as FILE
        #[arg(short, long, value_name = "FILE", group = "to")]
        output: Option<PathBuf>,
    },
    /// Pauses a game at a capsule
    Restore {
        /// A file, or a link to a moment
        #[arg(value_parser = capsule_source)]
        capsule: String,
    },
    /// Lists the moments that have been shared
    Moments,
    /// Draws a game as it is now to a PNG
    Frame {
        #[arg(short, long, value_name = "FILE.png")]
        output: PathBuf,
        #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
        size: [u32; 2],
    },
    /// Times the next frames. A paused game is stepped through them
    Profile {
        #[arg(long, default_value = "120")]
        frames: usize,
        /// Writes a trace there, for Perfetto
        #[arg(short, long, value_name = "FILE.json")]
        output: Option<PathBuf>,
    },
    /// Sets the game's breakpoints, in place of any that it has
    Break {
        /// A script's line, such as Spin:12, or the path of a sequence's step
        #[arg(value_name = "PLACE")]
        places: Vec<String>,
        /// Lines stop only when this Lua expression is true
        #[arg(long = "if", value_name = "CONDITION")]
        condition: Option<String>,
    },
    /// Runs on from a stop
    Continue {
        #[arg(value_enum, default_value = "on")]
        how: Going,
        /// Refuses unless the game is still at this stop
        #[arg(long, value_name = "ID")]
        stop: Option<u64>,
    },
    /// Gives the value of a Lua expression at a stop
    Eval {
        expression: String,
        /// How many calls out from the innermost
        #[arg(long, default_value = "0")]
        frame: usize,
    },
    /// Starts a module again, and clears the state of its entities
    Restart { module: String },
    /// Moves a player to another workspace. Its game goes on, and keeps the assets that it has
    Switch {
        #[arg(id = "name", value_name = "WORKSPACE")]
        workspace: String,
        /// Holds it at this named version, or at the point after this change
        #[arg(long, value_name = "VERSION")]
        at: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Recording {
    On,
    /// Only times each frame
    Observe,
    Off,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Going {
    /// To the next breakpoint
    On,
    Into,
    Over,
    Out,
}

/// The process that holds the project has a working directory of its own.
pub(crate) fn capsule_source(text: &str) -> Result<String> {
    Ok(if Locator::is_link(text) { text.to_owned() } else { absolute(text.as_ref())?.display().to_string() })
}

impl Context {
    pub(crate) fn debug(&self, runtime: Option<String>, action: RuntimeAction) -> Result<()> {
        let probe = |probe| self.call(ProbeRuntime { runtime: runtime.clone(), probe });
        let present_stop =
            || probe(Probe::Status)?.stop.map(|it| it.id).ok_or_else(|| Error::refused("no script is stopped"));
        let report = match action {
            RuntimeAction::List => return self.list_runtimes(),
            RuntimeAction::Moments => return self.list_moments(),
            RuntimeAction::Capture { file, output } => return self.capture(runtime, file.or(output)),
            RuntimeAction::Profile { frames, output } => return self.profile(probe, frames, output),
            RuntimeAction::Frame { output, size } => {
                let runtime = Some(runtime.unwrap_or_default());
                return self.render(Render { output: absolute(&output)?, size, runtime, ..Render::default() });
            }
            RuntimeAction::Query { path, component, limit, skip } => {
                probe(Probe::Query(Query { path, component, limit, skip }))
            }
            RuntimeAction::Pause => probe(Probe::Pause),
            RuntimeAction::Step { ticks } => probe(Probe::Step { ticks }),
            RuntimeAction::Resume => probe(Probe::Resume),
            RuntimeAction::Record { mode, budget } => {
                probe(Probe::Mode { mode: [Mode::Record, Mode::Observe, Mode::Off][mode as usize], budget })
            }
            RuntimeAction::Seek { tick } => probe(Probe::Seek { tick }),
            RuntimeAction::Restore { capsule } => self.call(RestoreRuntime { runtime, capsule }),
            RuntimeAction::Break { places, condition } => {
                probe(Probe::Breakpoints(self.breakpoints(places, condition)?))
            }
            RuntimeAction::Continue { how, stop } => {
                let how = [Resume::Continue, Resume::Into, Resume::Over, Resume::Out][how as usize];
                probe(Probe::Continue { stop: stop.map_or_else(present_stop, Ok)?, how })
            }
            RuntimeAction::Eval { expression, frame } => {
                probe(Probe::Evaluate { stop: present_stop()?, frame, expression })
            }
            RuntimeAction::Restart { module } => {
                probe(Probe::Restart { module: self.call(ReadScript { module, at: None })?.module })
            }
            RuntimeAction::Switch { workspace, at } => self.call(SwitchRuntime { runtime, workspace, at }),
        };
        self.output.print(&report?, describe::report)
    }

    fn list_runtimes(&self) -> Result<()> {
        self.output.print(&self.call(ListRuntimes {})?, |list| {
            let row = |it: &RuntimeEntry| {
                let place = if it.remote { "on a peer" } else { "here" };
                [it.id.as_str(), &it.person.name, &it.workspace, &it.scene, place].map(str::to_owned)
            };
            table(list.runtimes.iter().map(row), "No player is connected. Start one with `weft play`.")
        })
    }

    fn list_moments(&self) -> Result<()> {
        self.output.print(&self.call(ListMoments {})?, |list| {
            let row = |it: &Moment| {
                [ago(it.about.time), it.author.name.clone(), format!("tick {}", it.about.tick), it.link.clone()]
            };
            table(list.moments.iter().map(row), "None has been shared. Share one with `weft runtime capture`.")
        })
    }

    fn capture(&self, runtime: Option<String>, file: Option<PathBuf>) -> Result<()> {
        let captured = self.call(CaptureRuntime { runtime, output: file.as_deref().map(absolute).transpose()? })?;
        self.output.print(&captured, |Captured { tick, link, output, .. }| {
            link.clone()
                .unwrap_or_else(|| format!("Wrote tick {tick} to {}.", output.clone().unwrap_or_default().display()))
        })
    }

    /// A game that is paused or stopped on the way ends it early.
    fn profile(
        &self,
        probe: impl Fn(Probe) -> Result<RuntimeReport>,
        frames: usize,
        output: Option<PathBuf>,
    ) -> Result<()> {
        let mode = probe(Probe::Status)?.mode;
        let mut report = probe(Probe::StartProfile { frames })?;
        let (was_paused, end) = (report.paused, report.tick + frames as u64);
        while report.tick < end && report.stop.is_none() {
            let tick = report.tick;
            report = probe(match was_paused {
                true => Probe::Step { ticks: (end - tick).min(600) as u32 },
                false => {
                    thread::sleep(PROFILE_POLL);
                    Probe::Status
                }
            })?;
            if report.tick <= tick && report.paused {
                break;
            }
        }
        let profile = probe(Probe::ReadProfile { trace: output.is_some() })?.profile;
        probe(Probe::Mode { mode, budget: None })?;
        let mut profile = profile.ok_or_else(|| Error::invalid("the player sent no profile"))?;
        output.zip(profile.trace.take()).map(|(file, trace)| write(&file, &trace)).transpose()?;
        self.output.print(&profile, describe::profile)
    }

    fn breakpoints(&self, places: Vec<String>, condition: Option<String>) -> Result<Breakpoints> {
        let mut breakpoints = Breakpoints::default();
        for place in places {
            if let Some((module, line)) =
                place.rsplit_once(':').and_then(|(name, line)| Some((name, line.parse().ok()?)))
            {
                let script = self.call(ReadScript { module: module.to_owned(), at: None })?;
                let lines = vec![LineBreakpoint { line, condition: condition.clone() }];
                breakpoints.scripts.push(ScriptBreakpoints { module: script.module, text: script.contents, lines });
            } else {
                let found = self.call(Inspect { path: Some(place.clone()) })?.entities.into_iter().next();
                let step = found.filter(|entity| entity.components.contains_key("Step"));
                breakpoints.steps.push(step.ok_or_else(|| Error::invalid(format!("{place} is not a step")))?.id);
            }
        }
        Ok(breakpoints)
    }
}
