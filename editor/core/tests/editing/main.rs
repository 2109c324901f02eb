//! Editors in memory, joined by a simulated network: transactions in, scenes out.
#![allow(clippy::unwrap_used)]

mod assets;
mod comments;
mod conflicts;
mod history;
mod layers;
mod oracle;
mod prefabs;
mod simulation;
mod team;
mod undo;
mod view;
mod workspaces;
