//! The values that scripts keep for the game and for each entity, outside Lua so that they survive a reload.

use std::{collections::BTreeMap, mem, sync::Arc};

use mlua::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use weft_format::{EntityId, schema::Value};

use super::{Play, PlayerNumber, turn::Undo};
use crate::refuse;

const MAX_BYTES: usize = 64 << 20;
/// About what an entry takes, apart from its key and text.
const ENTRY_BYTES: usize = 64;
/// What the ids that stand for players begin with.
const PLAYERS: u64 = 0x5ecf << 32;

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

    pub(crate) fn of_value(value: &Value) -> Option<Self> {
        match value {
            &Value::Bool(flag) => Some(Self::Bool(flag)),
            &Value::Number(number) => Some(Self::Number(number)),
            Value::Text(text) => Some(Self::text(text)),
            _ => None,
        }
    }

    pub(crate) fn of_json(json: &Json) -> Option<Self> {
        let number = || json.as_i64().map(Self::Integer).or(json.as_f64().map(Self::Number));
        json.as_bool().map(Self::Bool).or(json.as_str().map(Self::text)).or_else(number)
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

pub(crate) type Values = BTreeMap<Arc<str>, Scalar>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Store {
    commons: Commons,
    entities: Shelf,
}

/// The game's state and each player's. A room has one for all its scenes.
#[derive(Default, Serialize, Deserialize)]
pub struct Commons(Shelf);

#[derive(Default, Serialize, Deserialize)]
struct Shelf {
    /// The game's own are under `None`.
    values: BTreeMap<Option<EntityId>, Values>,
    bytes: usize,
}

/// The owner that a player's state is kept under, which is no entity.
pub(crate) fn private_to(player: PlayerNumber) -> Option<EntityId> {
    Some(EntityId((PLAYERS << PlayerNumber::BITS | u64::from(player)).to_be_bytes()))
}

fn is_common(owner: Option<EntityId>) -> bool {
    owner.is_none_or(|owner| u64::from_be_bytes(owner.0) >> PlayerNumber::BITS == PLAYERS)
}

impl Commons {
    /// The game's state, or a player's.
    pub fn to_json(&self, player: Option<PlayerNumber>) -> Map<String, Json> {
        to_json(self.0.of(player.and_then(private_to)))
    }

    pub(crate) fn rewrite(&mut self, rewrite: &mut impl FnMut(&mut Values)) {
        self.0.rewrite(rewrite);
    }
}

impl Shelf {
    fn of(&self, owner: Option<EntityId>) -> &Values {
        static NONE: Values = Values::new();
        self.values.get(&owner).unwrap_or(&NONE)
    }

    fn rewrite(&mut self, rewrite: &mut impl FnMut(&mut Values)) {
        self.values.values_mut().for_each(rewrite);
        self.values.retain(|_, values| !values.is_empty());
        self.bytes = self.values.values().flatten().map(|(key, value)| size(key, value)).sum();
    }
}

impl Store {
    pub(crate) fn of(&self, owner: Option<EntityId>) -> &Values {
        if is_common(owner) { self.commons.0.of(owner) } else { self.entities.of(owner) }
    }

    pub(crate) fn get(&self, owner: Option<EntityId>, key: &str) -> Option<&Scalar> {
        self.of(owner).get(key)
    }

    pub(crate) fn all(&self, owner: Option<EntityId>) -> Map<String, Json> {
        to_json(self.of(owner))
    }

    pub(crate) fn replace(&mut self, owner: Option<EntityId>, key: Arc<str>, value: Option<Scalar>) -> Option<Scalar> {
        let shelf = if is_common(owner) { &mut self.commons.0 } else { &mut self.entities };
        let values = shelf.values.entry(owner).or_default();
        shelf.bytes += value.as_ref().map_or(0, |value| size(&key, value));
        let before = match value {
            Some(value) => values.insert(key.clone(), value),
            None => values.remove(&key),
        };
        shelf.bytes -= before.as_ref().map_or(0, |before| size(&key, before));
        if values.is_empty() {
            shelf.values.remove(&owner);
        }
        before
    }

    pub(crate) fn forget(&mut self, entity: EntityId) {
        let values = self.entities.values.remove(&Some(entity)).unwrap_or_default();
        self.entities.bytes -= values.iter().map(|(key, value)| size(key, value)).sum::<usize>();
    }

    pub(super) fn forget_entities(&mut self) {
        self.entities = Shelf::default();
    }

    pub(crate) fn swap_commons(&mut self, commons: &mut Commons) {
        mem::swap(&mut self.commons, commons);
    }

    pub(crate) fn rewrite_entities(&mut self, rewrite: &mut impl FnMut(&mut Values)) {
        self.entities.rewrite(rewrite);
    }

    fn bytes(&self) -> usize {
        self.commons.0.bytes + self.entities.bytes
    }
}

fn to_json(values: &Values) -> Map<String, Json> {
    values.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect()
}

fn size(key: &str, value: &Scalar) -> usize {
    ENTRY_BYTES + key.len() + value.text_bytes()
}

impl Play {
    pub(crate) fn set_state(&mut self, owner: Option<EntityId>, key: Arc<str>, value: Option<Scalar>) -> Result<()> {
        let bytes = |value: Option<&Scalar>| value.map_or(0, |value| size(&key, value));
        let added = bytes(value.as_ref());
        if self.store.bytes() + added - bytes(self.store.get(owner, &key)) > MAX_BYTES {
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
