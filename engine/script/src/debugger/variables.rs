//! Lua's values for people to read. No script code runs for that, not even `__tostring`.

use mlua::{Table, Value};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::EntityId;

const MAX_DEPTH: usize = 3;
const MAX_FIELDS: usize = 50;
/// For one frame or watch.
const MAX_VALUES: usize = 500;
const MAX_TEXT_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Variable {
    pub name: String,
    /// Lua's word for it, or `entity`.
    #[serde(rename = "type")]
    pub kind: String,
    pub value: String,
    pub entity: Option<EntityId>,
    /// Of a table: the first 50, three tables deep.
    pub fields: Vec<Variable>,
}

pub(crate) struct Describer<Entities> {
    entity: Entities,
    room: usize,
}

impl<Entities: Fn(&Value) -> Option<(EntityId, String)>> Describer<Entities> {
    pub(crate) fn new(entity: Entities) -> Self {
        Self { entity, room: MAX_VALUES }
    }

    /// Of names and values in turn. Those that Lua has made for itself have names in brackets.
    pub(crate) fn list(&mut self, list: &Table) -> Vec<Variable> {
        let pair = |index: usize| Some((list.raw_get::<String>(index).ok()?, list.raw_get(index + 1).ok()?));
        let pairs = (1..).step_by(2).map_while(pair).filter(|(name, _)| !name.starts_with('('));
        pairs.map(|(name, value)| self.describe(name, &value)).collect()
    }

    pub(crate) fn describe(&mut self, name: String, value: &Value) -> Variable {
        self.at_depth(name, value, 0)
    }

    fn at_depth(&mut self, name: String, value: &Value, depth: usize) -> Variable {
        self.room = self.room.saturating_sub(1);
        let entity = (self.entity)(value).map(|(entity, _)| entity);
        let kind = match value {
            Value::Integer(_) => "number",
            _ if entity.is_some() => "entity",
            _ => value.type_name(),
        };
        let mut fields = Vec::new();
        if let (Value::Table(table), ..MAX_DEPTH) = (value, depth) {
            let mut pairs = Vec::from_iter(table.pairs::<Value, Value>().flatten().take(MAX_FIELDS.min(self.room)));
            pairs.sort_by_cached_key(|(key, _)| (key.as_integer().unwrap_or(i64::MAX), self.text(key)));
            for (key, value) in pairs {
                let name =
                    key.as_string().map_or_else(|| format!("[{}]", self.text(&key)), |it| clipped(&it.as_bytes()));
                fields.push(self.at_depth(name, &value, depth + 1));
            }
        }
        Variable { name, kind: kind.to_owned(), value: self.text(value), entity, fields }
    }

    fn text(&self, value: &Value) -> String {
        match value {
            Value::String(text) => format!("{:?}", clipped(&text.as_bytes())),
            Value::Number(number) => format!("{number:?}"),
            Value::Table(table) => match table.pairs::<Value, Value>().take(MAX_FIELDS + 1).count() {
                0 => "{}".to_owned(),
                1 => "{1 field}".to_owned(),
                count @ ..=MAX_FIELDS => format!("{{{count} fields}}"),
                _ => format!("{{over {MAX_FIELDS} fields}}"),
            },
            Value::Function(_) | Value::Thread(_) => value.type_name().to_owned(),
            _ if let Some((_, path)) = (self.entity)(value) => path,
            // The engine's own objects, which Rust writes.
            _ => value.to_string().unwrap_or_else(|_| value.type_name().to_owned()),
        }
    }
}

fn clipped(bytes: &[u8]) -> String {
    let ending = if bytes.len() > MAX_TEXT_BYTES { "…" } else { "" };
    format!("{}{ending}", String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]))
}
