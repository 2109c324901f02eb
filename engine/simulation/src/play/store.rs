//! The values that scripts keep for the game and for each entity, outside Lua so that they survive a reload.

use std::{collections::BTreeMap, sync::Arc};

use mlua::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use weft_format::EntityId;

use super::{Play, turn::Undo};
use crate::refuse;

const MAX_BYTES: usize = 64 << 20;
/// About what an entry takes, apart from its key and text.
const ENTRY_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Scalar {
    Bool(bool),
    Integer(i64),
    /// Always finite.
    Number(f64),
    /// A Lua string need not be UTF-8.
    Text(Arc<[u8]>),
}

impl Scalar {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.as_bytes().into())
    }

    pub(crate) fn to_json(&self) -> Json {
        match *self {
            Self::Bool(flag) => flag.into(),
            Self::Integer(integer) => integer.into(),
            Self::Number(number) => number.into(),
            Self::Text(ref text) => String::from_utf8_lossy(text).into(),
        }
    }

    pub(crate) fn text_bytes(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { 0 }
    }

    /// As in Lua, two integers give an integer.
    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        if let (Self::Integer(left), Self::Integer(right)) = (self, other)
            && let Some(sum) = left.checked_add(*right)
        {
            return Some(Self::Integer(sum));
        }
        Some(self.number()? + other.number()?).filter(|sum| sum.is_finite()).map(Self::Number)
    }

    fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Store {
    /// The game's own are under `None`.
    values: BTreeMap<Option<EntityId>, BTreeMap<Arc<str>, Scalar>>,
    bytes: usize,
}

impl Store {
    pub(crate) fn get(&self, owner: Option<EntityId>, key: &str) -> Option<&Scalar> {
        self.values.get(&owner)?.get(key)
    }

    pub(super) fn all(&self, owner: Option<EntityId>) -> Map<String, Json> {
        self.values.get(&owner).into_iter().flatten().map(|(key, value)| (key.to_string(), value.to_json())).collect()
    }

    pub(super) fn replace(&mut self, owner: Option<EntityId>, key: Arc<str>, value: Option<Scalar>) -> Option<Scalar> {
        let values = self.values.entry(owner).or_default();
        self.bytes += value.as_ref().map_or(0, |value| size(&key, value));
        let before = match value {
            Some(value) => values.insert(key.clone(), value),
            None => values.remove(&key),
        };
        self.bytes -= before.as_ref().map_or(0, |before| size(&key, before));
        if values.is_empty() {
            self.values.remove(&owner);
        }
        before
    }

    pub(crate) fn forget(&mut self, entity: EntityId) {
        let values = self.values.remove(&Some(entity)).unwrap_or_default();
        self.bytes -= values.iter().map(|(key, value)| size(key, value)).sum::<usize>();
    }

    pub(super) fn forget_entities(&mut self) {
        Vec::from_iter(self.values.keys().flatten().copied()).into_iter().for_each(|entity| self.forget(entity));
    }
}

fn size(key: &str, value: &Scalar) -> usize {
    ENTRY_BYTES + key.len() + value.text_bytes()
}

impl Play {
    pub(crate) fn set_state(&mut self, owner: Option<EntityId>, key: Arc<str>, value: Option<Scalar>) -> Result<()> {
        let bytes = |value: Option<&Scalar>| value.map_or(0, |value| size(&key, value));
        let added = bytes(value.as_ref());
        if self.store.bytes + added - bytes(self.store.get(owner, &key)) > MAX_BYTES {
            refuse!("the game's state is full at {} MiB; set the keys that are done with to nil", MAX_BYTES >> 20);
        }
        self.charge_bytes(added);
        let before = self.store.replace(owner, key.clone(), value);
        self.turn.note(Undo::State(owner, key, before));
        Ok(())
    }

    /// For a copy that the sandbox's memory cap does not see. The budget bounds those of one turn instead.
    pub(crate) fn charge_bytes(&mut self, bytes: usize) {
        self.turn.work += bytes as u64 / 4;
    }
}
