//! Scenes and scripts in; what the game does out.

#![allow(clippy::unwrap_used)]

mod coverage;
mod determinism;
mod examples;
mod faults;
mod game;
mod methods;
mod modules;
mod patches;
mod reloading;
