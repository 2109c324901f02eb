//! Arguments and results on their way between Lua and the game. What comes in is checked here, at the line that gave it.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4};
use mlua::{Error, FromLua, Function, IntoLua, Lua, Result, Table, Value};
use weft_runtime::LocalPose;
use weft_script::Vector;

use super::handle::Entity;
use crate::{
    play::{Focus, MAX_NUMBER, Placement, Scalar},
    refuse,
};

const MAX_KEY_BYTES: usize = 1000;
const MAX_TEXT_BYTES: usize = 1 << 20;

/// The function of `lists.lua`.
struct Iterate(Function);

pub(super) fn install(lua: &Lua) -> Result<()> {
    // The sandbox leaves chunks of this name out of the places that it reports.
    lua.set_app_data(Iterate(lua.load(include_str!("lists.lua")).set_name("=weft").call(())?));
    Ok(())
}

/// An iterator for Lua's `for`, which gives `width` items of the list at each step.
pub(super) fn iterate(lua: &Lua, list: &Table, width: usize) -> Result<Function> {
    let iterate = lua.app_data_ref::<Iterate>().map(|iterate| iterate.0.clone());
    iterate.ok_or(Error::CallbackDestructed)?.call((list, width))
}

pub(super) fn each(lua: &Lua, items: impl IntoIterator<Item = impl IntoLua>) -> Result<Function> {
    iterate(lua, &lua.create_sequence_from(items)?, 1)
}

/// Whole numbers are integers, so that they print as people typed them.
pub(super) fn plain_number(number: f64) -> Value {
    let is_whole = number.fract() == 0.0 && number.abs() <= MAX_NUMBER;
    if is_whole { Value::Integer(number as i64) } else { Value::Number(number) }
}

#[inline]
pub(super) fn finite(what: &str, number: f64) -> Result<f64> {
    if number.abs() <= MAX_NUMBER { Ok(number) } else { Err(out_of_range(what, number)) }
}

#[cold]
fn out_of_range(what: &str, number: f64) -> Error {
    Error::runtime(match number.is_finite() {
        true => format!("{what} must be at most {MAX_NUMBER} from zero, and is {number:e}"),
        false => format!("{what} must be a finite number, not {number}"),
    })
}

pub(super) fn not_negative(what: &str, number: f64) -> Result<f64> {
    if finite(what, number)? < 0.0 {
        refuse!("{what} must be 0 or more, not {number}");
    }
    Ok(number)
}

/// Three numbers, or one vector.
pub(super) type Triple = (Value, Option<f64>, Option<f64>);

#[inline]
pub(super) fn triple(lua: &Lua, (first, y, z): Triple) -> Result<DVec3> {
    let [x, y, z] = match (first, y, z) {
        (Value::Number(x), Some(y), Some(z)) => [x, y, z],
        (Value::Integer(x), Some(y), Some(z)) => [x as f64, y, z],
        (vector @ Value::Table(_), ..) => Vector::from_lua(vector, lua)?.0.to_array(),
        _ => refuse!("expected three numbers, or a vector such as {{1, 2, 3}}"),
    };
    Ok(DVec3::new(finite("x", x)?, finite("y", y)?, finite("z", z)?))
}

/// A vector in the range that poses have.
pub(super) struct Point(pub(super) DVec3);

impl FromLua for Point {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let Vector(vector) = Vector::from_lua(value, lua)?;
        finite("each part of a vector", vector.abs().max_element()).map(|_| Self(vector))
    }
}

/// A vector, or one number for all three axes.
pub(super) struct Scale(pub(super) DVec3);

impl FromLua for Scale {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match value {
            Value::Table(_) => Point::from_lua(value, lua).map(|point| Self(point.0)),
            _ => Ok(Self(DVec3::splat(finite("a scale", f64::from_lua(value, lua)?)?))),
        }
    }
}

/// Taken as degrees about X, Y and Z, or as a quaternion. Given as a quaternion: `{w, x, y, z}`, listed and named.
pub(super) struct Rotation(pub(super) DQuat);

const QUATERNION: [&str; 4] = ["w", "x", "y", "z"];

impl FromLua for Rotation {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let parts = match &value {
            Value::Table(table) if !table.raw_get::<Value>("w")?.is_nil() => QUATERNION.map(|key| table.raw_get(key)),
            Value::Table(table) if table.raw_len() == 4 => [1, 2, 3, 4].map(|key| table.raw_get::<Option<f64>>(key)),
            _ => return Ok(Self(LocalPose::rotation_from_degrees(Point::from_lua(value, lua)?.0))),
        };
        let [w, x, y, z] = parts.map(|part| part.map(Option::unwrap_or_default));
        match DVec4::new(x?, y?, z?, w?).try_normalize() {
            Some(unit) => Ok(Self(DQuat::from_vec4(unit))),
            None => refuse!("a quaternion must be finite, and not all zeros"),
        }
    }
}

