//! Makes a standalone native or web game.
//!
//! [`Needs`] follows names from the first scene to all that the game can use. [`Contents`] compresses that into a pack,
//! and [`write`] puts the pack beside a player. The same revision and player always give the same bytes.
//!
//! This crate must not know the document, USD, the network or the GPU.

mod contents;
mod needs;
mod output;
mod players;
mod squeeze;
mod strings;

pub use contents::{Contents, Share};
pub use needs::{Needs, Source};
pub use output::{LIST, write, write_content};
pub use players::{Platform, Player};

/// Each says its cause, for people.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{0}")]
    Refused(String),
    #[error("{}: {}", .0.display(), .1)]
    Io(std::path::PathBuf, std::io::Error),
}

/// By their paths from the export's folder, with `/`.
type Files = std::collections::BTreeMap<String, Vec<u8>>;
