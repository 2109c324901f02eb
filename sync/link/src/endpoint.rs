//! Binding an iroh endpoint, within what the person allows it to contact.

use std::{
    env,
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use iroh::{
    Endpoint, RelayMode, SecretKey, TransportAddr,
    endpoint::{PortmapperConfig, QuicTransportConfig, VarInt, presets},
};

use crate::{Address, LinkError, Protocol};

const KEEP_ALIVE: Duration = Duration::from_secs(3);
/// A link that has been silent this long is taken as lost.
const IDLE_MILLIS: u32 = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("WEFT_NETWORK is {0:?}; it must be internet, lan or loopback")]
pub struct UnknownNetwork(String);

/// How far Weft may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// Direct addresses, iroh's public relays, and its DNS address lookup.
    Internet,
    /// Direct addresses only.
    Lan,
    /// Binds and contacts nothing but this machine.
    Loopback,
}

impl Network {
    pub fn from_environment() -> Result<Self, UnknownNetwork> {
        let value = env::var_os("WEFT_NETWORK").unwrap_or_default().to_string_lossy().into_owned();
        match value.trim().to_ascii_lowercase().as_str() {
            "" | "internet" => Ok(Self::Internet),
            "lan" => Ok(Self::Lan),
            "loopback" => Ok(Self::Loopback),
            _ => Err(UnknownNetwork(value)),
        }
    }

    /// Binds `port`, or any other if it is taken or zero. Without `protocols` the endpoint only dials.
    pub async fn bind(self, key: SecretKey, port: u16, protocols: &[Protocol]) -> Result<Endpoint, LinkError> {
        match self.bind_port(key.clone(), port, protocols).await {
            Err(_) if port != 0 => self.bind_port(key, 0, protocols).await,
            outcome => outcome,
        }
    }

    /// How long a peer that is running takes to answer, at worst.
    pub fn patience(self) -> Duration {
        Duration::from_secs(if self == Self::Internet { 10 } else { 3 })
    }

    /// Drops the ways to a peer that this mode must not try.
    pub(crate) fn restrict(self, mut address: Address) -> Address {
        address.addrs.retain(|way| match (self, way) {
            (Self::Internet, _) | (Self::Lan, TransportAddr::Ip(_)) => true,
            (Self::Loopback, TransportAddr::Ip(socket)) => socket.ip().is_loopback(),
            _ => false,
        });
        address
    }

    async fn bind_port(self, key: SecretKey, port: u16, protocols: &[Protocol]) -> Result<Endpoint, LinkError> {
        let isolated = || {
            Endpoint::builder(presets::Minimal)
                .relay_mode(RelayMode::Disabled)
                .clear_address_lookup()
                .portmapper_config(PortmapperConfig::Disabled)
        };
        let (builder, host) = match self {
            Self::Internet => (Endpoint::builder(presets::N0), Ipv4Addr::UNSPECIFIED),
            Self::Lan => (isolated(), Ipv4Addr::UNSPECIFIED),
            Self::Loopback => (isolated().clear_ip_transports(), Ipv4Addr::LOCALHOST),
        };
        let transport = QuicTransportConfig::builder()
            .keep_alive_interval(KEEP_ALIVE)
            .max_idle_timeout(Some(VarInt::from_u32(IDLE_MILLIS).into()));
        builder
            .secret_key(key)
            .alpns(protocols.iter().map(|protocol| protocol.alpn().to_vec()).collect())
            .transport_config(transport.build())
            .bind_addr(SocketAddr::from((host, port)))
            .map_err(|error| LinkError::Bind(error.to_string()))?
            .bind()
            .await
            .map_err(|error| LinkError::Bind(error.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_keeps_only_this_machine() {
        let local = SocketAddr::from(([127, 0, 0, 1], 1));
        let address = Address::new(SecretKey::generate().public())
            .with_ip_addr(local)
            .with_ip_addr(([192, 0, 2, 1], 1).into())
            .with_relay_url("https://relay.example".parse().unwrap());
        assert_eq!(Vec::from_iter(Network::Loopback.restrict(address.clone()).addrs), [TransportAddr::Ip(local)]);
        assert_eq!(Network::Lan.restrict(address).addrs.len(), 2);
    }
}
