//! How a scenario went.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use weft_format::{EntityReport, ScriptMessage};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ScenarioReport")]
pub struct Report {
    pub name: String,
    /// Where the scenario is kept, such as `Tests/Win.json`. Whoever read it fills this in.
    pub file: String,
    pub passed: bool,
    #[ts(type = "number")]
    pub tick: u64,
    /// Of the whole simulation, at the end.
    pub state_hash: String,
    /// Whether a script ended the game. No tick runs after that.
    pub quit: bool,
    pub failures: Vec<Failure>,
    pub observations: Vec<Observation>,
    /// An error that repeats is listed once.
    pub script_errors: Vec<ScriptMessage>,
    /// What scripts printed, and warnings.
    pub messages: Vec<ScriptMessage>,
    /// The file of the game as it was at the first failure. Whoever wrote it fills this in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub capsule: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ScenarioFailure")]
pub struct Failure {
    /// The index of the action that it happened in.
    pub action: usize,
    pub label: Option<String>,
    #[ts(type = "number")]
    pub tick: u64,
    pub message: String,
}

/// What an `inspect` action saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ScenarioObservation")]
pub struct Observation {
    pub label: Option<String>,
    #[ts(type = "number")]
    pub tick: u64,
    pub state_hash: String,
    pub path: Option<String>,
    /// The entity at the path and its descendants, parents first. Empty if there is none.
    pub entities: Vec<EntityReport>,
    /// The value of the action's `stateKey`.
    pub state: Json,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = self.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
        write!(formatter, "actions[{}]{label}, tick {}: {}", self.action, self.tick, self.message)
    }
}
