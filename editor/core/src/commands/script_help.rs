//! What a script editor offers: the API for completion and hover, and the examples to start from.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_script::{ApiEntry, EXAMPLES, Example};

use crate::command;

#[derive(Serialize, Deserialize, TS)]
pub struct ScriptHelp {}

#[derive(Serialize, TS)]
pub struct ScriptHelpReport {
    pub entries: Vec<ApiEntry>,
    /// The first is the default.
    pub examples: Vec<ExampleScript>,
}

#[derive(Serialize, TS)]
pub struct ExampleScript {
    /// The `example` of a `script` op.
    pub name: String,
    pub help: String,
}

command!("scriptHelp": ScriptHelp => ScriptHelpReport, |_, _, _| {
    let described = |example: &Example| ExampleScript { name: example.name.to_owned(), help: example.help.to_owned() };
    Ok(ScriptHelpReport { entries: weft_game::api().entries(), examples: EXAMPLES.iter().map(described).collect() })
});
