//! Games and scenarios, on small scenes.

#![allow(clippy::unwrap_used)]

mod breakpoints;
mod capsules;
mod catching_up;
mod clock;
mod devices;
mod recording;
mod refusals;
mod rewinding;
mod scenarios;
mod sequences;
mod support;
