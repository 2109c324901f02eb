//! `weft_submit`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_core::{
    Result,
    commands::{DiffWorkspace, agent::AgentSubmit},
};

use super::{Tool, change::validate};
use crate::session::Session;

/// Asks people to review your workspace. Only a person can merge it. If they ask for changes, weft_workspace lists what
/// they said; make those and submit again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Submit {
    /// What you did and how you checked it, for the reviewer.
    summary: String,
}

impl Tool for Submit {
    const NAME: &str = "weft_submit";
    const WRITES: bool = true;

    fn doing(&self) -> String {
        "Waiting for a review".to_owned()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        let review = session.call(AgentSubmit { agent: session.agent(), text: self.summary })?;
        let diff = session.call(DiffWorkspace { limit: Some(0), ..DiffWorkspace::default() })?;
        let (revision, validation) = validate(session)?;
        Ok(json!({
            "review": review, "into": diff.parent, "revision": revision, "changes": diff.total,
            "conflicts": diff.conflicts.len(), "validation": validation,
        }))
    }
}
