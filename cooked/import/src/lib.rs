//! Turns other tools' files into cooked assets.
//!
//! [`Sources::gather`] reads an image, a sound, a font, or a model and the files that it refers to. [`cook`] is a pure function of
//! those bytes and the import settings, so every peer gets the same asset and the [`Cache`] can be thrown away. Any file
//! may be damaged: each index and length is checked, and the work is bounded by limits such as
//! [`MAX_DECODED_BYTES`].
//!
//! This crate must not know the document, the network or the GPU.

mod blender;
mod cache;
mod choice;
mod cook;
mod error;
mod fbx;
mod finish;
mod folder;
mod font;
mod gltf;
mod limits;
mod progress;
mod rig;
mod setter;
mod sound;
mod sources;
#[cfg(test)]
mod tests;
mod texture;
mod uri;
mod usd;
mod vertices;
mod warnings;

pub use cache::Cache;
pub use choice::roots;
pub use cook::{Outcome, cook};
pub use error::ImportError;
pub use progress::Progress;
pub use sources::{Sources, importable_extensions, is_blend, is_image, is_model, is_standalone};
