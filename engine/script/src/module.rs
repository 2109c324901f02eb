//! What a script declares by returning a behavior or a system.

use std::sync::Arc;

use mlua::{Error, FromLua, Function, Lua, Result, Table, Value};

use crate::{DeclaredProperty, property};

const MAX_NAMES: usize = 256;

/// One version of a script that can run. Call its functions inside [`crate::Scripts::run`].
#[derive(Debug)]
pub struct Module {
    /// Such as `scripts.Spin`: from its file, whatever name it passed.
    pub name: Arc<str>,
    /// Where `update` starts, for errors that have no better line.
    pub line: u32,
    pub kind: ModuleKind,
    /// Component names, unchecked, in order. They include `Script` and all of `writes`.
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// It is skipped while nothing matches.
    pub query: Option<Query>,
    /// Seconds between updates, above 0.
    pub interval: Option<f64>,
    /// In name order.
    pub properties: Vec<DeclaredProperty>,
    pub start: Option<Function>,
    pub stop: Option<Function>,
    pub update: Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleKind {
    /// `update(world, entity, dt, script)` for each entity.
    Behavior,
    /// `update(world, dt)` once. The plain form is one too.
    System,
}

/// `{all, any, none, groups, include_disabled}`, with unchecked names. A bare list of names means `all`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub all: Vec<String>,
    pub any: Vec<String>,
    pub none: Vec<String>,
    pub groups: Vec<String>,
    pub include_disabled: bool,
}

impl Module {
    /// Reads the value of a top level. `None` if it is only code to share.
    pub(crate) fn read(name: &str, value: &Value) -> Result<Option<Self>> {
        let Value::Table(table) = value else { return Ok(None) };
        let (Value::Function(update), Value::Table(options)) = (table.raw_get("update")?, table.raw_get("schema")?)
        else {
            return Ok(None);
        };
        // The plain form may keep its hooks beside `update`.
        let option = |key: &str| -> Result<Value> {
            match options.raw_get(key)? {
                Value::Nil => table.raw_get(key),
                value => Ok(value),
            }
        };
        let hook = |key: &str| match option(key)? {
            Value::Nil => Ok(None),
            Value::Function(function) => Ok(Some(function)),
            other => Err(expected(key, "a function", &other)),
        };

        let default = || vec!["RuntimeTransform".to_owned()];
        let writes = names("writes", option("writes")?)?.unwrap_or_else(default);
        let mut reads = names("reads", option("reads")?)?.unwrap_or_else(default);
        reads.extend(writes.iter().cloned().chain(["Script".to_owned()]));
        reads.sort();
        reads.dedup();

        let is_behavior = table.raw_get::<Value>("is_behavior")? == Value::Boolean(true);
        Ok(Some(Self {
            name: name.into(),
            line: update.info().line_defined.and_then(|line| line.try_into().ok()).unwrap_or(1),
            kind: if is_behavior { ModuleKind::Behavior } else { ModuleKind::System },
            reads,
            writes,
            query: match option("query")? {
                Value::Nil => None,
                query => Some(Query::read(query)?),
            },
            interval: interval(&option("interval")?)?,
            properties: property::read_all(option("properties")?)?,
            start: hook("start")?,
            stop: hook("stop")?,
            update,
        }))
    }
}

/// `weft.behavior` and `weft.system`, which give the plain form.
pub(crate) fn declare(lua: &Lua, kind: ModuleKind, options: Value, update: Value) -> Result<Value> {
    let options = match options {
        Value::Nil => lua.create_table()?,
        Value::Table(options) => options,
        other => return Err(expected("the second argument", "a table of options", &other)),
    };
    if !update.is_function() {
        return Err(expected("the third argument", "a function", &update));
    }
    let is_behavior = Value::Boolean(kind == ModuleKind::Behavior);
    let fields = [("schema", Value::Table(options)), ("update", update), ("is_behavior", is_behavior)];
    let module = Value::Table(lua.create_table_from(fields)?);
    // Reading it now puts a mistake in the options on the line of this call.
    Module::read("", &module)?;
    Ok(module)
}

impl Query {
    fn read(value: Value) -> Result<Self> {
        let Value::Table(table) = value else { return Err(expected("a query", "a table", &value)) };
        let list = |key: &str| names(key, table.raw_get(key)?).map(Option::unwrap_or_default);
        Ok(Self {
            all: [list("all")?, listed_names("a query", &table)?].concat(),
            any: list("any")?,
            none: list("none")?,
            groups: list("groups")?,
            include_disabled: table.raw_get("include_disabled")?,
        })
    }
}

impl FromLua for Query {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        Self::read(value)
    }
}

fn interval(value: &Value) -> Result<Option<f64>> {
    match number(value) {
        Some(seconds) if seconds >= 0.0 => Ok((seconds > 0.0).then_some(seconds)),
        None if value.is_nil() => Ok(None),
        _ => Err(Error::runtime("interval must be a number of seconds, 0 or more")),
    }
}

/// A list of names, or one alone.
fn names(what: &str, value: Value) -> Result<Option<Vec<String>>> {
    match value {
        Value::Nil => Ok(None),
        Value::Table(list) => listed_names(what, &list).map(Some),
        single => Ok(Some(vec![name(what, &single)?])),
    }
}

fn listed_names(what: &str, list: &Table) -> Result<Vec<String>> {
    if list.raw_len() > MAX_NAMES {
        return Err(Error::runtime(format!("{what} takes at most {MAX_NAMES} names")));
    }
    list.sequence_values::<Value>().take(MAX_NAMES).map(|value| name(what, &value?)).collect()
}

fn name(what: &str, value: &Value) -> Result<String> {
    const MAX_BYTES: usize = 256;
    match value {
        Value::String(name) if name.as_bytes().len() <= MAX_BYTES => Ok(name.to_string_lossy()),
        Value::String(_) => Err(Error::runtime(format!("a name in {what} takes at most {MAX_BYTES} bytes"))),
        other => Err(expected(what, "a list of names", other)),
    }
}

/// The value as a number, if it is a finite one.
pub(crate) fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(integer) => Some(integer as f64),
        Value::Number(number) if number.is_finite() => Some(number),
        _ => None,
    }
}

pub(crate) fn expected(what: &str, wanted: &str, found: &Value) -> Error {
    let found = match found {
        Value::Integer(integer) => integer.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Nil => "nil".to_owned(),
        other => format!("a {}", other.type_name()),
    };
    Error::runtime(format!("{what} must be {wanted}, not {found}"))
}
