//! An iroh endpoint that keeps within what the person allows it to contact.

use std::{
    collections::BTreeSet,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use iroh::{
    Endpoint, RelayConfig, RelayMode, SecretKey,
    endpoint::{Builder, PortmapperConfig, QuicTransportConfig, VarInt, presets},
};
use iroh_mdns_address_lookup::MdnsAddressLookup;
use tokio::{sync::Mutex, time::timeout};

use crate::{Address, Connection, LinkError, Network, ProjectId, Protocol, RelayUrl, network::chosen_relays};

const KEEP_ALIVE: Duration = Duration::from_secs(3);
/// A link that has been silent this long is taken as lost.
const IDLE_MILLIS: u32 = 10_000;
const MDNS_SERVICE: &str = "weft";

pub struct Socket {
    endpoint: Endpoint,
    network: Network,
    /// From `WEFT_RELAYS`.
    chosen_relays: BTreeSet<RelayUrl>,
    project_relays: Mutex<BTreeSet<RelayUrl>>,
}

impl Socket {
    /// Binds `port`, or any other if it is taken or zero. Without `protocols` it only dials.
    pub async fn bind(network: Network, key: SecretKey, port: u16, protocols: &[Protocol]) -> Result<Self, LinkError> {
        let chosen_relays = chosen_relays().map_err(|error| LinkError::Bind(error.to_string()))?;
        let host = if network == Network::Loopback { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
        let bind = async |port| {
            let transport = QuicTransportConfig::builder()
                .keep_alive_interval(KEEP_ALIVE)
                .max_idle_timeout(Some(VarInt::from_u32(IDLE_MILLIS).into()));
            let builder = builder(network, &chosen_relays)
                .secret_key(key.clone())
                .alpns(protocols.iter().map(|protocol| protocol.alpn().to_vec()).collect())
                .transport_config(transport.build())
                .bind_addr(SocketAddr::from((host, port)));
            builder.map_err(|error| error.to_string())?.bind().await.map_err(|error| error.to_string())
        };
        let endpoint = match bind(port).await {
            Err(_) if port != 0 => bind(0).await,
            outcome => outcome,
        };
        let endpoint = endpoint.map_err(LinkError::Bind)?;
        if network != Network::Loopback {
            let mdns = MdnsAddressLookup::builder().service_name(MDNS_SERVICE).advertise(!protocols.is_empty());
            match (mdns.build(endpoint.id()), endpoint.address_lookup()) {
                (Ok(mdns), Ok(lookups)) => lookups.add(mdns),
                _ => tracing::info!("this network has no mDNS"),
            }
        }
        Ok(Self { endpoint, network, chosen_relays, project_relays: Mutex::default() })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Uses these relays of the project's, and none that it had before. They carry traffic for whoever names it.
    pub async fn use_relays(&self, project: ProjectId, relays: BTreeSet<RelayUrl>) {
        if self.network == Network::Loopback {
            return;
        }
        let mut used = self.project_relays.lock().await;
        for gone in used.difference(&relays).filter(|url| !self.chosen_relays.contains(url)) {
            self.endpoint.remove_relay(gone).await;
        }
        for new in relays.difference(&used) {
            let config = RelayConfig::new(new.clone(), None).with_auth_token(project.to_string());
            self.endpoint.insert_relay(new.clone(), Arc::new(config)).await;
        }
        *used = relays;
    }

    pub(crate) async fn connect(&self, address: Address, protocol: Protocol) -> Result<Connection, LinkError> {
        let own = &self.chosen_relays | &*self.project_relays.lock().await;
        let allowed = (!is_public(self.network, &self.chosen_relays)).then_some(&own);
        let connecting = self.endpoint.connect(self.network.restrict(address, allowed), protocol.alpn());
        timeout(self.network.patience(), connecting).await.ok().and_then(Result::ok).ok_or(LinkError::Unreachable)
    }
}

fn is_public(network: Network, chosen_relays: &BTreeSet<RelayUrl>) -> bool {
    network == Network::Internet && chosen_relays.is_empty()
}

fn builder(network: Network, chosen_relays: &BTreeSet<RelayUrl>) -> Builder {
    if is_public(network, chosen_relays) {
        return Endpoint::builder(presets::N0);
    }
    let builder = Endpoint::builder(presets::Minimal).relay_mode(RelayMode::custom(chosen_relays.clone()));
    match network {
        Network::Internet => builder,
        Network::Lan => builder.portmapper_config(PortmapperConfig::Disabled),
        Network::Loopback => {
            builder.portmapper_config(PortmapperConfig::Disabled).relay_mode(RelayMode::Disabled).clear_ip_transports()
        }
    }
}
