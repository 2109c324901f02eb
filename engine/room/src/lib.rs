//! Playing together.
//!
//! A [`Room`] is a game in several scenes, which changes only by entries. A [`Host`] turns its guests' messages into
//! those, writes them to a chronicle, and tells each guest what came of them. A [`Visitor`] is a guest's end.
//!
//! Neither end has a socket or reads a clock: their users carry the bytes, and say how much time has passed.

mod chronicle;
mod content;
mod host;
mod jobs;
mod revising;
mod room;
mod seat;
mod visitor;
mod wire;

pub use chronicle::{Keeping, Replay, replay};
pub use content::Content;
pub use host::{GuestId, Host, Parcel};
pub use jobs::Jobs;
pub use room::Room;
pub use visitor::Visitor;
pub use weft_simulation::{Deed, PlayerNumber, Simulation};
pub use wire::{MAIN_CHANNEL, MAX_FROM_GUEST, MAX_FROM_HOST, ToHost, VERSION};

#[derive(Debug, thiserror::Error)]
pub enum RoomError {
    #[error(transparent)]
    Content(#[from] weft_pack::PackError),
    #[error("{}: {}", .0.display(), .1)]
    Io(std::path::PathBuf, std::io::Error),
    #[error("{0}")]
    Refused(String),
}

type Result<T, E = RoomError> = std::result::Result<T, E>;
