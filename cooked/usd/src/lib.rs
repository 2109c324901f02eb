//! A scene as an OpenUSD text layer.
//!
//! Each entity is one prim at its own path, in a standard schema wherever one exists, so that other tools show it.
//! The rest goes in `weft:` attributes. The text is a pure function of the scene, and an edit changes only its lines.
//!
//! This crate must not know the document, the network or the GPU.

mod camera;
mod custom;
mod entity;
mod layer;
mod light;
mod literal;
mod material;
mod shape;
#[cfg(test)]
mod tests;
mod text;

pub use layer::write_layer;
