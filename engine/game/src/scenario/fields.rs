//! Reading an object of a scenario, with refusals that say where and what.

use std::fmt::Display;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use weft_format::did_you_mean;

/// Why a scenario cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {message}")]
pub struct Refusal {
    /// Into the scenario's JSON, such as `actions[2].translation`.
    pub path: String,
    pub message: String,
}

impl Refusal {
    pub(super) fn new(path: String, message: impl Display) -> Self {
        Self { path: if path.is_empty() { "the scenario".to_owned() } else { path }, message: message.to_string() }
    }
}

pub(super) struct Fields<'a> {
    values: &'a Map<String, Json>,
    path: String,
}

impl<'a> Fields<'a> {
    pub(super) fn of(json: &'a Json, path: String) -> Result<Self, Refusal> {
        match json.as_object() {
            Some(values) => Ok(Self { values, path }),
            None => Err(Refusal::new(path, "expected an object, such as {\"action\": \"tick\"} or {\"actions\": []}")),
        }
    }

    /// Refuses any other field.
    pub(super) fn allow(&self, names: &[&str]) -> Result<(), Refusal> {
        match self.values.keys().find(|name| !names.contains(&name.as_str())) {
            Some(name) => Err(self.refuse(name, format!("there is no field {name:?}{}", did_you_mean(name, names)))),
            None => Ok(()),
        }
    }

    /// An empty `field` stands for the whole object.
    pub(super) fn refuse(&self, field: &str, message: impl Display) -> Refusal {
        let parts: Vec<&str> = [self.path.as_str(), field].into_iter().filter(|part| !part.is_empty()).collect();
        Refusal::new(parts.join("."), message)
    }

    pub(super) fn get(&self, name: &str) -> Option<&'a Json> {
        self.values.get(name)
    }

    /// `None` if the field is absent. It is refused, as not being what was `expected`, if `read` gives `None`.
    pub(super) fn read<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl FnOnce(&'a Json) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let refusal = || self.refuse(name, format!("expected {expected}"));
        self.get(name).map(|json| read(json).ok_or_else(refusal)).transpose()
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<String>, Refusal> {
        self.read(name, "a text", |json| json.as_str().map(str::to_owned))
    }

    pub(super) fn flag(&self, name: &str) -> Result<Option<bool>, Refusal> {
        self.read(name, "true or false", Json::as_bool)
    }

    /// Some languages write every number with a fraction, even a count.
    pub(super) fn count(&self, name: &str) -> Result<Option<u64>, Refusal> {
        let whole = |json: &Json| json.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        self.read(name, "a whole number from 0 up", |json| whole(json).map(|number| number as u64))
    }

    /// Each is at most `limit` from zero.
    pub(super) fn numbers<const N: usize>(&self, name: &str, limit: f64) -> Result<Option<[f64; N]>, Refusal> {
        let numbers = |json: &Json| <[f64; N]>::try_from(Vec::<f64>::deserialize(json).ok()?).ok();
        match self.read(name, &format!("a list of {N} numbers"), numbers)? {
            Some(numbers) if numbers.iter().any(|number| number.abs() > limit) => {
                Err(self.refuse(name, format!("expected numbers from -{limit} to {limit}")))
            }
            numbers => Ok(numbers),
        }
    }
}
