//! Runs a Weft project, and follows its edits live.
//!
//! A player gets cooked data only: a snapshot, patches, prefabs, models and images. It knows nothing of Automerge or
//! USD.

mod live;

pub use live::{Live, LiveError, LiveOptions};
pub use weft_follow::Session;
