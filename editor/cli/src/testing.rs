//! `weft test`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::Args;
use serde::Serialize;
use weft_core::{
    Error, Result,
    commands::{RunScenarios, ScenarioReport, ScenarioResults},
};

use crate::context::{Context, absolute};

/// How many failures of one scenario are spelled out for people. The report has them all.
const MOST_SHOWN: usize = 20;

#[derive(Args)]
pub(crate) struct TestArguments {
    /// A JSON file, a folder of them, or the name of one in Tests/ [default: all of Tests/]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Writes the report there, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Writes the results there, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Writes the game there as it was at the first failure [default: .weft/failures/NAME.capsule]
    #[arg(long, value_name = "FILE")]
    failure_capsule: Option<PathBuf>,
    /// Starts at a capsule's file, or at a link to a moment
    #[arg(long, value_name = "CAPSULE", value_parser = crate::runtime::capsule_source)]
    from: Option<String>,
}

/// Its shape follows from what was asked for, and not from how many scenarios a folder happens to hold.
#[derive(Serialize)]
#[serde(untagged)]
enum Report<'a> {
    One(&'a ScenarioReport),
    Several(&'a ScenarioResults),
}

/// A failed run is still one JSON value: the report, with the error in it.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Context {
    pub(crate) fn test(&self, arguments: TestArguments) -> Result<()> {
        let TestArguments { scenarios, report: report_file, junit, failure_capsule, from } = arguments;
        let root = self.folder()?.root().to_owned();
        let names = scenarios.iter().map(|it| name(it)).collect::<Result<_>>()?;
        let failure_capsule = failure_capsule.as_deref().map(absolute).transpose()?;
        let results = self.call(RunScenarios { scenarios: names, from, failure_capsule })?;
        let report = match (&scenarios[..], &results.reports[..]) {
            ([asked], [only]) if !asked.is_dir() && !root.join(asked).is_dir() => Report::One(only),
            _ => Report::Several(&results),
        };
        if let Some(file) = report_file {
            write(&file, &(serde_json::to_string_pretty(&report).map_err(Error::invalid)? + "\n"))?;
        }
        if let Some(file) = junit {
            write(&file, &results.to_junit())?;
        }

        let failures: Vec<String> = results.reports.iter().flat_map(failures).collect();
        failures.iter().for_each(|failure| self.output.complain(failure));
        self.check_failed.set(!results.passed);
        self.output.print(&Answer { report, error: failures.first().map(Error::refused) }, |_| summary(&results))
    }
}

/// What is not found from the working directory is left for the project to find.
fn name(path: &Path) -> Result<String> {
    Ok(if path.exists() { absolute(path)? } else { path.to_owned() }.to_string_lossy().into_owned())
}

pub(crate) fn write(file: &Path, contents: &str) -> Result<()> {
    let made = file.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(file, contents)).map_err(|error| Error::io(file, error))
}

fn failures(ScenarioReport { file, failures, .. }: &ScenarioReport) -> Vec<String> {
    let shown = failures.iter().take(MOST_SHOWN).map(|failure| format!("{file}: {failure}"));
    let rest = failures.len().saturating_sub(MOST_SHOWN);
    shown.chain((rest > 0).then(|| format!("{file}: {rest} more are in the report; see --report"))).collect()
}

fn summary(results: &ScenarioResults) -> String {
    let lines = |report: &ScenarioReport| {
        let ScenarioReport { name, tick, state_hash, .. } = report;
        let verdict = if report.passed { "passed" } else { "FAILED" };
        let console = report.messages.iter().chain(&report.script_errors);
        let console: String = console.map(|line| format!("  tick {}: {line}\n", line.tick)).collect();
        let capsule =
            report.capsule.as_ref().map(|file| format!("  the game as it failed: {file}\n")).unwrap_or_default();
        format!("{verdict}  {name} ({tick} ticks, state {state_hash:.12})\n{console}{capsule}")
    };
    let passed = results.reports.iter().filter(|report| report.passed).count();
    format!("{}{passed} of {} passed.", results.reports.iter().map(lines).collect::<String>(), results.reports.len())
}
