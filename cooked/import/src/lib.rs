//! Turns other tools' files into cooked assets.
//!
//! [`Sources::gather`] reads a model and the files that it refers to. [`cook`] is a pure function of those bytes, so
//! every peer gets the same model and the [`Cache`] can be thrown away. Any file may be damaged: each index and length
//! is checked, and the work is bounded by limits such as [`MAX_DECODED_BYTES`].
//!
//! This crate must not know the document, the network or the GPU.

mod cache;
mod cook;
mod error;
mod fbx;
mod folder;
mod gltf;
mod limits;
mod setter;
mod sources;
#[cfg(test)]
mod tests;
mod texture;
mod uri;
mod usd;
mod warnings;

pub use cache::Cache;
pub use cook::{Cooked, cook};
pub use error::ImportError;
pub use limits::{
    MAX_DECODED_BYTES, MAX_FILES, MAX_FIXTURES, MAX_IMAGE_SIDE, MAX_JSON_OBJECTS, MAX_NESTING, MAX_PLACEMENTS,
    MAX_SOURCE_BYTES, MAX_TRIANGLES,
};
pub use sources::{MODEL_EXTENSIONS, Sources, is_model, roots};
