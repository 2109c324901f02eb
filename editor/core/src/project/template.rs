//! What a new project starts with.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Result, parse_json,
    transaction::{ScriptOp, Step, Transaction},
};

/// Each module with its text, and the entity that runs it.
const STARTER_SCRIPTS: [(&str, &str, &str); 2] = [
    ("scripts.Fountain", include_str!("starter/Fountain.lua"), "/World/Shrine/Orb"),
    ("scripts.Hero", include_str!("starter/Hero.lua"), "/World/Hero"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Template {
    /// A small lit courtyard with a hero to steer and a fountain of marbles.
    #[default]
    Starter,
    /// Just `/World`.
    Empty,
}

impl Template {
    pub(crate) fn transaction(self) -> Result<Transaction> {
        match self {
            Self::Starter => starter(),
            Self::Empty => Ok(Transaction::default()),
        }
    }
}

fn starter() -> Result<Transaction> {
    let mut transaction = Transaction::from_json(parse_json(include_bytes!("starter/scene.json"))?)?;
    transaction.ops.extend(STARTER_SCRIPTS.map(|(module, text, entity)| {
        let (contents, attach) = (Some(text.to_owned()), vec![entity.to_owned()]);
        Step { op: ScriptOp { module: module.to_owned(), contents, attach, ..ScriptOp::default() }.into(), layer: None }
    }));
    Ok(transaction)
}
