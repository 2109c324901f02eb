//! The iroh relay, which carries encrypted traffic between peers that cannot connect directly.

use std::{
    collections::HashSet,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use iroh_relay::server::{Access, AccessControl, ClientRequest, RelayConfig, Server, ServerConfig};
use weft_link::{Network, ProjectId};

use crate::arguments::Arguments;

/// For an `https` address, whose own port belongs to the proxy in front.
const PORT_BEHIND_PROXY: u16 = 3340;

/// Lets in whoever names a project that is kept here. A newcomer or a player is in no roster yet.
#[derive(Debug)]
struct OfProjects(HashSet<String>);

impl AccessControl for OfProjects {
    async fn on_connect(&self, request: &ClientRequest) -> Access {
        match request.auth_token() {
            Some(project) if self.0.contains(&project) => Access::Allow,
            _ => Access::Deny { reason: Some("this relay does not keep that project".to_owned()) },
        }
    }
}

pub(crate) async fn start(
    Arguments { url, listen, .. }: &Arguments,
    network: Network,
    projects: impl Iterator<Item = &ProjectId>,
) -> Result<Option<Server>> {
    let Some(url) = url else { return Ok(None) };
    let port = url.port_or_known_default().filter(|_| url.scheme() == "http").unwrap_or(PORT_BEHIND_PROXY);
    let host = if network == Network::Loopback { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
    let address = listen.unwrap_or(SocketAddr::from((host, port)));
    ensure!(
        network != Network::Loopback || address.ip().is_loopback(),
        "WEFT_NETWORK is loopback, and {address} is not"
    );

    let mut relay = RelayConfig::new(address);
    relay.access = Arc::new(OfProjects(projects.map(ProjectId::to_string).collect()));
    let mut config = ServerConfig::default();
    config.relay = Some(relay);
    Ok(Some(Server::spawn(config).await.with_context(|| format!("cannot listen at {address}"))?))
}
