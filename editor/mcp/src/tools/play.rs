//! `weft_verify` and `weft_profile`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_core::{
    Result,
    commands::agent::{Tried, TryScenario},
};

use super::{Tool, change::validate};
use crate::{bounds::fitted, session::Session};

/// The engine reads it, and gives the path of whatever is wrong.
#[derive(Deserialize)]
pub(super) struct Scenario(pub(super) Json);

/// Validates the project, and plays a scenario in the open scene with no window. Without a scenario it checks structure
/// only, and runs nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verify {
    scenario: Option<Scenario>,
}

/// Plays the open scene with no window, and says where the time of its ticks goes, in milliseconds. Nothing is drawn.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Profile {
    /// Else 300 ticks with no input.
    scenario: Option<Scenario>,
}

impl Tool for Verify {
    const NAME: &str = "weft_verify";

    fn doing(&self) -> String {
        "Play-testing".to_owned()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        let tried = self
            .scenario
            .map(|Scenario(scenario)| session.call(TryScenario { scenario, profile: false }))
            .transpose()?;
        let (revision, validation) = validate(session)?;
        let passed = validation["valid"] == true && tried.as_ref().is_none_or(|tried| tried.report.passed);
        let checked = match tried {
            Some(_) => "structure, and the scenario",
            None => "structure only: no script's update and no physics ran; give a scenario to play-test",
        };
        let run = tried.map(|tried| outcome(&tried, 10_000));
        Ok(json!({ "passed": passed, "checked": checked, "revision": revision, "validation": validation, "run": run }))
    }
}

impl Tool for Profile {
    const NAME: &str = "weft_profile";

    fn doing(&self) -> String {
        "Profiling".to_owned()
    }

    fn run(self, session: &mut Session) -> Result<Json> {
        let tried =
            session.call(TryScenario { scenario: self.scenario.unwrap_or(Scenario::idle(300)).0, profile: true })?;
        let profile = tried.profile.as_ref().map(|profile| {
            let slowest =
                Vec::from_iter(profile.slowest.iter().map(|it| json!({ "tick": it.tick, "ms": it.timings.frame })));
            let times = profile.timings;
            rounded(json!({
                "ticks": profile.frames, "tick": times.frame, "scripts": times.scripts, "physics": times.physics,
                "hotSpots": profile.hot_spots, "slowest": slowest,
            }))
        });
        Ok(json!({ "revision": tried.revision, "profile": profile, "run": outcome(&tried, 4000) }))
    }
}

pub(super) fn outcome(Tried { report, state, .. }: &Tried, room: usize) -> Json {
    let lines = |messages: &[weft_format::ScriptMessage]| {
        Vec::from_iter(messages.iter().map(|it| format!("tick {}: {it}", it.tick)))
    };
    let observations = report.observations.iter().map(|it| {
        let entities = Vec::from_iter(
            it.entities.iter().map(|it| json!({ "path": it.path, "worldPosition": it.world.translation })),
        );
        rounded(json!({ "label": it.label, "tick": it.tick, "entities": entities, "state": it.state }))
    });
    let mut outcome = json!({
        "passed": report.passed, "tick": report.tick, "stateHash": report.state_hash, "state": state,
        "failures": Vec::from_iter(report.failures.iter().map(ToString::to_string)), "scriptErrors": lines(&report.script_errors),
        "messages": lines(&report.messages), "observations": Vec::from_iter(observations),
    });
    outcome.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| *field != json!([])));
    fitted(outcome, room)
}

/// To four decimals.
pub(super) fn rounded(value: Json) -> Json {
    match value {
        Json::Number(number) if number.is_f64() => number.as_f64().map(|it| (it * 1e4).round() / 1e4).into(),
        Json::Array(items) => items.into_iter().map(rounded).collect(),
        Json::Object(fields) => fields.into_iter().map(|(name, field)| (name, rounded(field))).collect(),
        other => other,
    }
}

impl Scenario {
    pub(super) fn idle(ticks: u64) -> Self {
        Self(json!({ "actions": [{ "action": "tick", "count": ticks }] }))
    }
}

impl JsonSchema for Scenario {
    fn schema_name() -> Cow<'static, str> {
        "Scenario".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let [text, flag, number, whole, object] =
            ["string", "boolean", "number", "integer", "object"].map(|it| json!({ "type": it }));
        let numbers = |count: usize| json!({ "type": "array", "items": number, "minItems": count, "maxItems": count });
        let action = |name: &str, help: &str, mut fields: Json| {
            fields["action"] = json!({ "const": name });
            json!({ "type": "object", "description": help, "properties": fields, "required": ["action"], "additionalProperties": false })
        };
        let actions = [
            action("tick", "Lets ticks pass, at 60 a second, with nothing pressed.", json!({ "count": whole })),
            action(
                "input",
                "Holds an input for some ticks. `move` is right and forward, from -1 to 1.",
                json!({
                    "ticks": whole, "move": numbers(2), "look": numbers(2), "jump": flag, "primary": flag, "secondary": flag,
                    "keys": { "type": "array", "items": text }, "actions": object, "pointer": numbers(2), "touch": numbers(2),
                    "otherTouches": { "type": "array" }, "tilt": numbers(3), "text": text, "scroll": number, "aspect": number,
                    "safeArea": numbers(4),
                }),
            ),
            action("click", "Presses an element of the game's UI.", json!({ "path": text, "aspect": number })),
            action(
                "assert",
                "Checks the entity at `path`, or the state at `stateKey`. `translation` is in the world.",
                json!({
                    "label": text, "path": text, "exists": flag, "enabled": flag, "translation": numbers(3), "scale": numbers(3),
                    "components": object, "tolerance": number, "stateKey": text, "stateEquals": {}, "stateNumberAtLeast": number,
                    "tick": whole, "stateHash": text,
                }),
            ),
            action(
                "inspect",
                "Reports a subtree, or a state.",
                json!({ "label": text, "path": text, "stateKey": text }),
            ),
        ];
        let properties = json!({ "name": text, "scene": text, "allowScriptErrors": flag, "actions": { "type": "array", "items": { "oneOf": actions } } });
        json_schema!({ "anyOf": [
            { "type": "string", "description": "The name of a scenario in Tests/." },
            { "type": "object", "properties": properties, "required": ["actions"], "additionalProperties": false },
        ] })
    }
}
