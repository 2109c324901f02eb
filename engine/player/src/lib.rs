//! Runs a Weft project, and follows its edits live.
//!
//! A player gets cooked data only: a snapshot, patches, models and images. It knows nothing of Automerge or USD.

mod downloads;
mod game;
mod live;

pub use game::Game;
pub use live::{Live, LiveError, LiveOptions};
