//! Whatever changes a world by the clock alone: models' clips, timelines, and texture motion.
//!
//! Each keeps up with the world's components by itself, and costs nothing while there are none.

mod clips;
mod rig;
mod sockets;
mod timeline;
mod uv;

pub use clips::{Animations, Cue, Playback, Recital, find_clip};
pub use sockets::Sockets;
pub use timeline::{Moment, Playhead, Timelines};
pub use uv::{UvMotions, UvTween};
