//! Who may connect to a project, and the connections themselves.
//!
//! A person is an [`Identity`]. A [`Roster`] of signed statements says who belongs to a project and where their
//! copies can be reached, and a [`Ticket`] lets one more person in. A [`Link`] is an iroh connection on which both
//! ends have shown that they belong.
//!
//! Nothing here knows about Automerge or 3D.

mod endpoint;
mod frames;
mod home;
mod identity;
mod link;
mod process;
mod roster;
mod statement;
mod ticket;
pub mod transfer;

pub use endpoint::{Network, UnknownNetwork};
pub use frames::{FrameReader, FrameWriter};
pub use home::Home;
pub use identity::{Identity, PersonId, ProjectId};
pub use iroh::{Endpoint, EndpointAddr as Address, EndpointId as DeviceId, Signature, Watcher, endpoint::Connection};
pub use link::{Denial, Greeting, Link, LinkError, Protocol, complaint};
pub use process::{interrupted, log_to_stderr};
pub use roster::{Member, Roster};
pub use statement::{Profile, Role, Statement};
pub use ticket::{BadTicket, Ticket};
