//! What a UI tells its view, and what the view tells it back. No message grows with the scene.

mod event;
mod input;

pub use self::{event::*, input::*};
