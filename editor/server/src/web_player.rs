//! A live web player on this machine.

use std::{
    net::Ipv4Addr,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::{net::TcpListener, runtime::Handle};
use ts_rs::TS;
use weft_bridge::{Bridge, Test};
use weft_core::{Error, Project, command};
use weft_link::{RoomTicket, Ticket};

/// The port of each project's bridge. One serves until the process ends, and lets nobody in once its project is closed.
static PORTS: Mutex<Vec<(Weak<Project>, u16)>> = Mutex::new(Vec::new());

#[derive(Serialize, Deserialize, TS)]
pub struct ServeWebPlayer {
    /// An invite for a player, or a room's ticket.
    pub ticket: String,
    /// Whether to show it in the system's browser.
    pub open: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct WebPlayer {
    pub url: String,
}

command!("serveWebPlayer": ServeWebPlayer => WebPlayer, |ServeWebPlayer { ticket, open }, project, _| {
    let ticket = if RoomTicket::is_one(&ticket) { ticket.parse::<RoomTicket>()?.to_string() } else { ticket.parse::<Ticket>()?.to_string() };
    let (page, own) = (project.web_player()?, Arc::downgrade(project));
    let mut ports = PORTS.lock();
    let port = match ports.iter().find(|(known, _)| known.ptr_eq(&own)) {
        Some(&(_, port)) => port,
        None => {
            let (runtime, watched) = (Handle::current(), own.clone());
            let any_roster = Box::new(move |test: &Test<'_>| watched.upgrade().is_some_and(|it| test(it.replica().lock().roster())));
            let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
            let port = listener.local_addr()?.port();
            runtime.spawn(Bridge { page, network: project.user().network, any_roster }.serve(listener));
            ports.push((own, port));
            port
        }
    };
    let url = format!("http://{}:{port}/#{ticket}", Ipv4Addr::LOCALHOST);
    if open {
        webbrowser::open(&url).map_err(|error| Error::refused(format!("no browser could be opened: {error}")))?;
    }
    Ok(WebPlayer { url })
});
