//! Registers and their history, on an Automerge document, and texts that are stored in registers.
//!
//! A document is a flat set of registers, each named by a [`Key`]. A [`Change`] writes some of them. [`History`]
//! checks every change against its ancestors and knows the heads of each [`Branch`]; a [`Document`] holds the
//! registers of one branch and only ever sees checked changes.
//!
//! Nothing here does IO, reads a clock or draws a random number, and nothing knows what a register means.

mod attachment;
mod change;
mod columns;
mod document;
mod genesis;
mod history;
mod ids;
mod register;
mod text;

pub use attachment::Attachment;
pub use change::{Change, Draft, MAX_CHANGE_BYTES, MAX_WRITES, Malformed, OpId, Write};
pub use document::{Document, Version};
pub use history::{Entry, History, Position, Refusal, Tally};
pub use ids::{ActorId, Author, Branch, ChangeHash, DocumentId, Origin, WorkspaceId};
pub use register::{Key, Value};
pub use text::{BadUpdate, Burst, BurstId, Bursts, LiveText, Writer, plain_text};

#[cfg(test)]
mod tests;
