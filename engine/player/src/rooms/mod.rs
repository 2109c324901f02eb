//! The player as a room's host, as a guest, or both.

mod guest;
mod host;
mod jobs;
mod steering;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use weft_link::{Home, Network};
use weft_room::Replay;

use self::jobs::Allowance;
pub(crate) use self::{guest::join, host::host};

#[derive(Args)]
#[command(next_help_heading = "Rooms")]
pub(crate) struct RoomArguments {
    /// What the other players see you as. Each name is a player of its own [default: your user name]
    #[arg(long)]
    name: Option<String>,
    /// Makes the hosted room last: it goes on from this folder, with the same ticket
    #[arg(long, value_name = "DIR", requires = "host")]
    keep: Option<PathBuf>,
    /// Records the hosted room's inputs to a new folder
    #[arg(long, value_name = "DIR", requires = "host")]
    record: Option<PathBuf>,
    /// Lets scripts run a program by that name, with their argument as its input
    #[arg(long, value_name = "NAME=COMMAND", requires = "host")]
    allow_job: Vec<Allowance>,
    /// The UDP port to host on [default: any, or the last of a room that is kept]
    #[arg(long, requires = "host")]
    port: Option<u16>,
    /// Plays a room's recording with no window, and fails unless it ends as it did
    #[arg(long, value_name = "DIR", conflicts_with = "host")]
    pub(crate) replay: Option<PathBuf>,
    /// Has a headless guest take its controls from standard input
    #[arg(long, requires = "headless", conflicts_with = "host")]
    steer: bool,
}

struct Setting {
    home: Home,
    network: Network,
    runtime: tokio::runtime::Runtime,
}

impl Setting {
    fn new() -> Result<Self> {
        Ok(Self {
            home: Home::from_environment()?,
            network: Network::from_environment()?,
            runtime: tokio::runtime::Runtime::new()?,
        })
    }
}

pub(crate) fn replay(folder: &Path) -> Result<()> {
    let Replay { room, recorded_hash } = weft_room::replay(folder, |room| room)?;
    let hash = room.state_hash().to_string();
    print(
        &json!({ "tick": room.ticks(), "stateHash": hash, "recordedHash": recorded_hash, "state": room.state(None) }),
    );
    ensure!(
        recorded_hash.is_none_or(|recorded| recorded == hash),
        "the replay has ended in another state than the room did"
    );
    Ok(())
}

/// A reader that has gone is no error.
fn print(line: &impl std::fmt::Display) {
    let _ = std::io::Write::write_all(&mut std::io::stdout(), format!("{line}\n").as_bytes());
}
