//! What a new project starts with.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Result, parse_json, transaction::Transaction};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Template {
    /// A small lit courtyard with a camera.
    #[default]
    Starter,
    /// Just `/World`.
    Empty,
}

impl Template {
    pub(crate) fn transaction(self) -> Result<Transaction> {
        match self {
            Self::Starter => Transaction::from_json(parse_json(include_bytes!("starter.json"))?),
            Self::Empty => Ok(Transaction::default()),
        }
    }
}
