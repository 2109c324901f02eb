//! An input as a scenario gives it: keys go through the project's bindings, and the other fields override the result.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_format::{
    GameSettings,
    input::{Input, find_control},
};

use super::fields::{Fields, Refusal};
use crate::controls::{self, Actions};

/// The actions that have a field of their own.
const BUTTONS: [&str; 3] = ["jump", "primary", "secondary"];
/// Far beyond what a device gives.
const LARGE: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Held {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    keys: BTreeSet<Arc<str>>,
    #[serde(skip_serializing_if = "Actions::is_empty")]
    actions: Actions,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    movement: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    look: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aspect: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    touch: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tilt: Option<[f64; 3]>,
    #[serde(rename = "otherTouches", skip_serializing_if = "Vec::is_empty")]
    other_touches: Vec<Option<[f64; 2]>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    scroll: Option<f64>,
    #[serde(rename = "safeArea", skip_serializing_if = "Option::is_none")]
    safe_area: Option<[f64; 4]>,
}

impl Held {
    pub(super) fn read(fields: &Fields<'_>) -> Result<Self, Refusal> {
        let own = ["action", "ticks", "move", "look", "pointer", "aspect", "actions", "keys", "touch", "tilt"];
        fields.allow(&[&own[..], &["otherTouches", "text", "scroll", "safeArea"], &BUTTONS].concat())?;
        let mut actions = read_actions(fields)?;
        for name in BUTTONS {
            actions.extend(fields.flag(name)?.map(|is_down| (Arc::from(name), f64::from(is_down))));
        }
        Ok(Self {
            keys: read_keys(fields)?,
            actions,
            movement: fields.numbers("move", LARGE)?,
            look: fields.numbers("look", LARGE)?,
            pointer: fields.numbers("pointer", 1.0)?,
            aspect: read_aspect(fields)?,
            touch: fields.numbers("touch", 1.0)?,
            tilt: fields.numbers("tilt", LARGE)?,
            other_touches: read_other_touches(fields)?,
            text: fields.text("text")?.unwrap_or_default(),
            scroll: fields
                .read("scroll", "a number of notches", |json| json.as_f64().filter(|it| it.abs() <= LARGE))?,
            safe_area: fields.numbers("safeArea", 0.45)?,
        })
    }

    /// The fewest fields that give exactly `input`.
    pub(crate) fn describing(input: &Input, settings: &GameSettings) -> Self {
        let mut held = Self { keys: input.keys.clone(), ..Self::default() };
        let by_keys = held.all_actions(settings);
        let differing = input.actions.iter().filter(|&(name, amount)| by_keys.get(name) != Some(amount));
        held.actions = differing.map(|(name, &amount)| (name.clone(), amount)).collect();
        Self {
            movement: unless(input.movement, controls::movement(&input.actions)),
            look: unless(input.look, controls::look(&input.actions)),
            pointer: unless(input.pointer, [0.0; 2]),
            aspect: unless(input.aspect, 0.0),
            touch: input.touch,
            tilt: unless(input.tilt, [0.0; 3]),
            other_touches: input.other_touches.clone(),
            text: input.text.clone(),
            scroll: unless(input.scroll, 0.0),
            safe_area: unless(input.safe_area, [0.0; 4]),
            ..held
        }
    }

    pub(crate) fn input(&self, settings: &GameSettings) -> Input {
        let actions = self.all_actions(settings);
        Input {
            movement: self.movement.map_or_else(|| controls::movement(&actions), controls::at_most_one_long),
            look: self.look.unwrap_or_else(|| controls::look(&actions)),
            pointer: self.pointer.unwrap_or_default(),
            aspect: self.aspect.unwrap_or_default(),
            keys: self.keys.clone(),
            touch: self.touch,
            tilt: self.tilt.unwrap_or_default(),
            other_touches: self.other_touches.clone(),
            text: self.text.clone(),
            scroll: self.scroll.unwrap_or_default(),
            safe_area: self.safe_area.unwrap_or_default(),
            actions,
        }
    }

    /// The first action that it names and the project does not have.
    pub(super) fn unknown_action(&self, settings: &GameSettings) -> Option<&str> {
        let mut named = self.actions.keys().map(|name| &**name);
        named.find(|&name| !controls::action_names(settings).any(|known| known == name))
    }

    fn all_actions(&self, settings: &GameSettings) -> Actions {
        let mut actions = controls::actions(settings, |control| f64::from(self.keys.contains(control)));
        actions.extend(self.actions.clone());
        actions.retain(|_, amount| *amount > 0.0);
        actions
    }
}

fn unless<T: PartialEq>(value: T, implied: T) -> Option<T> {
    (value != implied).then_some(value)
}

pub(super) fn read_aspect(fields: &Fields<'_>) -> Result<Option<f64>, Refusal> {
    fields.read("aspect", "a number above 0", |json| json.as_f64().filter(|&it| it > 0.0))
}

fn read_other_touches(fields: &Fields<'_>) -> Result<Vec<Option<[f64; 2]>>, Refusal> {
    let is_possible = |all: &Vec<Option<[f64; 2]>>| {
        all.len() < Input::MAX_FINGERS && all.iter().flatten().flatten().all(|part| part.abs() <= 1.0)
    };
    let expected = "a list of up to 9 points from -1 to 1, or nulls, such as [[0.5, -0.5]]";
    Ok(fields
        .read("otherTouches", expected, |json| Vec::deserialize(json).ok().filter(is_possible))?
        .unwrap_or_default())
}

fn read_keys(fields: &Fields<'_>) -> Result<BTreeSet<Arc<str>>, Refusal> {
    let key = |(index, json): (usize, &Json)| {
        let control = json.as_str().ok_or_else(|| "expected the name of a key".to_owned()).and_then(find_control);
        control.map(Arc::from).map_err(|message| fields.refuse(&format!("keys[{index}]"), message))
    };
    let keys = fields.read("keys", "a list of keys, such as [\"w\", \"shift\"]", Json::as_array)?;
    keys.into_iter().flatten().enumerate().map(key).collect()
}

fn read_actions(fields: &Fields<'_>) -> Result<Actions, Refusal> {
    let action = |(name, json): (&String, &Json)| {
        let amount = json.as_bool().map(f64::from).or(json.as_f64()).filter(|amount| (0.0..=1.0).contains(amount));
        let refusal = || fields.refuse(&format!("actions.{name}"), "expected true, false or a number from 0 to 1");
        amount.map(|amount| (Arc::from(name.as_str()), amount)).ok_or_else(refusal)
    };
    let actions = fields.read("actions", "an object, such as {\"dash\": true}", Json::as_object)?;
    actions.into_iter().flatten().map(action).collect()
}
