//! How far the person lets Weft reach.

use std::{collections::BTreeSet, env, time::Duration};

use iroh::TransportAddr;

use crate::{Address, RelayUrl};

#[derive(Debug, thiserror::Error)]
pub enum UnknownNetwork {
    #[error("WEFT_NETWORK is {0:?}; it must be internet, lan or loopback")]
    Mode(String),
    #[error("WEFT_RELAYS has {0:?}; it must list addresses such as https://relay.example.com, between commas")]
    Relay(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// Also iroh's public relays and its DNS address lookup, unless `WEFT_RELAYS` names others, and the router.
    Internet,
    /// Direct addresses, mDNS, and the team's own relays.
    Lan,
    /// Binds and contacts nothing but this machine.
    Loopback,
}

impl Network {
    pub fn from_environment() -> Result<Self, UnknownNetwork> {
        chosen_relays()?;
        let value = variable("WEFT_NETWORK");
        match value.trim().to_ascii_lowercase().as_str() {
            "" | "internet" => Ok(Self::Internet),
            "lan" => Ok(Self::Lan),
            "loopback" => Ok(Self::Loopback),
            _ => Err(UnknownNetwork::Mode(value)),
        }
    }

    /// How long a peer that is running takes to answer, at worst.
    pub fn patience(self) -> Duration {
        Duration::from_secs(match self {
            Self::Internet => 10,
            Self::Lan => 6,
            Self::Loopback => 3,
        })
    }

    /// Drops the ways to a peer that this mode must not try. `relays` is `None` if any relay will do.
    pub(crate) fn restrict(self, mut address: Address, relays: Option<&BTreeSet<RelayUrl>>) -> Address {
        address.addrs.retain(|way| match way {
            TransportAddr::Ip(socket) => self != Self::Loopback || socket.ip().is_loopback(),
            TransportAddr::Relay(url) => self != Self::Loopback && relays.is_none_or(|relays| relays.contains(url)),
            _ => false,
        });
        address
    }
}

/// The iroh relays that `WEFT_RELAYS` names.
pub(crate) fn chosen_relays() -> Result<BTreeSet<RelayUrl>, UnknownNetwork> {
    let parse = |text: &str| parse_relay(text).ok_or_else(|| UnknownNetwork::Relay(text.to_owned()));
    variable("WEFT_RELAYS").split([',', ' ']).filter(|text| !text.is_empty()).map(parse).collect()
}

/// An `http` or `https` address.
pub fn parse_relay(text: &str) -> Option<RelayUrl> {
    text.parse().ok().filter(|url: &RelayUrl| matches!(url.scheme(), "http" | "https"))
}

fn variable(name: &str) -> String {
    env::var_os(name).unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;

    use super::*;

    #[test]
    fn each_mode_keeps_only_the_ways_that_it_allows() {
        let (local, own) = (SocketAddr::from(([127, 0, 0, 1], 1)), parse_relay("https://own.example").unwrap());
        let address = Address::new(iroh::SecretKey::generate().public())
            .with_ip_addr(local)
            .with_ip_addr(([192, 0, 2, 1], 1).into())
            .with_relay_url(own.clone())
            .with_relay_url(parse_relay("https://public.example").unwrap());
        let relays = BTreeSet::from([own.clone()]);
        let on_loopback = Network::Loopback.restrict(address.clone(), Some(&relays));
        assert_eq!(Vec::from_iter(on_loopback.addrs), [TransportAddr::Ip(local)]);
        let on_lan = Network::Lan.restrict(address.clone(), Some(&relays));
        assert_eq!((on_lan.ip_addrs().count(), Vec::from_iter(on_lan.relay_urls())), (2, vec![&own]));
        assert_eq!(Network::Internet.restrict(address.clone(), None), address);
    }
}
