//! Who may connect to a project, and the connections themselves.
//!
//! A person is an [`Identity`]. A [`Roster`] of signed statements says who belongs to a project and where their
//! copies can be reached, and a [`Ticket`] lets one more person in. A [`Link`] is an iroh connection on which both
//! ends have shown that they belong.
//!
//! Nothing here knows about Automerge or 3D.

mod frames;
mod guest;
mod home;
mod identity;
mod link;
mod locator;
mod network;
mod process;
mod room;
mod roster;
mod socket;
mod state;
mod statement;
mod ticket;
pub mod transfer;

pub use frames::{FrameReader, FrameWriter};
pub use guest::Guest;
pub use home::Home;
pub use identity::{Identity, PersonId, ProjectId};
pub use iroh::{
    Endpoint, EndpointAddr as Address, EndpointId as DeviceId, RelayUrl, Signature, Watcher, endpoint::Connection,
};
pub use link::{Denial, Link, LinkError, Protocol, complaint};
pub use locator::{BadLocator, Locator};
pub use network::{Network, UnknownNetwork, parse_relay};
pub use process::{find_executable, interrupted, log_to_stderr, player_folders, unix_millis};
pub use room::{Lobby, RoomGuest, RoomTicket, Streams};
pub use roster::{Greeting, Invitation, Member, Overreach, Roster};
pub use socket::Socket;
pub use state::LinkState;
pub use statement::{Profile, Role, Statement, StatementId, Terms};
pub use ticket::{BadTicket, Ticket};
