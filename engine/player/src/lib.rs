//! Runs a Weft project, and follows its edits live.
//!
//! A player gets cooked data only: a snapshot, patches, prefabs, models and images. It knows nothing of Automerge or
//! USD.

mod assets;
mod console;
mod downloads;
mod live;
mod session;

pub use live::{Live, LiveError, LiveOptions};
pub use session::Session;
