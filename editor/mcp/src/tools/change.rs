//! `weft_change`.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_core::{
    Result,
    commands::{Validate, Validation, agent::AgentChange},
    transaction::Op,
};

use super::Tool;
use crate::{bounds::fitted, session::Session};

const MOST_FINDINGS: usize = 10;

/// Applies one transaction to the open scene, whole or not at all, and validates the project. It goes to a workspace of
/// your own, which your first write makes. `components` and `data` hold fields by name: see `schemas` in weft_inspect.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Change {
    /// What people see in the history.
    label: Option<String>,
    /// Each sees the ones before it.
    #[schemars(schema_with = "ops")]
    ops: Json,
    /// Where the ops that name no layer go. Else the scene's root layer.
    layer: Option<String>,
    /// A call that repeats one with this id is not applied again, so it is safe to retry.
    request_id: Option<String>,
}

impl Tool for Change {
    const NAME: &str = "weft_change";
    const WRITES: bool = true;

    fn doing(&self) -> String {
        self.label.as_deref().unwrap_or("Editing").chars().take(200).collect()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        let Self { label, ops, layer, request_id } = self;
        let (transaction, folders) = (json!({ "label": label, "layer": layer, "ops": ops }), session.imports.clone());
        let changed =
            session.call(AgentChange { agent: session.agent(), request: request_id, transaction, folders })?;
        session.arrive(&changed.place);
        let (added, count) = changed.added;
        let mut answer =
            json!({ "repeated": changed.repeated, "added": added, "addedCount": count, "warnings": changed.warnings });
        let (revision, validation) = validate(session)?;
        (answer["revision"], answer["validation"]) = (revision, validation);
        Ok(answer)
    }
}

/// Gives the revision, and what is wrong with it.
pub(super) fn validate(session: &mut Session) -> Result<(Json, Json)> {
    let Validation { valid, revision, errors, warnings, omitted } =
        session.call(Validate { limit: Some(MOST_FINDINGS) })?;
    let [errors, warnings] = [errors, warnings].map(|findings| {
        let placed = findings.into_iter().map(|it| {
            let place = it.line.map(|line| format!(":{line}")).or(it.path.map(|path| format!(" {path}")));
            format!("{}{}: {}", it.file, place.unwrap_or_default(), it.message)
        });
        Vec::from_iter(placed)
    });
    let found = json!({ "valid": valid, "errors": errors, "warnings": warnings, "omitted": omitted });
    Ok((json!(revision), fitted(found, 5000)))
}

/// Any op may name a layer.
fn ops(generator: &mut SchemaGenerator) -> Schema {
    let mut op = generator.subschema_for::<Op>().to_value();
    for variant in op["oneOf"].as_array_mut().into_iter().flatten() {
        variant["properties"]["layer"] = json!({ "type": "string" });
    }
    json_schema!({ "type": "array", "items": op })
}
