//! `weft runtime`.

use clap::Subcommand;
use weft_core::{
    Result,
    commands::{ControlRuntime, ListRuntimes, QueryRuntime, RuntimeEntry, SwitchRuntime},
};
use weft_format::live::{Control, RuntimeReport};

use crate::{
    context::Context,
    output::{entities, table},
};

#[derive(Subcommand)]
pub(crate) enum RuntimeAction {
    /// Lists them
    List,
    /// Shows a player's running world, or one subtree
    Query { path: Option<String> },
    /// Stops a player's clock. It still takes edits
    Pause,
    /// Pauses a player, and runs some ticks
    Step {
        #[arg(default_value = "1")]
        ticks: u32,
    },
    /// Lets a paused player run on
    Resume,
    /// Moves a player to another workspace. Its game goes on, and keeps the assets that it has
    Switch {
        #[arg(id = "name", value_name = "WORKSPACE")]
        workspace: String,
        /// Holds it at this named version, or at the point after this change
        #[arg(long, value_name = "VERSION")]
        at: Option<String>,
    },
}

impl Context {
    pub(crate) fn ask_players(&self, runtime: Option<String>, action: RuntimeAction) -> Result<()> {
        let report = match action {
            RuntimeAction::List => return self.list_players(),
            RuntimeAction::Query { path } => self.call(QueryRuntime { runtime, path }),
            RuntimeAction::Pause => self.call(ControlRuntime { runtime, control: Control::Pause }),
            RuntimeAction::Step { ticks } => self.call(ControlRuntime { runtime, control: Control::Step(ticks) }),
            RuntimeAction::Switch { workspace, at } => self.call(SwitchRuntime { runtime, workspace, at }),
            RuntimeAction::Resume => self.call(ControlRuntime { runtime, control: Control::Resume }),
        };
        self.output.print(&report?, describe)
    }

    fn list_players(&self) -> Result<()> {
        self.output.print(&self.call(ListRuntimes {})?, |list| {
            let row = |it: &RuntimeEntry| [&it.id, &it.person.name, &it.workspace, &it.scene].map(String::clone);
            table(list.runtimes.iter().map(row), "No player is connected. Start one with `weft play`.")
        })
    }
}

fn describe(report: &RuntimeReport) -> String {
    let state = if report.paused { "Paused" } else { "Running" };
    let errors: String = report.script_errors.iter().map(|error| format!("tick {}: {error}\n", error.tick)).collect();
    format!("{}{errors}{state} at tick {}.", entities(&report.entities), report.tick)
}
