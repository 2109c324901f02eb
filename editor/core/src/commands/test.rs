//! Listing and running scenarios.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_game::Game;
pub use weft_game::Report as ScenarioReport;

use crate::{Result, command};

/// Those in `Tests/`.
#[derive(Serialize, Deserialize, TS)]
pub struct ListScenarios {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ScenarioList {
    pub scenarios: Vec<ScenarioEntry>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ScenarioEntry {
    /// Such as `Tests/Win.json`.
    pub file: String,
    pub name: String,
    #[ts(type = "number")]
    pub ticks: u64,
    /// Why it cannot be run.
    pub problem: Option<String>,
}

command!("listScenarios": ListScenarios => ScenarioList, |_, project, _| {
    let entry = |path: PathBuf| {
        let file = project.scenario_label(&path);
        match project.read_scenario(&path) {
            Ok(scenario) => ScenarioEntry { file, ticks: scenario.ticks(), name: scenario.name, problem: None },
            Err(error) => ScenarioEntry { name: file.clone(), file, ticks: 0, problem: Some(error.message) },
        }
    };
    Ok(ScenarioList { scenarios: project.scenario_files().into_iter().map(entry).collect() })
});

/// Plays each on a game of its own. If one is malformed, none is run.
#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields = nullable)]
pub struct RunScenarios {
    /// Files, folders, or names in `Tests/`. With none, it is all of `Tests/`.
    pub scenarios: Vec<String>,
    /// Each starts at this capsule: an absolute path, or a link to a moment.
    pub from: Option<String>,
    /// An absolute path for the capsule of the first scenario that fails. The others' go in `.weft/failures`.
    pub failure_capsule: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ScenarioResults {
    pub passed: bool,
    pub reports: Vec<ScenarioReport>,
}

impl ScenarioResults {
    pub fn to_junit(&self) -> String {
        weft_game::junit(&self.reports)
    }
}

command!("runScenarios": RunScenarios => ScenarioResults, |RunScenarios { scenarios: names, from, mut failure_capsule }, project, target| {
    let files = match names.is_empty() {
        true => project.all_scenarios()?,
        false => names.iter().map(|name| project.find_scenarios(name)).collect::<Result<Vec<_>>>()?.concat(),
    };
    let scenarios = files.iter().map(|path| project.read_scenario(path)).collect::<Result<Vec<_>>>()?;
    let from = from.map(|source| project.read_capsule(&source)).transpose()?;
    let mut reports = Vec::new();
    for (path, scenario) in files.iter().zip(&scenarios) {
        let file = project.scenario_label(path);
        let mut captured = None;
        let failed = |game: &Game, workspace| captured = Some(project.stamp(game.capture(), workspace));
        let (report, _) = project.play_scenario(target, scenario, from.as_ref(), failed).map_err(|error| error.at(&file))?;
        let usual = || project.folder.private().join("failures").join(path.with_extension("capsule").file_name().unwrap_or_default());
        let write = |capsule| {
            let place = failure_capsule.take().unwrap_or_else(usual);
            project.write_capsule(&capsule, &place).map(|()| place.display().to_string())
        };
        reports.push(ScenarioReport { file, capsule: captured.map(write).transpose()?, ..report });
    }
    Ok(ScenarioResults { passed: reports.iter().all(|report| report.passed), reports })
});