impl IntoLua for Rotation {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        let parts = [self.0.w, self.0.x, self.0.y, self.0.z];
        let table = lua.create_sequence_from(parts)?;
        QUATERNION.into_iter().zip(parts).try_for_each(|(key, part)| table.raw_set(key, part))?;
        Ok(Value::Table(table))
    }
}

impl FromLua for Focus {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match value {
            Value::Table(_) => Point::from_lua(value, lua).map(|point| Self::Point(point.0)),
            _ => Entity::from_lua(value, lua).map(|entity| Self::Entity(entity.0)),
        }
    }
}

/// A name, a key or a path.
pub(super) struct Key(pub(super) Arc<str>);

impl FromLua for Key {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let kind = value.type_name();
        let Some(text) = lua.coerce_string(value)? else { refuse!("string expected, got {kind}") };
        if text.as_bytes().len() > MAX_KEY_BYTES {
            refuse!("a name or a key takes at most {MAX_KEY_BYTES} bytes");
        }
        let Ok(text) = text.to_str() else { refuse!("a name or a key must be UTF-8") };
        Ok(Self(Arc::from(&*text)))
    }
}

impl FromLua for Scalar {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        match value {
            Value::Boolean(flag) => Ok(Self::Bool(flag)),
            Value::Integer(integer) => Ok(Self::Integer(integer)),
            Value::Number(number) if number.is_finite() => Ok(Self::Number(number)),
            Value::Number(number) => Err(out_of_range("a value", number)),
            Value::String(text) if text.as_bytes().len() <= MAX_TEXT_BYTES => Ok(Self::Text((*text.as_bytes()).into())),
            Value::String(_) => refuse!("a string value takes at most {} MiB", MAX_TEXT_BYTES >> 20),
            Value::UserData(_) => {
                refuse!("a value must be a number, a boolean or a string; for an entity, keep its id")
            }
            other => refuse!("a value must be a number, a boolean or a string, not {}", other.type_name()),
        }
    }
}

impl IntoLua for Scalar {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        Ok(match self {
            Self::Bool(flag) => Value::Boolean(flag),
            Self::Integer(integer) => Value::Integer(integer),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => Value::String(lua.create_string(text)?),
        })
    }
}

/// A table of named options, which may be left out. No metamethod runs, so no script does while the world is in use.
pub(super) struct Options(Option<Table>);

impl FromLua for Options {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        match value {
            Value::Nil => Ok(Self(None)),
            Value::Table(table) => Ok(Self(Some(table))),
            other => refuse!("a table of options expected, got {}", other.type_name()),
        }
    }
}

impl Options {
    pub(super) fn get<T: FromLua>(&self, key: &str) -> Result<Option<T>> {
        let Some(table) = &self.0 else { return Ok(None) };
        table.raw_get(key).map_err(|error| match error {
            Error::RuntimeError(why) => Error::runtime(format!("{key}: {why}")),
            Error::FromLuaConversionError { from, .. } => Error::runtime(format!("{key} cannot be a {from}")),
            other => other,
        })
    }

    pub(super) fn flag(&self, key: &str, default: bool) -> Result<bool> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>> {
        self.get(key)?.map(|number| finite(key, number)).transpose()
    }

    /// A number that is not negative.
    pub(super) fn amount(&self, key: &str) -> Result<Option<f64>> {
        self.get(key)?.map(|number| not_negative(key, number)).transpose()
    }

    pub(super) fn point(&self, key: &str) -> Result<Option<DVec3>> {
        Ok(self.get(key)?.map(|Point(point)| point))
    }

    /// `rotation` comes before `rotation_quaternion`, so that a table from `get_transform` can be given one.
    pub(super) fn placement(&self) -> Result<Placement> {
        let rotation = match self.get("rotation")? {
            None => self.get("rotation_quaternion")?,
            rotation => rotation,
        };
        Ok(Placement {
            position: self.point("position")?,
            rotation: rotation.map(|Rotation(rotation)| rotation),
            scale: self.get("scale")?.map(|Scale(scale)| scale),
        })
    }
}

/// Builds a table from `name: value` pairs.
macro_rules! record {
    ($lua:expr, { $($key:ident: $value:expr),* $(,)? }) => {{
        let table = $lua.create_table_with_capacity(0, [$(stringify!($key)),*].len())?;
        $(table.raw_set(stringify!($key), $value)?;)*
        table
    }};
}

pub(super) use record;
