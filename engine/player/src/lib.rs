//! Runs a Weft project, and follows its edits live.
//!
//! A player gets cooked data only: a snapshot, patches and models. It knows nothing of Automerge or USD.

mod game;
mod live;

pub use game::Game;
pub use live::{Live, LiveError, LiveOptions};
