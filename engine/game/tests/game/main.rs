//! Games and scenarios, on small scenes.

#![allow(clippy::unwrap_used)]

mod catching_up;
mod clock;
mod devices;
mod recording;
mod refusals;
mod scenarios;
mod support;
