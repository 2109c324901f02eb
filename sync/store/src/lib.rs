//! What a project keeps on disk: a log of records in redb, and files named by their BLAKE3.
//!
//! Nothing here knows what the bytes mean. When a call that writes returns, the bytes survive a crash.

mod atomic;
mod blobs;
mod log;

pub use atomic::{remove_leftovers, write_atomically};
pub use blobs::{BlobWriter, Blobs};
pub use log::{Store, StoreError};
