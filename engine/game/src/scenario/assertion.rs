//! What a scenario expects of the game at one moment.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use weft_format::{EntityId, schema::ComponentId};
use weft_runtime::World;
use weft_simulation::Simulation;

use super::fields::{Fields, Refusal};

/// How far a number of an entity may be from what is expected: a millimetre.
const ENTITY_TOLERANCE: f64 = 1e-3;
/// The same for the game's state, where it only forgives rounding.
const STATE_TOLERANCE: f64 = 1e-9;

const OF_ENTITY: [&str; 5] = ["exists", "enabled", "translation", "scale", "components"];
const OF_STATE: [&str; 2] = ["stateEquals", "stateNumberAtLeast"];
const OF_GAME: [&str; 2] = ["tick", "stateHash"];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Assertion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) exists: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<[f64; 3]>,
    /// For each component that the entity must have, the values of some of its fields.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(crate) components: Map<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) state_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) state_equals: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) state_number_at_least: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tick: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) state_hash: Option<String>,
}

impl Assertion {
    pub(super) fn read(fields: &Fields<'_>) -> Result<Self, Refusal> {
        let checks = [&OF_ENTITY[..], &OF_STATE[..], &OF_GAME[..]].concat();
        fields.allow(&[&["action", "label", "path", "stateKey", "tolerance"][..], &checks[..]].concat())?;
        let given = |names: &[&'static str]| names.iter().copied().find(|name| fields.get(name).is_some());
        for (subject, checks) in [("path", &OF_ENTITY[..]), ("stateKey", &OF_STATE[..])] {
            if let (None, Some(check)) = (fields.get(subject), given(checks)) {
                return Err(fields.refuse(check, format!("this needs a \"{subject}\" to say what it is about")));
            }
        }
        if fields.get("stateKey").is_some() && given(&OF_STATE).is_none() {
            return Err(fields.refuse("stateKey", format!("this asserts nothing; add {}", OF_STATE.join(" or "))));
        }
        if given(&checks).is_none() {
            return Err(fields.refuse("", format!("this asserts nothing; add one of {}", checks.join(", "))));
        }
        if let (Some(false), Some(check)) = (fields.flag("exists")?, given(&OF_ENTITY[1..])) {
            return Err(fields.refuse(check, "an entity that does not exist has nothing else to assert"));
        }

        let plain = |json: &Json| (!json.is_array() && !json.is_object()).then(|| json.clone());
        Ok(Self {
            label: fields.text("label")?,
            path: fields.text("path")?,
            exists: fields.flag("exists")?,
            enabled: fields.flag("enabled")?,
            translation: fields.numbers("translation", f64::MAX)?,
            scale: fields.numbers("scale", f64::MAX)?,
            components: read_components(fields)?,
            tolerance: fields.read("tolerance", "a number from 0 up", |it| it.as_f64().filter(|&it| it >= 0.0))?,
            state_key: fields.text("stateKey")?,
            state_equals: fields.read("stateEquals", "a number, a text, true, false or null", plain)?,
            state_number_at_least: fields.read("stateNumberAtLeast", "a number", Json::as_f64)?,
            tick: fields.count("tick")?,
            state_hash: fields.text("stateHash")?,
        })
    }

    /// What is not as expected.
    pub(super) fn check(&self, simulation: &Simulation) -> Vec<String> {
        let mut faults = Vec::new();
        if let Some(path) = &self.path {
            match (simulation.world().tree().find(path), self.exists) {
                (Err(_), Some(false)) => {}
                (Err(missing), _) => faults.push(missing.to_string()),
                (Ok(_), Some(false)) => faults.push(format!("{path} exists, and should not")),
                (Ok(entity), _) => faults.extend(self.check_entity(simulation.world(), entity, path)),
            }
        }
        if let Some(key) = &self.state_key {
            let (what, found) = (format!("the state {key:?}"), simulation.state(key));
            let tolerance = self.tolerance.unwrap_or(STATE_TOLERANCE);
            faults.extend(self.state_equals.as_ref().and_then(|wanted| differ(&what, &found, wanted, tolerance)));
            let is_short = |least: &f64| found.as_f64().is_none_or(|number| number < *least);
            let least = self.state_number_at_least.filter(is_short);
            faults.extend(least.map(|least| format!("{what} is {found}, and should be at least {least}")));
        }
        faults.extend(self.tick.and_then(|tick| differ("the tick", &json!(simulation.ticks()), &json!(tick), 0.0)));
        if let Some(hash) = &self.state_hash {
            faults.extend(differ("the state hash", &json!(simulation.state_hash().to_string()), &json!(hash), 0.0));
        }
        faults
    }

    fn check_entity(&self, world: &World, entity: EntityId, path: &str) -> Vec<String> {
        let Some(report) = world.report(entity) else { return Vec::new() };
        let compare = |what: &str, found: &Json, wanted: &Json| {
            differ(&format!("{path}: {what}"), found, wanted, self.tolerance.unwrap_or(ENTITY_TOLERANCE))
        };
        let scale = world.pose(entity).map(|pose| pose.scale.to_array());
        let mut faults = vec![
            self.enabled.and_then(|wanted| compare("enabled", &json!(world.is_enabled(entity)), &json!(wanted))),
            self.translation.and_then(|it| compare("translation", &json!(report.world.translation), &json!(it))),
            self.scale.and_then(|wanted| compare("scale", &json!(scale), &json!(wanted))),
        ];
        for (name, wanted) in &self.components {
            let Some(found) = report.components.get(name) else {
                faults.push(Some(format!("{path} has no {name}")));
                continue;
            };
            let wanted = wanted.as_object().into_iter().flatten();
            faults.extend(wanted.map(|(field, value)| compare(&format!("{name}.{field}"), &found[field], value)));
        }
        faults.into_iter().flatten().collect()
    }
}

/// A list of names, or an object that gives some fields of each.
fn read_components(fields: &Fields<'_>) -> Result<Map<String, Json>, Refusal> {
    let either = |json: &Json| match json {
        Json::Array(names) => names.iter().map(|name| Some((name.as_str()?.to_owned(), json!({})))).collect(),
        _ => json.as_object().cloned(),
    };
    let expected = r#"one or more components, as ["RigidBody"] or {"RigidBody": {"mass": 2}}"#;
    let components = fields.read("components", expected, |json| either(json).filter(|it| !it.is_empty()))?;
    for (name, values) in components.iter().flatten() {
        let component = ComponentId::find(name).map_err(|message| fields.refuse("components", message))?;
        let not_fields = || fields.refuse(&format!("components.{name}"), "expected an object with some of its fields");
        for field in values.as_object().ok_or_else(not_fields)?.keys() {
            let refusal = |message| fields.refuse(&format!("components.{name}.{field}"), message);
            component.find_field(field).map_err(refusal)?;
        }
    }
    Ok(components.unwrap_or_default())
}

fn differ(what: &str, found: &Json, wanted: &Json, tolerance: f64) -> Option<String> {
    (!is_near(found, wanted, tolerance)).then(|| format!("{what} is {found}, and should be {wanted}"))
}

/// An object may have more fields than are wanted.
fn is_near(found: &Json, wanted: &Json, tolerance: f64) -> bool {
    match (found, wanted) {
        (Json::Array(found), Json::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(own, other)| is_near(own, other, tolerance))
        }
        (Json::Object(_), Json::Object(wanted)) => wanted.iter().all(|(key, it)| is_near(&found[key], it, tolerance)),
        _ => match (found.as_f64(), wanted.as_f64()) {
            (Some(found), Some(wanted)) => (found - wanted).abs() <= tolerance,
            _ => found == wanted,
        },
    }
}
