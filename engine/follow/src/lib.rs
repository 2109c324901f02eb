//! A game that follows an editor's messages, whatever carries them: iroh for the native player, or a WebSocket on the web.
//!
//! It gets cooked data only, and knows nothing of Automerge, USD or the network.

mod assets;
mod session;

pub use session::{Fault, Session};
