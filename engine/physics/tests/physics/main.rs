//! Small scenes, stepped, and what must then be true of them.

#![allow(clippy::unwrap_used)]

mod bodies;
mod characters;
mod colliders;
mod determinism;
mod edits;
mod events;
mod joints;
mod models;
mod queries;
mod refusals;
mod support;
mod wires;
