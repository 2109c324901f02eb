//! Editors in memory, joined by a simulated network: transactions in, scenes out.
#![allow(clippy::unwrap_used)]

mod assets;
mod comments;
mod conflicts;
mod history;
mod layers;
mod level;
mod opening;
mod oracle;
mod playing;
mod prefabs;
mod scripts;
mod simulation;
mod team;
mod tiles;
mod typing;
mod undo;
mod view;
mod window;
mod workspaces;
