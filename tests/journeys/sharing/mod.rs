//! Teams that are apart: roles, relays, links, backups, and peers that misbehave.

mod bad_peers;
mod large_messages;
mod links;
mod members;
mod networks;
mod relays;
mod rogue;
mod soak;
mod upkeep;
