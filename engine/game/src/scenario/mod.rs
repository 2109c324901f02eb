//! Scenarios: inputs to play, and what must then be true.

mod assertion;
mod fields;
mod held;
mod junit;
mod report;
mod run;

use serde::Serialize;
use serde_json::Value as Json;
use weft_format::did_you_mean;

use self::fields::Fields;
pub(crate) use self::{assertion::Assertion, held::Held};
pub use self::{
    fields::Refusal,
    junit::junit,
    report::{Failure, Observation, Report},
};

/// It serializes to what [`Scenario::from_json`] reads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scenario {
    /// Empty if the file gives none.
    pub name: String,
    /// `None` is the main scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allow_script_errors: bool,
    pub(crate) actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Action {
    Input {
        #[serde(flatten)]
        held: Box<Held>,
        ticks: u64,
    },
    Tick {
        count: u64,
    },
    /// Presses a UI element with the mouse for one tick, and lets go in the next.
    Click {
        path: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        aspect: Option<f64>,
    },
    Assert(Box<Assertion>),
    Inspect {
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        state_key: Option<String>,
    },
}

impl Scenario {
    /// Of all its actions together: over four hours of play.
    pub const MAX_TICKS: u64 = 1_000_000;

    /// A recording has none if the game was edited as it ran.
    pub fn has_assertion(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::Assert(_)))
    }

    pub fn from_json(json: &Json) -> Result<Self, Refusal> {
        let fields = Fields::of(json, String::new())?;
        fields.allow(&["name", "scene", "allowScriptErrors", "actions"])?;
        let actions = fields.get("actions").and_then(Json::as_array);
        let actions = actions.ok_or_else(|| fields.refuse("actions", "expected a list of actions"))?;

        let mut ticks = 0;
        let action = |(index, json): (usize, &Json)| {
            let action = Action::read(&Fields::of(json, format!("actions[{index}]"))?)?;
            ticks = action.ticks().saturating_add(ticks);
            if ticks > Self::MAX_TICKS {
                let field = if matches!(action, Action::Tick { .. }) { "count" } else { "ticks" };
                let message = format!("a scenario runs for at most {} ticks in all", Self::MAX_TICKS);
                return Err(Refusal::new(format!("actions[{index}].{field}"), message));
            }
            Ok(action)
        };
        Ok(Self {
            name: fields.text("name")?.unwrap_or_default(),
            scene: fields.text("scene")?,
            allow_script_errors: fields.flag("allowScriptErrors")?.unwrap_or(false),
            actions: actions.iter().enumerate().map(action).collect::<Result<_, _>>()?,
        })
    }

    /// How long it runs, unless a script quits.
    pub fn ticks(&self) -> u64 {
        self.actions.iter().map(Action::ticks).sum()
    }

    /// As a file in `Tests/` has it: one action to a line.
    pub fn to_text(&self) -> Result<String, serde_json::Error> {
        let head = serde_json::to_string(&Self { actions: Vec::new(), ..self.clone() })?;
        let actions = self.actions.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{}\n  {}\n]}}\n", head.trim_end_matches("]}"), actions.join(",\n  ")))
    }
}

impl Action {
    fn read(fields: &Fields<'_>) -> Result<Self, Refusal> {
        const KINDS: [&str; 5] = ["input", "tick", "click", "assert", "inspect"];
        let missing = || fields.refuse("action", format!("expected one of {}", KINDS.join(", ")));
        match fields.get("action").and_then(Json::as_str).ok_or_else(missing)? {
            "input" => {
                let held = Box::new(Held::read(fields)?);
                Ok(Self::Input { held, ticks: fields.count("ticks")?.unwrap_or(1) })
            }
            "tick" => {
                fields.allow(&["action", "count"])?;
                Ok(Self::Tick { count: fields.count("count")?.unwrap_or(1) })
            }
            "click" => {
                fields.allow(&["action", "path", "aspect"])?;
                let path =
                    fields.text("path")?.ok_or_else(|| fields.refuse("path", "expected the path of a UI element"))?;
                Ok(Self::Click { path, aspect: held::read_aspect(fields)? })
            }
            "assert" => Ok(Self::Assert(Box::new(Assertion::read(fields)?))),
            "inspect" => {
                fields.allow(&["action", "label", "path", "stateKey"])?;
                let (label, path) = (fields.text("label")?, fields.text("path")?);
                Ok(Self::Inspect { label, path, state_key: fields.text("stateKey")? })
            }
            other => {
                Err(fields.refuse("action", format!("there is no action {other:?}{}", did_you_mean(other, KINDS))))
            }
        }
    }

    fn ticks(&self) -> u64 {
        match *self {
            Self::Input { ticks, .. } | Self::Tick { count: ticks } => ticks,
            Self::Click { .. } => 2,
            Self::Assert(_) | Self::Inspect { .. } => 0,
        }
    }
}
