//! Draws a scene with wgpu, into a [`Frame`] or onto a [`Screen`].
//!
//! A [`Renderer`] retains what each entity draws, so a change costs what that entity draws and never the scene. It is
//! told of [`Drawable`](weft_format::Drawable)s and assets, and knows nothing of documents, stores or worlds.
//!
//! Shading is forward, and needs nothing that WebGL2 lacks. Fragment work is kept lean, for software drivers.

mod attachments;
#[cfg(feature = "bench")]
pub mod bench;
mod camera;
mod error;
mod frame;
mod gpu;
mod lighting;
mod painter;
mod passes;
mod preset;
mod program;
mod renderer;
mod scene;
mod screen;
mod sight;
mod switches;
#[cfg(test)]
mod tests;
mod texture;
mod vistas;

pub use error::RenderError;
pub use frame::Frame;
pub use gpu::Gpu;
pub use renderer::{Renderer, Shot};
pub use screen::Screen;
