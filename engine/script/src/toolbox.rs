//! Calling a module's functions with JSON, in a sandbox that has no world.

use mlua::{Error, Function, IntoLua, Lua, MultiValue, Value};
use serde_json::Value as Json;
use weft_format::Gameplay;

use crate::{Result, Scripts};

/// Of what a function returns.
const MAX_DEPTH: usize = 32;
const MAX_BYTES: usize = 16 << 20;

pub struct Toolbox(Scripts);

impl Toolbox {
    pub fn new(gameplay: &Gameplay) -> Result<Self, String> {
        let scripts = Scripts::new().map_err(|error| error.to_string())?;
        scripts.sync(gameplay);
        Ok(Self(scripts))
    }

    /// Gives what it returns, or `None` if the module's table has no such function.
    pub fn call(&self, module: &str, function: &str, arguments: &[Json]) -> Result<Option<Vec<Json>>, String> {
        self.0.with_value(module, |value| {
            let table = value.as_table().ok_or_else(|| Error::runtime("it must return a table of functions"))?;
            let Some(function) = table.raw_get::<Option<Function>>(function)? else { return Ok(None) };
            let arguments =
                arguments.iter().map(|argument| to_lua(self.0.lua(), argument)).collect::<Result<MultiValue>>()?;
            let mut room = MAX_BYTES;
            function
                .call::<MultiValue>(arguments)?
                .iter()
                .map(|result| to_json(result, MAX_DEPTH, &mut room))
                .collect::<Result<_>>()
                .map(Some)
        })
    }
}

fn to_lua(lua: &Lua, json: &Json) -> Result<Value> {
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => flag.into_lua(lua),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().into_lua(lua), |whole| whole.into_lua(lua))
        }
        Json::String(text) => text.as_str().into_lua(lua),
        Json::Array(items) => items.iter().map(|item| to_lua(lua, item)).collect::<Result<Vec<_>>>()?.into_lua(lua),
        Json::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| Ok((name.as_str(), to_lua(lua, field)?)));
            lua.create_table_from(fields.collect::<Result<Vec<_>>>()?).map(Value::Table)
        }
    }
}

/// A table with a first item is a list, and any other an object.
fn to_json(value: &Value, depth: usize, room: &mut usize) -> Result<Json> {
    let size = size_of::<Json>() + value.as_string().map_or(0, |text| text.as_bytes().len());
    *room = room
        .checked_sub(size)
        .filter(|_| depth > 0)
        .ok_or_else(|| Error::runtime("what it returns is too large or too deep"))?;
    Ok(match value {
        Value::Nil => Json::Null,
        &Value::Boolean(flag) => flag.into(),
        &Value::Integer(whole) => whole.into(),
        &Value::Number(number) if number.is_finite() => number.into(),
        Value::String(text) => text.to_string_lossy().into(),
        Value::Table(table) if table.raw_len() > 0 => {
            table.sequence_values().map(|item| to_json(&item?, depth - 1, room)).collect::<Result<_>>()?
        }
        Value::Table(table) => {
            let field = |pair: Result<(String, Value)>| {
                pair.and_then(|(name, field)| Ok((name, to_json(&field, depth - 1, room)?)))
            };
            let mut fields = table.pairs().map(field).collect::<Result<Vec<_>>>()?;
            fields.sort_by(|one, other| one.0.cmp(&other.0));
            Json::from_iter(fields)
        }
        other => return Err(Error::runtime(format!("it returns a {} that JSON cannot hold", other.type_name()))),
    })
}
