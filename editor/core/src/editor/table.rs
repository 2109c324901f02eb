//! One of the small documents, read out whole.

use std::collections::BTreeMap;

use weft_doc::{Branch, Change, Key, Value};
use weft_net::SharedReplica;

use super::{
    Note,
    ledger::{Ledger, Pen},
};
use crate::Result;

pub(super) struct Table {
    pub(super) ledger: Ledger,
    values: BTreeMap<Key, Value>,
}

impl Table {
    pub(super) fn new(branch: Branch) -> Self {
        Self { ledger: Ledger::new(branch), values: BTreeMap::new() }
    }

    /// Returns whether there was anything new.
    pub(super) fn catch_up(&mut self, replica: &SharedReplica) -> Result<bool> {
        let Some(registers) = self.ledger.catch_up(replica, |_, _, _| {})? else { return Ok(false) };
        self.values.extend(registers.into_iter().map(|(key, value, _)| (key, value)));
        Ok(true)
    }

    pub(super) fn get(&self, key: &Key) -> &Value {
        self.values.get(key).unwrap_or(&Value::Null)
    }

    /// The registers whose keys start with `prefix`, in order.
    pub(super) fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a Key, &'a Value)> {
        self.values.range(Key::from(prefix)..).take_while(move |(key, _)| key.as_str().starts_with(prefix))
    }

    pub(super) fn draft(
        &mut self,
        replica: &SharedReplica,
        pen: &mut Pen,
        values: impl IntoIterator<Item = (Key, Value)>,
    ) -> Result<(Branch, Change)> {
        let writes = values.into_iter().map(|(key, value)| self.ledger.document.overwrite(key, value)).collect();
        self.ledger.draft(replica, pen, &Note::default(), &[], writes)
    }
}

/// The small documents hold records as JSON, so that a later version can add fields to them.
pub(super) fn json(record: &impl serde::Serialize) -> Value {
    serde_json::to_string(record).map_or(Value::Null, Value::Text)
}
