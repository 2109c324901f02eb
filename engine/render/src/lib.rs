//! Draws a scene with wgpu, into a [`Frame`] or onto a [`Screen`].
//!
//! A [`Renderer`] retains what each entity draws, so a change costs what that entity draws and never the scene. It is
//! told of [`Drawable`](weft_format::Drawable)s and models, and knows nothing of documents, stores or worlds.
//!
//! Shading is forward, and needs nothing that WebGL2 lacks. Fragment work is kept lean, for software drivers.

mod batch;
mod bounds;
mod camera;
mod error;
mod frame;
mod gpu;
mod lights;
mod material;
mod mesh;
mod passes;
mod program;
mod renderer;
mod scene;
mod screen;
mod stand_in;
#[cfg(test)]
mod tests;
mod texture;

pub use error::RenderError;
pub use frame::Frame;
pub use gpu::Gpu;
pub use renderer::Renderer;
pub use screen::Screen;
