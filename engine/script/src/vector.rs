//! Vectors on their way in and out of Lua.

use glam::DVec3;
use mlua::{Error, FromLua, IntoLua, Lua, Result, Table, Value};

use crate::module::{expected, number};

/// Taken as `{1, 2, 3}`, `{x=, y=, z=}` or `{r=, g=, b=}`, and always finite. The table given answers to all three.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector(pub DVec3);

/// Kept in the state's application data.
pub(crate) struct VectorMetatable(pub(crate) Table);

impl Vector {
    pub(crate) fn read(table: &Table) -> Result<Self> {
        let listed: [Value; 3] = [table.raw_get(1)?, table.raw_get(2)?, table.raw_get(3)?];
        if !listed[0].is_nil() {
            return Self::from_parts(&listed, None);
        }
        for [x, y, z] in [["x", "y", "z"], ["r", "g", "b"]] {
            let named: [Value; 3] = [table.raw_get(x)?, table.raw_get(y)?, table.raw_get(z)?];
            if !named.iter().all(Value::is_nil) {
                return Self::from_parts(&named, Some(0.0));
            }
        }
        Err(Error::runtime("a vector must be like {1, 2, 3} or {x = 1, y = 2, z = 3}"))
    }

    fn from_parts(parts: &[Value; 3], missing: Option<f64>) -> Result<Self> {
        let [x, y, z] = parts.each_ref().map(|part| {
            let value = if part.is_nil() { missing } else { number(part) };
            value.ok_or_else(|| expected("each part of a vector", "a finite number", part))
        });
        Ok(Self(DVec3::new(x?, y?, z?)))
    }
}

impl FromLua for Vector {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        match &value {
            Value::Table(table) => Self::read(table),
            other => Err(expected("a vector", "like {1, 2, 3} or {x = 1, y = 2, z = 3}", other)),
        }
    }
}

impl IntoLua for Vector {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        let table = lua.create_sequence_from(self.0.to_array())?;
        table.set_metatable(lua.app_data_ref::<VectorMetatable>().map(|metatable| metatable.0.clone()))?;
        Ok(Value::Table(table))
    }
}
