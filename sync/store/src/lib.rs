//! What a project keeps on disk: a log of records in redb, and files named by their BLAKE3.
//!
//! Nothing here knows what the bytes mean. When a call that writes returns, the bytes survive a crash.

mod atomic;
mod blobs;
mod download;
mod log;
mod outline;

pub use atomic::{fill_atomically, remove_leftovers, write_atomically};
pub use blobs::{BlobWriter, Blobs};
pub use download::Download;
pub use log::{Store, StoreError};
pub use outline::Outline;
