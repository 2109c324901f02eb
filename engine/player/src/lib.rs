//! Runs a Weft project, and follows its edits live. It also carries the links of rooms.
//!
//! A player gets cooked data only: a snapshot, patches, prefabs, models and images. It knows nothing of Automerge or
//! USD.

mod hosting;
mod live;
mod visiting;

pub use hosting::Doors;
pub use live::{Live, LiveError, LiveOptions};
pub use visiting::Visit;
pub use weft_follow::Session;
