//! The parts of a view's messages that are about typing in scripts.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Person;

/// A cursor or a selection. Each end is a `Y.encodeRelativePosition`, so it keeps its place while others type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Caret {
    pub anchor: Vec<u8>,
    pub head: Vec<u8>,
}

/// What an entry of Yjs's awareness needs. The name and colour come from the team's roster, not from a page.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Typist {
    /// Tells one person's windows apart.
    pub window: u32,
    pub person: Person,
    pub caret: Caret,
}
