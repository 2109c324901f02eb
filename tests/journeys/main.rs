//! Journeys through the real executables, which know nothing of Weft's crates, except to play a bad peer or a bad network.
//!
//! Everything stays on loopback or in network namespaces of its own, and in temporary folders. A journey that lacks a tool says so and passes, unless
//! `WEFT_TEST_ALL` is set. `WEFT_TEST_SEED` varies the random ones, `WEFT_SEEDS=0..500` chooses the projects that
//! are compared with usd-core, and `WEFT_TEST_PYTHON` names a Python that has it.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod api;
mod bad_input;
mod collecting;
mod command_line;
mod desktop;
mod formats;
mod full_disk;
mod harness;
mod kills;
mod large;
mod layers;
mod limits;
mod main_loop;
mod manual;
mod merging;
mod outside_edits;
mod packages;
mod playing;
mod rendering;
mod replication;
mod rooms;
mod scripting;
mod sharing;
mod shipping;
mod teamwork;
mod transactions;
mod usd;
