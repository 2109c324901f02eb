//! The keys of a timeline's track, and what can be keyed.

use std::{collections::BTreeMap, fmt, str::FromStr};

use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use ts_rs::TS;

use super::{ComponentId, FieldId, FieldKind, Value, number};
use crate::did_you_mean;

pub const MAX_KEYS: usize = 10_000;

pub type Keys = BTreeMap<KeyTime, Keyframe>;

/// Sixtieths of a second. A key is named by its time, so two people who key one moment write one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KeyTime(u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyframe {
    pub value: KeyValue,
    /// Of the way from this key to the next.
    pub easing: Easing,
}

/// A flag is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum KeyValue {
    Number(f64),
    Vector([f64; 3]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Easing {
    #[default]
    Linear,
    Smooth,
    EaseIn,
    EaseOut,
    /// Holds until the end.
    Step,
}

/// What a track's keys are values of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyed {
    Field(FieldId),
    /// At 1 the game looks through the track's camera, and at 0 through its own again.
    Cut,
}

impl KeyTime {
    const PER_SECOND: f64 = 60.0;
    const LAST: Self = Self(3600 * 60);

    /// The nearest.
    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        match (0.0..=Self::LAST.seconds()).contains(&seconds) {
            true => Ok(Self((seconds * Self::PER_SECOND).round() as u32)),
            false => Err(format!("a key's time must be from 0 to {} seconds, not {seconds}", Self::LAST.seconds())),
        }
    }

    pub fn seconds(self) -> f64 {
        f64::from(self.0) / Self::PER_SECOND
    }

    /// The last one that is not after a time.
    pub fn reached_at(seconds: f64) -> Self {
        Self((seconds * Self::PER_SECOND + 1e-6) as u32)
    }
}

impl fmt::Display for KeyTime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A time has one spelling.
impl FromStr for KeyTime {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.parse().ok().map(Self).filter(|time| *time <= Self::LAST && time.to_string() == text).ok_or(())
    }
}

impl Easing {
    const NAMES: [(&str, Self); 5] = [
        ("linear", Self::Linear),
        ("smooth", Self::Smooth),
        ("ease_in", Self::EaseIn),
        ("ease_out", Self::EaseOut),
        ("step", Self::Step),
    ];

    pub fn find(name: &str) -> Result<Self, String> {
        let unknown = || format!("there is no easing {name:?}{}", did_you_mean(name, Self::NAMES.map(|it| it.0)));
        Self::NAMES.into_iter().find(|&(known, _)| known == name).map(|(_, easing)| easing).ok_or_else(unknown)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// From 0 to 1, as `fraction` is.
    pub fn ease(self, fraction: f64) -> f64 {
        match self {
            Self::Linear => fraction,
            Self::Smooth => fraction * fraction * (3.0 - 2.0 * fraction),
            Self::EaseIn => fraction * fraction,
            Self::EaseOut => fraction * (2.0 - fraction),
            Self::Step => fraction.floor(),
        }
    }
}

impl KeyValue {
    pub fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Bool(flag) => Some(Self::Number(flag.into())),
            Value::Number(number) => Some(Self::Number(number)),
            Value::Vector(numbers) => Some(Self::Vector(numbers)),
            _ => None,
        }
    }

    /// The nearest value in a field's range. `None` if the field has another type.
    pub fn fitted(self, kind: &FieldKind) -> Option<Value> {
        Some(match (kind, self) {
            (FieldKind::Bool { .. }, Self::Number(number)) => Value::Bool(number >= 0.5),
            (&FieldKind::Number { min, max, .. }, Self::Number(number)) => Value::Number(number.clamp(min, max)),
            (&FieldKind::Vector { min, max, .. }, Self::Vector(all)) => Value::Vector(all.map(|it| it.clamp(min, max))),
            (FieldKind::Color { .. }, Self::Vector(all)) => Value::Vector(all.map(|it| it.clamp(0.0, 1.0))),
            _ => return None,
        })
    }

    pub fn to_json(self) -> Json {
        match self {
            Self::Number(value) => number(value),
            Self::Vector(numbers) => numbers.into_iter().map(number).collect(),
        }
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        match *numbers {
            _ if !numbers.iter().all(|number| number.abs() <= 1e9) => None,
            [number] => Some(Self::Number(number)),
            [x, y, z] => Some(Self::Vector([x, y, z])),
            _ => None,
        }
    }

    fn numbers(&self) -> &[f64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector(numbers) => numbers,
        }
    }

    fn towards(self, goal: Self, fraction: f64) -> Self {
        match (self, goal) {
            (Self::Number(from), Self::Number(to)) => Self::Number(from + (to - from) * fraction),
            (Self::Vector(from), Self::Vector(to)) => Self::Vector(DVec3::from(from).lerp(to.into(), fraction).into()),
            _ => self,
        }
    }
}

