//! Mixing what a game plays, and giving it to the speakers.
//!
//! The game decides on its own clock what is heard and how loud, and says so in a
//! [`Soundscape`](weft_format::Soundscape). A [`Mixer`] only turns the latest into samples, so a game runs the same
//! with any device or with none.

mod mixer;
#[cfg(not(target_family = "wasm"))]
mod speakers;
mod tape;

pub use mixer::Mixer;
#[cfg(not(target_family = "wasm"))]
pub use speakers::Speakers;
