//! Replication between copies of a project.
//!
//! A [`Replica`] is one copy's durable history and roster. A [`Session`] decides what to say to one peer, and does
//! no IO, so it runs the same under a simulated network. A [`Node`] keeps a session going with every peer that it
//! can reach, over iroh, and carries each [`Remark`] beside it.
//!
//! Nothing here knows about 3D.

mod bundle;
mod chatter;
mod dialling;
mod files;
mod hub;
mod node;
mod parcel;
mod peer;
mod record;
mod replica;
mod salvage;
mod session;

pub use bundle::{Bundle, Bundled};
pub use chatter::{Chatter, Heard, Remark, Speaker};
pub use files::Transfer;
pub use hub::PeerStatus;
pub use node::{Node, NodeOptions, Observer, Waiting};
pub use replica::{Replica, ReplicaError, SharedReplica};
pub use session::{Message, Session};

#[cfg(test)]
mod tests;
