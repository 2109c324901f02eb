//! What an exported game holds, and running it.
//!
//! A pack is a [`Manifest`] and some blobs, each named by its hash. The native and the web player give a [`Pack`] a way
//! to read those, and get the same [`Game`](weft_game::Game) from it.
//!
//! Nothing here knows about Automerge, USD, the GPU, files or the network.

mod blob;
mod manifest;
mod pack;

pub use blob::{PackedAsset, Picture, encode, unpack};
pub use manifest::{Blob, Entry, MANIFEST, Manifest, PackError, Window};
pub use pack::Pack;
