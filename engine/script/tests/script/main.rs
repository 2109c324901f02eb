//! Texts in; results, faults and messages out.

#![allow(clippy::unwrap_used)]

mod api;
mod checking;
mod determinism;
mod errors;
mod limits;
mod modules;
mod project;
mod reloading;
mod stock;