/// As registers and USD have it, such as `0 2.5 0 smooth`.
impl fmt::Display for Keyframe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.numbers().iter().try_for_each(|number| write!(formatter, "{number} "))?;
        formatter.write_str(self.easing.name())
    }
}

/// The easing may be left out.
impl FromStr for Keyframe {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words: Vec<&str> = text.split_whitespace().take(5).collect();
        let easing = words.pop_if(|word| word.parse::<f64>().is_err()).map(Easing::find).transpose()?;
        let numbers: Option<Vec<f64>> = words.iter().map(|word| word.parse().ok()).collect();
        let value = numbers.and_then(|numbers| KeyValue::from_numbers(&numbers));
        let value = value.ok_or(r#"expected one number or three, and an easing, such as "0 2 0 smooth""#)?;
        Ok(Self { value, easing: easing.unwrap_or_default() })
    }
}

impl Keyed {
    /// `name` is like `Light.intensity`, or `cut`.
    pub fn find(name: &str) -> Result<Self, String> {
        let Some((component, field)) = name.split_once('.') else {
            let wrong = || format!("expected a field such as Transform.translation, or cut, and not {name:?}");
            return (name == "cut").then_some(Self::Cut).ok_or_else(wrong);
        };
        let field = ComponentId::find(component)?.find_field(field)?;
        Self::of(field).ok_or_else(|| format!("{field} cannot be keyed; a number, a vector, a colour or a flag can"))
    }

    pub fn of(field: FieldId) -> Option<Self> {
        KeyValue::of(&field.kind().default_value()).map(|_| Self::Field(field))
    }

    /// What its target must have.
    pub fn component(self) -> ComponentId {
        if let Self::Field(field) = self { field.component() } else { ComponentId::Camera }
    }

    pub fn kind(self) -> &'static FieldKind {
        if let Self::Field(field) = self { field.kind() } else { &FieldKind::Bool { default: true } }
    }

    /// Why it cannot be keyed on an entity that has these components.
    pub fn refusal(self, target: &crate::Components, name: &str) -> Option<String> {
        let is_dynamic = || target.get::<super::RigidBody>().is_some_and(|it| it.kind == super::BodyKind::Dynamic);
        match self {
            _ if !target.has(self.component()) => Some(format!("{name} has no {}", self.component().name())),
            Self::Field(FieldId::TRANSLATION | FieldId::ROTATION) if is_dynamic() => Some(format!(
                "{name} is a dynamic body, so physics decides where it is; make its RigidBody kinematic to key its pose"
            )),
            _ => None,
        }
    }
}

impl fmt::Display for Keyed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Field(field) = self { field.fmt(formatter) } else { formatter.write_str("cut") }
    }
}

/// Before the first key and after the last, those hold. A flag holds until its next key.
pub fn value_at(keys: &Keys, kind: &FieldKind, seconds: f64) -> Option<Value> {
    let reached = KeyTime::reached_at(seconds);
    let next = keys.range((std::ops::Bound::Excluded(reached), std::ops::Bound::Unbounded)).next();
    let value = match (keys.range(..=reached).next_back(), next) {
        (Some((from, key)), Some((to, goal))) if !matches!(kind, FieldKind::Bool { .. }) => {
            let fraction = ((seconds - from.seconds()) / (to.seconds() - from.seconds())).clamp(0.0, 1.0);
            key.value.towards(goal.value, key.easing.ease(fraction))
        }
        (last, next) => last.or(next)?.1.value,
    };
    value.fitted(kind)
}

pub(super) fn check_all(keys: &Keys) -> Result<(), String> {
    match keys.len() > MAX_KEYS {
        true => Err(format!("a track can have at most {MAX_KEYS} keys")),
        false => Ok(()),
    }
}

pub(super) fn from_json(keys: &[Json]) -> Result<Keys, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Written {
        time: f64,
        value: Json,
        #[serde(default)]
        easing: Easing,
    }

    let key = |json: &Json| {
        let Written { time, value, easing } = Written::deserialize(json).map_err(|error| error.to_string())?;
        let single = value.as_f64().or(value.as_bool().map(f64::from)).map(|number| vec![number]);
        let value = single.or_else(|| Vec::deserialize(value).ok()).and_then(|it| KeyValue::from_numbers(&it));
        let value = value.ok_or("a key's value must be a number, a list of 3 numbers, true or false")?;
        Ok((KeyTime::from_seconds(time)?, Keyframe { value, easing }))
    };
    keys.iter().map(key).collect()
}

pub(super) fn to_json(keys: &Keys) -> Json {
    let key = |(time, key): (&KeyTime, &Keyframe)| json!({ "time": number(time.seconds()), "value": key.value.to_json(), "easing": key.easing });
    keys.iter().map(key).collect()
}
