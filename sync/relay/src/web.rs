//! The live web player, for phones and for anyone with no Weft.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::net::TcpListener;
use weft_bridge::{Bridge, Test};
use weft_link::Network;

use crate::{arguments::Arguments, hosted::Hosted};

/// Returns its address, if it is asked for.
pub(crate) async fn start(arguments: &Arguments, network: Network, projects: Arc<[Hosted]>) -> Result<Option<String>> {
    let Some(address) = arguments.web else { return Ok(None) };
    ensure!(
        network != Network::Loopback || address.ip().is_loopback(),
        "WEFT_NETWORK is loopback, and {address} is not"
    );
    let folders = weft_link::player_folders("web", &arguments.data);
    let missing = || {
        format!(
            "--web needs the web player; unpack player-web.tar.gz from Weft's release, so that it is {}",
            folders[0].display()
        )
    };
    let page = folders.iter().find(|folder| folder.join("index.html").is_file()).with_context(missing)?.clone();
    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen at {address}"))?;
    let url = format!("http://{}", listener.local_addr()?);
    let any_roster = Box::new(move |test: &Test<'_>| projects.iter().any(|it| test(it.replica.lock().roster())));
    tokio::spawn(Bridge { page, network, any_roster }.serve(listener));
    Ok(Some(url))
}
