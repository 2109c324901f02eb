//! The editor on loopback: commands over HTTP, views over a WebSocket, and the UI's own files.
//!
//! One process holds a project, and runs a [`Server`] for its window, its browser tabs and other `weft` commands. A
//! [`Client`] goes through that process if there is one, and else opens the project itself.

mod app;
mod client;
mod dispatch;
#[cfg(test)]
mod generated;
mod http;
mod memory;
mod observe;
mod owner;
mod preview;
mod render;
mod server;
mod shell;
mod socket;
mod start;
mod thumbnail;
mod ui;
mod viewport;
mod web_player;

pub use app::Underlay;
pub use client::Client;
pub use observe::{Observe, Observed};
pub use owner::{Access, with_link};
pub use render::{Render, Rendered};
pub use server::{Server, Stay};
pub use shell::{NativeEntry, NativeItem, NativeMenu, Pick, Shell};
pub use web_player::{ServeWebPlayer, WebPlayer};
pub use weft_render::Frame;
